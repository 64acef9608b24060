// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The boundary between a host and the core: the host names an operation on one
// lane and gives its operands, and the core returns the results.

#ifndef SPVFIT_CORE_OPERATION_H
#define SPVFIT_CORE_OPERATION_H

#include "spvfit/Core/Math.h"
#include "spvfit/Core/Target.h"

namespace spvfit {

enum class Op : uint8_t {
  Add,
  Sub,
  Mul,
  MulHigh,
  MulExtended, ///< Gives the low half, then the high half.
  Div,
  Rem,
  FloorDiv,
  FloorMod,
  CeilDiv,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  FunnelShiftLeft,
  FunnelShiftRight,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  CompareThreeWay,
  Select, ///< Takes an i1 and two values of any type.
  Min,
  Max,
  Abs,
  CountOnes,
  CountLeadingZeros,
  CountTrailingZeros,
  ReverseBits,
  ReverseBytes,
  AddSaturating,
  SubSaturating,
  ShiftLeftSaturating,
  AddChecked, ///< The checked operations give the wrapped value, then an i1.
  SubChecked,
  MulChecked,
  Resize,
  IntToFloat,
  FloatToInt,
  FloatToIntSaturating,
  ConvertFloat,
  FloatNegate,
  FloatAbs,
  CopySign,
  FloatClass,
  SplitExponent, ///< frexp: gives the fraction, then an exponent of the result type.
  ScaleExponent, ///< ldexp.
  FloatRem,      ///< fmod.
  Negate,
  Not,
  Sign,  ///< -1, 0 or 1.
  Clamp, ///< Takes a value, then the least and the greatest.
  Power,
  InsertField,  ///< Takes a base, a field, an offset and a count.
  ExtractField, ///< Takes a base, an offset and a count.
  FindLowestOne,
  FindHighestBit,
  /// Any arithmetic on floats that has no name here, such as a derivative. It has no recipe.
  FloatArithmetic,
  FloatAdd,
  FloatSub,
  FloatMul,
  FloatDiv,
  FloatFma,
  FloatSqrt,
  FloatCompare,
  FloatMinNumber, ///< These two give the operand that is not a NaN. All four put -0 below +0.
  FloatMaxNumber,
  FloatMin, ///< These two pass a NaN on.
  FloatMax,
  RoundToWhole,
  /// These three compute `Operation::function`, and differ as its MathOperands do.
  MathOfOne,
  MathOfTwo,
  MathWithInteger,
};

/// Of integers.
constexpr bool isDivision(Op op) {
  return op == Op::Div || op == Op::Rem || op == Op::FloorDiv || op == Op::FloorMod ||
         op == Op::CeilDiv;
}

/// The same bits as in LLVM's predicates.
enum FloatRelation : uint8_t { IsEqual = 1, IsGreater = 2, IsLess = 4, IsUnordered = 8 };

struct Operation {
  Op op;
  /// How integers are read or written, where that matters.
  Signedness signedness = Signedness::Unsigned;
  /// The type of the operands; for Select, of the values chosen from.
  Scalar operand = {};
  /// Read only by conversions, CompareThreeWay, SplitExponent and the searches for a bit.
  Scalar result = {};
  Rounding rounding = Rounding::NearestEven;
  /// For FloatClass: see isInFloatClass.
  unsigned floatClasses = 0;
  /// The source demands `rounding`, whatever the device's own conversion would do.
  bool isRoundingExplicit = false;
  /// The source is an instruction of SPIR-V, so a device that has its types has it.
  bool isSpirvInstruction = false;
  /// For FloatCompare: the mask of FloatRelation for which it is true.
  uint8_t relations = 0;
  /// A conversion gives the largest finite value for any that is larger.
  bool saturates = false;
  /// The source demands that the result is rounded, or for a math function the recipe. Or the
  /// conversion only ends a promoted operation, and with Floats::Device need not round at all.
  bool isPrecise = false;
  bool mayKeepPrecision = false;
  MathFunction function = {};
  /// The source takes the device's precision for a math function, a square root or an fma.
  bool isApproximate = false;
};

Operation mathOperation(MathFunction function, Scalar type);

/// Whether the target has an instruction for the operation, at these types.
/// Vulkan has no 64-bit bit count, for one, even with Int64.
bool isNative(const Target &target, const Operation &operation);

/// The format that arithmetic in `format` is done in; each result is then rounded back. f32 has
/// over twice the precision of the smaller formats, so for + - * / and sqrt that equals one
/// rounding.
Scalar arithmeticFormat(const Target &target, Scalar format);

/// Refuses Op::FloatArithmetic in a type that no wider one can stand in for.
Status checkFloatArithmetic(const Target &target, Scalar type);

/// What recipes may use on the target.
GraphTraits graphTraitsFor(const Target &target);

/// Appends the operation's recipe to its operands' graph.
std::vector<Integer> lower(const Operation &operation, std::span<const Integer> operands);

} // namespace spvfit

#endif // SPVFIT_CORE_OPERATION_H
