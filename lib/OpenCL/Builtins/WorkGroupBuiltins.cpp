// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL C 2.0's work-group functions, through workgroup memory. They use no subgroups, since
// Vulkan does not say which work-items form one, and a scan needs them in order.

#include "Reduction.h"
#include "LLVM/Types.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spvfit {
namespace {

/// A larger work-group takes several rounds.
constexpr unsigned numSlots = 256;

/// Writes straight on from its insertion point. Variables are allocas, which become values later.
class GroupBuilder : public IRBuilder<> {
public:
  GroupBuilder(Instruction *before, Type *type) : IRBuilder(before), type(type) {}

  Value *variable(Value *initial) {
    IRBuilder<> entry(getContext());
    entry.SetInsertPointPastAllocas(GetInsertBlock()->getParent());
    Value *place = entry.CreateAlloca(initial->getType());
    CreateStore(initial, place);
    return place;
  }

  void when(Value *condition, function_ref<void()> body) {
    Instruction *after = &*GetInsertPoint();
    SetInsertPoint(SplitBlockAndInsertIfThen(condition, after, false));
    body();
    SetInsertPoint(after);
  }

  /// Runs `body` on `first`, and then on what it gave, for as long as that is below `end`.
  void loop(unsigned first, Value *end, function_ref<Value *(Value *)> body) {
    Value *counter = variable(getInt32(first));
    BasicBlock *header = SplitBlock(GetInsertBlock(), GetInsertPoint());
    SetInsertPoint(header->begin());
    Value *current = CreateLoad(getInt32Ty(), counter);
    when(CreateICmpULT(current, end), [&] {
      CreateStore(body(current), counter);
      GetInsertBlock()->getTerminator()->setSuccessor(0, header);
    });
  }

  void barrier() {
    createDeviceCall(*this, DeviceCall::Barrier, getVoidTy(), getInt32(LocalFence));
  }

  Value *load(Value *index) { return CreateLoad(type, slot(index)); }
  void store(Value *value, Value *index) { CreateStore(value, slot(index)); }

private:
  /// All the calls of one size share their slots, each of which has words of its own.
  Value *slot(Value *index) {
    Module &module = *GetInsertBlock()->getModule();
    const unsigned bytes = std::max<unsigned>(module.getDataLayout().getTypeAllocSize(type), 4);
    Type *element = ArrayType::get(getInt32Ty(), bytes / 4);
    const std::string name = "spvfit.slots." + std::to_string(bytes);
    GlobalVariable *slots = module.getNamedGlobal(name);
    if (slots == nullptr) {
      Type *all = ArrayType::get(element, numSlots);
      slots = new GlobalVariable(module, all, false, GlobalValue::InternalLinkage,
                                 PoisonValue::get(all), name, nullptr, GlobalValue::NotThreadLocal,
                                 LocalSpace);
      slots->setAlignment(Align(bytes));
    }
    return CreateInBoundsGEP(element, slots, index);
  }

