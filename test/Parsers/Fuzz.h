// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the fuzz targets share.

#ifndef SPVFIT_TEST_PARSERS_FUZZ_H
#define SPVFIT_TEST_PARSERS_FUZZ_H

#include "spvfit/Core/Diagnostic.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names.
extern "C" {
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);
}
// NOLINTEND(readability-identifier-naming)

namespace spvfit::fuzz {

inline std::string_view asText(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

/// A crash is how libFuzzer learns of a finding.
inline void check(bool holds, const char *promise) {
  if (holds)
    return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

template <typename T> bool isAccepted(const Result<T> &result) {
  check(result || !result.error().message.empty(), "a refusal gives its reason");
  return static_cast<bool>(result);
}

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_PARSERS_FUZZ_H
