#version 460
layout(binding = 0) buffer Data { uint words[]; };
void main() { words[1] = words[2] = words[5] = 1; }
