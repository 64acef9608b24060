// A module declares what it uses, for every version of Vulkan, and nothing that the target lacks.
//
// DEFINE: %{plain} = --emit spvasm | FileCheck %s --check-prefix=PLAIN --implicit-check-not=OpCapability --implicit-check-not=OpExtension
// RUN: spvfit %s --target-env vulkan1.0 %{plain}
// RUN: spvfit %s --target-env vulkan1.1spv1.4 %{plain}
// RUN: spvfit %s --target-env vulkan1.4 --capabilities Float64,Int64Atomics,Int64 -DNARROW %{plain}
// PLAIN: OpCapability Shader
//
// RUN: spvfit %s %native --emit spvasm | FileCheck %s --check-prefix=NATIVE --implicit-check-not=OpAtomic
// NATIVE-DAG: OpCapability Int64
// NATIVE-DAG: OpCapability Int8
// NATIVE-DAG: OpCapability StorageBuffer8BitAccess
// NATIVE-DAG: OpExtension "SPV_KHR_8bit_storage"
// NATIVE-DAG: OpIMul %ulong
//
// RUN: spvfit %s --capabilities StorageBuffer8BitAccess --emit spvasm | FileCheck %s --check-prefix=STORAGE --implicit-check-not=OpCapability
// STORAGE: OpCapability Shader
// STORAGE: OpCapability StorageBuffer8BitAccess

kernel void k(global uchar *bytes, global ulong *longs) {
  size_t i = get_global_id(0);
  bytes[i] *= 3;
#ifndef NARROW
  longs[i] *= longs[i + 1];
#endif
}
