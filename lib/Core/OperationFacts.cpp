// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OperationFacts.h"

namespace spvfit {

OperationFacts factsOf(Op op) {
  using enum Instructions;
  auto integers = [](unsigned count, Instructions where) {
    return OperationFacts{count, count, false, where};
  };
  auto floats = [](unsigned count, Instructions where) {
    return OperationFacts{count, count, true, where};
  };
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div:
  case Op::Rem:
  case Op::Equal:
  case Op::NotEqual:
  case Op::Less:
  case Op::LessEqual:
  case Op::Greater:
  case Op::GreaterEqual:
  case Op::Min:
  case Op::Max:
    return integers(2, OnNumbers);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return integers(2, OnNumbersAndBooleans);
  case Op::Select:
    return {3, 1, false, OnNumbersAndBooleans};
  case Op::ShiftLeft:
  case Op::ShiftRight:
    return {2, 1, false, OnNumbers};
  case Op::Abs:
  case Op::Negate:
  case Op::Not:
    return integers(1, OnNumbers);
  case Op::CountOnes:
  case Op::CountLeadingZeros:
    return integers(1, OnWords);
  case Op::ReverseBits:
    return integers(1, WithBitReverse);
  case Op::FindLowestOne:
  case Op::FindHighestBit:
    return integers(1, OnWordsInSpirv);
  case Op::InsertField:
    return {4, 2, false, OnWordsInSpirv};
  case Op::ExtractField:
    return {3, 1, false, OnWordsInSpirv};
  case Op::CountTrailingZeros:
  case Op::ReverseBytes:
  case Op::Sign:
    return integers(1, Nowhere);
  case Op::MulHigh:
  case Op::MulExtended:
  case Op::FloorDiv:
  case Op::FloorMod:
  case Op::CeilDiv:
  case Op::CompareThreeWay:
  case Op::AddSaturating:
  case Op::SubSaturating:
  case Op::ShiftLeftSaturating:
  case Op::AddChecked:
  case Op::SubChecked:
  case Op::MulChecked:
  case Op::Power:
    return integers(2, Nowhere);
  case Op::FunnelShiftLeft:
  case Op::FunnelShiftRight:
  case Op::Clamp:
    return integers(3, Nowhere);
  case Op::Resize:
  case Op::IntToFloat:
    return integers(1, OnConversions);
  case Op::FloatToInt:
  case Op::ConvertFloat:
    return floats(1, OnConversions);
  case Op::FloatNegate:
  case Op::FloatAbs:
  case Op::FloatArithmetic:
  case Op::RoundToWhole:
    return floats(1, OnNumbers);
  case Op::FloatAdd:
  case Op::FloatSub:
  case Op::FloatMul:
  case Op::FloatDiv:
  case Op::FloatCompare:
  case Op::FloatMinNumber:
  case Op::FloatMaxNumber:
  case Op::FloatMin:
  case Op::FloatMax:
    return floats(2, OnNumbers);
  case Op::FloatSqrt:
  case Op::MathOfOne:
    return floats(1, ImpreciseOnVulkan);
  case Op::MathOfTwo:
    return floats(2, ImpreciseOnVulkan);
  case Op::MathWithInteger:
    return {2, 1, true, ImpreciseOnVulkan};
  case Op::FloatFma:
    return floats(3, ImpreciseOnVulkan);
  case Op::FloatToIntSaturating:
  case Op::FloatClass:
  case Op::SplitExponent:
    return floats(1, Nowhere);
  case Op::CopySign:
    return floats(2, Nowhere);
  case Op::ScaleExponent:
    return {2, 1, true, Nowhere};
  case Op::FloatRem: // Vulkan's is x - y * trunc(x / y), which rounds.
    return floats(2, InOpenCLBuiltins);
  }
  return {};
}

std::vector<Lanes> lowerLanes(const Operation &operation, std::span<const Lanes> operands) {
  const size_t count = std::ranges::max_element(operands, {}, &Lanes::size)->size();
  std::vector<Lanes> results;
  Lanes inputs;
  for (size_t lane = 0; lane < count; ++lane) {
    inputs.clear();
    for (const Lanes &lanes : operands)
      inputs.push_back(lanes.at(lanes.size() == 1 ? 0 : lane));
    Lanes outputs = lower(operation, inputs);
    results.resize(outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i)
      results[i].push_back(std::move(outputs[i]));
  }
  return results;
}

} // namespace spvfit