  Type *type;
};

Constant *identityOf(spv::Op opcode, Type *type) {
  using namespace spv;
  const unsigned width = type->getScalarSizeInBits();
  switch (opcode) {
  case OpGroupNonUniformIAdd:
  case OpGroupNonUniformFAdd:
  case OpGroupNonUniformUMax:
  case OpGroupNonUniformBitwiseOr:
  case OpGroupNonUniformBitwiseXor:
    return Constant::getNullValue(type);
  case OpGroupNonUniformIMul:
    return ConstantInt::get(type, 1);
  case OpGroupNonUniformFMul:
    return ConstantFP::get(type, 1);
  case OpGroupNonUniformBitwiseAnd:
  case OpGroupNonUniformUMin:
    return Constant::getAllOnesValue(type);
  case OpGroupNonUniformSMin:
    return ConstantInt::get(type, APInt::getSignedMaxValue(width));
  case OpGroupNonUniformSMax:
    return ConstantInt::get(type, APInt::getSignedMinValue(width));
  default:
    return ConstantFP::getInfinity(type, /*Negative=*/opcode == OpGroupNonUniformFMax);
  }
}

/// Hillis and Steele's scan, of one slot's worth of work-items at a time.
Value *scan(BuiltinCall &c, Value *value, spv::GroupOperation extent, spv::Op opcode) {
  Type *type = value->getType();
  GroupBuilder b(&c.call, type);
  Value *id = localLinearId(b);
  Value *size = localLinearSize(b);
  Value *one = b.getInt32(1);
  Value *own = b.variable(value);
  Value *total = b.variable(identityOf(opcode, type));
  b.loop(0, size, [&](Value *first) {
    Value *slot = b.CreateSub(id, first);
    Value *count =
        b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateSub(size, first), b.getInt32(numSlots));
    Value *takesPart = b.CreateICmpULT(slot, count);
    auto publish = [&] {
      b.when(takesPart, [&] { b.store(b.CreateLoad(type, own), slot); });
      b.barrier();
    };
    auto takeIn = [&](Value *distance) {
      b.when(b.CreateAnd(takesPart, b.CreateICmpUGE(slot, distance)), [&] {
        Value *earlier = b.load(b.CreateSub(slot, distance));
        b.CreateStore(combine(b, opcode, earlier, b.CreateLoad(type, own)), own);
      });
    };
    publish();
    b.loop(1, count, [&](Value *distance) {
      takeIn(distance);
      b.barrier();
      publish();
      return b.CreateShl(distance, 1);
    });
    Value *before = b.CreateLoad(type, total);
    b.when(takesPart, [&] { b.CreateStore(before, own); });
    takeIn(b.getInt32(extent == spv::GroupOperationExclusiveScan ? 1 : 0));
    b.CreateStore(combine(b, opcode, before, b.load(b.CreateSub(count, one))), total);
    b.barrier();
    return b.CreateAdd(first, b.getInt32(numSlots));
  });
  c.SetInsertPoint(&c.call);
  return b.CreateLoad(type, extent == spv::GroupOperationReduce ? total : own);
}

template <spv::Op Extreme> Value *vote(BuiltinCall &c) {
  Value *flag = c.CreateZExt(c.CreateIsNotNull(c.raw(0)), c.getInt32Ty());
  return scan(c, flag, spv::GroupOperationReduce, Extreme);
}

Value *broadcast(BuiltinCall &c) {
  GroupBuilder b(&c.call, c.resultType());
  Value *isSource = b.getTrue();
  for (unsigned axis = 0; axis < 3; ++axis) {
    Value *own = createDeviceCall(b, DeviceCall::LocalId, b.getInt32Ty(), b.getInt32(axis));
    Value *named = axis + 1 < c.call.arg_size() ? b.CreateTrunc(c.raw(axis + 1), b.getInt32Ty())
                                                : b.getInt32(0);
    isSource = b.CreateAnd(isSource, b.CreateICmpEQ(own, named));
  }
  b.when(isSource, [&] { b.store(c.raw(0), b.getInt32(0)); });
  b.barrier();
  Value *result = b.load(b.getInt32(0));
  b.barrier();
  return result;
}

constexpr auto rows = std::to_array<BuiltinRow>({
    {"all", "uu", vote<spv::OpGroupNonUniformUMin>},
    {"any", "uu", vote<spv::OpGroupNonUniformUMax>},
    {"broadcast", "SSz", broadcast},
    {"broadcast", "SSzz", broadcast},
    {"broadcast", "SSzzz", broadcast},
});

} // namespace

Value *lowerWorkGroupBuiltin(BuiltinCall &call) {
  StringRef name = call.name;
  if (!name.consume_front("work_group_"))
    return nullptr;
  // OpenCL has products, and bitwise and logical reductions, only by an extension.
  const bool isExtension =
      is_contained<StringRef>({"mul", "and", "or", "xor"}, name.rsplit('_').second);
  if (!isExtension && hasGroupFunctionsFor(call))
    return nullptr;
  const std::optional<Reduction> reduction = parseReduction(call, name);
  if (!reduction || !call.has("SS"))
    return lowerByTable(call, rows, name);
  if (!reduction->isLogical)
    return scan(call, call.raw(0), reduction->extent, reduction->opcode);
  Value *flag = call.CreateZExt(call.CreateIsNotNull(call.raw(0)), call.resultType());
  return call.CreateAnd(scan(call, flag, reduction->extent, reduction->opcode), 1);
}

} // namespace spvfit
