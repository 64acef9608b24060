// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// cl_khr_subgroups and its extensions, in terms of ballots, shuffles and reductions.

#include "Reduction.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned ballotBits = 128;

template <spv::BuiltIn Which> Value *query(BuiltinCall &c) {
  return createDeviceCall(c, DeviceCall::SubgroupQuery, c.getInt32Ty(), c.getInt32(Which));
}
constexpr auto ownLane = query<spv::BuiltInSubgroupLocalInvocationId>;
constexpr auto maxSize = query<spv::BuiltInSubgroupSize>;

/// The last subgroup of a work-group may be smaller.
Value *ownSize(BuiltinCall &c) {
  Value *size = maxSize(c);
  Value *before = c.CreateMul(query<spv::BuiltInSubgroupId>(c), size);
  return c.binary(Intrinsic::umin, size, c.CreateSub(localLinearSize(c), before));
}

Value *enqueuedCount(BuiltinCall &c) {
  Value *items = c.getInt32(1);
  for (unsigned axis = 0; axis < 3; ++axis)
    items = c.CreateMul(items, enqueuedLocalSize(c, axis));
  return c.CreateAdd(c.CreateUDiv(c.CreateSub(items, c.getInt32(1)), maxSize(c)), c.getInt32(1));
}

// A ballot is one wide integer here, and four words to the source.

Value *asBits(BuiltinCall &c, Value *words) {
  return c.CreateBitCast(words, c.getIntNTy(ballotBits));
}

Value *ballot(BuiltinCall &c, Value *flag) {
  return asBits(
      c, createDeviceCall(c, DeviceCall::SubgroupBallot, withLanes(c.getInt32Ty(), 4), flag));
}

/// The lanes from 0 to `last`.
Value *lanesUpTo(BuiltinCall &c, Value *last) {
  Type *bits = c.getIntNTy(ballotBits);
  return c.CreateLShr(Constant::getAllOnesValue(bits),
                      c.CreateZExt(c.CreateSub(c.getInt32(ballotBits - 1), last), bits));
}
Value *allLanes(BuiltinCall &c) { return lanesUpTo(c, c.CreateSub(maxSize(c), c.getInt32(1))); }
Value *upToOwn(BuiltinCall &c) { return lanesUpTo(c, ownLane(c)); }
Value *belowOwn(BuiltinCall &c) { return c.CreateLShr(upToOwn(c), 1); }
Value *noLanes(BuiltinCall &c) { return c.getIntN(ballotBits, 0); }

using Mask = Value *(*)(BuiltinCall &);

template <Mask Outer, Mask Inner> Value *maskBetween(BuiltinCall &c) {
  Value *outer = Outer(c);
  return c.CreateBitCast(c.CreateXor(outer, Inner(c)), c.resultType());
}

template <Mask Within> Value *countIn(BuiltinCall &c) {
  Value *lanes = Within(c);
  return c.CreateTrunc(c.unary(Intrinsic::ctpop, c.CreateAnd(asBits(c, c.raw(0)), lanes)),
                       c.getInt32Ty());
}

Value *zerosAtEnd(BuiltinCall &c, Intrinsic::ID end, Value *bits) {
  return c.CreateTrunc(c.binary(end, bits, c.getFalse()), c.getInt32Ty());
}

Value *highestLane(BuiltinCall &c) {
  Value *lanes = allLanes(c);
  return c.CreateSub(c.getInt32(ballotBits - 1),
                     zerosAtEnd(c, Intrinsic::ctlz, c.CreateAnd(asBits(c, c.raw(0)), lanes)));
}

Value *bitAt(BuiltinCall &c, Value *lane) {
  Value *bits = asBits(c, c.raw(0));
  return c.CreateAnd(
      c.CreateTrunc(c.CreateLShr(bits, c.CreateZExt(lane, bits->getType())), c.getInt32Ty()), 1);
}

Value *firstLane(BuiltinCall &c) { return zerosAtEnd(c, Intrinsic::cttz, ballot(c, c.getTrue())); }

