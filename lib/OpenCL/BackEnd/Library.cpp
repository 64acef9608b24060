// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Library.h"

#include "OpenCL/Spelling.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Signature.h"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr auto intrinsics = std::to_array<Row<StringRef>>({
    {Intrinsic::umin, "u_min"},     {Intrinsic::umax, "u_max"},     {Intrinsic::smin, "s_min"},
    {Intrinsic::smax, "s_max"},     {Intrinsic::abs, "s_abs"},      {Intrinsic::ctlz, "clz"},
    {Intrinsic::ctpop, "popcount"}, {Intrinsic::fabs, "fabs"},      {Intrinsic::sqrt, "sqrt"},
    {Intrinsic::floor, "floor"},    {Intrinsic::ceil, "ceil"},      {Intrinsic::trunc, "trunc"},
    {Intrinsic::rint, "rint"},      {Intrinsic::nearbyint, "rint"}, {Intrinsic::roundeven, "rint"},
    {Intrinsic::round, "round"},    {Intrinsic::fma, "fma"},        {Intrinsic::minnum, "fmin"},
    {Intrinsic::maxnum, "fmax"},    {Intrinsic::sin, "sin"},        {Intrinsic::cos, "cos"},
    {Intrinsic::tan, "tan"},        {Intrinsic::asin, "asin"},      {Intrinsic::acos, "acos"},
    {Intrinsic::atan, "atan"},      {Intrinsic::atan2, "atan2"},    {Intrinsic::sinh, "sinh"},
    {Intrinsic::cosh, "cosh"},      {Intrinsic::tanh, "tanh"},      {Intrinsic::exp, "exp"},
    {Intrinsic::exp2, "exp2"},      {Intrinsic::log, "log"},        {Intrinsic::log2, "log2"},
    {Intrinsic::log10, "log10"},    {Intrinsic::pow, "pow"},
});

Result<bool> writeIntrinsic(KernelWriter &writer, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  spirv::Operands operands = writer.idsOf(call.args());
  if (id == Intrinsic::fmuladd) { // OpenCL.std's mad may be less exact than either way.
    const Id product =
        writer.emit(spv::OpFMul, writer.kernels.type(call.getType()), {operands[0], operands[1]});
    writer.define(call, spv::OpFAdd, {product, operands[2]});
    return true;
  }
  const std::optional<StringRef> name = lookUp(intrinsics, id);
  if (!name)
    return refuse(call, "spvfit has no exact equivalent of this operation");
  if (id == Intrinsic::abs || id == Intrinsic::ctlz)
    operands.pop_back();
  defineByLibrary(writer, call, *name, operands);
  return true;
}

/// What Clang makes of to_global, to_local and to_private, and get_fence.
Result<bool> writeAddressSpaceCall(const LibraryCall &c) {
  if (is_contained<StringRef>({"__to_global", "__to_local", "__to_private"}, c.name) && c.has("pp"))
    return c.finish(
        spv::OpGenericCastToPtrExplicit,
        {c.id(0),
         storageOf(c.call.getType()->getPointerAddressSpace()).value_or(spv::StorageClassMax)});
  if (c.name != "get_fence" || !c.has("up"))
    return false;
  constexpr uint32_t firstMemoryBit = 8;
  const Id semantics =
      c.writer.emit(spv::OpGenericPtrMemSemantics, c.builder.wordType(), {c.id(0)});
  return c.finish(spv::OpShiftRightLogical, {semantics, c.builder.word(firstMemoryBit)});
}

/// Clang passes their operands in SPIR-V's order, with the packet's size and alignment last.
Result<bool> writePipeCall(const LibraryCall &c) {
  StringRef name = c.name;
  if (name == "is_valid_reserve_id" && c.has("tA"))
    return c.finish(spv::OpIsValidReserveId, {c.id(0)});
  spirv::Operands operands;
  if (name.consume_front("__work_group_") || name.consume_front("__sub_group_"))
    operands.emplace_back(
        c.builder.word(c.name.starts_with("__sub") ? spv::ScopeSubgroup : spv::ScopeWorkgroup));
  else if (!name.consume_front("__"))
    return false;
  const bool isByGroup = !operands.empty();
  const spv::Op opcode =
      StringSwitch<spv::Op>(name)
          .Case("read_pipe_2", spv::OpReadPipe)
          .Case("write_pipe_2", spv::OpWritePipe)
          .Case("read_pipe_4", spv::OpReservedReadPipe)
          .Case("write_pipe_4", spv::OpReservedWritePipe)
          .Case("reserve_read_pipe",
                isByGroup ? spv::OpGroupReserveReadPipePackets : spv::OpReserveReadPipePackets)
          .Case("reserve_write_pipe",
                isByGroup ? spv::OpGroupReserveWritePipePackets : spv::OpReserveWritePipePackets)
          .Case("commit_read_pipe", isByGroup ? spv::OpGroupCommitReadPipe : spv::OpCommitReadPipe)
          .Case("commit_write_pipe",
                isByGroup ? spv::OpGroupCommitWritePipe : spv::OpCommitWritePipe)
          .StartsWith("get_pipe_num_packets", spv::OpGetNumPipePackets)
          .StartsWith("get_pipe_max_packets", spv::OpGetMaxPipePackets)
          .Default(spv::OpNop);
  if (opcode == spv::OpNop)
    return false;
  for (Value *argument : c.call.args())
    operands.emplace_back(c.writer.idOf(argument));
  return c.finish(opcode, operands);
}

} // namespace

bool LibraryCall::has(StringRef signature) const {
  return hasSignature(*call.getFunctionType(), signature);
}

bool LibraryCall::finish(spv::Op opcode, spirv::Operands operands) const {
  if (call.getType()->isVoidTy() && opcode != spv::OpExtInst)
    writer.emitVoid(opcode, std::move(operands));
  else
    writer.define(call, opcode, std::move(operands));
  return true;
}

Result<bool> writeLibraryCall(KernelWriter &writer, CallInst &call) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&call))
    return writeIntrinsic(writer, *intrinsic);
  const StringRef symbol = call.getCalledFunction()->getName();
  // A plain name, such as sin, is that of a C function in another module.
  if (!symbol.starts_with("_") && symbol != "printf")
    return false;
  const std::string signature = demangle(symbol);
  const auto [name, parameters] = splitSignature(signature);
  const LibraryCall c{writer, writer.kernels.builder, call, name, parameters};
  for (auto *family : {writeWorkItemCall, writeMathCall, writeGroupCall, writeImageCall,
                       writeAddressSpaceCall, writePipeCall, writeNamedInstruction})
    if (Result<bool> isWritten = family(c); !isWritten || *isWritten)
      return isWritten;
  return false;
}

} // namespace spvfit
