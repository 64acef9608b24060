// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Some devices, such as SwiftShader, read a storage image or write a texel buffer only if the
// shader names its format. OpenCL C cannot, but at a dispatch the format is known.
// So is the type of an image whose texels the kernel never touches.

#ifndef SPVFIT_LIB_DRIVER_RUN_IMAGEFORMATS_H
#define SPVFIT_LIB_DRIVER_RUN_IMAGEFORMATS_H

#include "spvfit/Runtime/Dispatch.h"

namespace spvfit {

/// Rewrites the dispatch's module, if it has such images.
Status nameImageFormats(Dispatch &dispatch);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_RUN_IMAGEFORMATS_H
