// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operands of each operation, and the one loop that applies its recipe to vectors.

#ifndef SPVFIT_LIB_CORE_OPERATIONFACTS_H
#define SPVFIT_LIB_CORE_OPERATIONFACTS_H

#include "spvfit/Core/Operation.h"

namespace spvfit {

/// Where a device has an instruction for an operation, given that it has the types.
enum class Instructions : uint8_t {
  Nowhere,
  OnNumbers,
  OnNumbersAndBooleans,
  /// Both types must be numbers, and the rounding the usual one.
  OnConversions,
  /// A shader counts the bits of 32-bit integers only, even with Int64.
  OnWords,
  /// The same, and only SPIR-V has a name for it.
  OnWordsInSpirv,
  WithBitReverse,
  InOpenCLBuiltins,
  /// Vulkan promises less for its instruction than OpenCL and LLVM do.
  ImpreciseOnVulkan,
};

struct OperationFacts {
  unsigned numOperands;
  /// How many of the first operands have one type.
  unsigned numAlike;
  bool readsFloats;
  Instructions instructions;
};

OperationFacts factsOf(Op op);

/// The operations of IEEE 754 that round once.
constexpr bool isBasicArithmetic(Op op) { return op >= Op::FloatAdd && op <= Op::FloatSqrt; }

constexpr bool isMathFunction(Op op) { return op >= Op::MathOfOne; }

/// For each result, its lanes. An operand with one lane serves every lane.
std::vector<Lanes> lowerLanes(const Operation &operation, std::span<const Lanes> operands);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_OPERATIONFACTS_H
