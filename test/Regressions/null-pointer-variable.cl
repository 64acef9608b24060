// The host's number goes through a pointer that, for all spvfit knows, may lead to `none`.
//
// RUN: spvfit run %s -O0 --on swiftshader --global 1 -a 5,0 | FileCheck %s
// CHECK: p: 5 6

kernel void k(global int *p) {
  int number = 0, *none = 0;
  int *volatile to[2] = {&number, 0};
  int **volatile other = &none;
  *to[p[1]] = p[0];
  if (none)
    *none = 1;
  p[1] = number + 1;
}
