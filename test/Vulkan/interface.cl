// The kernel interface, in the module and in the reflection.
//
// RUN: spvfit %s --emit spvasm --reflect %t.json | FileCheck %s --check-prefixes=CHECK,OPEN
// RUN: tr -d ' \n' < %t.json | FileCheck %s --check-prefix=JSON
// RUN: spvfit %s --emit spvasm -DFIXED | FileCheck %s --implicit-check-not=WorkgroupSize

// CHECK:     OpEntryPoint GLCompute %first "first"
// CHECK:     OpEntryPoint GLCompute %second "second"
// CHECK:     OpExecutionMode %first LocalSize 8 2 1
// OPEN-DAG:  BuiltIn WorkgroupSize
// CHECK-DAG: OpDecorate %used Binding 1
// CHECK-DAG: OpDecorate %values{{.*}} Binding 1
// CHECK-DAG: SpecId 4

// JSON:      {"formatVersion":1,"workgroupSizeSpecIds":[0,1,2],"kernels":[{"name":"first","arguments":[
// JSON-SAME: {"name":"unused","kind":"buffer","set":0,"binding":0,"scalarType":"f32"},
// JSON-SAME: {"name":"a","kind":"value","offset":0,"size":1,"scalarType":"i8"},
// JSON-SAME: {"name":"spare","kind":"local","specId":3,"elementSize":4,"scalarType":"u8"},
// JSON-SAME: {"name":"b","kind":"value","offset":16,"size":16,"scalarType":"i32"},
// JSON-SAME: {"name":"used","kind":"buffer","set":0,"binding":1,"scalarType":"i64"},
// JSON-SAME: {"name":"shared","kind":"local","specId":4,"elementSize":16,"scalarType":"i64"},
// JSON-SAME: {"name":"c","kind":"value","offset":32,"size":16},
// JSON-SAME: {"name":"d","kind":"value","offset":48,"size":2,"scalarType":"i16"}],
// JSON-SAME: "values":{"storage":"pushConstant","size":52},"requiredWorkgroupSize":[8,2,1]},
typedef struct {
  char tag;
  long value;
} Pair;

__attribute__((reqd_work_group_size(8, 2, 1))) kernel void
first(constant float *unused, char a, local uchar *spare, int3 b, global long *used, local long2 *shared,
      Pair c, short d) {
  shared[get_local_id(0)] = a + b.z + c.value + d;
  barrier(CLK_LOCAL_MEM_FENCE);
  *used = shared[0].y;
}

// JSON-SAME: {"name":"second",
// JSON-SAME: "values":{"storage":"buffer","set":0,"binding":1,"size":132}}]}
#ifdef FIXED
__attribute__((reqd_work_group_size(1, 1, 1)))
#endif
kernel void second(global int *out, long16 wide, int more) {
  *out = wide.sf + more;
}
