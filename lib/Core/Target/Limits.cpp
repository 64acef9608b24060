// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Limits.h"

#include "Action.h"
#include "Core/OperationFacts.h"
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

/// The nodes that compute, with what `sizeOfCall` gives for each call.
uint64_t sizeOf(Graph &graph, const std::function<uint64_t(const Routine &)> &sizeOfCall) {
  uint64_t size = 0;
  for (uint32_t id = 0; id < graph.size(); ++id) {
    const Node node(graph, id);
    size += node.numOperands() != 0 ? 1 : 0;
    size += node.is(Opcode::Call) ? sizeOfCall(node.routine()) : 0;
  }
  return size;
}

uint64_t sizeInlined(const Routine &routine) {
  return routine.trips * sizeOf(routine.parameters.front().graph(), sizeInlined);
}

/// On unknown operands. A constant divisor is written out in place, where a variable one may be
/// a call, so it is tried as well.
uint64_t sizeOfRecipe(const Operation &operation, GraphTraits traits,
                      const std::function<uint64_t(const Routine &)> &sizeOfCall) {
  const unsigned width = operation.operand.width;
  uint64_t largest = divideCeil(operation.result.width, hostWordBits);
  for (const bool isByConstant : {false, true}) {
    if (isByConstant && (!isDivision(operation.op) || width <= 2 * hostWordBits))
      break;
    Graph graph(hostWordBits, traits);
    Lanes operands;
    while (operands.size() < factsOf(operation.op).numOperands)
      operands.push_back(Integer::input(graph, width));
    if (isByConstant)
      operands.back() = operands.back().mask(0, width - 2);
    lower(operation, operands);
    largest = std::max(largest, sizeOf(graph, sizeOfCall));
  }
  return largest;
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
  const Action action = decide(target, operation);
  switch (action.kind) {
  case Action::Kind::Keep:
  case Action::Kind::Refuse:
    return lanes;
  case Action::Kind::Promote:
    return ofOperation({Op::ConvertFloat, {}, operation.operand, action.format}, 2 * lanes) +
           ofOperation({Op::ConvertFloat, {}, action.format, operation.operand}, lanes) + lanes;
  case Action::Kind::Recipe:
    break;
  }
  uint64_t routines = 0;
  const std::function<uint64_t(const Routine &)> countOnce = [&](const Routine &routine) {
    if (countedRoutines.insert(routine.name).second) {
      const uint64_t own = sizeOf(routine.parameters.front().graph(), countOnce);
      routines += own;
    }
    return uint64_t{0};
  };
  const auto [known, isNew] = recipeSizes.try_emplace({operation.op, operation.operand.name(),
                                                       isMathFunction(operation.op)
                                                           ? std::string(nameOf(operation.function))
                                                           : operation.result.name()});
  if (isNew)
    known->second = sizeOfRecipe(operation, {}, countOnce);
  return known->second * lanes + routines;
}

uint64_t OutputEstimate::ofInlinedOperation(const Operation &operation, uint64_t lanes) {
  return sizeOfRecipe(operation, {.hasFloats = false}, sizeInlined) * lanes;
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
