// The relational, common and math builtins, on values whose results are known.
//
// RUN: spvfit run %s --on swiftshader --kernel classes --global 1 \
// RUN:   -a 1,-0,inf,nan,1e-40,-2,-inf,0 -a zeros:56 --print out | FileCheck %s --check-prefix=CLASSES
// CLASSES:      out: 0 0 0 -1 0 0 0 0
// CLASSES-SAME: {{^}} 0 0 -1 0 0 0 -1 0
// CLASSES-SAME: {{^}} -1 -1 0 0 -1 -1 0 -1
// CLASSES-SAME: {{^}} -1 0 0 0 0 -1 0 0
// CLASSES-SAME: {{^}} 0 -1 0 0 0 -1 -1 0
// CLASSES-SAME: {{^}} 0 -1 -1 -1 -1 -1 -1 -1
// CLASSES-SAME: {{^}} 1 0 1 1 0 0 0 0{{$}}
kernel void classes(global const float8 *in, global int8 *out) {
  float8 x = *in;
  *out++ = isnan(x);
  *out++ = isinf(x);
  *out++ = isfinite(x);
  *out++ = isnormal(x);
  *out++ = signbit(x);
  *out++ = isnotequal(x, (float8)1);
  *out++ = (int8)(any(isnan(x)), all(isfinite(x)), all(isfinite(x.s01)), isless(x.s5, x.s0), 0, 0, 0, 0);
}

// RUN: spvfit run %s --on swiftshader --kernel exact --global 1 -a 2.5,-3.5,0.25 -a zeros:48 \
// RUN:   --print out | FileCheck %s --check-prefix=EXACT
// RUN: spvfit run %s --on swiftshader --kernel exact --global 1 -a 2.5,-3.5,0.25 -a zeros:48 \
// RUN:   --print out -DHALF | FileCheck %s --check-prefix=EXACT
// EXACT:      out: 3 -4 0 2 -4 0 2 -4 0 3 -3 1
// EXACT-SAME: {{^}} 1 -1 0.25 1 -1 1 1 0 0 3.25 -1.25 1.5625
// EXACT-SAME: {{^}} 0.625 -0.875 0.5 2 2 -1 0.5 0.5 0.25 20 -28 2
// EXACT-SAME: {{^}} 8.75 8.75 0.3125 2.5 0 0.25 -3.75 -2.25 6 18.5625 0.5 -0.5{{$}}
#ifdef HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half Real;
typedef half3 Real3;
#define toReal3 convert_half3
#else
typedef float Real;
typedef float3 Real3;
#define toReal3 convert_float3
#endif
kernel void exact(global const float *in, global float *out) {
  Real3 x = toReal3(vload3(0, in)), whole, fraction;
  int3 exponent;
  Real3 results[] = {round(x), rint(x), floor(x), ceil(x),
                     clamp(x, (Real)-1, (Real)1), sign(x), step((Real)1, x), mix(x, (Real3)5.5f, (Real)0.25f),
                     fraction = frexp(x, &exponent), toReal3(exponent), fract(x, &whole), ldexp(x, 3),
                     fma(x, x, x), fmax(x, (Real)0), cross(x, (Real3)1),
                     (Real3)(dot(x, x), modf(x.x, (Real *)&whole), copysign((Real)0.5f, x.y))};
  for (int i = 0; i < 16; ++i)
    vstore3(convert_float3(results[i]), i, out);
}

// Vulkan promises the trigonometric functions only to about three decimals.
// RUN: spvfit run %s --on swiftshader --kernel approximate --global 1 -a 0.5 -a zeros:16 \
// RUN:   --print out | FileCheck %s --check-prefix=APPROXIMATE
// APPROXIMATE: out: 48 88 55 52 105 46 165 141 316 -69 -100 -30 71 141 -800 500{{$}}
kernel void approximate(global const float *in, global int16 *out) {
  float x = *in;
  float16 wide = x;
  float16 results = (float16)(sin(wide).s9, cos(x), tan(x), asin(x), acos(x), atan(x), exp(x), exp2(x),
                              exp10(x), log(x), native_log2(x), log10(x), sqrt(x), rsqrt(x),
                              pow(-4 * x, 6 * x), length((float2)(6, 8) * x));
  *out = convert_int16_rte(results * 100);
}

// 2^24 + 1 and 2049 lie halfway between two floats, and two halves.
// RUN: spvfit run %s --on swiftshader --kernel roundings --global 1 -a 16777217,-16777219 \
// RUN:   -a 2049,-2051 -a zeros:8 -a f16:zeros:8 | FileCheck %s --check-prefix=ROUNDINGS
// ROUNDINGS: floats: 16777216 -16777220 16777216 -16777218 16777218 -16777218 16777216 -16777220
// ROUNDINGS: halves: 2048 -2052 2048 -2050 2050 -2050 2048 -2052
kernel void roundings(global const long2 *a, global const float2 *b, global float2 *floats, global half *halves) {
  floats[0] = convert_float2(*a);
  floats[1] = convert_float2_rtz(*a);
  floats[2] = convert_float2_rtp(*a);
  floats[3] = convert_float2_rtn(*a);
  vstore_half2(*b, 0, halves);
  vstore_half2_rtz(*b, 1, halves);
  vstorea_half2_rtp(*b, 2, halves);
  vstore_half2_rtn(*b, 3, halves);
}
