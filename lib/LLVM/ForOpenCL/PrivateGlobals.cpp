// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A global in the private address space exists once for each invocation. OpenCL has no such
// variable, so they all become one frame of the kernel, which its callees get a pointer to.

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"
#include "LLVM/Warning.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace spvfit {
namespace {

using Variables = SetVector<GlobalVariable *>;

/// The functions that need the variable, through calls and other private variables too.
Result<SetVector<Function *>> functionsThatReach(GlobalVariable &variable) {
  SetVector<Value *> reached;
  reached.insert(&variable);
  SetVector<Function *> functions;
  for (size_t next = 0; next < reached.size(); ++next)
    for (User *user : reached[next]->users()) {
      const auto *holder = dyn_cast<GlobalVariable>(user);
      if (holder != nullptr && holder->getName().starts_with("llvm."))
        continue;
      if (holder != nullptr && holder->getAddressSpace() != PrivateSpace)
        return Diagnostic{
            "cannot compile the variable '" + holder->getName().str() +
                "': it holds the address of private memory, which differs between invocations",
            locationOf(*holder)};
      auto *instruction = dyn_cast<Instruction>(user);
      if (instruction != nullptr)
        functions.insert(instruction->getFunction());
      reached.insert(instruction != nullptr ? instruction->getFunction() : user);
    }
  return functions;
}

class Frame {
public:
  Status add(GlobalVariable &variable) {
    const DataLayout &layout = variable.getDataLayout();
    auto refusal = [&](const std::string &reason) {
      return Diagnostic{"cannot compile the variable '" + variable.getName().str() + "': " + reason,
                        locationOf(variable)};
    };
    if (!variable.hasInitializer())
      return refusal("it has no definition; define it, or pass it as a kernel argument");
    alignment = std::max(alignment, variable.getPointerAlignment(layout));
    size = offsets[&variable] = alignTo(size, variable.getPointerAlignment(layout));
    size = SaturatingAdd<uint64_t>(size, layout.getTypeAllocSize(variable.getValueType()));
    if (size > maxVariableBytes)
      return refusal("private variables are past the limit of " + std::to_string(maxVariableBytes) +
                     " bytes; pass it as a buffer");
    return Success{};
  }

  Value *create(IRBuilderBase &builder, const Variables &needed) {
    AllocaInst *frame =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size), nullptr, "globals");
    frame->setAlignment(alignment);
    for (GlobalVariable *variable : needed)
      initialize(builder, frame, offsets.at(variable), *variable->getInitializer());
    return frame;
  }

  /// Points the function's uses of the variables into the frame.
  void bind(Function &function, Value *frame) const {
    expandConstantExpressions(function);
    IRBuilder<> builder(function.getContext());
    builder.SetInsertPointPastAllocas(&function);
    if (auto *allocation = dyn_cast<Instruction>(frame))
      builder.SetInsertPoint(allocation->getNextNode());
    DenseMap<Value *, Value *> places;
    for (Instruction &instruction : instructions(function))
      for (Use &use : instruction.operands())
        if (const auto found = offsets.find(use); found != offsets.end()) {
          Value *&place = places[use];
          if (place == nullptr)
            place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), frame, found->second,
                                                       use->getName());
          use = place;
        }
  }

private:
  /// Addresses are stored one by one, and all else is copied from constant memory.
  void initialize(IRBuilderBase &builder, Value *frame, uint64_t offset, Constant &value) {
    Module &module = *builder.GetInsertBlock()->getModule();
    const DataLayout &layout = module.getDataLayout();
    Type *type = value.getType();
    if (type->isAggregateType() && value.needsRelocation()) {
      auto *structure = dyn_cast<StructType>(type);
      for (unsigned i = 0; Constant *member = value.getAggregateElement(i); ++i)
        initialize(builder, frame,
                   offset + (structure != nullptr
                                 ? layout.getStructLayout(structure)->getElementOffset(i)
                                 : layout.getTypeAllocSize(member->getType()) * i),
                   *member);
      return;
    }
    if (isa<UndefValue>(value))
      return;
    Value *place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), frame, offset);
    const Align known = commonAlignment(alignment, offset);
    Value *bytes =
        ConstantInt::get(layout.getIndexType(frame->getType()), layout.getTypeAllocSize(type));
    if (!type->isAggregateType()) {
      builder.CreateAlignedStore(&value, place, known);
    } else if (value.isNullValue()) {
      builder.CreateMemSet(place, builder.getInt8(0), bytes, known);
    } else {
      GlobalVariable *&image = images[&value];
      if (image == nullptr)
        image = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage, &value,
                                   "initial", nullptr, GlobalValue::NotThreadLocal, ConstantSpace);
      builder.CreateMemCpy(place, known, image, layout.getABITypeAlign(type), bytes);
    }
  }

  DenseMap<Value *, uint64_t> offsets;
  DenseMap<Constant *, GlobalVariable *> images;
  uint64_t size = 0;
  Align alignment;
};

