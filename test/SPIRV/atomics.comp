#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --also Int64,Int64Atomics
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Sums { uint64_t sums[]; };
layout(binding = 4) buffer Flags { uint8_t unused; uint64_t flags; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  atomicAdd(sums[i & 3], values[i]);
  atomicXor(flags, values[i]);
}
