// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Work-item functions, barriers and fences, and the functions of a whole group.

#include "Library.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral builtinPrefix = "__spirv_BuiltIn";
constexpr unsigned numAxes = 3;

struct Query {
  StringRef function;
  StringRef variable;
  spv::BuiltIn builtin;
  /// What an axis past the third gives.
  uint32_t beyond = 0;
};

constexpr auto queries = std::to_array<Query>({
    {"get_global_id", "GlobalInvocationId", spv::BuiltInGlobalInvocationId},
    {"get_local_id", "LocalInvocationId", spv::BuiltInLocalInvocationId},
    {"get_group_id", "WorkgroupId", spv::BuiltInWorkgroupId},
    {"get_global_offset", "GlobalOffset", spv::BuiltInGlobalOffset},
    {"get_global_size", "GlobalSize", spv::BuiltInGlobalSize, 1},
    {"get_local_size", "WorkgroupSize", spv::BuiltInWorkgroupSize, 1},
    {"get_enqueued_local_size", "EnqueuedWorkgroupSize", spv::BuiltInEnqueuedWorkgroupSize, 1},
    {"get_num_groups", "NumWorkgroups", spv::BuiltInNumWorkgroups, 1},
    {"get_global_linear_id", "GlobalLinearId", spv::BuiltInGlobalLinearId},
    {"get_local_linear_id", "LocalInvocationIndex", spv::BuiltInLocalInvocationIndex},
    {"get_work_dim", "WorkDim", spv::BuiltInWorkDim},
    {"get_sub_group_size", "SubgroupSize", spv::BuiltInSubgroupSize},
    {"get_max_sub_group_size", "SubgroupMaxSize", spv::BuiltInSubgroupMaxSize},
    {"get_num_sub_groups", "NumSubgroups", spv::BuiltInNumSubgroups},
    {"get_enqueued_num_sub_groups", "NumEnqueuedSubgroups", spv::BuiltInNumEnqueuedSubgroups},
    {"get_sub_group_id", "SubgroupId", spv::BuiltInSubgroupId},
    {"get_sub_group_local_id", "SubgroupLocalInvocationId", spv::BuiltInSubgroupLocalInvocationId},
});

bool writeQuery(const LibraryCall &c, const Query &query) {
  Type *type = c.call.getType();
  auto load = [&](Type *whole) {
    return spirv::Operands{c.writer.kernels.builtinVariable(query.builtin, c.typeOf(whole))};
  };
  if (c.has("z"))
    return c.finish(spv::OpLoad, load(type));
  if (!c.has("zu"))
    return false;
  Type *all = withLanes(type, numAxes);
  const Id axes = c.writer.emit(spv::OpLoad, c.typeOf(all), load(all));
  Id result = c.writer.idOf(ConstantInt::get(type, query.beyond));
  const auto *known = dyn_cast<ConstantInt>(c[0]);
  for (uint32_t axis = 0; axis < numAxes; ++axis) {
    if (known != nullptr && !known->equalsInt(axis))
      continue;
    const Id lane = c.writer.emit(spv::OpCompositeExtract, c.typeOf(type), {axes, axis});
    result = known != nullptr ? lane
                              : c.writer.emit(spv::OpSelect, c.typeOf(type),
                                              {c.writer.emit(spv::OpIEqual, c.builder.boolType(),
                                                             {c.id(0), c.builder.word(axis)}),
                                               lane, result});
  }
  return c.finish(spv::OpCopyObject, {result});
}

/// The memory that OpenCL C's fence flags name; all of it if they are not constant.
uint32_t memoryOf(const Value *flags) {

  const auto *known = dyn_cast<ConstantInt>(flags);
  const uint64_t fences = known != nullptr ? known->getZExtValue() : LocalFence | GlobalFence;
  uint32_t memory = 0;
  for (const auto &[fence, mask] :
       {std::pair{uint32_t{LocalFence}, spv::MemorySemanticsWorkgroupMemoryMask},
        {GlobalFence, spv::MemorySemanticsCrossWorkgroupMemoryMask},
        {ImageFence, spv::MemorySemanticsImageMemoryMask}})
    memory |= (fences & fence) != 0 ? mask : spv::MemorySemanticsMaskNone;
  return memory;
}

/// From a memory_scope, as Clang numbers them. A wider one than was asked for is always right.
spv::Scope scopeOf(const LibraryCall &c, unsigned position, spv::Scope otherwise) {
  if (position >= c.call.arg_size())
    return otherwise;
  constexpr std::array scopes{spv::ScopeInvocation, spv::ScopeWorkgroup, spv::ScopeDevice,
                              spv::ScopeCrossDevice, spv::ScopeSubgroup};
  const auto *known = dyn_cast<ConstantInt>(c[position]);
  return known != nullptr && known->getZExtValue() < scopes.size() ? scopes[known->getZExtValue()]
                                                                   : spv::ScopeCrossDevice;
}

