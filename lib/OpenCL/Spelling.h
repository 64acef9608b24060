// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the names of builtins are spelled.

#ifndef SPVFIT_LIB_OPENCL_SPELLING_H
#define SPVFIT_LIB_OPENCL_SPELLING_H

#include <llvm/ADT/StringRef.h>

#include <array>
#include <utility>

namespace spvfit {

/// In the order of Rounding, which is SPIR-V's too.
inline constexpr std::array roundingSuffixes{"_rte", "_rtz", "_rtp", "_rtn"};

/// The name, and the parameters without their parentheses.
inline std::pair<llvm::StringRef, llvm::StringRef> splitSignature(llvm::StringRef demangled) {
  const auto [head, parameters] = demangled.rtrim(')').split('(');
  // A template's name comes after its result, and before its arguments.
  const llvm::StringRef name = head.split('<').first;
  return {name.substr(name.rfind(' ') + 1), parameters};
}

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_SPELLING_H
