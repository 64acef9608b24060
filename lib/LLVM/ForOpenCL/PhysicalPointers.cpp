// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL has real pointers and byte stores, so what is legal is copied as it is.
// Only a vector of pointers, which SPIR-V lacks, becomes lanes of addresses.

#include "spvfit/Core/Recipes.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"
#include "LLVM/Legalize/FunctionLegalizer.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

class PhysicalLegalizer final : public FunctionLegalizer {
public:
  using FunctionLegalizer::FunctionLegalizer;

protected:
  Result<bool> visitPointerInstruction(Instruction &instruction) override {
    if (accessedPointer(instruction) != nullptr && instruction.isAtomic()) {
      if (Status status = checkAtomic(instruction, rootOfAtomic(instruction)); !status)
        return status.error();
      return false;
    }
    if (isa<LoadInst, StoreInst>(instruction) && instruction.getAccessType()->isPointerTy()) {
      moveAddress(instruction);
      return true;
    }
    if (isa<LoadInst, StoreInst>(instruction))
      return isLegalInMemory(target, instruction.getAccessType()) &&
             !instruction.getAccessType()->isAggregateType() && copyIfLegal(instruction);
    if (isa<PtrToIntInst, IntToPtrInst, AddrSpaceCastInst>(instruction))
      return copyIfLegal(instruction);
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return visitExternalCall(*call);

    if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
      visitGetElementPtr(*gep);
    } else if (auto *allocation = dyn_cast<AllocaInst>(&instruction)) {
      visitAlloca(*allocation);
    } else if (isa<ICmpInst>(instruction) &&
               instruction.getOperand(0)->getType()->isPtrOrPtrVectorTy()) {
      if (!copyIfLegal(instruction))
        emulate(instruction, decodeComparison(cast<ICmpInst>(instruction)));
    } else {
      return false;
    }
    return true;
  }

  Integer onMemoryOf(Instruction &access, AccessBody body) override {
    Value *pointer = onlyPart(accessedPointer(access));
    Address address{graph.word(0), 8, accessAlignmentBits(access)};
    Root root;
    if (access.isAtomic())
      root = rootOfAtomic(access);
    else // Cells of any size that the alignment allows, down to bytes: none is shared.
      root.storage = {(2 * address.alignmentBits - 1) & ~7U, Sharing::Exclusive};

    if (access.isAtomic() && accessBits(access) < hostWordBits) {
      Value *intoWord = builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt32Ty()), 3);
      pointer = builder.CreatePtrAdd(pointer, builder.CreateNeg(intoWord));
      address.index = words.input(intoWord, {~3U, 0});
    }
    root.replacement = pointer;
    RootMemory cells(root, access, words, values);
    return body(cells, address);
  }

  Integer encodeAddress(const Integer &pointer, Type *type) override {
    return resize(pointer, layout.getPointerSizeInBits(type->getPointerAddressSpace()));
  }

  Integer decodeAddress(const Integer &address) override {
    return resize(address, pointerScalar.width);
  }

