kernel void scale(global const short *in, global long *out, long factor, float bias, global float *sums) {
  size_t i = get_global_id(0);
  out[i] = in[i] * factor;
  sums[i] = in[i] + bias;
}
