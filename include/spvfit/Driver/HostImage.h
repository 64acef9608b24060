// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Images and samplers as users hand them to a kernel.

#ifndef SPVFIT_DRIVER_HOSTIMAGE_H
#define SPVFIT_DRIVER_HOSTIMAGE_H

#include "spvfit/Driver/HostArray.h"

namespace spvfit {

/// The array's axes are the layers, the depth, the height and the width, as far as the image has
/// them, and may end with 1, 2 or 4 channels. Integers that the kernel reads as floats are
/// normalized.
Result<Texels> texelsOf(const HostArray &array, const ArgumentInfo &image);

/// From words such as "linear,clamp_to_edge,normalized" to a mask of SamplerFlag, as one word.
Result<HostArray> parseSampler(std::string_view text);

} // namespace spvfit

#endif // SPVFIT_DRIVER_HOSTIMAGE_H
