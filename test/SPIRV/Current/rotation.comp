#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --env vulkan1.3 --no-swiftshader --also Int64,Int8,SubgroupExtendedTypes
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
// A whole number of subgroups.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Out { uint64_t results[][4]; };
void main() [[maximally_reconverges]] {
  uint i = gl_GlobalInvocationID.x;
  uint64_t v = values[i];
  results[i][0] = subgroupRotate(v, 1);
  results[i][1] = subgroupClusteredRotate(v, gl_WorkGroupID.x, 4);
  results[i][2] = pack32(subgroupRotate(unpack8(uint(v)), 3));
  results[i][3] = float16BitsToUint16(subgroupRotate(float16_t(uint8_t(v)), 2));
}
