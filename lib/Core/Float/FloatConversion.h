// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The conversions that work on bits alone, with no float instruction that could round.

#ifndef SPVFIT_LIB_CORE_FLOAT_FLOATCONVERSION_H
#define SPVFIT_LIB_CORE_FLOAT_FLOATCONVERSION_H

#include "FloatParts.h"

namespace spvfit {

/// Between f32 and any format, or between f64 and a format of IEEE 754's kind. Widening keeps a
/// NaN's bits.
Integer convertBits(const Integer &bits, Scalar from, Scalar to,
                    Rounding rounding = Rounding::NearestEven);

/// The magnitude of a finite value in a smaller format, as if that had no largest exponent. It is
/// as wide as the source.
Integer narrowedMagnitude(const FloatParts &source, Scalar to, Rounding rounding);

/// The f32 or f64 of a value, as if the format had no infinity and no NaN where `isFinite` is set.
Integer widenFloat(const FloatParts &source, Scalar to, Node isFinite);

// For the formats of another kind than IEEE 754's, in OtherFormats.cpp.

Integer otherFormatToF32(const Integer &bits, Scalar format);
Integer narrowToOtherFormat(const FloatParts &source, Scalar to, Rounding rounding);
/// The bits of the largest finite value, in a format of any kind.
uint64_t largestFinite(Scalar format);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_FLOATCONVERSION_H
