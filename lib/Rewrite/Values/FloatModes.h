// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The execution modes that say how floats round and whether subnormals are flushed.

#ifndef SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H
#define SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H

#include "Rewrite/Input.h"
#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Builder.h"

namespace spvfit::rewriter {

/// Removes the modes of the types that the target lacks, or moves them to f32.
Status fitFloatModes(const Input &input, const Target &target, spirv::Builder &builder,
                     std::vector<Diagnostic> &warnings);

/// Whether a mode of f16 asks for more than Floats::Device gives.
bool demandsExactHalves(const Input &input);
/// The same for one instruction's decorations.
bool isPrecise(const Input &input, const Instruction &instruction);

/// Forbids fusing or reordering a new instruction, in the way that the module allows.
void makePrecise(Id result, spirv::Builder &builder);

/// Gives a clone of the instruction no more freedom than the original had. A promoted one would
/// otherwise take the defaults of f32.
void copyFloatControls(const Input &input, const Instruction &original, bool isPromoted, Id clone,
                       spirv::Builder &builder);

/// Fails for an instruction whose recipe would not follow the modes of its result's type.
Status checkFloatModes(const Input &input, const Instruction &emulated);
/// The same for any arithmetic on f64 in software.
Status checkSoftFloatModes(const Input &input);
Rounding defaultRoundingOf(const Input &input, Scalar format);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_FLOATMODES_H
