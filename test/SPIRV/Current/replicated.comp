#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --env vulkan1.3 --no-swiftshader
// RUN: spirv-dis %t.in.comp.spv | FileCheck %s
// CHECK-DAG: OpConstantCompositeReplicateEXT %v3ulong
// CHECK-DAG: OpCompositeConstructReplicateEXT %v4uchar
// CHECK-DAG: OpCompositeConstructReplicateEXT %_arr_ulong
#pragma use_replicated_composites
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Out { u64vec4 wide[16][3]; u8vec4 bytes[16]; f16vec2 halves[16]; uvec2 words[16]; };
layout(constant_id = 0) const uint16_t given = 513us;
const u16vec3 allGiven = u16vec3(given);
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t v = values[i];
  uint64_t copies[4] = uint64_t[4](v, v, v, v);
  copies[i & 3] += 1;
  wide[i][0].xyz = u64vec3(0x100000003ul) * u64vec3(v);
  wide[i][1] = u64vec4(copies[0], copies[1], copies[2], copies[3]);
  wide[i][2].xyz = u64vec3(allGiven + uint16_t(v)) + v;
  bytes[i] += u8vec4(uint8_t(v));
  halves[i] = f16vec2(float16_t(uint8_t(v))) * f16vec2(0.5hf);
  words[i] ^= uvec2(uint(v));
}
