// memcpy, memmove and memset: short and long, of known and unknown size, at any alignment.
//
// RUN: spvfit-compare %s --on=plain,native,storage
// RUN: spvfit-compare %s -O0 --index-width=64 --on=plain

#define ROW 333

kernel void copy(global const uchar *in, global uchar *out) {
  size_t id = get_global_id(0);
  __builtin_memcpy(out + ROW * id, in + id, 7);
  __builtin_memcpy(out + ROW * id + 7, in + 3 * id, 131);
  __builtin_memcpy(out + ROW * id + 138, in + 5 * id, in[id] % 190);
}

kernel void fill(global const uchar *in, global uchar *out) {
  size_t id = get_global_id(0);
  __builtin_memset(out + ROW * id, in[id], 5);
  __builtin_memset(out + ROW * id + 5, 0xC3, 150);
  __builtin_memset(out + ROW * id + 155, id, in[id + 64] % 170);
}

kernel void move(global const uchar *in, global uchar *out) {
  global uchar *row = out + ROW * get_global_id(0);
  global const uchar *picks = in + 8 * get_global_id(0);
  __builtin_memmove(row + picks[0] % 8, row + picks[1] % 8, 21);
  __builtin_memmove(row + picks[2] % 40, row + picks[3] % 40, 200);
  __builtin_memmove(row + picks[4] % 40, row + picks[5] % 40, picks[6]);
}

typedef struct {
  long head;
  short body[99];
} Large;

kernel void structs(global const Large *in, global Large *out) {
  size_t id = get_global_id(0);
  Large copy = in[id];
  Large zeros = {0};
  zeros.body[id] = copy.head;
  copy.body[id + 9] = zeros.body[id | 1];
  out[id] = copy;
}