Value *holdsForAll(BuiltinCall &c, Value *flag) {
  return c.CreateZExt(c.CreateIsNull(ballot(c, c.CreateNot(flag))), c.getInt32Ty());
}
Value *all(BuiltinCall &c) { return holdsForAll(c, c.CreateIsNotNull(c.raw(0))); }
Value *any(BuiltinCall &c) { return c.CreateXor(holdsForAll(c, c.CreateIsNull(c.raw(0))), 1); }

Value *valueIn(BuiltinCall &c, Value *scalar, Value *lane) {
  return createDeviceCall(c, DeviceCall::Subgroup, scalar->getType(),
                          {scalar, c.getInt32(spv::OpGroupNonUniformShuffle), lane});
}

Value *shuffle(BuiltinCall &c, Value *lane) {
  Value *value = c.raw(0);
  if (!value->getType()->isVectorTy())
    return valueIn(c, value, lane);
  for (unsigned i = 0; i < laneCount(value->getType()); ++i)
    value = c.CreateInsertElement(
        value, valueIn(c, c.CreateExtractElement(c.raw(0), c.getInt32(i)), lane), c.getInt32(i));
  return value;
}

Value *fromLane(BuiltinCall &c) { return shuffle(c, c.raw(1)); }
Value *fromFirst(BuiltinCall &c) { return shuffle(c, firstLane(c)); }

/// As plain shuffles, which more devices have.
template <Instruction::BinaryOps Step> Value *fromNeighbour(BuiltinCall &c) {
  return shuffle(c, c.CreateBinOp(Step, ownLane(c), c.raw(1)));
}

Value *rotate(BuiltinCall &c) {
  Value *mask = c.CreateSub(c.call.arg_size() == 3 ? c.raw(2) : maxSize(c), c.getInt32(1));
  Value *own = ownLane(c);
  Value *cluster = c.CreateAnd(own, c.CreateNot(mask));
  return shuffle(c, c.CreateOr(cluster, c.CreateAnd(c.CreateAdd(own, c.raw(1)), mask)));
}

Value *allEqual(BuiltinCall &c) {
  const auto isEqual =
      c.raw(0)->getType()->isFloatingPointTy() ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ;
  return holdsForAll(c, c.CreateCmp(isEqual, c.raw(0), fromFirst(c)));
}

Value *barrier(BuiltinCall &c) {
  if (c.call.arg_size() == 2)
    c.CreateFence(AtomicOrdering::AcquireRelease);
  return createDeviceCall(c, DeviceCall::SubgroupBarrier, c.getVoidTy(), fencesOf(c));
}

/// Every OpenCL device with subgroups has these.
constexpr auto basicRows = std::to_array<BuiltinRow>({
    {"get_sub_group_size", "u", ownSize},
    {"get_max_sub_group_size", "u", maxSize},
    {"get_num_sub_groups", "u", query<spv::BuiltInNumSubgroups>},
    {"get_enqueued_num_sub_groups", "u", enqueuedCount},
    {"get_sub_group_id", "u", query<spv::BuiltInSubgroupId>},
    {"get_sub_group_local_id", "u", ownLane},
    {"sub_group_barrier", "vu*", barrier},
    {"sub_group_all", "uu", all},
    {"sub_group_any", "uu", any},
    {"sub_group_broadcast", "TTu", fromLane},
});

