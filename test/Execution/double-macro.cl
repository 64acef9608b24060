// A source that has a path for floats takes it unless the target has Float64, even if it needs
// doubles elsewhere.
// RUN: spvfit run %s --on swiftshader --global 1 -a 1 -a 0 | FileCheck %s --check-prefixes=CHECK,LACKS
// RUN: spvfit run %s --on llvmpipe --capabilities Float64 --global 1 -a 1 -a 0 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HAS
// CHECK: value: 0.333333333333333
// LACKS: size: 4
// HAS: size: 8

#ifdef cl_khr_fp64
typedef double real;
#else
typedef float real;
#endif

kernel void k(global double *value, global int *size) {
  *value /= 3;
  *size = sizeof(real);
}
