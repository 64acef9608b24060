#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// SwiftShader crashes on glslang's debug information, whatever the types.
// RUN: %compare %s --env vulkan1.3 --debug --no-swiftshader
// RUN: %compare %S/../layouts.comp --env vulkan1.3 --debug --no-swiftshader
// RUN: %compare %S/../workgroup.comp --env vulkan1.3 --debug --no-swiftshader
//
// Buffer references make forward references, which spirv-val takes and the validation layer does not.
// RUN: glslangValidator -V --quiet -gVS --target-env vulkan1.3 %S/../addresses.comp -o %t.spv
// RUN: spvfit %t.spv --target-env vulkan1.3 -o %t.fitted.spv 2>&1 | count 0
// RUN: env -u VK_INSTANCE_LAYERS run-shader llvmpipe %t.spv > %t.want
// RUN: env -u VK_INSTANCE_LAYERS run-shader llvmpipe %t.fitted.spv | cmp - %t.want
//
// A report names the lines that debug information gives.
// RUN: glslangValidator -V --quiet -gVS --target-env vulkan1.3 %s -o %t.spv
// RUN: %refused spvfit %t.spv --target-env vulkan1.3 --check | FileCheck %s
struct Pair { uint8_t small; uint64_t large; };
layout(binding = 0) buffer Data { Pair pairs[]; };
const uint64_t factor = 0x9e3779b97f4a7c15ul;
shared uint16_t last;
uint64_t mixed(inout Pair pair, int8_t shift) {
  pair.small += uint8_t(shift);
  // CHECK: debug-information.comp:[[@LINE+1]]{{.*}}OpIMul
  return pair.large * factor;
}
void main() {
  Pair pair = pairs[gl_GlobalInvocationID.x];
  last = uint16_t(pair.large);
  pair.large = mixed(pair, int8_t(last));
  pairs[gl_GlobalInvocationID.x] = pair;
}
