// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legal IR that LLVM 22's SPIR-V back end does not know, or writes wrongly.

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Signature.h"
#include "spvfit/SPIRV/Tools.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spvfit {
namespace {

void replace(Instruction &instruction, Value *value) {
  if (!instruction.use_empty())
    instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

/// The back end writes an atomic load or store as a plain one.
template <typename Access>
void replaceByUpdate(IRBuilderBase &builder, Access &access, AtomicRMWInst::BinOp operation,
                     Value *value) {
  const AtomicOrdering ordering =
      getMergedAtomicOrdering(access.getOrdering(), AtomicOrdering::Monotonic);
  AtomicRMWInst *update =
      builder.CreateAtomicRMW(operation, access.getPointerOperand(), value, access.getAlign(),
                              ordering, access.getSyncScopeID());
  update->setVolatile(access.isVolatile());
  replace(access, update);
}

/// The back end turns a zero extension of a truncation or a sign extension into a mask, and forgets
/// the change of type.
void maskExplicitly(IRBuilderBase &builder, ZExtInst &extension) {
  using namespace PatternMatch;
  Value *source = nullptr;
  if (!match(extension.getOperand(0),
             m_CombineOr(m_Trunc(m_Value(source)), m_SExt(m_Value(source)))))
    return;
  Type *type = extension.getType();
  const APInt mask = APInt::getLowBitsSet(type->getScalarSizeInBits(),
                                          extension.getSrcTy()->getScalarSizeInBits());
  replace(extension, builder.CreateAnd(builder.CreateSExtOrTrunc(source, type), mask));
}

/// The back end selects between vectors by one condition, which needs SPIR-V 1.4.
void splatCondition(IRBuilderBase &builder, SelectInst &select) {
  const unsigned lanes = laneCount(select.getType());
  if (laneCount(select.getCondition()->getType()) != lanes)
    select.setCondition(builder.CreateVectorSplat(lanes, select.getCondition()));
}

/// Older validators want printf's format as a pointer to a character, not to an array.
void pointAtFirstCharacter(IRBuilderBase &builder, CallInst &call) {
  auto *format = call.arg_empty() ? nullptr : dyn_cast<GlobalVariable>(call.getArgOperand(0));
  if (format != nullptr && format->getValueType()->isArrayTy())
    call.setArgOperand(
        0, builder.Insert(GetElementPtrInst::CreateInBounds(
               format->getValueType(), format, {builder.getInt32(0), builder.getInt32(0)})));
}

/// The back end keeps the alignment of a variable in a signed byte.
void alignByHand(IRBuilderBase &builder, AllocaInst &allocation) {
  const DataLayout &layout = allocation.getDataLayout();
  const uint64_t alignment = allocation.getAlign().value();
  const std::optional<TypeSize> size = allocation.getAllocationSize(layout);
  if (alignment <= INT8_MAX || !size)
    return;
  Value *room = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), *size + alignment - 1));
  builder.SetInsertPoint(allocation.getParent()->getFirstNonPHIOrDbgOrAlloca());
  Value *address = builder.CreatePtrToInt(room, layout.getIntPtrType(room->getType()));
  replace(allocation,
          builder.CreatePtrAdd(room, builder.CreateAnd(builder.CreateNeg(address), alignment - 1)));
}

/// With a result that is cut to the call's.
void callBuiltin(IRBuilderBase &builder, CallInst &call, StringRef name, Type *result,
                 ArrayRef<Value *> arguments) {
  const Function *own = call.getCalledFunction();
  FunctionCallee builtin = call.getModule()->getOrInsertFunction(
      name,
      FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false),
      own->getAttributes());
  if (auto *function = dyn_cast<Function>(builtin.getCallee()))
    function->setCallingConv(CallingConv::SPIR_FUNC);
  CallInst *replacement = builder.CreateCall(builtin, arguments);
  replacement->setCallingConv(CallingConv::SPIR_FUNC);
  replace(call, builder.CreateTrunc(replacement, call.getType()));
}

/// As a function that is named for its instruction.
void adaptGroupCall(IRBuilderBase &builder, CallInst &call) {
  const GroupInstruction instruction = groupInstructionOf(call);
  SmallVector<Value *> arguments{builder.getInt32(spv::ScopeSubgroup)};
  if (instruction.extent)
    arguments.push_back(builder.getInt32(*instruction.extent));
  append_range(arguments, instruction.operands);
  const std::string name =
      "__spirv_" + spirv::opcodeName(static_cast<spv::Op>(instruction.opcode)).substr(2);
  std::string mangled = mangleBuiltin(name, "");
  for (const Value *argument : arguments)
    mangled += StringSwitch<const char *>(typeName(*argument->getType()))
                   .Case("i1", "b")
                   .Case("i8", "c")
                   .Case("i16", "s")
                   .Case("i64", "l")
                   .Case("half", "Dh")
                   .Case("float", "f")
                   .Case("double", "d")
                   .Default("i");
  callBuiltin(builder, call, mangled, call.getType(), arguments);
}

const char *queryName(uint32_t builtin) {
  switch (builtin) {
  case spv::BuiltInSubgroupLocalInvocationId:
    return "_Z22get_sub_group_local_idv";
  case spv::BuiltInSubgroupId:
    return "_Z16get_sub_group_idv";
  case spv::BuiltInNumSubgroups:
    return "_Z18get_num_sub_groupsv";
  default:
    return "_Z22get_max_sub_group_sizev";
  }
}