constexpr auto extendedRows = std::to_array<BuiltinRow>({
    {"sub_group_elect", "u",
     [](BuiltinCall &c) {
       Value *own = ownLane(c);
       return c.CreateZExt(c.CreateICmpEQ(own, firstLane(c)), c.getInt32Ty());
     }},
    {"sub_group_non_uniform_all", "uu", all},
    {"sub_group_non_uniform_any", "uu", any},
    {"sub_group_non_uniform_all_equal", "uS", allEqual},
    {"sub_group_non_uniform_broadcast", "TTu", fromLane},
    {"sub_group_broadcast_first", "TT", fromFirst},
    {"sub_group_ballot", "qu",
     [](BuiltinCall &c) {
       return c.CreateBitCast(ballot(c, c.CreateIsNotNull(c.raw(0))), c.resultType());
     }},
    {"sub_group_inverse_ballot", "uq", [](BuiltinCall &c) { return bitAt(c, ownLane(c)); }},
    {"sub_group_ballot_bit_extract", "uqu", [](BuiltinCall &c) { return bitAt(c, c.raw(1)); }},
    {"sub_group_ballot_bit_count", "uq", countIn<allLanes>},
    {"sub_group_ballot_inclusive_scan", "uq", countIn<upToOwn>},
    {"sub_group_ballot_exclusive_scan", "uq", countIn<belowOwn>},
    {"sub_group_ballot_find_lsb", "uq",
     [](BuiltinCall &c) { return zerosAtEnd(c, Intrinsic::cttz, asBits(c, c.raw(0))); }},
    {"sub_group_ballot_find_msb", "uq", highestLane},
    {"get_sub_group_eq_mask", "q", maskBetween<upToOwn, belowOwn>},
    {"get_sub_group_ge_mask", "q", maskBetween<allLanes, belowOwn>},
    {"get_sub_group_gt_mask", "q", maskBetween<allLanes, upToOwn>},
    {"get_sub_group_le_mask", "q", maskBetween<upToOwn, noLanes>},
    {"get_sub_group_lt_mask", "q", maskBetween<belowOwn, noLanes>},
    {"sub_group_shuffle", "TTu", fromLane},
    {"sub_group_shuffle_xor", "TTu", fromNeighbour<Instruction::Xor>},
    {"sub_group_shuffle_up", "TTu", fromNeighbour<Instruction::Sub>},
    {"sub_group_shuffle_down", "TTu", fromNeighbour<Instruction::Add>},
    {"sub_group_rotate", "TTu", rotate},
    {"sub_group_clustered_rotate", "TTuu", rotate},
});

/// By shuffles, since SwiftShader lacks the instruction and clvk refuses it. In each step a block
/// of lanes takes in the result of its neighbour, from the first lane there that is active.
Value *reduceInClusters(BuiltinCall &c, spv::Op opcode, Value *value, uint64_t clusterSize) {
  Value *active = ballot(c, c.getTrue());
  Value *own = ownLane(c);
  for (uint32_t size = 1; size < std::min<uint64_t>(clusterSize, ballotBits); size *= 2) {
    Value *neighbour = c.CreateAnd(c.CreateXor(own, size), 0 - size);
    Value *lanes = c.CreateTrunc(c.CreateLShr(active, c.CreateZExt(neighbour, active->getType())),
                                 c.getIntNTy(size));
    Value *isEmpty = c.CreateIsNull(lanes);
    Value *first =
        c.CreateAdd(neighbour, c.CreateZExtOrTrunc(c.binary(Intrinsic::cttz, lanes, c.getFalse()),
                                                   own->getType()));
    Value *other = valueIn(c, value, c.CreateSelect(isEmpty, own, first));
    value = c.CreateSelect(isEmpty, value, combine(c, opcode, value, other));
  }
  return value;
}

Value *reduce(BuiltinCall &c, const Reduction &reduction, const ConstantInt *clusterSize) {
  Value *value = c.raw(0);
  if (reduction.isLogical) // All ones, since that is the identity of an exclusive AND.
    value = c.CreateSExt(c.CreateIsNotNull(value), value->getType());
  if (value->getType()->isHalfTy())
    value = c.CreateFPExt(value, c.getFloatTy());
  const bool isScan = reduction.extent != spv::GroupOperationReduce;
  Value *result =
      clusterSize != nullptr
          ? reduceInClusters(c, reduction.opcode, value, clusterSize->getZExtValue())
          : createDeviceCall(c, isScan ? DeviceCall::SubgroupScan : DeviceCall::Subgroup,
                             value->getType(),
                             {value, c.getInt32(reduction.opcode),
                              c.getInt32(isScan ? static_cast<uint32_t>(reduction.extent) : 0)});
  return reduction.isLogical ? c.CreateAnd(result, 1) : c.CreateFPTrunc(result, c.resultType());
}

} // namespace

