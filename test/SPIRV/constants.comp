#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --env vulkan1.2

// Wide and narrow constants get new ids, which the reflection names.
// RUN: glslangValidator -V --quiet --target-env vulkan1.2 %s -o %t.spv
// RUN: spvfit %t.spv --target-env vulkan1.2 -o %t.split.spv --reflect - | FileCheck %s
// CHECK:      "formatVersion": 1
// CHECK:      "specId": 5,
// CHECK:      10
// CHECK:      "specId": 2,
// CHECK-NEXT: "name": "factor",
// CHECK-NEXT: "scalarType": "i64",
// CHECK-NEXT: "wordSpecIds": [
// CHECK-NEXT: 11,
// CHECK-NEXT: 12

// The original, the new ids, frozen values and the layer all agree.
// RUN: run-shader llvmpipe 2:8:fedcba9876543210 5:2:fffd 9:4:5 %t.spv > %t.want
// RUN: run-shader SwiftShader 11:4:76543210 12:4:fedcba98 10:4:fffd 9:4:5 %t.split.spv | cmp - %t.want
// RUN: spvfit %t.spv --target-env vulkan1.2 --spec 2=0xfedcba9876543210 --spec 5=-3 --spec 9=5 -o %t.frozen.spv
// RUN: run-shader SwiftShader %t.frozen.spv | cmp - %t.want
// RUN: %layer run-shader SwiftShader 2:8:fedcba9876543210 5:2:fffd 9:4:5 %t.spv | cmp - %t.want

// RUN: %refused spvfit %t.spv --target-env vulkan1.2 --spec 5=65536 | FileCheck %s --check-prefix RANGE
// RANGE: the value given for specialization constant 5 does not fit its type, i16
// RUN: %refused spvfit %t.spv --target-env vulkan1.2 --spec 3=1 | FileCheck %s --check-prefix UNKNOWN
// UNKNOWN: the module has no specialization constant 3
layout(local_size_x = 4) in;
layout(constant_id = 2) const uint64_t factor = 0x123456789abcdeful;
layout(constant_id = 5) const int16_t shift = -7s;
layout(constant_id = 9) const uint count = 3;
const uint64_t derived = factor * factor + factor / uint64_t(int64_t(int(count))) - uint64_t(shift);
const u64vec2 both = u64vec2(derived, factor);
const bool isLarge = derived > factor;
layout(binding = 1) buffer Out { uint64_t results[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint16_t steps[count];
  for (uint j = 0; j < count; ++j)
    steps[j] = uint16_t(shift * int16_t(j));
  results[i] = results[i] * factor + both[i & 1] + steps[i % count] + uint(isLarge);
}
