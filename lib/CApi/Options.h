// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the C library's options hold. The layer sets its whole target through this.

#ifndef SPVFIT_LIB_CAPI_OPTIONS_H
#define SPVFIT_LIB_CAPI_OPTIONS_H

#include "spvfit/Rewrite/Rewrite.h"

struct SpvfitOptions {
  spvfit::RewriteOptions options;
  bool writesWgsl = false;
};

#endif // SPVFIT_LIB_CAPI_OPTIONS_H
