// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MemoryLayout.h"

#include "Specialize.h"
#include "Tables.h"

#include "Core/Memory/WordWrites.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/Core/TypePlan.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Legalize/Initializer.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace spvfit {
namespace {

/// The roots that are one object, each in another function.
using Alias = SmallVector<Root *, 1>;

SmallVector<Instruction *> accessesOf(const Alias &alias) {
  SmallVector<Instruction *> accesses;
  for (const Root *root : alias)
    append_range(accesses, root->accesses);
  return accesses;
}

bool isMadeOfCells(const Instruction &access, unsigned bits) {
  return accessAlignmentBits(access) >= bits &&
         access.getAccessType()->getScalarSizeInBits() == bits;
}

/// A power of two that divides the size and the position of each run of bits that it moves.
unsigned unitBitsOf(const Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  uint64_t unit = accessAlignmentBits(access);
  for (const auto &[type, offset] : membersOf(access.getAccessType(), layout))
    unit = MinAlign(unit, layout.getTypeStoreSizeInBits(type) | offset * 8);
  return unit;
}

/// Only a buffer can be seen through several types, and not on every API. Other memory has one:
/// words, unless every access agrees on a native type that saves masking or a split.
unsigned cellSizesOf(const Root &root, ArrayRef<Instruction *> accesses, const Target &target) {
  const bool hasAtomics = any_of(accesses, [](Instruction *access) { return access->isAtomic(); });
  if (root.storageClass == StorageClass::Buffer && !target.traits().hasAliasedBindings) {
    // Kernels that do not know of each other share the tables.
    unsigned unit = hasAtomics || isTableBuffer(*root.object) ? hostWordBits : 128;
    for (const Instruction *access : accesses)
      unit = std::min(unit, unitBitsOf(*access));
    return std::max(unit, hostWordBits);
  }
  if (root.storageClass == StorageClass::Buffer)
    return 32 | 64 | 128 | (target.hasStorage(StorageClass::Buffer, 8) ? 8 : 0) |
           (target.hasStorage(StorageClass::Buffer, 16) ? 16 : 0);
  // A table and an array that is passed are seen by functions that do not know of each other.
  const bool isShared = root.storageClass == StorageClass::Private &&
                        (!isa<AllocaInst>(root.object) || !root.calls.empty());
  if (isShared || root.storageClass == StorageClass::PushConstant)
    return hostWordBits;
  for (unsigned bits : {8, 16, 64}) {
    const bool helps =
        bits == 64 ? hasAtomics && target.hasAtomic(root.storageClass, bits) : !hasAtomics;
    if (helps && target.hasStorage(root.storageClass, bits) &&
        all_of(accesses, [&](Instruction *access) { return isMadeOfCells(*access, bits); }))
      return bits;
  }
  return hostWordBits;
}

void planStorage(const Alias &alias, const Target &target) {
  const Root &root = *alias.front();
  const SmallVector<Instruction *> accesses = accessesOf(alias);
  // A volatile or atomic load counts as a write: it expects one from elsewhere.
  const bool isShared =
      root.storageClass == StorageClass::Buffer || root.storageClass == StorageClass::Workgroup;
  const bool changes = any_of(accesses, [](Instruction *access) {
    return access->mayWriteToMemory() || access->isAtomic();
  });
  const Storage storage{cellSizesOf(root, accesses, target),
                        isShared && changes ? Sharing::Contended : Sharing::Exclusive};
  for (Root *each : alias)
    each->storage = storage;
}

/// See WordWrites.h. These are the roots of one kernel, and of the functions that are its own.
void keepNeighboursInWords(ArrayRef<Root *> roots) {
  auto hasWordWrites = [](const Root &root) {
    return root.storageClass == StorageClass::Buffer &&
           any_of(root.accesses, [&](Instruction *access) {
             return !isa<LoadInst>(access) &&
                    writesWholeWord(root.storage.cellSizes, unitBitsOf(*access),
                                    access->isAtomic());
           });
  };
  SmallVector<const Root *> writers;
  for (const Root &root : make_pointee_range(roots))
    if (hasWordWrites(root))
      writers.push_back(&root);
  for (Root &root : make_pointee_range(roots))
    if (root.storage.sharing == Sharing::Contended && any_of(writers, [&](const Root *writer) {
          return kernelArgumentOf(*root.object) == kernelArgumentOf(*writer->object) ||
                 mayOverlap(root, *writer);
        }))
      root.storage.cellSizes = withoutNarrowCells(root.storage.cellSizes);
}

Result<uint64_t> sizeOf(const Root &root, const DataLayout &layout) {
  if (auto *allocation = dyn_cast<AllocaInst>(root.object)) {
    const std::optional<TypeSize> size = allocation->getAllocationSize(layout);
    if (!size || !hasFixedPlace(*allocation))
      return Diagnostic{"Vulkan cannot allocate memory at run time; give it a constant size, "
                        "outside any loop"};
    return size->getFixedValue();
  }
  const auto &variable = *cast<GlobalVariable>(root.object);
  if (!variable.getValueType()->isSized() ||
      (!variable.hasInitializer() && root.storageClass != StorageClass::Workgroup) ||
      (!variable.hasInitializer() && layout.getTypeAllocSize(variable.getValueType()) == 0))
    return Diagnostic{"it has no definition; define it, or pass it as a kernel argument"};
  const bool isWritten =
      any_of(root.accesses, [](Instruction *access) { return !isa<LoadInst>(access); });
  if (isWritten && variable.getAddressSpace() != PrivateSpace &&
      variable.getAddressSpace() != LocalSpace)
    return Diagnostic{"Vulkan has no writable program-scope variable; pass it as a buffer"};
  return layout.getTypeAllocSize(variable.getValueType()).getFixedValue();
}

} // namespace

