#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --also StorageBuffer8BitAccess,UniformAndStorageBuffer8BitAccess,StoragePushConstant16,Int16
// RUN: %compare %s --env vulkan1.0
// RUN: %compare %s --env vulkan1.3 --optimize
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Packed { uint8_t tag; u8vec3 color; int16_t level; i16vec3 normal; uint8_t last; };
struct Wide { uint64_t key; Packed inner; u64vec3 triple; float weight; };
layout(binding = 0, scalar) readonly buffer In { uint8_t skipped; Wide records[]; };
layout(binding = 1, scalar) buffer Out { u8vec3 colors[64]; Packed copies[64]; uint64_t sums[64]; Wide wides[]; };
layout(binding = 2, std140) uniform Table {
  uint8_t bytes[8];
  layout(row_major) mat2x3 rows;
  mat3x2 columns;
  u64vec2 pairs[4];
  Packed one;
} table;
layout(binding = 3, std430) buffer Plain { uint head; uint64_t longs[]; } plain[2];
layout(push_constant) uniform Push { layout(offset = 18) int16_t step; u8vec4 mask; uint64_t seeds[3]; };
shared Packed neighbours[4];
u16vec3 history[3];

void bump(inout Packed value, out uint64_t total) {
  value.level += step;
  total = uint64_t(value.normal.z) + value.color.y;
}

void main() {
  uint i = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
  Wide record = records[i];
  neighbours[lane] = record.inner;
  barrier();
  Packed other = neighbours[lane ^ 1];
  uint64_t total;
  bump(other, total);
  history = u16vec3[](u16vec3(other.normal), u16vec3(table.one.normal), u16vec3(mask));
  colors[i] = other.color ^ table.bytes[i & 7];
  copies[i] = other;
  copies[i].normal[i % 3] = int16_t(history[i % 3][lane % 3]);
  total += floatBitsToUint(table.rows[i & 1][i % 3]) ^ floatBitsToUint(table.columns[i % 3].y);
  total += floatBitsToUint(table.rows[1]).z;
  sums[i] = total + table.pairs[lane][i >> 2 & 1] + seeds[gl_WorkGroupID.x % 3] + record.triple[i % 3];
  wides[i] = record;
  plain[1].longs[i] += plain[0].longs[lane] + records.length() + plain[0].longs.length();
}
