kernel void k(global long *p, long n) {
  size_t i = get_global_id(0);
  p[i] = p[i] * n + 1;
}
