// (a * b) mod m on 64-bit numbers, through the 128-bit product.
kernel void mulmod(global const ulong *a, global const ulong *b, ulong m, global ulong *out) {
  size_t i = get_global_id(0);
  out[i] = (unsigned _BitInt(128))a[i] * b[i] % m;
}
