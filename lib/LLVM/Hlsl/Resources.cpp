// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Buffers, constant buffers, push constants and static variables.

#include "Hlsl.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <spirv/unified1/spirv.hpp>

using namespace llvm;

namespace spvfit::hlsl {
namespace {

constexpr StringLiteral bufferTypeName = "spirv.VulkanBuffer";
constexpr unsigned wordBytes = 4;
/// A constant buffer has no array that is tighter than rows of this many words.
constexpr unsigned wordsPerRow = 4;

bool isBufferBinding(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return call != nullptr && call->getType()->isTargetExtTy() &&
         call->getType()->getTargetExtName() == bufferTypeName &&
         is_contained({Intrinsic::spv_resource_handlefrombinding,
                       Intrinsic::spv_resource_handlefromimplicitbinding},
                      call->getIntrinsicID());
}

Type *cellsOf(const Resource &resource, LLVMContext &context) {
  Type *word = Type::getInt32Ty(context);
  if (resource.space == Storage)
    return ArrayType::get(word, 0);
  const unsigned lanes = resource.space == Uniform ? wordsPerRow : 1;
  return ArrayType::get(withLanes(word, lanes),
                        llvm::divideCeil(resource.bytes, lanes * wordBytes));
}

Value *bind(IRBuilderBase &builder, const Resource &resource) {
  Type *cells = cellsOf(resource, builder.getContext());
  const bool isStorage = resource.space == Storage;
  Type *handle = TargetExtType::get(
      builder.getContext(), bufferTypeName, isStorage ? cells : StructType::get(cells),
      {isStorage ? spv::StorageClassStorageBuffer : spv::StorageClassUniform,
       resource.isWritable ? 1U : 0U});
  SmallVector<Value *, 4> operands(resource.binding);
  operands.push_back(builder.CreateGlobalString(resource.name, ".str"));
  return builder.CreateIntrinsic(handle, resource.binder, operands);
}

/// Collects the resources of an entry point. Until the kernel exists, a placeholder stands for
/// each.
class Binder {
public:
  explicit Binder(Function &entry) : entry(entry), layout(entry.getDataLayout()) {}

  Status run() {
    for (Instruction &instruction : make_early_inc_range(instructions(entry)))
      if (isBufferBinding(instruction))
        handles.push_back(cast<CallInst>(&instruction));
    for (CallInst *handle : handles)
      if (Status status = visitBinding(*handle); !status)
        return status;
    for (GlobalVariable &variable : entry.getParent()->globals())
      if (variable.getAddressSpace() == PushConstantSpace)
        redirect(variable,
                 add({PushConstantSpace, false, layout.getTypeAllocSize(variable.getValueType()),
                      variable.getName().str()}),
                 0);

    Function *kernel =
        moveBody(entry, SmallVector<Type *>(resources.size(),
                                            PointerType::get(entry.getContext(), GlobalSpace)));
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    for (auto [placeholder, argument] : zip(placeholders, kernel->args())) {
      placeholder->replaceAllUsesWith(&argument);
      placeholder->eraseFromParent();
    }
    entry.eraseFromParent();
    return Success{};
  }

  std::vector<Resource> resources;

private:
  Instruction *add(const Resource &resource) {
    for (auto [known, placeholder] : zip(resources, placeholders))
      if (known.binder == resource.binder && known.binding == resource.binding &&
          known.name == resource.name)
        return placeholder;
    resources.push_back(resource);
    return placeholders.emplace_back(
        new FreezeInst(PoisonValue::get(PointerType::get(entry.getContext(), GlobalSpace)), "",
                       entry.getEntryBlock().begin()));
  }

  void redirect(GlobalVariable &variable, Instruction *start, uint64_t offset) {
    IRBuilder<> builder(start->getNextNode());
    variable.replaceUsesWithIf(
        builder.CreateAddrSpaceCast(builder.CreateInBoundsPtrAdd(start, builder.getInt64(offset)),
                                    variable.getType()),
        [&](const Use &use) {
          const auto *user = dyn_cast<Instruction>(use.getUser());
          return user != nullptr && user->getFunction() == &entry;
        });
  }

