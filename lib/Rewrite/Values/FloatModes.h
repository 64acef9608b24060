// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The execution modes that say how floats round and whether subnormals are flushed.

#ifndef SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H
#define SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H

#include "Rewrite/Input.h"
#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Builder.h"

namespace spvfit::rewriter {

/// Removes the modes of the types that the target lacks.
Status fitFloatModes(const Input &input, const Target &target, spirv::Builder &builder);

/// Gives a clone of the instruction no more freedom than the original had. A promoted one would
/// otherwise take the defaults of f32.
void copyFloatControls(const Input &input, const Instruction &original, bool isPromoted, Id clone,
                       spirv::Builder &builder);

/// Fails for an instruction whose recipe would not follow the modes of its result's type.
Status checkFloatModes(const Input &input, const Instruction &emulated);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H
