#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s
// RUN: %compare %s --env vulkan1.2
layout(local_size_x = 4) in;
layout(binding = 3) buffer Bytes { uint count; uint8_t bytes[]; } buffers[2];
void main() {
  uint i = gl_GlobalInvocationID.x;
  buffers[1].bytes[i] += buffers[0].bytes[buffers[0].bytes.length() - 1 - i];
  atomicAdd(buffers[1].count, buffers[0].bytes[i]);
}
