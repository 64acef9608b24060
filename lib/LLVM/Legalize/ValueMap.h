// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What stands for each value of the old function in the new one.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_VALUEMAP_H
#define SPVFIT_LIB_LLVM_LEGALIZE_VALUEMAP_H

#include "WordEmitter.h"
#include "LLVM/Types.h"

#include <llvm/Support/KnownBits.h>

namespace spvfit {

/// One scalar or vector. If the target has its element type, it is `parts`,
/// one for each piece of its plan. Otherwise it is `lanes`.
struct Leaf {
  llvm::Type *type;
  Parts parts;
  Lanes lanes;
};
/// A value: one leaf for each of its members.
using Leaves = llvm::SmallVector<Leaf, 1>;

/// Lives as long as one function's legalization.
class ValueMap {
public:
  ValueMap(const Target &target, const llvm::DataLayout &layout, WordEmitter &words)
      : target(target), layout(layout), words(words), builder(words.builder) {}

  /// Undefined constants become zero: they may come to share a word with
  /// defined bits.
  Leaves get(llvm::Value *old);
  bool isDefined(llvm::Value *old) const { return defined.contains(old); }
  void define(llvm::Value *old, Leaves leaves);

  /// For the core. `old`, if given, is asked which bits are known.
  Lanes toLanes(const Leaf &leaf, const llvm::Value *old = nullptr);
  Lanes lanesOf(llvm::Value *old) { return toLanes(get(old).front(), old); }
  /// Emits the lanes here, where their operation was.
  Leaf fromLanes(llvm::Type *type, const Lanes &lanes);

  /// The same bits, of which nothing is known any more: what was known of a value holds only if it
  /// is not poison.
  Leaves freeze(Leaves leaves);

  /// For phis and calls, where every top word is zero-extended.
  Parts flatten(const Leaves &leaves);
  Leaves unflatten(const llvm::Value &old, llvm::ArrayRef<llvm::Value *> parts);

  /// The same for a phi that holds the f32 of each f16 or bf16.
  Parts toCarriers(const Leaf &leaf);
  Leaf fromCarriers(llvm::Type *type, llvm::ArrayRef<llvm::Value *> parts);

  /// One scalar or vector that holds the lanes.
  llvm::Value *exportPiece(llvm::Type *element, std::span<const Integer> lanes);

private:
  Integer importScalar(llvm::IRBuilderBase &at, llvm::Value *scalar, const llvm::KnownBits &known);
  llvm::Value *exportScalar(llvm::Type *type, const Integer &bits);
  Leaf leafOfConstant(llvm::Constant *constant);
  void appendConstant(llvm::Constant *constant, Leaves &leaves);
  Integer integerOf(const llvm::APInt &value);
  const Lanes &importPart(llvm::Value *part, const llvm::Value *old);
  llvm::KnownBits knownBitsOf(const llvm::Value *old, unsigned width) const;

  const Target &target;
  const llvm::DataLayout &layout;
  WordEmitter &words;
  llvm::IRBuilderBase &builder;

  llvm::DenseMap<llvm::Value *, Leaves> defined;
  /// Each direction remembers the other, so that a round trip emits nothing.
  llvm::DenseMap<llvm::Value *, Lanes> lanesOfPart;
  /// By the ids of an imported scalar's first and last words.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, llvm::Value *> importedScalars;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_VALUEMAP_H
