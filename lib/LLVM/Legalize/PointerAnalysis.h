// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the objects that each pointer of a kernel may point into.
//
// Vulkan's pointers cannot be cast, chosen or stored, so a pointer becomes a
// tag, which names an object (a root), and an offset. To be stored, or turned
// into an integer, the two are packed into an address.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_POINTERANALYSIS_H
#define SPVFIT_LIB_LLVM_LEGALIZE_POINTERANALYSIS_H

#include "spvfit/Core/Atomic.h"
#include "spvfit/Core/Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace spvfit {

struct Root {
  /// A kernel argument, a global or an alloca.
  llvm::Value *object = nullptr;
  StorageClass storageClass = StorageClass::Private;
  /// Its address is stored, passed out of the module or turned into an integer somewhere.
  bool escapes = false;
  std::vector<llvm::Instruction *> accesses;
  /// Those that pass it to a function.
  std::vector<llvm::CallInst *> calls;
  AccessCensus census;

  // Decided once the whole module has been analyzed.
  uint32_t tag = 0;
  Storage storage{};
  /// The object in the new function.
  llvm::Value *replacement = nullptr;
};

/// Whether the host may bind both to one buffer, or they are one.
bool mayOverlap(const Root &a, const Root &b);

/// Of a root. For any other pointer, what its address space suggests.
StorageClass storageClassOf(const llvm::Value &object);

/// A getelementptr adds the sum of its terms and `constant`, in bytes.
struct OffsetSum {
  struct Term {
    llvm::Value *index;
    uint64_t scale;
  };
  llvm::SmallVector<Term, 2> terms;
  uint64_t constant = 0;
  /// A power of two that divides every scale and the constant, and by which the
  /// sum can be divided without losing bits to a wrap.
  unsigned unit;
};
OffsetSum offsetOf(const llvm::GetElementPtrInst &gep);

/// Null for an instruction that accesses no memory.
llvm::Value *accessedPointer(llvm::Instruction &instruction);
/// The size of the value that a load, store or atomic moves.
unsigned accessBits(const llvm::Instruction &access);
/// The widest access is four words, so no larger alignment is told apart.
inline constexpr unsigned largestAlignmentBits = 128;
unsigned accessAlignmentBits(const llvm::Instruction &access);

class PointerAnalysis {
public:
  /// `storedGlobals` are those whose address is in some initializer.
  PointerAnalysis(llvm::Function &function, llvm::ArrayRef<llvm::GlobalVariable *> storedGlobals);

  auto roots() { return llvm::make_pointee_range(allRoots); }
  llvm::ArrayRef<Root *> rootsOf(const llvm::Value *pointer) const;
  /// Those of its pointer. A write that has a choice is not to a constant.
  llvm::SmallVector<Root *, 1> rootsAccessedBy(llvm::Instruction &access) const;

  /// The pointer's offset counts in units of this many bytes, so that an index
  /// of words need not be scaled to bytes and back.
  unsigned unitOf(const llvm::Value *pointer) const;

  /// Whether the pointer may have been made from an address.
  bool isDecoded(const llvm::Value *pointer) const { return decoded.contains(pointer); }
  /// Warns of the buffers that must not be the same memory as one whose atomics are split.
  void warnOfOverlaps(const Root &split, const llvm::Instruction &atomic);
  /// Those that are made from one directly.
  llvm::ArrayRef<llvm::Instruction *> decoders() const { return allDecoders; }

private:
  llvm::SetVector<llvm::Value *> findObjectsAndDecoders(llvm::Function &function);
  void spread(Root &root, llvm::Value *from, const llvm::Function &function);
  void findAccesses(llvm::Function &function);
  void findUnits(llvm::Function &function);

  std::vector<std::unique_ptr<Root>> allRoots;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Root *, 1>> pointees;
  llvm::DenseMap<const llvm::Value *, unsigned> units;
  llvm::SmallPtrSet<const llvm::Value *, 8> decoded;
  std::vector<llvm::Instruction *> allDecoders;
  llvm::SmallPtrSet<const Root *, 2> warnedOf;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_POINTERANALYSIS_H