/// Returns the function with one more parameter, which its calls do not pass yet.
Function *takeFrame(Function &function) {
  SmallVector<Type *> parameters(function.getFunctionType()->params());
  parameters.push_back(PointerType::get(function.getContext(), PrivateSpace));
  Function *taker = moveBody(function, parameters);
  // What it was known to access did not include this argument.
  taker->setAttributes(
      function.getAttributes().removeFnAttribute(function.getContext(), Attribute::Memory));
  taker->setLinkage(GlobalValue::InternalLinkage);
  taker->copyMetadata(&function, 0);
  function.clearMetadata();
  for (auto [before, after] : zip(function.args(), taker->args())) {
    after.takeName(&before);
    before.replaceAllUsesWith(&after);
  }
  return taker;
}

void passFrame(Function &caller, Value *frame, const SmallPtrSetImpl<Value *> &takers) {
  for (Instruction &instruction : make_early_inc_range(instructions(caller))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || !takers.contains(call->getCalledOperand()))
      continue;
    auto *callee = cast<Function>(call->getCalledOperand());
    SmallVector<Value *> arguments(call->args());
    arguments.resize(callee->arg_size() - 1);
    arguments.push_back(frame);
    CallInst *longer = IRBuilder<>(call).CreateCall(callee, arguments);
    longer->setCallingConv(callee->getCallingConv());
    call->replaceAllUsesWith(longer);
    call->eraseFromParent();
  }
}

/// Another module has no frame to pass, so the exported function makes one of its own. That is
/// exact if the variables are constant and no address of theirs can outlive the call.
bool exportAgain(Function &exported, Function &taker, const Variables &needed) {
  if (containsPointer(exported.getFunctionType()) ||
      !all_of(needed, [](const GlobalVariable *variable) { return variable->isConstant(); })) {
    exported.getContext().diagnose(
        Warning("'" + sourceName(taker) +
                    "' is not exported, as it uses a private global, which only a kernel can hold",
                locationOf(taker)));
    return false;
  }
  exported.takeName(&taker);
  IRBuilder<> builder(BasicBlock::Create(exported.getContext(), "", &exported));
  Value *result = builder.CreateCall(exported.getFunctionType(), &taker,
                                     SmallVector<Value *>(make_pointer_range(exported.args())));
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return true;
}

} // namespace

Status movePrivateGlobals(Module &module) {
  Frame frame;
  Variables variables;
  MapVector<Function *, Variables> needs;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != PrivateSpace || variable.getName().starts_with("llvm."))
      continue;
    variables.insert(&variable);
    const Result<SetVector<Function *>> functions = functionsThatReach(variable);
    if (!functions)
      return functions.error();
    for (Function *function : *functions)
      needs[function].insert(&variable);
    if (Status status = functions->empty() ? Success{} : frame.add(variable); !status)
      return status;
  }

  std::vector<std::pair<Function *, Value *>> frames;
  SmallPtrSet<Value *, 16> takers;
  for (const auto &[function, needed] : needs) {
    if (!isKernel(*function)) {
      Function *taker = takeFrame(*function);
      takers.insert(taker);
      frames.emplace_back(taker, taker->getArg(taker->arg_size() - 1));
      if (function->hasLocalLinkage() || !exportAgain(*function, *taker, needed)) {
        function->eraseFromParent();
        continue;
      }
    }
    IRBuilder<> builder(module.getContext());
    builder.SetInsertPointPastAllocas(function);
    frames.emplace_back(function, frame.create(builder, needed));
  }
  for (const auto &[function, pointer] : frames) {
    passFrame(*function, pointer, takers);
    frame.bind(*function, pointer);
  }
  for (GlobalVariable *variable : variables)
    variable->setInitializer(nullptr);
  for (GlobalVariable *variable : variables) {
    variable->replaceAllUsesWith(Constant::getNullValue(variable->getType()));
    variable->eraseFromParent();
  }
  return Success{};
}

} // namespace spvfit
