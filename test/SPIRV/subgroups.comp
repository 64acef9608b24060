#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
// No larger than a subgroup of either device.
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Out { uint64_t results[][10]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t v = values[i];
  results[i][0] = subgroupAdd(v);
  results[i][1] = subgroupExclusiveAdd(v);
  results[i][2] = subgroupMin(int64_t(v));
  results[i][3] = subgroupMax(v & 0x1fffffffful);
  results[i][4] = subgroupXor(v);
  results[i][5] = subgroupBroadcastFirst(v) + subgroupBroadcast(uint8_t(v), 2);
  results[i][6] = subgroupShuffleXor(uint16_t(v), 1);
  results[i][7] = subgroupInclusiveMul(uint8_t(v));
  results[i][8] = subgroupInclusiveMax(int16_t(v));
  results[i][9] = uint(subgroupAllEqual(v & 1ul << 40));
}