  /// Each member of a constant buffer is a global, and metadata lists them after the buffer.
  void redirectMembers(const Value *holder, StructType &members, Instruction *start) {
    const NamedMDNode *buffers = entry.getParent()->getNamedMetadata("hlsl.cbs");
    for (unsigned number = 0; buffers != nullptr && number < buffers->getNumOperands(); ++number) {
      ArrayRef<MDOperand> globals = buffers->getOperand(number)->operands();
      if (mdconst::dyn_extract_or_null<GlobalVariable>(globals.consume_front()) != holder)
        continue;
      for (auto [position, type] : enumerate(members.elements())) {
        if (globals.empty() ||
            (type->isTargetExtTy() && type->getTargetExtName() == "spirv.Padding"))
          continue;
        if (auto *member = mdconst::dyn_extract_or_null<GlobalVariable>(globals.consume_front()))
          redirect(*member, start, layout.getStructLayout(&members)->getElementOffset(position));
      }
    }
  }

  Status visitBinding(CallInst &handle) {
    const auto &type = *cast<TargetExtType>(handle.getType());
    Type *contents = type.getTypeParameter(0);
    StringRef name;
    getConstantStringInfo(handle.getArgOperand(handle.arg_size() - 1), name);
    const Resource resource{type.getIntParameter(0) == spv::StorageClassUniform ? Uniform : Storage,
                            type.getIntParameter(1) != 0,
                            layout.getTypeAllocSize(contents),
                            name.str(),
                            handle.getIntrinsicID(),
                            SmallVector<Value *, 4>(drop_end(handle.args()))};
    if (!all_of(resource.binding, IsaPred<Constant>))
      return refuse(handle, "a buffer of an array must be chosen by a constant");
    Instruction *start = add(resource);
    for (User *user : to_vector(handle.users())) {
      auto &use = cast<Instruction>(*user);
      auto *store = dyn_cast<StoreInst>(&use);
      if (store != nullptr && isa<StructType>(contents))
        redirectMembers(store->getPointerOperand(), cast<StructType>(*contents), start);
      else if (isa<IntrinsicInst>(use) && contents->isArrayTy())
        use.replaceAllUsesWith(visitUse(cast<IntrinsicInst>(use), resource, start, *contents));
      else
        return refuse(use, "the buffer must be known where it is used");
      use.eraseFromParent();
    }
    handle.eraseFromParent();
    return Success{};
  }

  Value *visitUse(IntrinsicInst &use, const Resource &resource, Value *start, Type &array) {
    IRBuilder<> builder(&use);
    Type *element = array.getArrayElementType();
    if (use.getIntrinsicID() == Intrinsic::spv_resource_getpointer)
      return builder.CreateAddrSpaceCast(
          builder.CreateInBoundsGEP(element, start,
                                    builder.CreateZExt(use.getArgOperand(1), builder.getInt64Ty())),
          use.getType());
    SmallVector<Value *> operands(use.args());
    operands.front() = bind(builder, resource);
    Value *result = builder.CreateIntrinsic(use.getType(), use.getIntrinsicID(), operands);
    if (use.getIntrinsicID() != Intrinsic::spv_resource_getdimensions_x)
      return result;
    return builder.CreateUDiv(builder.CreateMul(result, builder.getInt32(wordBytes)),
                              builder.getInt32(layout.getTypeAllocSize(element)));
  }

