// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The frame of every MLIR source.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
gpu.module @m {
gpu.func @k($ARGUMENTS) kernel attributes {
    spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [$WORKGROUP_SIZE, 1, 1]>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %word_bits = arith.constant 32 : i64
$BODY
  gpu.return
}
}
}
