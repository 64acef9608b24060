// The Mandelbrot set, in a float type that WebGPU has and in one that it lacks.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

// Positions are whole multiples of 2^-60, so that no zoom blurs them before the iteration does.
#define DRAW(name, Real)                                                                     \
  __attribute__((reqd_work_group_size(8, 8, 1))) kernel void name(                           \
      global uchar4 *pixels, long left, long top, ulong step, uint limit) {                  \
    const Real a = (Real)(left + (long)(get_global_id(0) * step)) * (Real)0x1p-60f;          \
    const Real b = (Real)(top - (long)(get_global_id(1) * step)) * (Real)0x1p-60f;           \
    Real x = 0, y = 0;                                                                       \
    uint n = 0;                                                                              \
    for (; n < limit && x * x + y * y <= 4; ++n) {                                           \
      const Real next = x * x - y * y + a;                                                   \
      y = 2 * x * y + b;                                                                     \
      x = next;                                                                              \
    }                                                                                        \
    pixels[get_global_id(1) * get_global_size(0) + get_global_id(0)] =                       \
        n == limit ? (uchar4)(0, 0, 0, 255) : colour(n);                                     \
  }

uchar wave(uint phase) { return phase & 256 ? ~phase : phase; }
uchar4 colour(uint n) { return (uchar4)(wave(n * 5), wave(n * 5 + 90), wave(n * 3 + 200), 255); }

DRAW(in_float, float)
DRAW(in_double, double)