  Function &entry;
  const DataLayout &layout;
  SmallVector<CallInst *> handles;
  SmallVector<Instruction *> placeholders;
};

/// Gives a pointer to a word, or for a constant buffer to the row that holds it.
using Locate = function_ref<Value *(IRBuilderBase &, Value *word)>;

void rewriteAccess(Instruction &access, GetElementPtrInst &cell, bool isInRows, Locate locate) {
  IRBuilder<> builder(&access);
  Type *type = cell.getSourceElementType();
  const unsigned lanes = laneCount(type);
  const Align alignment(type->getScalarSizeInBits() / 8);
  Value *first = cell.getOperand(1);
  if (lanes > 1)
    first = builder.CreateMul(first, builder.getInt32(lanes));
  Value *loaded = PoisonValue::get(type);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Value *index = lane == 0 ? first : builder.CreateAdd(first, builder.getInt32(lane));
    Value *pointer = locate(builder, index);
    if (isa<StoreInst>(access)) {
      Value *value = access.getOperand(0);
      builder.CreateAlignedStore(
          lanes > 1 ? builder.CreateExtractElement(value, builder.getInt32(lane)) : value, pointer,
          alignment);
      continue;
    }
    Value *word = builder.CreateAlignedLoad(
        withLanes(type->getScalarType(), isInRows ? wordsPerRow : 1), pointer, alignment);
    if (isInRows)
      word = builder.CreateExtractElement(word, builder.CreateAnd(index, wordsPerRow - 1));
    loaded = lanes > 1 ? builder.CreateInsertElement(loaded, word, builder.getInt32(lane)) : word;
  }
  if (isa<LoadInst>(access))
    access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

void rewriteAccesses(Value &root, Function &kernel, bool isInRows, Locate locate) {
  for (User *user : to_vector(root.users())) {
    auto *cell = dyn_cast<GetElementPtrInst>(user);
    if (cell == nullptr || cell->getFunction() != &kernel)
      continue;
    for (User *access : to_vector(cell->users()))
      if (auto &instruction = cast<Instruction>(*access); instruction.isAtomic()) {
        IRBuilder<> builder(&instruction);
        instruction.replaceUsesOfWith(cell, locate(builder, cell->getOperand(1)));
      } else {
        rewriteAccess(instruction, *cell, isInRows, locate);
      }
    cell->eraseFromParent();
  }
}

/// Not folded, since the back end follows the types.
Value *elementOf(IRBuilderBase &builder, Type *type, Value *base, ArrayRef<Value *> indices) {
  SmallVector<Value *> all{builder.getInt32(0)};
  append_range(all, indices);
  return builder.Insert(GetElementPtrInst::CreateInBounds(type, base, all));
}

void restoreResource(Argument &argument, const Resource &resource) {
  Function &kernel = *argument.getParent();
  IRBuilder<> start(kernel.getContext());
  start.SetInsertPointPastAllocas(&kernel);
  Type *cells = cellsOf(resource, kernel.getContext());
  if (resource.space == PushConstantSpace) {
    auto *block = new GlobalVariable(*kernel.getParent(), StructType::create(cells, "Words"), false,
                                     GlobalValue::ExternalLinkage, nullptr, resource.name, nullptr,
                                     GlobalValue::NotThreadLocal, PushConstantSpace, true);
    block->setVisibility(GlobalValue::HiddenVisibility);
    rewriteAccesses(argument, kernel, false, [&](IRBuilderBase &builder, Value *word) {
      return elementOf(builder, block->getValueType(), block, {builder.getInt32(0), word});
    });
    return;
  }
  Value *handle = bind(start, resource);
  const bool isInRows = resource.space == Uniform;
  rewriteAccesses(argument, kernel, isInRows, [&](IRBuilderBase &builder, Value *word) {
    Value *pointer = builder.CreateIntrinsic(builder.getPtrTy(resource.space),
                                             Intrinsic::spv_resource_getpointer,
                                             {handle, isInRows ? builder.getInt32(0) : word});
    return isInRows
               ? elementOf(builder, cells, pointer, builder.CreateLShr(word, Log2_32(wordsPerRow)))
               : pointer;
  });
}

GlobalVariable *copyInto(unsigned space, GlobalVariable &variable) {
  return new GlobalVariable(*variable.getParent(), variable.getValueType(), variable.isConstant(),
                            GlobalValue::InternalLinkage, variable.getInitializer(),
                            variable.getName(), &variable, GlobalValue::NotThreadLocal, space);
}

} // namespace

Result<std::vector<Resource>> makeKernel(Function &entry) {
  for (GlobalVariable &variable : make_early_inc_range(entry.getParent()->globals()))
    if (variable.getAddressSpace() == Static && variable.hasInitializer()) {
      variable.replaceAllUsesWith(
          ConstantExpr::getAddrSpaceCast(copyInto(PrivateSpace, variable), variable.getType()));
      variable.eraseFromParent();
    }
  expandConstantExpressions(entry);
  Binder binder(entry);
  if (Status status = binder.run(); !status)
    return status.error();
  return binder.resources;
}

void restoreMemory(Function &kernel, ArrayRef<Resource> resources) {
  SetVector<Value *> variables;
  for (Instruction &instruction : instructions(kernel))
    if (isa<GetElementPtrInst>(instruction) && !isa<Argument>(instruction.getOperand(0)))
      variables.insert(instruction.getOperand(0));
  for (Value *variable : variables) {
    auto *global = dyn_cast<GlobalVariable>(variable);
    Type *type =
        global != nullptr ? global->getValueType() : cast<AllocaInst>(variable)->getAllocatedType();
    Value *place = global != nullptr && global->getAddressSpace() != LocalSpace
                       ? copyInto(Static, *global)
                       : variable;
    rewriteAccesses(*variable, kernel, false, [&](IRBuilderBase &builder, Value *word) {
      return elementOf(builder, type, place, word);
    });
  }
  for (auto [argument, resource] : zip(kernel.args(), resources))
    restoreResource(argument, resource);
}

} // namespace spvfit::hlsl