/// From a memory_order, likewise.
uint32_t orderOf(const Value *order) {
  constexpr std::array orders{spv::MemorySemanticsMaskNone, spv::MemorySemanticsAcquireMask,
                              spv::MemorySemanticsAcquireMask, spv::MemorySemanticsReleaseMask,
                              spv::MemorySemanticsAcquireReleaseMask};
  const auto *known = dyn_cast<ConstantInt>(order);
  return known != nullptr && known->getZExtValue() < orders.size()
             ? orders[known->getZExtValue()]
             : spv::MemorySemanticsSequentiallyConsistentMask;
}

bool writeBarrier(const LibraryCall &c) {
  spirv::Builder &b = c.builder;
  if (!c.has("vu*"))
    return false;
  const uint32_t memory = memoryOf(c[0]);
  const uint32_t strongest = memory | spv::MemorySemanticsSequentiallyConsistentMask;
  if (is_contained<StringRef>({"barrier", "work_group_barrier", "sub_group_barrier"}, c.name)) {
    const spv::Scope group = c.name.starts_with("sub") ? spv::ScopeSubgroup : spv::ScopeWorkgroup;
    return c.finish(spv::OpControlBarrier,
                    {b.word(group), b.word(scopeOf(c, 1, group)), b.word(strongest)});
  }
  if (is_contained<StringRef>({"mem_fence", "read_mem_fence", "write_mem_fence"}, c.name))
    return c.finish(spv::OpMemoryBarrier, {b.word(spv::ScopeWorkgroup), b.word(strongest)});
  return c.name == "atomic_work_item_fence" && c.has("vuuu") &&
         c.finish(spv::OpMemoryBarrier,
                  {b.word(scopeOf(c, 2, spv::ScopeDevice)), b.word(memory | orderOf(c[1]))});
}

std::optional<spv::Op> reductionFor(const LibraryCall &c, StringRef name) {
  auto byType = [&](spv::Op onFloats, spv::Op onUnsigned, spv::Op onSigned) {
    if (c.call.getType()->isFPOrFPVectorTy())
      return onFloats;
    return c.parameters.starts_with("unsigned") ? onUnsigned : onSigned;
  };
  return StringSwitch<std::optional<spv::Op>>(name)
      .Case("add", byType(spv::OpGroupFAdd, spv::OpGroupIAdd, spv::OpGroupIAdd))
      .Case("min", byType(spv::OpGroupFMin, spv::OpGroupUMin, spv::OpGroupSMin))
      .Case("max", byType(spv::OpGroupFMax, spv::OpGroupUMax, spv::OpGroupSMax))
      .Default(std::nullopt);
}

} // namespace

StringRef queryOfVariable(StringRef variable) {
  const auto *query = std::ranges::find(queries, variable, &Query::variable);
  return query != queries.end() ? query->function : "";
}

Result<bool> writeWorkItemCall(const LibraryCall &c) {
  StringRef variable = c.name;
  const auto *query = variable.consume_front(builtinPrefix)
                          ? std::ranges::find(queries, variable, &Query::variable)
                          : std::ranges::find(queries, c.name, &Query::function);
  if (query != queries.end())
    return writeQuery(c, *query);
  return (c.name == "prefetch" && c.has("vpz")) || writeBarrier(c); // A prefetch is only a hint.
}

Result<bool> writeGroupCall(const LibraryCall &c) {
  StringRef name = c.name;
  if ((!name.consume_front("work_group_") && !name.consume_front("sub_group_")) ||
      c.call.arg_empty())
    return false;
  auto scope = [&] {
    c.builder.requireCapability(spv::CapabilityGroups);
    return c.builder.word(c.name.starts_with("sub") ? spv::ScopeSubgroup : spv::ScopeWorkgroup);
  };
  if ((name == "all" || name == "any") && c.has("uu")) {
    const Id boolean = c.builder.boolType();
    const Id isSet = c.writer.emit(spv::OpINotEqual, boolean, {c.id(0), c.builder.word(0)});
    const Id holds =
        c.writer.emit(name == "all" ? spv::OpGroupAll : spv::OpGroupAny, boolean, {scope(), isSet});
    return c.finish(spv::OpSelect, {holds, c.builder.word(1), c.builder.word(0)});
  }
  if (name == "broadcast" && (c.has("TTz") || c.has("TTzz") || c.has("TTzzz"))) {
    const unsigned axes = c.call.arg_size() - 1;
    const Id source = axes == 1 ? c.id(1)
                                : c.writer.emit(spv::OpCompositeConstruct,
                                                c.typeOf(withLanes(c[1]->getType(), axes)),
                                                c.writer.idsOf(drop_begin(c.call.args())));
    return c.finish(spv::OpGroupBroadcast, {scope(), c.id(0), source});
  }
  for (const auto &[prefix, extent] : {std::pair{"reduce_", spv::GroupOperationReduce},
                                       {"scan_inclusive_", spv::GroupOperationInclusiveScan},
                                       {"scan_exclusive_", spv::GroupOperationExclusiveScan}})
    if (const auto opcode = name.consume_front(prefix) ? reductionFor(c, name) : std::nullopt;
        opcode && c.has("TT"))
      return c.finish(*opcode, {scope(), extent, c.id(0)});
  return false;
}

} // namespace spvfit
