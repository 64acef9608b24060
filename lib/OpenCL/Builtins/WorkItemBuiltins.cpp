// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Work-item functions, barriers, fences and copies by a whole workgroup.
// Vulkan's ids have 32 bits whatever the width of size_t.

#include "Reduction.h"
#include "spvfit/SPIRV/Reflection.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned numAxes = 3;

Value *read(IRBuilderBase &c, DeviceCall what, unsigned axis) {
  return createDeviceCall(c, what, c.getInt32Ty(), c.getInt32(axis));
}

Value *pushed(BuiltinCall &c, RangeItem item, unsigned axis) {
  return createDeviceCall(c, DeviceCall::Range, c.getInt32Ty(),
                          {c.getInt32(static_cast<uint32_t>(item)), c.getInt32(axis)});
}

Value *groupCount(BuiltinCall &c, unsigned axis) {
  return c.interface.pushesRegions ? pushed(c, RangeItem::GroupCount, axis)
                                   : read(c, DeviceCall::GroupCount, axis);
}

Value *groupId(BuiltinCall &c, unsigned axis) {
  Value *id = read(c, DeviceCall::GroupId, axis);
  return c.interface.pushesRegions ? c.CreateAdd(id, pushed(c, RangeItem::RegionGroupOffset, axis))
                                   : id;
}

Value *globalSize(BuiltinCall &c, unsigned axis) {
  if (c.interface.pushesRegions)
    return pushed(c, RangeItem::GlobalSize, axis);
  Value *count = read(c, DeviceCall::GroupCount, axis);
  return c.CreateMul(count, read(c, DeviceCall::GroupSize, axis));
}

Value *globalOffset(BuiltinCall &c, unsigned axis) {
  return c.interface.pushesOffset ? pushed(c, RangeItem::GlobalOffset, axis)
                                  : c.getInt32(c.interface.globalOffset[axis]);
}

/// Of this dispatch. It includes the global offset.
Value *regionOffset(BuiltinCall &c, unsigned axis) {
  return c.interface.pushesRegions ? pushed(c, RangeItem::RegionOffset, axis)
                                   : globalOffset(c, axis);
}

Value *idWithoutOffset(BuiltinCall &c, unsigned axis) {
  Value *id = read(c, DeviceCall::GlobalId, axis);
  if (!c.interface.pushesRegions)
    return id;
  id = c.CreateAdd(id, regionOffset(c, axis));
  return c.CreateSub(id, globalOffset(c, axis));
}

template <DeviceCall What> Value *readAxis(BuiltinCall &c, unsigned axis) {
  return read(c, What, axis);
}

using AxisReader = Value *(*)(BuiltinCall &, unsigned);

/// An axis past the third gives `Beyond`.
template <AxisReader Read, unsigned Beyond> Value *onAxis(BuiltinCall &c) {
  Value *result = c.getInt32(Beyond);
  for (unsigned axis = 0; axis < numAxes; ++axis) {
    Value *isChosen = c.CreateICmpEQ(c.raw(0), ConstantInt::get(c.raw(0)->getType(), axis));
    if (isChosen == c.getTrue())
      result = Read(c, axis);
    else if (isChosen != c.getFalse())
      result = c.CreateSelect(isChosen, Read(c, axis), result);
  }
  return c.CreateZExt(result, c.resultType());
}

/// The sum may need all the bits of size_t.
Value *globalId(BuiltinCall &c) {
  Value *id = onAxis<readAxis<DeviceCall::GlobalId>, 0>(c);
  const InterfaceOptions &interface = c.interface;
  const bool hasOffset = interface.pushesOffset || interface.pushesRegions ||
                         interface.globalOffset != decltype(interface.globalOffset){};
  return hasOffset ? c.CreateAdd(id, onAxis<regionOffset, 0>(c)) : id;
}

Value *globalLinearId(BuiltinCall &c) {
  Type *type = c.resultType();
  Value *result = c.CreateZExt(idWithoutOffset(c, numAxes - 1), type);
  for (unsigned axis = numAxes - 1; axis-- > 0;) {
    result = c.CreateMul(result, c.CreateZExt(globalSize(c, axis), type));
    result = c.CreateAdd(result, c.CreateZExt(idWithoutOffset(c, axis), type));
  }
  return result;
}

/// A dispatch always has three axes. Unless the host says how many it meant,
/// those at the end with a size of 1 do not count.
Value *workDimensions(BuiltinCall &c) {
  Value *inferred = c.getInt32(1);
  for (unsigned axis = 1; axis < numAxes; ++axis)
    inferred = c.CreateSelect(c.CreateICmpUGT(globalSize(c, axis), c.getInt32(1)),
                              c.getInt32(axis + 1), inferred);
  Value *given = createDeviceCall(c, DeviceCall::WorkDimensions, c.getInt32Ty(), {});
  return c.CreateSelect(c.CreateIsNull(given), inferred, given);
}

Value *barrier(BuiltinCall &c) {
  return createDeviceCall(c, DeviceCall::Barrier, c.getVoidTy(), fencesOf(c));
}

Value *barrierWithScope(BuiltinCall &c) {
  c.CreateFence(AtomicOrdering::AcquireRelease);
  return barrier(c);
}

Value *fence(BuiltinCall &c) { return c.CreateFence(AtomicOrdering::AcquireRelease); }

