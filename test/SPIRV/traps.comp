#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Rules of SPIR-V and Vulkan that a rewritten shader could break.
// RUN: %compare %s
// RUN: %compare %s --optimize
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 4) in;
struct Record { u16vec3 three; uint16_t gap; u64vec3 wide; uint64_t wideGap; };
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Out { uint64_t results[][8]; };
layout(binding = 3, std430) buffer Records { Record records[]; };
layout(binding = 4) buffer Bytes { uint8_t bytes[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t v = values[i];
  // An amount may have another type than its base, legal or not.
  results[i][0] = uint(v) << (v >> 59);
  results[i][1] = int64_t(v) >> uint8_t(v & 63);
  results[i][2] = uint16_t(v) >> (v >> 60);
  // The first invocation of an exclusive scan gets the narrow type's own identity.
  results[i][3] = subgroupExclusiveMin(uint8_t(v));
  results[i][4] = subgroupExclusiveMax(int16_t(v));
  // A member may follow a vector of three directly.
  records[i].three = u16vec3(v, v >> 16, v >> 32);
  records[i].wide = u64vec3(v, ~v, v + 1);
  // Stores wait for their neighbours, but not past a load that could see them.
  bytes[8 * i] = uint8_t(v);
  bytes[8 * i + 1] = uint8_t(v >> 8);
  bytes[8 * i + 2] = bytes[8 * i + (uint(v) & 1)];
  bytes[8 * i + 1] = uint8_t(7);
  bytes[8 * i + 3] = uint8_t(v >> 24);
  bytes[8 * i + (uint(v >> 9) & 3)] += uint8_t(1);
}
