#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 7) const uint64_t factor = 3;
layout(binding = 0) buffer Data { uint64_t data[]; };
void main() { data[gl_GlobalInvocationID.x] *= factor; }