/// Of what the first parameter points to. Only the mangled name has that type.
uint64_t pointeeBytes(const BuiltinCall &c) {
  StringRef type = c.parameters.split(',').first;
  type.consume_front("unsigned ");
  const uint64_t scalar = StringSwitch<uint64_t>(type.split(' ').first)
                              .Case("char", 1)
                              .Cases({"short", "half"}, 2)
                              .Cases({"long", "double"}, 8)
                              .Default(4);
  uint64_t lanes = 1;
  type.split('[').second.take_while(isDigit).getAsInteger(10, lanes);
  return scalar * PowerOf2Ceil(std::max<uint64_t>(lanes, 1));
}

/// The invocations take turns at the elements; waiting for the event is a barrier.
Value *copyTogether(BuiltinCall &c) {
  Value *count = c.CreateZExtOrTrunc(c.raw(2), c.getInt32Ty());
  Value *first = localLinearId(c);
  Value *step = localLinearSize(c);

  BasicBlock *before = c.GetInsertBlock();
  Instruction *end = SplitBlockAndInsertIfThen(c.CreateICmpULT(first, count), &c.call, false);
  c.SetInsertPoint(end);
  PHINode *index = c.CreatePHI(count->getType(), 2);
  const Align size(pointeeBytes(c));
  auto element = [&](Value *base) {
    const bool isStrided =
        c.call.arg_size() == 5 && base->getType()->getPointerAddressSpace() != LocalSpace;
    Value *at =
        isStrided ? c.CreateMul(index, c.CreateZExtOrTrunc(c.raw(3), index->getType())) : index;
    return c.CreateInBoundsGEP(ArrayType::get(c.getInt8Ty(), size.value()), base, at);
  };
  Value *to = element(c.raw(0));
  c.CreateMemCpy(to, size, element(c.raw(1)), size, size.value());
  Value *next = c.CreateAdd(index, step);
  index->addIncoming(first, before);
  index->addIncoming(next, end->getParent());
  c.CreateCondBr(c.CreateICmpULT(next, count), end->getParent(), c.call.getParent());
  end->eraseFromParent();
  return c.raw(c.call.arg_size() - 1);
}

Value *waitForCopies(BuiltinCall &c) {
  return createDeviceCall(c, DeviceCall::Barrier, c.getVoidTy(),
                          c.getInt32(LocalFence | GlobalFence));
}

using enum DeviceCall;
constexpr auto rows = std::to_array<BuiltinRow>({
    {"get_global_id", "zu", globalId},
    {"get_local_id", "zu", onAxis<readAxis<LocalId>, 0>},
    {"get_group_id", "zu", onAxis<groupId, 0>},
    {"get_global_size", "zu", onAxis<globalSize, 1>},
    {"get_local_size", "zu", onAxis<readAxis<GroupSize>, 1>},
    {"get_enqueued_local_size", "zu", onAxis<enqueuedLocalSize, 1>},
    {"get_num_groups", "zu", onAxis<groupCount, 1>},
    {"get_global_offset", "zu", onAxis<globalOffset, 0>},
    {"get_global_linear_id", "z", globalLinearId},
    {"get_local_linear_id", "z",
     [](BuiltinCall &c) { return c.CreateZExt(localLinearId(c), c.resultType()); }},
    {"get_work_dim", "u", workDimensions},
    {"barrier", "vu", barrier},
    {"work_group_barrier", "vu", barrier},
    {"work_group_barrier", "vuu", barrierWithScope},
    {"mem_fence", "vu", fence},
    {"read_mem_fence", "vu", fence},
    {"write_mem_fence", "vu", fence},
    {"atomic_work_item_fence", "vuuu", fence},
    {"prefetch", "vpz", [](BuiltinCall &c) -> Value * { return &c.call; }},
});

/// On OpenCL too: LLVM 22's back end writes an invalid null event, and shrinks an array of events
/// to one. A copy takes a destination, a source, a count, perhaps a stride, and an event.
constexpr auto copies = std::to_array<BuiltinRow>({
    {"async_work_group_copy", "AppzA", copyTogether},
    {"async_work_group_strided_copy", "AppzzA", copyTogether},
    {"wait_group_events", "vup", waitForCopies},
});

} // namespace

Value *fencesOf(BuiltinCall &call) {
  const auto *flags = dyn_cast<ConstantInt>(call.raw(0));
  return call.getInt32(flags != nullptr ? flags->getZExtValue() & allFences : allFences);
}

Value *enqueuedLocalSize(BuiltinCall &call, unsigned axis) {
  return call.interface.pushesRegions ? pushed(call, RangeItem::EnqueuedLocalSize, axis)
                                      : read(call, GroupSize, axis);
}

Value *localLinearId(IRBuilderBase &builder) {
  Value *result = read(builder, LocalId, numAxes - 1);
  for (unsigned axis = numAxes - 1; axis-- > 0;) {
    result = builder.CreateMul(result, read(builder, GroupSize, axis));
    result = builder.CreateAdd(result, read(builder, LocalId, axis));
  }
  return result;
}

Value *localLinearSize(IRBuilderBase &builder) {
  Value *size = read(builder, GroupSize, 0);
  for (unsigned axis = 1; axis < numAxes; ++axis)
    size = builder.CreateMul(size, read(builder, GroupSize, axis));
  return size;
}

Value *lowerWorkItemBuiltin(BuiltinCall &call) {
  if (Value *value = lowerByTable(call, copies, call.name))
    return value;
  return !call.target.traits().hasOpenCLBuiltins ? lowerByTable(call, rows, call.name) : nullptr;
}

} // namespace spvfit
