// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fuzzer's bytes as SPIR-V.

#ifndef SPVFIT_TEST_PARSERS_SPIRVINPUT_H
#define SPVFIT_TEST_PARSERS_SPIRVINPUT_H

#include "Fuzz.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit::fuzz {

/// Leaves out the bytes of a last, partial word.
spirv::Words asWords(const uint8_t *data, size_t size);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_PARSERS_SPIRVINPUT_H
