// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An access through a pointer from memory has a case for each root whose address was stored. Where
// those are many, they become parts of one root.

#include "Specialize.h"
#include "Tables.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {

/// A driver can keep a small array in registers, and seldom a pool.
static constexpr size_t mostSeparateRoots = 8;

void poolStoredTables(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  LLVMContext &context = module.getContext();
  SmallVector<std::pair<GlobalVariable *, uint64_t>> members;
  SmallVector<Constant *> fields;
  uint64_t size = 0;
  Align alignment;
  for (GlobalVariable &table : module.globals()) {
    if (table.getAddressSpace() != ConstantSpace || !table.hasInitializer() ||
        !isInInitializer(table))
      continue;
    const uint64_t start = alignTo(size, table.getPointerAlignment(layout));
    const uint64_t end = start + layout.getTypeAllocSize(table.getValueType());
    if (end > maxInitializedBytes)
      continue;
    fields.append({Constant::getNullValue(ArrayType::get(Type::getInt8Ty(context), start - size)),
                   table.getInitializer()});
    members.emplace_back(&table, start);
    alignment = std::max(alignment, table.getPointerAlignment(layout));
    size = end;
  }
  if (members.size() <= mostSeparateRoots)
    return;
  Constant *all = ConstantStruct::getAnon(fields, /*Packed=*/true);
  auto *pool = new GlobalVariable(module, all->getType(), true, GlobalValue::InternalLinkage, all,
                                  "pool", nullptr, GlobalValue::NotThreadLocal, ConstantSpace);
  pool->setAlignment(alignment);
  for (auto [table, start] : members) {
    table->replaceAllUsesWith(ConstantExpr::getInBoundsGetElementPtr(
        Type::getInt8Ty(context), pool, ConstantInt::get(Type::getInt32Ty(context), start)));
    table->eraseFromParent();
  }
}

void poolStoredArrays(Function &function) {
  if (none_of(instructions(function), [](const Instruction &instruction) {
        return isa<LoadInst, IntToPtrInst>(instruction) && containsPointer(instruction.getType());
      }))
    return;
  SmallVector<std::pair<AllocaInst *, uint64_t>> members;
  uint64_t size = 0;
  Align alignment;
  for (Instruction &instruction : function.getEntryBlock()) {
    auto *array = dyn_cast<AllocaInst>(&instruction);
    // A copy of a function expects a root of the size that it was made for.
    if (array == nullptr || !array->isStaticAlloca() || array->getAddressSpace() != PrivateSpace ||
        !PointerMayBeCaptured(array, /*ReturnCaptures=*/true) ||
        any_of(array->users(),
               [](const User *user) { return takesRoots(*cast<Instruction>(user)); }))
      continue;
    members.emplace_back(array, alignTo(size, array->getAlign()));
    size = members.back().second +
           array->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero());
    alignment = std::max(alignment, array->getAlign());
  }
  if (members.size() <= mostSeparateRoots || size > maxVariableBytes)
    return;
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst *pool =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size), nullptr, "pool");
  pool->setAlignment(alignment);
  for (auto [array, start] : members) {
    builder.SetInsertPoint(array);
    array->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), pool, start));
    array->eraseFromParent();
  }
}

} // namespace spvfit