std::optional<Reduction> parseReduction(const BuiltinCall &call, StringRef name) {
  using namespace spv;
  Reduction reduction{GroupOperationReduce, OpNop, false};
  if (name.consume_front("scan_inclusive_"))
    reduction.extent = GroupOperationInclusiveScan;
  else if (name.consume_front("scan_exclusive_"))
    reduction.extent = GroupOperationExclusiveScan;
  else if (!name.consume_front("reduce_"))
    return std::nullopt;
  reduction.isLogical = name.consume_front("logical_");
  const bool isFloat = call.resultType()->isFloatingPointTy();
  auto byType = [&](Op onFloats, Op onSigned, Op onUnsigned) {
    const Op onIntegers = call.isSigned() ? onSigned : onUnsigned;
    return isFloat ? onFloats : onIntegers;
  };
  reduction.opcode =
      StringSwitch<Op>(name)
          .Case("add", isFloat ? OpGroupNonUniformFAdd : OpGroupNonUniformIAdd)
          .Case("mul", isFloat ? OpGroupNonUniformFMul : OpGroupNonUniformIMul)
          .Case("min", byType(OpGroupNonUniformFMin, OpGroupNonUniformSMin, OpGroupNonUniformUMin))
          .Case("max", byType(OpGroupNonUniformFMax, OpGroupNonUniformSMax, OpGroupNonUniformUMax))
          .Case("and", isFloat ? OpNop : OpGroupNonUniformBitwiseAnd)
          .Case("or", isFloat ? OpNop : OpGroupNonUniformBitwiseOr)
          .Case("xor", isFloat ? OpNop : OpGroupNonUniformBitwiseXor)
          .Default(OpNop);
  return reduction.opcode == OpNop || (reduction.isLogical && isFloat) ? std::nullopt
                                                                       : std::optional(reduction);
}

Value *combine(IRBuilderBase &builder, spv::Op opcode, Value *x, Value *y) {
  // From OpGroupNonUniformIAdd on, in SPIR-V's order.
  constexpr std::array arithmetic{Instruction::Add, Instruction::FAdd, Instruction::Mul,
                                  Instruction::FMul};
  constexpr std::array extremes{Intrinsic::smin, Intrinsic::umin, Intrinsic::minnum,
                                Intrinsic::smax, Intrinsic::umax, Intrinsic::maxnum};
  constexpr std::array bitwise{Instruction::And, Instruction::Or, Instruction::Xor};
  if (opcode < spv::OpGroupNonUniformSMin)
    return builder.CreateBinOp(arithmetic[opcode - spv::OpGroupNonUniformIAdd], x, y);
  if (opcode < spv::OpGroupNonUniformBitwiseAnd)
    return builder.CreateBinaryIntrinsic(extremes[opcode - spv::OpGroupNonUniformSMin], x, y);
  return builder.CreateBinOp(bitwise[opcode - spv::OpGroupNonUniformBitwiseAnd], x, y);
}

bool hasGroupFunctionsFor(const BuiltinCall &call) {
  const Type *type = call.resultType();
  return call.target.traits().hasOpenCLBuiltins && (type->isVoidTy() || isLegal(call.target, type));
}

Value *lowerSubgroupBuiltin(BuiltinCall &call) {
  if (!call.name.contains("sub_group"))
    return nullptr;
  if (Value *value = lowerByTable(call, extendedRows, call.name))
    return value;
  StringRef name = call.name;
  const bool isClustered = name.consume_front("sub_group_clustered_");
  const bool isBasic = !isClustered && !name.consume_front("sub_group_non_uniform_");
  if (isBasic && hasGroupFunctionsFor(call))
    return nullptr;
  if (isBasic)
    name.consume_front("sub_group_");
  const std::optional<Reduction> reduction = parseReduction(call, name);
  if (!reduction)
    return lowerByTable(call, basicRows, call.name);
  if (!call.has(isClustered ? "SSu" : "SS") || (isClustered && !isa<ConstantInt>(call.raw(1))))
    return nullptr;
  return reduce(call, *reduction, isClustered ? cast<ConstantInt>(call.raw(1)) : nullptr);
}

} // namespace spvfit
