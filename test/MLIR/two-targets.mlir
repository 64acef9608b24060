// The command writes one module, so its input must have one target.
// RUN: %refused spvfit %s -o %t.spv | FileCheck %s
// RUN: spvfit %s --capabilities Int8 -o %t.spv
// RUN: %opt %s --pass-pipeline='builtin.module(spvfit-legalize)' | FileCheck %s --check-prefix=PASS
// PASS: @first(%{{.*}}: memref<1xi64>)
// PASS: @second(%{{.*}}: memref<2xi32>)
gpu.module @a [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int64], []>, #spirv.resource_limits<>>] {
  gpu.func @first(%m: memref<1xi64>) kernel { gpu.return }
}
// CHECK: two-targets.mlir:[[@LINE+1]]:1: error: {{.*}} differs from that of the first gpu.module
gpu.module @b [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @second(%m: memref<1xi64>) kernel { gpu.return }
}
