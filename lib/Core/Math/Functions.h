// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each function once, for f32 and f64. Most have the meaning of OpenCL C's function of that name.

#ifndef SPVFIT_LIB_CORE_MATH_FUNCTIONS_H
#define SPVFIT_LIB_CORE_MATH_FUNCTIONS_H

#include "Extended.h"

namespace spvfit::math {

// Exponential.cpp

Extended exp2(const Extended &x);
Extended exp(const Extended &x);
Extended exp10(const Extended &x);
Extended expm1(const Extended &x);
Extended log2(const Extended &x);
Extended log(const Extended &x);
Extended log10(const Extended &x);
Extended log1p(const Extended &x);
Extended sinh(const Extended &x);
Extended cosh(const Extended &x);
Extended tanh(const Extended &x);
Extended asinh(const Extended &x);
Extended acosh(const Extended &x);
Extended atanh(const Extended &x);

// Powers.cpp

Extended pow(const Extended &x, const Extended &y);
Extended powr(const Extended &x, const Extended &y);
Extended pown(const Extended &x, const Integer &n);
Extended rootn(const Extended &x, const Integer &n);
Extended cbrt(const Extended &x);
Extended rsqrt(const Extended &x);
Extended hypot(const Extended &x, const Extended &y);

// Trigonometric.cpp

Extended sin(const Extended &x);
Extended cos(const Extended &x);
Extended tan(const Extended &x);
Extended sinPi(const Extended &x);
Extended cosPi(const Extended &x);
Extended tanPi(const Extended &x);
Extended atan2Pi(const Extended &y, const Extended &x);
Extended atanPi(const Extended &x);
Extended asinPi(const Extended &x);
Extended acosPi(const Extended &x);

// ErfAndGamma.cpp

Extended erf(const Extended &x);
Extended erfc(const Extended &x);
Extended lgamma(const Extended &x);
Extended tgamma(const Extended &x);
/// 1 or -1; or 0 at a pole, and for a NaN.
Extended gammaSign(const Extended &x);

// Remainder.cpp

Extended remainder(const Extended &x, const Extended &y);
/// The whole number nearest to x / y, with its magnitude modulo 128.
Extended quotient(const Extended &x, const Extended &y);

// InFloats.cpp: the functions that programs spend their time in, in the device's own f32
// arithmetic, which is several times as quick. They take and give bits.

Node expInFloats(Node x);
Node exp2InFloats(Node x);
Node logInFloats(Node x);
Node log2InFloats(Node x);
Node sinInFloats(Node x);
Node cosInFloats(Node x);
Node tanhInFloats(Node x);
Node erfInFloats(Node x);
Node rsqrtInFloats(Node x);

} // namespace spvfit::math

#endif // SPVFIT_LIB_CORE_MATH_FUNCTIONS_H
