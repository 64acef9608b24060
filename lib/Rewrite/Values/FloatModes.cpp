// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatModes.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace spvfit::rewriter {
namespace {

constexpr spv::ExecutionMode truncates = spv::ExecutionModeRoundingModeRTZ;
constexpr spv::ExecutionMode flushes = spv::ExecutionModeDenormFlushToZero;

} // namespace

static bool isFastMathDefault(const Instruction &mode) {
  return wordAt(mode, 1) == newer::ExecutionModeFPFastMathDefault;
}

/// A default for any type makes those without one strict, so an entry point keeps at least one.
static void fitFastMathDefaults(const Input &input, const Target &target, spirv::Builder &builder) {
  Instructions &modes = builder.module.executionModes;
  std::set<Id> functions;
  std::erase_if(modes, [&](const Instruction &mode) {
    if (!isFastMathDefault(mode) || !input.type(idAt(mode, 2)).isNumber() ||
        target.holdsScalar(input.type(idAt(mode, 2)).scalar))
      return false;
    functions.insert(idAt(mode, 0));
    return true;
  });
  for (const Instruction &mode : modes)
    if (isFastMathDefault(mode))
      functions.erase(idAt(mode, 0));
  for (Id function : functions)
    modes.push_back({spv::OpExecutionModeId,
                     {},
                     {},
                     {function, newer::ExecutionModeFPFastMathDefault,
                      builder.scalarType(Scalar::f32()), builder.word(0)}});
}

Status fitFloatModes(const Input &input, const Target &target, spirv::Builder &builder) {
  if (!target.hasScalar(Scalar::f16()) &&
      (input.countEntryPointsWith(truncates, Scalar::f16()) != 0 ||
       input.countEntryPointsWith(flushes, Scalar::f16()) != 0))
    return Diagnostic{"emulated f16 rounds to nearest even and keeps subnormals, so "
                      "RoundingModeRTZ and DenormFlushToZero need the Float16 capability"};
  fitFastMathDefaults(input, target, builder);
  std::erase_if(builder.module.executionModes, [&](const Instruction &mode) {
    return wordAt(mode, 1) >= spv::ExecutionModeDenormPreserve && wordAt(mode, 1) <= truncates &&
           wordAt(mode, 2) != 32 &&
           !target.hasScalar(wordAt(mode, 2) == 16 ? Scalar::f16() : Scalar::f64());
  });
  return Success{};
}

void copyFloatControls(const Input &input, const Instruction &original, bool isPromoted, Id clone,
                       spirv::Builder &builder) {
  if (input.decoration(original.result, spv::DecorationNoContraction))
    builder.decorate(clone, spv::DecorationNoContraction);
  else if (const auto flags = input.decoration(original.result, spv::DecorationFPFastMathMode))
    builder.decorate(clone, spv::DecorationFPFastMathMode, {*flags});
  else if (isPromoted && std::ranges::any_of(input.module.executionModes, isFastMathDefault))
    builder.decorate(clone, spv::DecorationFPFastMathMode, {spv::FPFastMathModeMaskNone});
}

Status checkFloatModes(const Input &input, const Instruction &emulated) {
  const Scalar format = input.type(emulated.type).scalar;
  if (!format.isFloat())
    return Success{};
  const spv::Op opcode = emulated.opcode;
  const size_t numTruncating = input.countEntryPointsWith(truncates, format);
  if ((opcode == spv::OpConvertUToF || opcode == spv::OpConvertSToF) && numTruncating != 0 &&
      numTruncating != input.module.entryPoints.size())
    return Diagnostic{"an emulated conversion rounds in one way, and only some entry points "
                      "have RoundingModeRTZ; give them modules of their own"};

  const bool scales = opcode == spv::OpExtInst && wordAt(emulated, 1) == GLSLstd450Ldexp;
  const bool narrows =
      opcode == spv::OpFConvert && format.width < input.typeOf(idAt(emulated, 0)).scalar.width;
  const bool isFlushed = input.countEntryPointsWith(flushes, format) != 0;
  if (scales && (numTruncating != 0 || isFlushed))
    return Diagnostic{"its emulation follows neither RoundingModeRTZ nor DenormFlushToZero; "
                      "give it a 32-bit exponent"};
  if (narrows && isFlushed)
    return Diagnostic{"its emulation does not follow DenormFlushToZero; remove that mode, or "
                      "the FPRoundingMode decoration"};
  return Success{};
}

} // namespace spvfit::rewriter
