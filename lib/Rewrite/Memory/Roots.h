// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables that have an explicit layout, the pointers into each, and the
// arrays of cells that replace those whose types the target cannot keep.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_ROOTS_H
#define SPVFIT_LIB_REWRITE_MEMORY_ROOTS_H

#include "Core/Memory/Phases.h"
#include "Origins.h"
#include "Rewrite/Values/Decode.h"
#include "Rewrite/Values/TypeMap.h"

#include <set>

namespace spvfit::rewriter {

/// What the module does to one piece of memory, through any variable bound to it.
struct Usage {
  /// Whether the host may bind both to the same memory, or they are one.
  bool mayOverlap(const Usage &other) const {
    return this == &other || (!isRestrict && !other.isRestrict && kind == other.kind);
  }

  /// As a message shows it.
  std::string name;
  StorageClass kind = StorageClass::Buffer;
  bool isRestrict = false;
  bool isWritten = false;
  /// The entry points that write it.
  std::set<size_t> writers = {};
  /// The narrowest number that is stored, up to a word.
  unsigned narrowestStore = 32;
  /// See WordWrites.h.
  bool isKeptInWords = false;
  AccessCensus census = {};
};

struct Root {
  Id variable;
  spv::StorageClass storage;
  StorageClass kind;
  const Type *block;
  /// The array of descriptors, if it is one.
  const Type *descriptors;
  Usage *usage;
  /// It is seen as arrays of cells, and pointers into it are offsets.
  bool isFlat;
  /// Where cell 0 is. Push constants need not start at 0.
  uint32_t firstByte = 0;
  bool isVolatile = false;
  bool hasUntypedPointers = false;
  /// It is a workgroup variable with no layout of its own, packed to save memory.
  bool isPacked = false;
  /// Then this constant gives its size in words.
  Id packedWords = {};
  /// A variable for each type of cell; all are bound to the same memory.
  std::map<Id, Id> views = {};
  /// Each view's struct type.
  std::map<Id, Id> blocks = {};
};

/// From offset 0 to the end of a type with an explicit layout.
uint64_t endOf(const Input &input, const Type &type, uint32_t matrixBytes = 0);

class Roots {
public:
  Roots(const Input &input, const Target &target, TypeMap &types, Output &output);

  /// The flattened variable that the pointer may point into, or null.
  Root *flatRootOf(Id pointer);
  /// Whether it may also point somewhere else.
  bool isAmbiguous(Id pointer) const { return origins.of(pointer).size() > 1; }
  /// Null for memory that no descriptor or address gives access to.
  const Usage *usageOf(Id pointer) const;
  /// Every piece of memory that a descriptor or an address gives access to.
  std::vector<const Usage *> allUsages() const;
  bool anyLacksStorage() const { return lacksStorage; }
  /// Whether the pointer leads into a buffer that has no variable, as one from a descriptor heap
  /// does, and to a type that the target cannot keep there.
  bool isStranded(Id pointer, const Type &pointee) const;
  /// How the function stores to, or loads from, a root or else the memory behind addresses.
  Storage storageOf(const Root *root, Id function, bool isStore) const;

  /// The cell sizes that a storage buffer of this class can have.
  unsigned cellSizes(spv::StorageClass storage, StorageClass kind) const;
  /// From offset 0 to the end of a block of fixed size.
  uint32_t numWords(const Root &root) const;
  /// An unsigned integer, or a vector of words, of one of those sizes.
  Id cellType(spv::StorageClass storage, unsigned bits);
  /// The first view takes over the variable's own id.
  Id view(Root &root, Id cellType, unsigned cellBytes);

  /// All memory behind device addresses, which may overlap in any way.
  Usage addressed{"the memory behind device addresses"};
  const Origins origins;
  /// Those that the target cannot keep as they are, whatever their numbers' types, and why.
  const std::map<Id, std::string> misshapen;

private:
  void addRoot(const Instruction &variable);
  std::vector<Usage *> usagesOf(Id pointer);
  void countFunction(const spirv::Function &function);
  void noteWrite(Id pointer, const Type &type, Id function);
  void noteAccess(Usage &usage, bool isUpdate);
  void noteUntypedUse(Id pointer, const Type &pointee);
  void countAccess(const Instruction &instruction, Id function);
  void countAtomic(const Instruction &atomic, Id function);
  void keepNeighboursInWords();
  Id blockOfCells(Root &root, Id cellType, unsigned cellBytes);

  const Input &input;
  const Target &target;
  TypeMap &types;
  Output &output;
  std::map<Id, Root> roots;
  Phases phases;
  bool lacksStorage = false;
  /// By descriptor set and binding, or by variable.
  std::map<std::pair<uint32_t, uint32_t>, Usage> usages;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_ROOTS_H
