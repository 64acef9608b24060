// The type of every builtin variable, for each API and index width.
// RUN: spvfit %s --emit spvasm | FileCheck %s -DID=uint
// RUN: spvfit %s --emit spvasm --index-width 64 | FileCheck %s -DID=uint
// RUN: spvfit %s --emit spvasm --index-width 64 --capabilities Int64 | FileCheck %s -DID=uint
// RUN: spvfit %s --emit spvasm --index-width 32 --target-env opencl2.2 | FileCheck %s -DID=uint
// RUN: spvfit %s --emit spvasm --index-width 64 --target-env opencl2.2 | FileCheck %s -DID=ulong
// CHECK-DAG: OpDecorate %[[GlobalInvocationId:[^ ]+]] BuiltIn GlobalInvocationId
// CHECK-DAG: %[[GlobalInvocationId]] = OpVariable %_ptr_Input_v3[[ID]] Input
// CHECK-DAG: OpDecorate %[[LocalInvocationId:[^ ]+]] BuiltIn LocalInvocationId
// CHECK-DAG: %[[LocalInvocationId]] = OpVariable %_ptr_Input_v3[[ID]] Input
// CHECK-DAG: OpDecorate %[[WorkgroupId:[^ ]+]] BuiltIn WorkgroupId
// CHECK-DAG: %[[WorkgroupId]] = OpVariable %_ptr_Input_v3[[ID]] Input
// CHECK-DAG: OpDecorate %[[NumWorkgroups:[^ ]+]] BuiltIn NumWorkgroups
// CHECK-DAG: %[[NumWorkgroups]] = OpVariable %_ptr_Input_v3[[ID]] Input
// CHECK-DAG: OpDecorate %[[SubgroupLocalInvocationId:[^ ]+]] BuiltIn SubgroupLocalInvocationId
// CHECK-DAG: %[[SubgroupLocalInvocationId]] = OpVariable %_ptr_Input_uint Input
// CHECK-DAG: OpDecorate %[[SubgroupId:[^ ]+]] BuiltIn SubgroupId
// CHECK-DAG: %[[SubgroupId]] = OpVariable %_ptr_Input_uint Input
// CHECK-DAG: OpDecorate %[[NumSubgroups:[^ ]+]] BuiltIn NumSubgroups
// CHECK-DAG: %[[NumSubgroups]] = OpVariable %_ptr_Input_uint Input
// CHECK-DAG: OpDecorate %[[SubgroupSize:[^ ]+]] BuiltIn SubgroupSize
// CHECK-DAG: %[[SubgroupSize]] = OpVariable %_ptr_Input_uint Input
// The size is a specialization constant on Vulkan, and a variable on OpenCL.
// CHECK-DAG: OpDecorate %[[Size:[^ ]+]] BuiltIn WorkgroupSize
// CHECK-DAG: %[[Size]] = {{OpSpecConstantComposite %|OpVariable %_ptr_Input_}}v3[[ID]]
gpu.module @m {
gpu.func @k(%out: memref<9xindex>) kernel {
  %0 = gpu.global_id x
  %1 = gpu.thread_id y
  %2 = gpu.block_id z
  %3 = gpu.grid_dim x
  %4 = gpu.block_dim x
  %5 = gpu.lane_id
  %6 = gpu.subgroup_id : index
  %7 = gpu.num_subgroups : index
  %8 = gpu.subgroup_size : index
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8 : vector<9xindex>
  %c0 = arith.constant 0 : index
  vector.store %all, %out[%c0] : memref<9xindex>, vector<9xindex>
  gpu.return
}
}
