// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The capabilities and extensions that are about types.

#ifndef SPVFIT_LIB_REWRITE_CAPABILITIES_H
#define SPVFIT_LIB_REWRITE_CAPABILITIES_H

#include "Input.h"
#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Builder.h"

namespace spvfit::rewriter {

/// What the target lacks of those that the module declares.
std::set<Capability> declaredAndLacking(const spirv::Module &module, const Target &target);

/// Where an atomic's pointer leads, for the features that 64-bit ones need.
StorageClass memoryOf(const Input &input, Id pointer);

/// The feature, finer than any declaration, that an atomic or a subgroup operation needs and the
/// target lacks.
std::optional<Capability> lackedBy(const Input &input, const Target &target,
                                   const Instruction &instruction);

/// All that the module needs and the target lacks.
std::set<Capability> lackedBy(const Input &input, const Target &target);

/// Removes those that it lacks, and declares those that the rewritten module needs.
void fitCapabilities(spirv::Builder &builder, const Target &target);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_CAPABILITIES_H
