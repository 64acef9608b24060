// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Subgroup.h"

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

bool isExtremum(GroupOp op) {
  return op == GroupOp::SMin || op == GroupOp::SMax || op == GroupOp::UMin || op == GroupOp::UMax;
}

Integer sumByChunks(const Integer &value, const WordReduction &reduce) {
  const unsigned width = value.width();
  const unsigned wordBits = value.graph().wordBits();
  Integer sum = value.constant(0);
  for (unsigned first = 0; first < width;) {
    // The last chunk's carries fall off the top, so it may fill its word.
    const unsigned count = width - first <= wordBits ? width - first : wordBits - wordBits / 4;
    const Node chunk = extractBits(value, first, count).lowWord();
    const Integer partial(chunk.isConstant(0) ? chunk : reduce(GroupOp::Add, chunk));
    sum = sum + shiftLeft(resize(partial, width), chunk.constant(first));
    first += count;
  }
  return sum;
}

/// One round for each word, from the top. An invocation that has lost a round
/// offers the identity from then on.
Integer extremumByRounds(GroupOp op, const Integer &value, const WordReduction &reduce) {
  const bool isMinimum = op == GroupOp::SMin || op == GroupOp::UMin;
  const GroupOp lowerOp = isMinimum ? GroupOp::UMin : GroupOp::UMax;
  const unsigned spare = value.numWords() * value.graph().wordBits() - value.width();
  Nodes words = value.dirtyWords();

  // With the value at the top of the word, the word's identity is also the value's.
  const Node top = words.back() << spare;
  const Node best = reduce(op, top);
  Node isLeading = equal(top, best);
  words.back() = best >> spare;
  for (size_t i = words.size() - 1; i-- > 0;) {
    const Node own = words[i];
    words[i] = reduce(lowerOp, select(isLeading, own, isMinimum ? ~0U : 0U));
    isLeading = isLeading & equal(own, words[i]);
  }
  return {value.width(), words};
}

} // namespace

Integer exchangeInSubgroup(const Integer &value, const WordExchange &exchange) {
  Nodes words = value.dirtyWords();
  for (Node &word : words)
    word = exchange(word);
  return {value.width(), words};
}

Node allEqualInSubgroup(const Integer &value, const WordExchange &vote) {
  Node isUniform = value.graph().flag(true);
  for (Node word : value.extendedWords())
    isUniform = isUniform & vote(word);
  return isUniform;
}

Status checkSubgroupReduction(GroupOp op, GroupExtent extent, unsigned width, unsigned wordBits) {
  if (width <= wordBits)
    return Success{};
  const std::string words = " cannot be split into " + std::to_string(wordBits) + "-bit words";
  if (op == GroupOp::Mul)
    return Diagnostic{"a subgroup product" + words + "; multiply the results of shuffles"};
  if (isExtremum(op) && extent == GroupExtent::Scan)
    return Diagnostic{"a subgroup scan for a minimum or maximum" + words +
                      "; compare the results of shuffles"};
  return Success{};
}

Integer reduceInSubgroup(GroupOp op, const Integer &value, const WordReduction &reduce) {
  if (op == GroupOp::Add)
    return sumByChunks(value, reduce);
  if (isExtremum(op))
    return extremumByRounds(op, value, reduce);
  return exchangeInSubgroup(value, [&](Node word) { return reduce(op, word); });
}

// Each active invocation points to the active one before it. A round takes in the value that is
// pointed to, and doubles the pointer's reach.
Integer scanByShuffles(const Integer &value, const Integer &identity, GroupResult result,
                       const std::function<Integer(const Integer &, const Integer &)> &combine,
                       const Shuffles &host) {
  constexpr unsigned mostInvocations = 128;
  const Node own = host.invocation;
  const Integer one = Integer::constant(value.graph(), mostInvocations, 1);
  const Integer ownBit = shiftLeft(one, own);
  const Integer active =
      host.active.empty() ? exchangeInSubgroup(ownBit, host.unite) : Integer(host.active);
  const Integer earlier = active & (ownBit - one);
  auto valueAt = [&](const Integer &held, Node invocation) {
    return exchangeInSubgroup(held, [&](Node word) { return host.shuffle(word, invocation); });
  };

  // One that has nothing left to take in points to itself.
  const Node previous = select(isZero(earlier), own, normalize(earlier).highestBit);
  Node source = previous;
  Integer prefix = value;
  for (unsigned reach = 1; reach < mostInvocations; reach *= 2) {
    prefix = select(equal(source, own), prefix, combine(valueAt(prefix, source), prefix));
    const Node further = host.shuffle(source, source);
    source = select(equal(further, source), own, further);
  }
  if (result == GroupResult::Total)
    return valueAt(prefix, normalize(active).highestBit);
  if (result == GroupResult::InclusivePrefix)
    return prefix;
  return select(isZero(earlier), identity, valueAt(prefix, previous));
}

Integer scanIntegers(GroupOp op, const Integer &value, GroupResult result, const Shuffles &host) {
  if (op == GroupOp::Mul)
    return scanByShuffles(value, value.constant(1), result, std::multiplies(), host);
  const bool isMinimum = op == GroupOp::SMin || op == GroupOp::UMin;
  const bool isSigned = op == GroupOp::SMin || op == GroupOp::SMax;
  const Integer least = isSigned ? value.mask(value.width() - 1, 1) : value.constant(0);
  auto combine = [&](const Integer &a, const Integer &b) {
    return (isMinimum ? minimum : maximum)(a, b,
                                           isSigned ? Signedness::Signed : Signedness::Unsigned);
  };
  return scanByShuffles(value, isMinimum ? ~least : least, result, combine, host);
}

} // namespace spvfit
