// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subgroup operations on integers of any width, on a device that exchanges and
// combines only words. The callbacks emit code in program order, and every
// active invocation makes the same calls.

#ifndef SPVFIT_CORE_SUBGROUP_H
#define SPVFIT_CORE_SUBGROUP_H

#include "spvfit/Core/Diagnostic.h"
#include "spvfit/Core/Integer.h"

namespace spvfit {

enum class GroupOp : uint8_t { Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax };

/// Whether all invocations of a subgroup or cluster get one result, or each
/// gets that of a prefix, inclusive or exclusive.
enum class GroupExtent : uint8_t { Reduce, Scan };

/// Emits the source's shuffle or broadcast, on a word.
using WordExchange = std::function<Node(Node word)>;
/// Emits a reduction or scan of words, with the source's extent and cluster size.
using WordReduction = std::function<Node(GroupOp op, Node word)>;

Integer exchangeInSubgroup(const Integer &value, const WordExchange &exchange);

/// `vote` emits the test on a word, and gives a flag.
Node allEqualInSubgroup(const Integer &value, const WordExchange &vote);

/// Refuses what no sequence of word reductions computes: above a word,
/// products, and scans for a minimum or a maximum.
Status checkSubgroupReduction(GroupOp op, GroupExtent extent, unsigned width, unsigned wordBits);

/// For what checkSubgroupReduction allows. A sum keeps a quarter of each word
/// for carries, so with 32-bit words it is exact for up to 256 invocations.
Integer reduceInSubgroup(GroupOp op, const Integer &value, const WordReduction &reduce);

/// What a scan by shuffles asks of its host.
struct Shuffles {
  /// This invocation's number in its subgroup, which is below 128.
  Node invocation;
  /// Emits the OR of a word over the active invocations of the subgroup, or of the cluster.
  WordExchange unite;
  std::function<Node(Node word, Node invocation)> shuffle;
  /// The four words of a ballot of those invocations. A host that gives them needs no `unite`.
  Nodes active = {};
};

enum class GroupResult : uint8_t { Total, InclusivePrefix, ExclusivePrefix };

/// For an operation that no reduction of words computes, such as a sum of doubles. `combine` gets
/// the lower invocations' value first.
Integer scanByShuffles(const Integer &value, const Integer &identity, GroupResult result,
                       const std::function<Integer(const Integer &, const Integer &)> &combine,
                       const Shuffles &host);

/// For what checkSubgroupReduction refuses.
Integer scanIntegers(GroupOp op, const Integer &value, GroupResult result, const Shuffles &host);

} // namespace spvfit

#endif // SPVFIT_CORE_SUBGROUP_H
