// The integer, relational and conversion builtins, against their definitions in plain C.
//
// RUN: spvfit-compare %s --bytes=524288 -DT=char -DU=uchar -DS=char -DN=16
// RUN: spvfit-compare %s --bytes=524288 -DT=uchar -DU=uchar -DS=char -DN=3
// RUN: spvfit-compare %s --bytes=524288 -DT=short -DU=ushort -DS=short -DN=2
// RUN: spvfit-compare %s --bytes=524288 -DT=ushort -DU=ushort -DS=short -DN=4 -O0
// RUN: spvfit-compare %s --bytes=524288 -DT=int -DU=uint -DS=int -DN=3
// RUN: spvfit-compare %s --bytes=524288 -DT=uint -DU=uint -DS=int -DN=8
// RUN: spvfit-compare %s --bytes=524288 -DT=long -DU=ulong -DS=long -DN=2
// RUN: spvfit-compare %s --bytes=524288 -DT=ulong -DU=ulong -DS=long -DN=3

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define V JOIN(T, N)
#define BITS (8 * (int)sizeof(T))
#define CONVERT(type, suffix) JOIN(JOIN(convert_##type, N), suffix)

#ifdef REFERENCE
typedef _BitInt(128) Wide;
typedef unsigned _BitInt(128) Product; // Of two ulongs, which Wide cannot hold.
#define LOWEST ((T)-1 < 0 ? -((Wide)1 << (BITS - 1)) : 0)
#define HIGHEST (LOWEST + ((Wide)1 << BITS) - 1)
#define LIMIT(x, low, high) ((x) < (Wide)(low) ? (Wide)(low) : (x) > (Wide)(high) ? (Wide)(high) : (x))
#define CHECK(type, builtin, definition)                                                           \
  for (int lane = 0; lane < N; ++lane) {                                                           \
    Wide a = in[id * N + lane], b = in[(64 + id) * N + lane], c = in[(128 + id) * N + lane];       \
    ((global type *)out)[id * N + lane] = definition;                                              \
  }                                                                                                \
  out += 64 * N;

int ones(ulong x) { return x ? 1 + ones(x & (x - 1)) : 0; }
int length_of(ulong x) { return x ? 1 + length_of(x >> 1) : 0; }
#else
#define CHECK(type, builtin, definition)                                                           \
  {                                                                                                \
    V a = JOIN(vload, N)(id, in), b = JOIN(vload, N)(64 + id, in), c = JOIN(vload, N)(128 + id, in); \
    JOIN(vstore, N)(builtin, id, (global type *)out);                                              \
  }                                                                                                \
  out += 64 * N;
#endif

kernel void integers(global const T *in, global long *out) {
  size_t id = get_global_id(0);
  CHECK(U, abs(a), a < 0 ? -a : a)
  CHECK(U, abs_diff(a, b), a < b ? b - a : a - b)
  CHECK(T, add_sat(a, b), LIMIT(a + b, LOWEST, HIGHEST))
  CHECK(T, sub_sat(a, b), LIMIT(a - b, LOWEST, HIGHEST))
  CHECK(T, mad_sat(a, b, c), LOWEST == 0 && (Product)a * b + c > HIGHEST ? HIGHEST : LIMIT(a * b + c, LOWEST, HIGHEST))
  CHECK(T, hadd(a, b), (a + b) >> 1)
  CHECK(T, rhadd(a, b), (a + b + 1) >> 1)
  CHECK(T, mul_hi(a, b), (Product)a * b >> BITS)
  CHECK(T, mad_hi(a, b, c), ((Product)a * b >> BITS) + c)
  CHECK(T, min(a, b), a < b ? a : b)
  CHECK(T, max(a, (T)9), a > 9 ? a : 9)
  CHECK(T, clamp(a, (T)3, (T)100), LIMIT(a, 3, 100))
  CHECK(T, clz(a), BITS - length_of((U)a))
  CHECK(T, popcount(a), ones((U)a))
  CHECK(T, rotate(a, b), ((Product)(U)a << BITS | (U)a) >> (BITS - (U)b % BITS))
}

kernel void relations(global const T *in, global long *out) {
  size_t id = get_global_id(0);
  CHECK(T, select(a, b, c), (S)c < 0 ? b : a)
  CHECK(T, bitselect(a, b, c), (a & ~c) | (b & c))
  CHECK(S, a < b, -(a < b))
#if N != 3
  CHECK(T, shuffle(a, JOIN(JOIN(as_, U), N)(c)), in[id * N + (U)c % N])
  CHECK(T, shuffle2(a, b, JOIN(JOIN(as_, U), N)(c)), in[((U)c / N % 2 * 64 + id) * N + (U)c % N])
#endif
}

kernel void conversions(global const T *in, global long *out) {
  size_t id = get_global_id(0);
  CHECK(char, CONVERT(char, _sat)(a), LIMIT(a, CHAR_MIN, CHAR_MAX))
  CHECK(ushort, CONVERT(ushort, _sat)(a), LIMIT(a, 0, USHRT_MAX))
  CHECK(int, CONVERT(int, _sat)(a), LIMIT(a, INT_MIN, INT_MAX))
  CHECK(uint, CONVERT(uint, _sat)(a), LIMIT(a, 0, UINT_MAX))
  CHECK(long, CONVERT(long, _sat)(a), LIMIT(a, LONG_MIN, LONG_MAX))
  CHECK(ulong, CONVERT(ulong, _sat)(a), LIMIT(a, 0, ULONG_MAX))
  CHECK(short, CONVERT(short, )(a), a)
  CHECK(long, CONVERT(long, )(a), a)
  CHECK(float, CONVERT(float, )(a), (T)a)
  CHECK(short, CONVERT(short, _sat_rtn)(CONVERT(float, )(a) * 0.25f),
        LIMIT(a >> 2, SHRT_MIN, SHRT_MAX))
}
