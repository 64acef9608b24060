#ifndef STEP
#define STEP 1
#endif
constant int primes[] = {2, 3, 5, 7};
constant int squares[] = {1, 4, 9, 16};
constant int *constant tables[] = {primes, 0, squares + STEP, &primes[2 * STEP]};
constant struct { char tag; constant int *first; constant int *none; } named = {9, squares, 0};

kernel void array(global int *out, global int *in) {
  uint i = get_global_id(0);
  int a = in[i], b = in[i + 1], c = in[i + 2];
  int *places[4] = {&a, &b, 0, &c};
  int *chosen = places[i % 4];
  if (chosen)
    *chosen ^= 77;
  out[i] = a ^ b >> 1 ^ c >> 2;
}

kernel void nested(global int *out, global int *x, global int *y) {
  uint i = get_global_id(0);
  struct { char tag; union { global int *rows[3]; char first; } u; } s[2];
  for (uint j = 0; j < 6; ++j)
    s[j / 3].u.rows[j % 3] = (j & 1 ? x : y) + j;
  s[0].tag = 1;
  s[1].tag = 2;
  global int **row = s[i & 1].u.rows;
  out[i] = row[i % 3][i] ^ s[i & 1].tag;
}

kernel void initializers(global int *out) {
  uint i = get_global_id(0);
  constant int *row = tables[i % 4];
  out[i] = (row ? row[i / 4 % 2] : -1) + named.first[i % 3] * named.tag + !named.none;
}
