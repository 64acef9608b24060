// By-value arguments: narrow, wide, long vectors and structs; as push constants, and in a buffer.

// RUN: spvfit run %s --on swiftshader --kernel pushed --global 1 -a zeros:7 -a -3 -a 40000 \
// RUN:   -a -5000000000 -a 1,2,3 -a 0 -a i16:7,8,9,10 -a 2 | FileCheck %s --check-prefix=PUSHED
// PUSHED: out: -3 40000 -5000000000 3 7 109 10
typedef struct {
  char tag;
  short values[3];
} Record;

kernel void pushed(global long *out, char a, ushort b, long c, uchar3 d, int unused, Record e, int i) {
  e.values[i - 1] += 100;
  long values[] = {a, b, c, d.z, e.tag, e.values[1], e.values[i]};
  for (int j = 0; j < 7; ++j)
    out[j] = values[j];
}

// RUN: spvfit run %s --on swiftshader --kernel spilled --global 2 -a 5 -a zeros:2 -a iota:16 | FileCheck %s --check-prefix=SPILLED
// RUN: spvfit run %s --on llvmpipe %native --kernel spilled --global 2 -a 5 -a zeros:2 -a iota:16 | FileCheck %s --check-prefix=SPILLED
// SPILLED: out: 19 20
kernel void spilled(uchar bias, global ulong *out, ulong16 wide) {
  out[get_global_id(0)] = wide[14 + get_global_id(0)] + bias;
}