Status adaptDeviceCall(IRBuilderBase &builder, CallInst &call, DeviceCall what) {
  const SmallVector<Value *> arguments(call.args());
  Type *size = call.getDataLayout().getIntPtrType(call.getContext());
  if (what == DeviceCall::MulHigh)
    callBuiltin(builder, call, "_Z6mul_hijj", call.getType(), arguments);
  else if (what == DeviceCall::LocalId)
    callBuiltin(builder, call, "_Z12get_local_idj", size, arguments);
  else if (what == DeviceCall::GroupSize)
    callBuiltin(builder, call, "_Z14get_local_sizej", size, arguments);
  else if (what == DeviceCall::Barrier)
    callBuiltin(builder, call, "_Z7barrierj", call.getType(), arguments);
  else if (what == DeviceCall::SubgroupQuery)
    callBuiltin(builder, call, queryName(immediateOf(call, 0)), call.getType(), {});
  else if (is_contained(
               {DeviceCall::Subgroup, DeviceCall::SubgroupScan, DeviceCall::SubgroupBallot}, what))
    adaptGroupCall(builder, call);
  else
    return refuse(call, "spvfit has this operation only for Vulkan");
  return Success{};
}

bool isEvent(const Type *type) {
  return type->isTargetExtTy() && type->getTargetExtName() == "spirv.Event";
}

/// Once the copies are loops, an event means nothing, unless a function elsewhere knows better.
void dropEvents(Module &module) {
  if (any_of(module, [](const Function &function) {
        return function.isDeclaration() && !function.use_empty() &&
               any_of(function.getFunctionType()->subtypes(), isEvent);
      }))
    return;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (isa<StoreInst, LoadInst, PHINode>(instruction) &&
          isEvent(isa<StoreInst>(instruction) ? instruction.getAccessType()
                                              : instruction.getType()))
        replace(instruction,
                isa<StoreInst>(instruction) ? nullptr : PoisonValue::get(instruction.getType()));
}

/// The back end acts on attributes that are meant for CPUs, such as nonlazybind. Only those that
/// describe the function or steer inlining stay.
AttributeList withoutStrayAttributes(AttributeList attributes, LLVMContext &context) {
  constexpr std::array kept{
      Attribute::AlwaysInline, Attribute::Convergent,   Attribute::InlineHint,
      Attribute::Memory,       Attribute::MustProgress, Attribute::NoDuplicate,
      Attribute::NoFree,       Attribute::NoInline,     Attribute::NoRecurse,
      Attribute::NoSync,       Attribute::NoUnwind,     Attribute::OptimizeNone,
      Attribute::WillReturn};
  for (const Attribute attribute : attributes.getFnAttrs())
    if (!attribute.isStringAttribute() && !is_contained(kept, attribute.getKindAsEnum()))
      attributes = attributes.removeFnAttribute(context, attribute.getKindAsEnum());
  return attributes;
}

bool isAddressHeld(const Constant &address) {
  return any_of(address.uses(), [](const Use &use) {
    const User *user = use.getUser();
    if (const auto *call = dyn_cast<CallInst>(user))
      return !call->isCallee(&use);
    if (isa<GlobalValue>(user))
      return !user->getName().starts_with("llvm.");
    return !isa<Constant>(user) || isAddressHeld(*cast<Constant>(user));
  });
}

Status adapt(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (auto *load = dyn_cast<LoadInst>(&instruction); load != nullptr && load->isAtomic())
    replaceByUpdate(builder, *load, AtomicRMWInst::Or, Constant::getNullValue(load->getType()));
  else if (auto *store = dyn_cast<StoreInst>(&instruction); store != nullptr && store->isAtomic())
    replaceByUpdate(builder, *store, AtomicRMWInst::Xchg, store->getValueOperand());
  else if (auto *allocation = dyn_cast<AllocaInst>(&instruction))
    alignByHand(builder, *allocation);
  else if (auto *extension = dyn_cast<ZExtInst>(&instruction))
    maskExplicitly(builder, *extension);
  else if (auto *select = dyn_cast<SelectInst>(&instruction))
    splatCondition(builder, *select);
  else if (call != nullptr && call->getCalledOperand()->getName() == "printf")
    pointAtFirstCharacter(builder, *call);
  else if (call != nullptr &&
           call->getIntrinsicID() == Intrinsic::exp10) // Unknown to the back end.
    callBuiltin(builder, *call, mangleFloatBuiltin("exp10", *call->getType()), call->getType(),
                call->getArgOperand(0));
  else if (const std::optional<DeviceCall> what = deviceCallOf(instruction))
    return adaptDeviceCall(builder, cast<CallInst>(instruction), *what);
  return Success{};
}

} // namespace

Status adaptToBackEnd(Module &module) {
  for (const Function &function : module)
    if (!isKernel(function) && isAddressHeld(function))
      return Diagnostic{"the address of '" + sourceName(function) +
                            "' is taken, and SPIR-V has no pointers to functions; -O2 removes "
                            "those of OpenCL C's blocks",
                        locationOf(function)};
  dropEvents(module);
  for (Function &function : module)
    if (!function.isIntrinsic())
      function.setAttributes(withoutStrayAttributes(function.getAttributes(), module.getContext()));
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (Status status = adapt(instruction); !status)
        return status;
  return Success{};
}

} // namespace spvfit
