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

/// Emulated f16 computes in f32, and so keeps what f32 keeps.
static void moveSpecialValueModes(const Target &target, Instructions &modes,
                                  std::vector<Diagnostic> &warnings) {
  auto preserves = [](const Instruction &mode, uint32_t width) {
    return wordAt(mode, 1) == spv::ExecutionModeSignedZeroInfNanPreserve &&
           wordAt(mode, 2) == width;
  };
  for (Instruction &mode : modes) {
    if (!preserves(mode, 16) || std::ranges::any_of(modes, [&](const Instruction &other) {
          return preserves(other, 32) && idAt(other, 0) == idAt(mode, 0);
        }))
      continue;
    if (!target.isDevice || target.has(Capability::SignedZeroInfNanPreserve))
      mode.operands[2] = 32U;
    else
      warnings.push_back({"the device lacks SignedZeroInfNanPreserve for f32, so it may fold the "
                          "-0, infinities and NaNs of emulated f16",
                          {},
                          /*isWarning=*/true});
  }
}

bool demandsExactHalves(const Input &input) {
  bool hasDefaults = false;
  bool allowsContraction = false;
  for (const Instruction &mode : input.module.executionModes)
    if (isFastMathDefault(mode)) {
      hasDefaults = true;
      allowsContraction |=
          input.type(idAt(mode, 2)).scalar == Scalar::f16() &&
          (input.constant(idAt(mode, 3)).value_or(0) & newer::FPFastMathModeAllowContractMask) != 0;
    }
  return (hasDefaults && !allowsContraction) ||
         input.countEntryPointsWith(spv::ExecutionModeRoundingModeRTE, Scalar::f16()) != 0 ||
         input.countEntryPointsWith(spv::ExecutionModeDenormPreserve, Scalar::f16()) != 0;
}

bool isPrecise(const Input &input, const Instruction &instruction) {
  const auto flags = input.decoration(instruction.result, spv::DecorationFPFastMathMode);
  return flags ? (*flags & newer::FPFastMathModeAllowContractMask) == 0
               : input.decoration(instruction.result, spv::DecorationNoContraction).has_value();
}

void makePrecise(Id result, spirv::Builder &builder) {
  if (std::ranges::any_of(builder.module.executionModes, isFastMathDefault))
    builder.decorate(result, spv::DecorationFPFastMathMode, {spv::FPFastMathModeMaskNone});
  else
    builder.decorate(result, spv::DecorationNoContraction);
}

Status fitFloatModes(const Input &input, const Target &target, spirv::Builder &builder,
                     std::vector<Diagnostic> &warnings) {
  if (!target.hasScalar(Scalar::f16()) &&
      (input.countEntryPointsWith(truncates, Scalar::f16()) != 0 ||
       input.countEntryPointsWith(flushes, Scalar::f16()) != 0))
    return Diagnostic{"emulated f16 rounds to nearest even and keeps subnormals, so "
                      "RoundingModeRTZ and DenormFlushToZero need the Float16 capability"};
  fitFastMathDefaults(input, target, builder);
  if (!target.hasScalar(Scalar::f16()))
    moveSpecialValueModes(target, builder.module.executionModes, warnings);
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

Rounding defaultRoundingOf(const Input &input, Scalar format) {
  return input.countEntryPointsWith(truncates, format) != 0 ? Rounding::TowardZero
                                                            : Rounding::NearestEven;
}

Status checkSoftFloatModes(const Input &input) {
  if (input.countEntryPointsWith(flushes, Scalar::f64()) != 0)
    return Diagnostic{"f64 in software keeps subnormals, so DenormFlushToZero needs Float64"};
  const size_t numTruncating = input.countEntryPointsWith(truncates, Scalar::f64());
  if (numTruncating != 0 && numTruncating != input.module.entryPoints.size())
    return Diagnostic{"f64 in software rounds in one way, and only some entry points have "
                      "RoundingModeRTZ; give them modules of their own"};
  return Success{};
}

Status checkFloatModes(const Input &input, const Instruction &emulated) {
  const Scalar format = input.type(emulated.type).scalar;
  if (!format.isFloat())
    return Success{};
  const spv::Op opcode = emulated.opcode;
  const size_t numTruncating = input.countEntryPointsWith(truncates, format);
  if (opcode >= spv::OpConvertSToF && opcode <= spv::OpFConvert && numTruncating != 0 &&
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
