// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The SPIR-V host: removes from a finished shader the types that a target lacks.
// It links no LLVM and keeps no state between calls.

#ifndef SPVFIT_REWRITE_REWRITE_H
#define SPVFIT_REWRITE_REWRITE_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"
#include "spvfit/SPIRV/Reflection.h"

#include <map>

namespace spvfit {

struct Report;

/// The value of a specialization constant: text, which is read as the
/// constant's type, or its little-endian bytes. As in Vulkan, bytes for an id
/// that the module does not use are ignored; text is refused.
using ConstantValue = std::variant<std::string, std::vector<uint8_t>>;

/// What SPIRV-Tools' validator sees, which is where most of the time goes. It cannot be given an
/// input with extended types, so whatever the choice it gets the output of those.
enum class Validation : uint8_t { InputAndOutput, Input, None };

struct RewriteOptions {
  Target target;
  /// By SpecId. These become plain constants.
  std::map<uint32_t, ConstantValue> frozenConstants = {};
  /// The others do too, at their default values.
  bool freezesDefaults = false;
  Validation validation = Validation::InputAndOutput;
  /// If set, this gets the entries of a report, even if the module is then refused.
  Report *report = nullptr;
  /// For WebGPU. wgpu loads no SPIR-V in which a specialization constant sizes a workgroup or an
  /// array, so such constants are frozen, with a warning. WGSL can keep them.
  bool keepsSizesOpen = false;
};

struct Rewritten {
  spirv::Words words;
  Reflection reflection = {};
  std::vector<Diagnostic> warnings = {};
  /// False if the input fitted the target, whether or not constants were frozen.
  bool isLegalized = false;
};

/// By default, success means that the words passed the validator. A module that
/// fits, with nothing to freeze, comes back as it was.
Result<Rewritten> rewrite(const spirv::Words &words, const RewriteOptions &options);

/// Whether the module uses what the target lacks, or is not SPIR-V. This does not validate it.
bool needsRewriting(const spirv::Words &words, const Target &target);

} // namespace spvfit

#endif // SPVFIT_REWRITE_REWRITE_H