MemoryLayout::MemoryLayout(Module &module, ArrayRef<Function *> functions, const Target &target)
    : module(module) {
  for (GlobalVariable &variable : module.globals())
    if (isInInitializer(variable))
      storedGlobals.push_back(&variable);
  // Kernels that share no function may see a global in different cells.
  auto isInHelper = [](const User *user) {
    return isa<Instruction>(user) && !isKernel(*cast<Instruction>(user)->getFunction());
  };
  DenseMap<std::pair<const Value *, const Function *>, Alias> aliases;
  DenseMap<const Function *, SmallVector<Root *>> byKernel;
  for (Function *function : functions) {
    auto &analysis = analyses[function] =
        std::make_unique<PointerAnalysis>(*function, storedGlobals);
    for (Root &root : analysis->roots()) {
      if (const Argument *argument = kernelArgumentOf(*root.object)) {
        aliases[{argument, nullptr}].push_back(&root);
        byKernel[argument->getParent()].push_back(&root);
      } else {
        const bool isShared =
            isa<GlobalVariable>(root.object) && any_of(root.object->users(), isInHelper);
        aliases[{root.object, isShared ? nullptr : function}].push_back(&root);
      }
    }
  }
  for (const Alias &alias : make_second_range(aliases))
    planStorage(alias, target);
  for (const auto &roots : make_second_range(byKernel))
    keepNeighboursInWords(roots);
  assignTags();
}

void MemoryLayout::assignTags() {
  // Only a root that escapes needs a tag small enough for an address.
  uint32_t highestEscaping = 1;
  for (auto &[function, analysis] : analyses) {
    uint32_t last = storedGlobals.size();
    for (Root &root : analysis->roots())
      if (const auto stored = find(storedGlobals, root.object); stored != storedGlobals.end())
        root.tag = stored - storedGlobals.begin() + 1;
      else if (root.escapes)
        root.tag = ++last;
    highestEscaping = std::max(highestEscaping, last);
    for (Root &root : analysis->roots())
      if (root.tag == 0)
        root.tag = ++last;
  }
  format = AddressFormat(highestEscaping);
}

