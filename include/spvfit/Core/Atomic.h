// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Atomics on values narrower or wider than the device's own. Addresses are
// aligned to the value's size, which is a power of two.

#ifndef SPVFIT_CORE_ATOMIC_H
#define SPVFIT_CORE_ATOMIC_H

#include "spvfit/Core/Access.h"
#include "spvfit/Core/Diagnostic.h"
#include "spvfit/Core/Target.h"

#include <optional>

namespace spvfit {

// These take a value narrower than a word, or of a size that the device's
// atomics have. Those that return a value return what the memory held.

Integer atomicLoad(Memory &memory, const Address &address, unsigned bits);
void atomicStore(Memory &memory, const Address &address, const Integer &value);
Integer atomicUpdate(Memory &memory, const Address &address, AtomicOp op, const Integer &value);
Integer compareExchange(Memory &memory, const Address &address, const Integer &expected,
                        const Integer &desired);

/// Replaces a value by any function of it, and returns what the memory held. In
/// contended memory the value is at most a word.
Integer atomicModify(Memory &memory, const Address &address, unsigned bits,
                     const std::function<Integer(const Integer &old)> &update);

/// Applies a wide update one word at a time. The memory is right once all
/// updates have finished, provided that AccessCensus allows the split.
void splitAtomicUpdate(Memory &memory, const Address &address, AtomicOp op, const Integer &value);

/// Every access that an entry point makes to one memory object. One atomic does
/// not show whether it can be split: nothing else may see it half done.
class AccessCensus {
public:
  void addUpdate(AtomicOp op, unsigned bits, bool isRelaxed, bool isResultUsed);
  void addOtherAccess();
  /// Rules out a split, for a reason that outlives the census. The first reason counts.
  void object(const char *reason);

  /// For an atomic that the device cannot do at once: success if it can be split, or the refusal.
  /// Only an update can be: no load, store or compare-exchange, even between barriers.
  Status checkSplit(const Target &target, unsigned bits,
                    StorageClass storage = StorageClass::Buffer, bool isUpdate = true) const;
  /// For a buffer whose atomics are split: a warning if they would not be exact were `other` the
  /// same memory. The names are as a message shows them.
  std::optional<Diagnostic> warnOfOverlap(const std::string &name, const AccessCensus &other,
                                          const std::string &otherName) const;

private:
  std::optional<std::pair<AtomicOp, unsigned>> kind;
  bool hasSeveralKinds = false;
  const char *objection = nullptr;
};

} // namespace spvfit

#endif // SPVFIT_CORE_ATOMIC_H
