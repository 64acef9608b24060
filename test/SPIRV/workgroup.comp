#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// With a word for each element, these arrays would not fit on many devices.
// RUN: %compare %s
// RUN: %glsl %s -o %t.spv
// RUN: spvfit %t.spv --emit spvasm | FileCheck %s
// CHECK-DAG: %bytes = OpVariable %_ptr_Workgroup__arr_uint_uint_2048 Workgroup
// CHECK-DAG: %triples = OpVariable %_ptr_Workgroup__arr_uint_uint_1536 Workgroup
layout(local_size_x = 4) in;
layout(binding = 1) buffer Data { uint words[]; };
shared uint8_t bytes[8192];
shared i16vec3 triples[256][4];
void main() {
  uint i = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
  bytes[8188 + lane] = uint8_t(words[i]);
  triples[1][lane] = i16vec3(uvec3(words[i]) >> uvec3(3, 9, 15));
  barrier();
  words[i] = bytes[8191 - lane] + triples[1][lane ^ 1][i % 3];
}
