// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Limits.h"

#include "spvfit/Core/TypePlan.h"

#include <algorithm>

namespace spvfit {
namespace {

/// SPIR-V's own limit on structs inside structs.
constexpr unsigned maxTypeDepth = 255;
constexpr uint64_t maxTypeParts = 65535;
/// SPIR-V has about 4,000,000 ids.
constexpr uint64_t maxOutputInstructions = 2'000'000;
/// A word is taken out, shifted or masked, and put back.
constexpr unsigned instructionsPerMovedWord = 3;

uint64_t sizeOfRecipe(const Operation &operation) {
  Graph graph(hostWordBits);
  const Integer operand = Integer::input(graph, operation.operand.width);
  // A constant divisor is written out in place, where a variable one may be a call.
  const bool isLongDivision = isDivision(operation.op) && operand.numWords() > 2;
  const Integer second = isLongDivision ? operand.mask(0, operand.width() - 2)
                                        : Integer::input(graph, operand.width());
  lower(operation, std::array{operand, second, Integer::input(graph, operand.width())});
  uint64_t size = 0;
  for (uint32_t id = 0; id < graph.size(); ++id)
    size += Node(graph, id).numOperands() != 0 ? 1 : 0;
  return size;
}

} // namespace

Status checkLimits(Scalar element, uint64_t lanes) {
  if (element.width > maxIntegerWidth)
    return Diagnostic{element.name() + " is wider than the limit of " +
                      std::to_string(maxIntegerWidth) + " bits; use narrower integers"};
  if (lanes > maxVectorLanes)
    return Diagnostic{"a vector of " + std::to_string(lanes) + " lanes is past the limit of " +
                      std::to_string(maxVectorLanes) + "; use shorter vectors"};
  return Success{};
}

void TypeExtent::addPart(const TypeExtent &part) {
  depth = std::max(depth, part.depth + 1);
  parts = std::min(parts + part.parts, maxTypeParts + 1);
}

Status TypeExtent::check() const {
  if (depth > maxTypeDepth)
    return Diagnostic{"a type is nested past the limit of " + std::to_string(maxTypeDepth) +
                      " levels"};
  if (parts > maxTypeParts)
    return Diagnostic{"a type, written out in full, is past the limit of " +
                      std::to_string(maxTypeParts) + " members; use arrays"};
  return Success{};
}

uint64_t OutputEstimate::ofOperation(const Operation &operation, uint64_t lanes) {
  if (isNative(target, operation))
    return lanes;
  const auto [known, isNew] =
      recipeSizes.try_emplace({operation.op, operation.operand.width, operation.result.width});
  if (isNew)
    known->second = std::max<uint64_t>(sizeOfRecipe(operation),
                                       divideCeil(operation.result.width, hostWordBits));
  return known->second * lanes;
}

uint64_t OutputEstimate::ofMove(Scalar element, uint64_t lanes) const {
  return target.hasScalar(element)
             ? lanes
             : lanes * divideCeil(element.width, hostWordBits) * instructionsPerMovedWord;
}

Status OutputEstimate::check(uint64_t instructions) {
  if (instructions > maxOutputInstructions)
    return Diagnostic{"the output would grow past the limit of " +
                      std::to_string(maxOutputInstructions) +
                      " instructions; use loops, or narrower types"};
  return Success{};
}

} // namespace spvfit