private:
  bool copyIfLegal(Instruction &instruction) {
    auto isLegalValue = [&](const Value *value) {
      return value->getType()->isVoidTy() || isLegal(target, value->getType());
    };
    if (!isLegalValue(&instruction) || !all_of(valueOperands(instruction), isLegalValue))
      return false;
    Instruction *copy = instruction.clone();
    for (const Use &use : valueOperands(instruction))
      copy->setOperand(use.getOperandNo(), onlyPart(use));
    builder.Insert(copy);
    if (!copy->getType()->isVoidTy())
      defineAs(instruction, copy);
    return true;
  }

  /// Loads or stores a pointer as one integer.
  void moveAddress(Instruction &access) {
    Type *type = layout.getIntPtrType(access.getAccessType());
    Value *place = onlyPart(accessedPointer(access));
    const Align alignment = getLoadStoreAlignment(&access);
    if (isa<LoadInst>(access))
      defineAs(access, builder.CreateIntToPtr(
                           builder.CreateAlignedLoad(type, place, alignment, access.isVolatile()),
                           access.getType()));
    else
      builder.CreateAlignedStore(builder.CreatePtrToInt(onlyPart(access.getOperand(0)), type),
                                 place, alignment, access.isVolatile());
  }

  void defineAs(Instruction &instruction, Value *value) {
    values.define(&instruction, {Leaf{instruction.getType(), {value}, {}}});
  }

  Result<bool> visitExternalCall(CallInst &call) {
    const bool isTheCores = replacements.contains(call.getCalledFunction()) || deviceCallOf(call) ||
                            (isa<IntrinsicInst>(call) && !isa<MemCpyInst>(call));
    if (isTheCores)
      return false;
    if (any_of(typesOf(call), [](const Type *type) { return type->isAggregateType(); }))
      return refuse(call, "it has no definition, and takes or gives an aggregate as a value; "
                          "pass that through a pointer");
    if (!copyIfLegal(call))
      return refuse(call, "it has no definition, and takes or gives a type that the target lacks");
    return true;
  }

  Value *asIndex(Value *index, Type *pointer) {
    Type *type = layout.getIndexType(pointer);
    return values.exportPiece(type,
                              std::array{resize(values.lanesOf(index).front(),
                                                type->getIntegerBitWidth(), Signedness::Signed)});
  }

  void visitAlloca(AllocaInst &allocation) {
    Value *count = allocation.getArraySize();
    AllocaInst *legal = builder.CreateAlloca(
        storageTypeFor(target, allocation.getAllocatedType(), layout), allocation.getAddressSpace(),
        allocation.isArrayAllocation()
            ? values.exportPiece(builder.getInt32Ty(),
                                 std::array{resize(values.lanesOf(count).front(), 32)})
            : nullptr);
    legal->setAlignment(allocation.getAlign());
    defineAs(allocation, legal);
  }

  void visitGetElementPtr(GetElementPtrInst &gep) {
    Type *type = gep.getType();
    const bool hasPlainIndices =
        none_of(gep.indices(), [](const Use &index) { return index->getType()->isIntegerTy(1); });
    if (isLegalInMemory(target, gep.getSourceElementType()) && hasPlainIndices && copyIfLegal(gep))
      return;
    const OffsetSum sum = offsetOf(gep);
    if (!type->isVectorTy()) {
      Type *indexType = layout.getIndexType(type);
      auto number = [&](uint64_t value) {
        return ConstantInt::get(indexType, value, false, /*ImplicitTrunc=*/true);
      };
      Value *offset = number(sum.constant);
      for (const OffsetSum::Term &term : sum.terms)
        offset = builder.CreateAdd(builder.CreateMul(asIndex(term.index, type), number(term.scale)),
                                   offset);
      defineAs(gep, builder.CreatePtrAdd(onlyPart(gep.getPointerOperand()), offset));
      return;
    }

    Lanes result = broadcast(values.lanesOf(gep.getPointerOperand()), type);
    for (const OffsetSum::Term &term : sum.terms)
      for (auto [address, index] : zip(result, broadcast(values.lanesOf(term.index), type)))
        address = address +
                  resize(index, address.width(), Signedness::Signed) * address.constant(term.scale);
    for (Integer &address : result)
      address = decodeAddress(encodeAddress(address + address.constant(sum.constant), type));
    defineLanes(gep, result);
  }

  /// Only a kernel that keeps a buffer's pointer to itself shows all accesses to it.
  Root rootOfAtomic(Instruction &access) {
    Root root;
    root.storageClass = accessedPointer(access)->getType()->getPointerAddressSpace() == LocalSpace
                            ? StorageClass::Workgroup
                            : StorageClass::Buffer;
    root.storage = {hostWordBits | 64, Sharing::Contended};
    if (accessBits(access) <= hostWordBits)
      return root;
    if (!pointers)
      pointers.emplace(old, ArrayRef<GlobalVariable *>());
    const Value *pointer = accessedPointer(access);
    const ArrayRef<Root *> roots = pointers->rootsOf(pointer);
    auto isKernelsOwn = [&](const Root &only) {
      return isa<Argument>(only.object) ||
             (only.storageClass == StorageClass::Workgroup &&
              all_of(only.object->users(), [&](const User *user) {
                return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &old;
              }));
    };
    if (isKernel(old) && roots.size() == 1 && !roots.front()->escapes &&
        !pointers->isDecoded(pointer) && isKernelsOwn(*roots.front())) {
      root.census = roots.front()->census;
      if (needsSplit(access, root))
        pointers->warnOfOverlaps(*roots.front(), access);
    } else {
      root.census.object(
          "the pointer is not just one kernel's argument, so other accesses "
          "cannot be seen; if a function takes it, make all functions static, or use -O2");
    }
    return root;
  }

  std::optional<PointerAnalysis> pointers;
};

} // namespace

Status legalizeWithPhysicalPointers(Function &old, const FunctionMap &replacements,
                                    const Target &target) {
  return PhysicalLegalizer(old, replacements, target).run();
}

} // namespace spvfit