std::optional<uint32_t> MemoryLayout::sizeLimitOf(const Root &root, const Function &function) {
  const PointerAnalysis &pointers = pointersOf(function);
  const bool isDecoded = any_of(pointers.decoders(), [&](const Instruction *decoder) {
    return is_contained(pointers.rootsOf(decoder), &root);
  });
  if (!isDecoded)
    return std::nullopt;
  return format.sizeLimit(module.getDataLayout().getPointerTypeSizeInBits(root.object->getType()));
}

Result<Constant *> MemoryLayout::wordsOf(GlobalVariable &variable, ArrayType *type) {
  const DataLayout &layout = module.getDataLayout();
  if (!variable.getInitializer()->isNullValue() &&
      layout.getTypeAllocSize(type) > maxInitializedBytes)
    return Diagnostic{"its initializer is past SPIR-V's limit of " +
                      std::to_string(maxInitializedBytes) +
                      " bytes; pass it as a buffer, or use --table-buffer"};
  auto addressOf = [&](const Value &global, unsigned bits) -> std::optional<uint64_t> {
    const auto stored = find(storedGlobals, &global);
    if (stored == storedGlobals.end())
      return std::nullopt;
    return format.startOf(stored - storedGlobals.begin() + 1, bits);
  };
  return flattenInitializer(*variable.getInitializer(), type, layout, addressOf);
}

Result<GlobalVariable *> MemoryLayout::replaceGlobal(GlobalVariable &variable, ArrayType *type) {
  GlobalVariable *&replacement = replacements[{&variable, type}];
  if (replacement != nullptr)
    return replacement;
  const bool isLocal = variable.getAddressSpace() == LocalSpace;
  const Result<Constant *> initializer = isLocal ? PoisonValue::get(type) : wordsOf(variable, type);
  if (!initializer)
    return initializer.error();
  replacement =
      new GlobalVariable(module, type, variable.isConstant() && !isLocal,
                         GlobalValue::InternalLinkage, *initializer, variable.getName() + ".cells",
                         nullptr, GlobalValue::NotThreadLocal, variable.getAddressSpace());
  return replacement;
}

Status MemoryLayout::createReplacement(Root &root, const Function &function, IRBuilderBase &entry) {
  if (isTableBuffer(*root.object)) {
    root.replacement = root.object;
    return Success{};
  }
  auto refusal = [&](const std::string &reason) {
    const std::string name =
        root.object->hasName() ? " '" + root.object->getName().str() + "'" : "";
    const bool isUsed = isa<GlobalVariable>(root.object) && !root.accesses.empty();
    return Diagnostic{"cannot compile the variable" + name + ": " + reason,
                      locationOf(isUsed ? *root.accesses.front() : *root.object)};
  };
  const Result<uint64_t> bytes = sizeOf(root, module.getDataLayout());
  if (!bytes)
    return refusal(bytes.error().message);
  const uint64_t limit =
      std::min<uint64_t>(maxVariableBytes, sizeLimitOf(root, function).value_or(UINT32_MAX));
  if (*bytes > limit)
    return refusal("its " + std::to_string(*bytes) + " bytes are past the limit of " +
                   std::to_string(limit) + "; pass it as a buffer");

  const unsigned cellBits = root.storage.cellSizes;
  ArrayType *type = ArrayType::get(entry.getIntNTy(cellBits),
                                   std::max<uint64_t>(llvm::divideCeil(*bytes * 8, cellBits), 1));
  if (isa<AllocaInst>(root.object)) {
    root.replacement = entry.CreateAlloca(type, nullptr, root.object->getName());
    return Success{};
  }
  const Result<GlobalVariable *> global = replaceGlobal(*cast<GlobalVariable>(root.object), type);
  if (!global)
    return refusal(global.error().message);
  root.replacement = *global;
  return Success{};
}

} // namespace spvfit
