// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The __spirv_ functions that involve other invocations. On OpenCL the writer makes most of them
// the instruction that they name.

#include "OpenCL/BackEnd/Library.h"
#include "Reduction.h"
#include "SPIRV/Atomics.h"
#include "SpirvBuiltins.h"
#include "LLVM/Types.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spvfit {
namespace {

Value *lowerQuery(BuiltinCall &c, StringRef name) {
  SmallVector<Value *> arguments(c.call.args());
  // As in __spirv_GlobalInvocationId_x.
  const auto [variable, axis] = name.split('_');
  if (axis.size() == 1 && StringRef("xyz").contains(axis))
    arguments.push_back(c.getInt32(axis.front() - 'x'));
  const StringRef function = queryOfVariable(variable);
  if (function.empty())
    return nullptr;
  if (!c.target.traits().hasOpenCLBuiltins)
    return forward(c, function, "", arguments, c.resultType());
  return callByName(
      c, mangleBuiltin("__spirv_BuiltIn" + variable.str(), arguments.empty() ? "v" : "i"),
      c.resultType(), arguments);
}

/// A load from the variable has become one call for each word.
Value *lowerLaneMask(BuiltinCall &c, StringRef relation) {
  if (!c.has("q") && !c.has("uu"))
    return nullptr;
  Value *mask = forward(c, "get_sub_group_" + relation.lower() + "_mask", "", {},
                        FixedVectorType::get(c.getInt32Ty(), 4));
  return mask == nullptr || c.call.arg_empty() ? mask : c.CreateExtractElement(mask, c.raw(0));
}

bool isScope(Value *value, spv::Scope scope) {
  const auto *known = dyn_cast<ConstantInt>(value);
  return known != nullptr && known->equalsInt(scope);
}

/// The start of the names of OpenCL's functions for a group of that scope; empty if it has none.
StringRef groupOf(Value *scope) {
  if (isScope(scope, spv::ScopeWorkgroup))
    return "work_group_";
  return isScope(scope, spv::ScopeSubgroup) ? "sub_group_" : "";
}

Value *lowerBarrier(BuiltinCall &c) {
  if (!c.has("vuuu") || groupOf(c.raw(0)).empty())
    return nullptr;
  if (!isScope(c.raw(1), spv::ScopeWorkgroup) && !isScope(c.raw(1), spv::ScopeSubgroup))
    c.CreateFence(AtomicOrdering::AcquireRelease);
  return forward(c, groupOf(c.raw(0)) + "barrier", "", c.getInt32(allFences), c.getVoidTy());
}

/// The operands are a pointer, a scope, semantics, and then values.
Value *lowerAtomic(BuiltinCall &c, StringRef name) {
  if (c.call.arg_size() < 3 || !c.raw(0)->getType()->isPointerTy())
    return nullptr;
  const auto *semantics = dyn_cast<ConstantInt>(c.raw(2));
  const bool isRelaxed =
      semantics != nullptr && (semantics->getLimitedValue() & spirv::orderings) == 0;
  const AtomicOrdering ordering =
      isRelaxed ? AtomicOrdering::Monotonic : AtomicOrdering::SequentiallyConsistent;
  if (name.starts_with("CompareExchange") && c.has("JpuuuJJ"))
    return c.CreateExtractValue(
        c.CreateAtomicCmpXchg(c.raw(0), c.raw(5), c.raw(4), MaybeAlign(), ordering, ordering), 0);
  for (auto [spelled, update] : {std::pair("FAddEXT", AtomicRMWInst::FAdd),
                                 {"FMinEXT", AtomicRMWInst::FMin},
                                 {"FMaxEXT", AtomicRMWInst::FMax}})
    if (name == spelled && c.has("FpuuF") && !c.resultType()->isVectorTy())
      return c.CreateAtomicRMW(update, c.raw(0), c.raw(3), MaybeAlign(), ordering);

  const StringRef operation = StringSwitch<StringRef>(name)
                                  .Case("Load", "load")
                                  .Case("Store", "store")
                                  .Case("Exchange", "exchange")
                                  .Case("IIncrement", "inc")
                                  .Case("IDecrement", "dec")
                                  .Case("IAdd", "add")
                                  .Case("ISub", "sub")
                                  .Cases({"SMin", "UMin"}, "min")
                                  .Cases({"SMax", "UMax"}, "max")
                                  .Case("And", "and")
                                  .Case("Or", "or")
                                  .Case("Xor", "xor")
                                  .Default("");
  SmallVector<Value *> arguments{c.raw(0)};
  append_range(arguments, drop_begin(c.call.args(), 3));
  // The functions on an _Atomic are sequentially consistent, and the older ones relaxed.
  const std::string parameters =
      ((name.starts_with("U") ? asUnsigned : asSigned) + (isRelaxed ? "" : " _Atomic")).str();
  return forward(c, "atomic_" + operation, parameters, arguments, c.resultType());
}

/// The operands are a scope, the kind of scan, a value, and perhaps the size of a cluster.
Value *lowerReduction(BuiltinCall &c, StringRef prefix, StringRef name) {
  const auto *kind = c.call.arg_size() >= 3 ? dyn_cast<ConstantInt>(c.raw(1)) : nullptr;
  if (kind == nullptr || kind->uge(spv::GroupOperationClusteredReduce + 1))
    return nullptr;
  const SmallVector<Value *> operands(drop_begin(c.call.args(), 2));
  if (name == "BallotBitCount") {
    constexpr std::array counts{"bit_count", "inclusive_scan", "exclusive_scan", ""};
    return forward(c, Twine("sub_group_ballot_") + counts[kind->getZExtValue()], "", operands,
                   c.resultType());
  }
  constexpr std::array scans{"reduce_", "scan_inclusive_", "scan_exclusive_", "reduce_"};
  if (kind->equalsInt(spv::GroupOperationClusteredReduce))
    prefix = "sub_group_clustered_";
  const StringRef signedness = name.starts_with("U") ? asUnsigned : asSigned;
  // What is left after the I, F, S or U is OpenCL's word.
  const bool isLogical = name.consume_front("Logical");
  if (!isLogical && !name.consume_front("Bitwise"))
    name = name.substr(1);
  return forward(
      c, prefix + scans[kind->getZExtValue()] + (isLogical ? "logical_" : "") + name.lower(),
      signedness, operands, c.resultType());
}

/// The first operand is a scope.
Value *lowerGroup(BuiltinCall &c, StringRef name) {
  const bool isNonUniform = name.consume_front("NonUniform");
  const StringRef group = c.call.arg_empty() ? "" : groupOf(c.raw(0));
  if (group.empty() || (isNonUniform && group != "sub_group_"))
    return nullptr;
  // A subgroup has the reductions of this extension among those for any set of lanes.
  const bool isExtension = name.consume_back("KHR") && group == "sub_group_";
  const std::string prefix = (group + (isNonUniform || isExtension ? "non_uniform_" : "")).str();
  const std::string function =
      StringSwitch<std::string>(name)
          .Cases({"All", "Any", "Broadcast"}, prefix + name.lower())
          .Case("AllEqual", prefix + "all_equal")
          .Case("Elect", "sub_group_elect")
          .Case("BroadcastFirst", "sub_group_broadcast_first")
          .Case("Ballot", "sub_group_ballot")
          .Case("InverseBallot", "sub_group_inverse_ballot")
          .Case("BallotBitExtract", "sub_group_ballot_bit_extract")
          .Case("BallotFindLSB", "sub_group_ballot_find_lsb")
          .Case("BallotFindMSB", "sub_group_ballot_find_msb")
          .Case("Shuffle", "sub_group_shuffle")
          .Case("ShuffleXor", "sub_group_shuffle_xor")
          .Case("ShuffleUp", "sub_group_shuffle_up")
          .Case("ShuffleDown", "sub_group_shuffle_down")
          .Case("Rotate",
                c.call.arg_size() == 4 ? "sub_group_clustered_rotate" : "sub_group_rotate")
          .Default("");
  if (function.empty())
    return lowerReduction(c, prefix, name);
  SmallVector<Value *> operands(drop_begin(c.call.args()));
  // OpenCL C has one argument for each axis of the source.
  if (name == "Broadcast" && operands.size() == 2 && isa<FixedVectorType>(operands[1]->getType())) {
    Value *source = operands.pop_back_val();
    for (unsigned axis = 0; axis < laneCount(source->getType()); ++axis)
      operands.push_back(c.CreateExtractElement(source, axis));
  }
  return forward(c, function, asSigned, operands, c.resultType());
}

/// Up and Down read from two values that lie end to end, each as long as the subgroup.
Value *lowerIntelShuffle(BuiltinCall &c, StringRef kind) {
  if (kind.empty() || kind == "Xor")
    return forward(c, kind.empty() ? "sub_group_shuffle" : "sub_group_shuffle_xor", asSigned,
                   SmallVector<Value *>(c.call.args()), c.resultType());
  if ((kind != "Up" && kind != "Down") || !c.has("TTTu"))
    return nullptr;
  auto query = [&](spv::BuiltIn which) {
    return createDeviceCall(c, DeviceCall::SubgroupQuery, c.getInt32Ty(), c.getInt32(which));
  };
  Value *size = query(spv::BuiltInSubgroupSize);
  Value *distance = kind == "Up" ? c.CreateSub(size, c.raw(2)) : c.raw(2);
  Value *position = c.CreateAdd(query(spv::BuiltInSubgroupLocalInvocationId), distance);
  Value *isInFirst = c.CreateICmpULT(position, size);
  Value *lane = c.CreateSelect(isInFirst, position, c.CreateSub(position, size));
  auto from = [&](Value *value) {
    return forward(c, "sub_group_shuffle", asSigned, {value, lane}, c.resultType());
  };
  Value *first = from(c.raw(0));
  return c.CreateSelect(isInFirst, first, c.raw(1) == c.raw(0) ? first : from(c.raw(1)));
}

Value *lowerCopy(BuiltinCall &c) {
  if (!c.has("AuppzzA") || !isScope(c.raw(0), spv::ScopeWorkgroup))
    return nullptr;
  return forward(c, "async_work_group_strided_copy", c.parameters.split(", ").second,
                 SmallVector<Value *>(drop_begin(c.call.args())), c.resultType());
}

} // namespace

