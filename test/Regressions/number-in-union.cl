// Copying the union turns its number into a pointer, which is never followed.
//
// RUN: spvfit run %s -O0 --on swiftshader --global 1 -a 5,1 | FileCheck %s
// RUN: spvfit run %s -O2 --on swiftshader --global 1 -a 5,1 | FileCheck %s
// CHECK: p: 5 6

kernel void k(global int *p) {
  int number = 0;
  union { int *pointer; uint bits; } one;
  one.bits = 0x276BD76;
  int *volatile to[2] = {one.pointer, &number};
  *to[p[1]] = p[0];
  p[1] = number + 1;
}
