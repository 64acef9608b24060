// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables that have an explicit layout, the pointers into each, and the
// arrays of cells that replace those whose types the target cannot keep.

#ifndef SPVFIT_LIB_REWRITE_ROOTS_H
#define SPVFIT_LIB_REWRITE_ROOTS_H

#include "Decode.h"
#include "TypeMap.h"

#include <set>

namespace spvfit::rewriter {

/// What the module does to one piece of memory, through any variable bound to it.
struct Usage {
  bool isWritten = false;
  AccessCensus census;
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
  /// It is a workgroup array with no layout of its own, packed to save memory.
  bool isPacked = false;
  /// A variable for each type of cell; all are bound to the same memory.
  std::map<Id, Id> views = {};
  /// Each view's struct type.
  std::map<Id, Id> blocks = {};
};

class Roots {
public:
  Roots(const Input &input, const Target &target, TypeMap &types, Output &output);

  /// The flattened variable that the pointer may point into, or null.
  Root *flatRootOf(Id pointer);
  /// Whether it may also point somewhere else.
  bool isAmbiguous(Id pointer) const { return origins.at(pointer).size() > 1; }
  /// Whether a phi, a call or the like takes the pointer.
  bool isPassedOn(Id pointer) const { return passedOn.contains(pointer); }
  /// Null for memory that no descriptor or address gives access to.
  const Usage *usageOf(Id pointer) const;
  bool anyLacksStorage() const;

  /// The cell sizes that a storage buffer of this class can have.
  unsigned cellSizes(spv::StorageClass storage, StorageClass kind) const;
  /// From offset 0 to the end of a block of fixed size.
  uint32_t numWords(const Root &root) const;
  /// An unsigned integer, or a vector of words, of one of those sizes.
  Id cellType(spv::StorageClass storage, unsigned bits);
  /// The first view takes over the variable's own id.
  Id view(Root &root, Id cellType, unsigned cellBytes);

  /// All memory behind device addresses, which may overlap in any way.
  Usage addressed;

private:
  void addRoot(const Instruction &variable);
  void packWorkgroupArrays();
  bool traceOrigins(const spirv::Function &function);
  bool flowsInto(Id from, Id to, bool isDirect = false);
  std::vector<Usage *> usagesOf(Id pointer);
  void countAccess(const Instruction &instruction);
  void countAtomic(const Instruction &atomic);
  uint64_t endOf(const Type &type, uint32_t matrixBytes) const;
  Id blockOfCells(Root &root, Id cellType, unsigned cellBytes);

  const Input &input;
  const Target &target;
  TypeMap &types;
  Output &output;
  std::map<Id, Root> roots;
  /// By descriptor set and binding, or by variable.
  std::map<std::pair<uint32_t, uint32_t>, Usage> usages;
  /// The variables that each pointer may come from.
  IdMap<std::set<Id>> origins;
  IdMap<std::vector<Id>> parameters;
  std::set<Id> passedOn;
  /// The variables that are among several origins of one pointer.
  std::set<Id> sharesPointer;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_ROOTS_H