Value *lowerSpirvGroupBuiltin(BuiltinCall &c, StringRef name) {
  // The writer for OpenCL knows a query only by the name of its variable.
  if (!name.consume_front("BuiltIn"))
    if (Value *value = lowerQuery(c, name))
      return value;
  if (name == "GroupAsyncCopy")
    return lowerCopy(c);
  if (name == "GroupWaitEvents" && c.has("vuup") && isScope(c.raw(0), spv::ScopeWorkgroup))
    return forward(c, "wait_group_events", "", {c.raw(1), c.raw(2)}, c.resultType());
  if (StringRef mask = name;
      mask.consume_front("Subgroup") && (mask.consume_back("Mask") || mask.consume_back("MaskKHR")))
    return lowerLaneMask(c, mask);
  if (name.consume_back("INTEL"))
    return name.consume_front("SubgroupShuffle") ? lowerIntelShuffle(c, name) : nullptr;
  // OpenCL has no instruction of an extension, and none for a type that the device lacks.
  const bool isExtension = name.ends_with("KHR") || name.ends_with("EXT");
  if (c.target.traits().hasOpenCLBuiltins && !isExtension &&
      (!name.starts_with("Group") || hasGroupFunctionsFor(c)))
    return nullptr;
  if (name.consume_front("Atomic"))
    return lowerAtomic(c, name);
  if (name.consume_front("Group"))
    return lowerGroup(c, name);
  if (name == "ControlBarrier")
    return lowerBarrier(c);
  if (name == "MemoryBarrier" && c.has("vuu"))
    return c.CreateFence(AtomicOrdering::AcquireRelease);
  return lowerQuery(c, name);
}

} // namespace spvfit
