// What is legal stays as it is, images and printf too. The embedded profile gets no Int64.
//
// RUN: spvfit %s --target-env opencl1.2 --emit llvm | FileCheck %s --check-prefix=FULL
// FULL: define {{.*}} spir_kernel void @k({{.*}} %out, <16 x i8> {{.*}}%bytes, i64 {{.*}}%factor, target("spirv.Image"{{.*}} !kernel_arg_type
// FULL: mul <16 x i64>
//
// RUN: spvfit %s --target-env opencl1.2embedded --emit spvasm | FileCheck %s --check-prefix=EMBEDDED --implicit-check-not=Int64
// EMBEDDED: OpMemoryModel Physical32
// EMBEDDED: OpImageSampleExplicitLod
// EMBEDDED: printf
//
// RUN: %refused spvfit %s --target-env opencl1.2embedded --index-width 64 -o %t.spv | FileCheck %s --check-prefix=WIDE
// WIDE: 64-bit addressing on OpenCL needs Int64

constant long offsets[] = {1L << 40, 2, 3};

kernel void k(global long16 *out, char16 bytes, long factor, read_only image2d_t picture, sampler_t sampler) {
  *out = *out * factor + convert_long16(bytes) + offsets[get_global_id(0)];
  printf("%d\n", read_imagei(picture, sampler, (int2)0).x);
}
