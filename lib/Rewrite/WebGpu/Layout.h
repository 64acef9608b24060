// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The layouts that WebGPU gives types, and the variables that must become words to have one.

#ifndef SPVFIT_LIB_REWRITE_WEBGPU_LAYOUT_H
#define SPVFIT_LIB_REWRITE_WEBGPU_LAYOUT_H

#include "Rewrite/Memory/Origins.h"
#include "spvfit/Core/Target.h"

namespace spvfit::rewriter {

/// Of a variable with a binding, or of push constants.
bool isUniformBuffer(const Input &input, Id variable);
bool isBuffer(const Input &input, Id variable);
/// The descriptor set and the binding, if it has them.
std::optional<std::pair<uint32_t, uint32_t>> bindingOf(const Input &input, Id variable);

/// For each variable outside functions, the entry points that use it.
std::map<Id, std::set<size_t>> findUsers(const Input &input, const Origins &origins);
/// Those that any atomic may touch.
std::set<Id> findAtomicVariables(const Input &input, const Origins &origins);
/// Maps each variable to those of the same binding that one of its entry points uses too.
std::map<Id, std::set<Id>> findAliases(const Input &input, const Origins &origins);

/// Each with the reason, which completes a sentence that starts with its name.
std::map<Id, std::string> variablesThatNeedWords(const Input &input, const Target &target,
                                                 const Origins &origins);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_WEBGPU_LAYOUT_H
