// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// WebGPU has relaxed atomics on memory that gets nothing else, and barriers. It has no fences.

#include "Editor.h"
#include "Rewrite/Values/Decode.h"
#include "SPIRV/Atomics.h"

namespace spvfit::rewriter::webgpu {
namespace {

constexpr uint32_t inBuffers = spv::MemorySemanticsUniformMemoryMask;
constexpr uint32_t inWorkgroup = spv::MemorySemanticsWorkgroupMemoryMask;

bool isInWorkgroup(const Input &input, Id pointer) {
  return input.typeOf(pointer).storage == spv::StorageClassWorkgroup;
}

} // namespace

Synchronization::Synchronization(Editor &editor, const std::map<Id, Id> &merged)
    : editor(editor), input(editor.input), merged(merged) {
  for (Id variable : findAtomicVariables(input, editor.origins))
    atomicVariables.insert(survivorOf(merged, variable));
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      if (instruction.opcode == spv::OpMemoryBarrier)
        fenced |= semanticsAt(instruction, 1) & (inBuffers | inWorkgroup);
      else if (isAtomic(instruction.opcode) && instruction.result &&
               input.isUsed(instruction.result))
        observed |= isInWorkgroup(input, idAt(instruction, 0)) ? inWorkgroup : inBuffers;
    });
}

bool Synchronization::isAtomicMemory(Id pointer) const {
  return std::ranges::any_of(editor.origins.of(pointer), [&](Id variable) {
    return atomicVariables.contains(survivorOf(merged, variable));
  });
}

uint32_t Synchronization::semanticsAt(const Instruction &instruction, size_t position) const {
  return input.constant(idAt(instruction, position)).value_or(~0U);
}

/// A fence acts through a barrier, and every barrier takes on its memory, or through an atomic
/// whose result is used. The barrier beside a fence orders only the workgroup.
Status Synchronization::checkFence(const spirv::Block &block, size_t position) const {
  const Instruction &fence = block.instructions[position];
  auto reachesBarrier = [&](ptrdiff_t step) {
    for (size_t at = position; at < block.instructions.size(); at += step)
      if (const spv::Op opcode = block.instructions[at].opcode;
          opcode != spv::OpMemoryBarrier && opcode != spv::OpLine &&
          !input.isDescriptive(block.instructions[at]))
        return opcode == spv::OpControlBarrier;
    return false;
  };
  const bool ordersOtherGroups = input.constant(idAt(fence, 0)) != spv::ScopeWorkgroup &&
                                 (semanticsAt(fence, 1) & observed & inBuffers) != 0;
  if (observed == 0 || (!ordersOtherGroups && (reachesBarrier(1) || reachesBarrier(-1))))
    return Success{};
  return editor.refuse(fence, "WebGPU cannot order other memory by atomics; use a barrier within "
                              "a workgroup, and a second dispatch between workgroups");
}

/// A function of the pointer's indices and of the value, with a loop of compare-exchanges.
Status Synchronization::retryExtremum(const Instruction &atomic) {
  Operands path;
  Id base = idAt(atomic, 0);
  for (; isAccessChain(input.definition(base).opcode) ||
         input.definition(base).opcode == spv::OpCopyObject;
       base = idAt(input.definition(base), 0))
    path.insert(path.begin(), input.definition(base).operands.begin() + 1,
                input.definition(base).operands.end());
  if (input.definition(base).opcode != spv::OpVariable)
    return editor.refuse(atomic,
                         "its signedness differs from that of the memory; inline the function");

  spirv::Builder &builder = editor.builder;
  const Id type = atomic.type;
  spirv::Function helper{{{spv::OpFunction, type, editor.module.newId(), {}}}, {}};
  Operands call{helper.id()};
  Operands signature{type};
  path.push_back(idAt(atomic, 3));
  for (Operand &operand : path)
    if (!input.constant(operand.id())) {
      call.push_back(operand);
      signature.push_back(input.typeOf(operand.id()).id);
      operand = editor.module.newId();
      helper.header.push_back({spv::OpFunctionParameter, signature.back().id(), operand.id(), {}});
    }
  helper.header[0].operands = {spv::FunctionControlMaskNone,
                               builder.declare(spv::OpTypeFunction, {}, signature)};
  editor.replace(atomic, spv::OpFunctionCall, call);
  const bool isSigned = atomic.opcode == spv::OpAtomicSMin || atomic.opcode == spv::OpAtomicSMax;
  const bool isMinimum = atomic.opcode == spv::OpAtomicSMin || atomic.opcode == spv::OpAtomicUMin;
  builder.name(helper.id(), isMinimum ? "atomic_minimum" : "atomic_maximum");

  Instructions *const outer = editor.block;
  const std::array<Id, 4> labels{editor.module.newId(), editor.module.newId(),
                                 editor.module.newId(), editor.module.newId()};
  const auto [start, header, retry, done] = labels;
  for (Id label : labels)
    helper.blocks.push_back({label, {}});
  editor.block = &helper.blocks[0].instructions;
  const Id value = path.back().id();
  path.pop_back();
  path.insert(path.begin(), survivorOf(merged, base));
  const Id pointer = editor.emit(spv::OpAccessChain, input.typeOf(idAt(atomic, 0)).id, path);
  const Id scope = idAt(atomic, 1);
  const Id relaxed = builder.word(0);
  editor.emit(spv::OpBranch, {}, {header});

  editor.block = &helper.blocks[1].instructions;
  const Id old = editor.emit(spv::OpAtomicLoad, type, {pointer, scope, relaxed});
  editor.emit(spv::OpLoopMerge, {}, {done, retry, spv::LoopControlMaskNone});
  editor.emit(spv::OpBranch, {}, {retry});

  editor.block = &helper.blocks[2].instructions;
  const Id compared = isSigned ? builder.signedType(32) : builder.wordType();
  const Id left = editor.emit(spv::OpBitcast, compared, {isMinimum ? value : old});
  const Id right = editor.emit(spv::OpBitcast, compared, {isMinimum ? old : value});
  const Id wins = editor.emit(isSigned ? spv::OpSLessThan : spv::OpULessThan, builder.boolType(),
                              {left, right});
  const Id next = editor.emit(spv::OpSelect, type, {wins, value, old});
  const Id seen = editor.emit(spv::OpAtomicCompareExchange, type,
                              {pointer, scope, relaxed, relaxed, next, old});
  editor.emit(spv::OpBranchConditional, {},
              {editor.emit(spv::OpIEqual, builder.boolType(), {seen, old}), done, header});

  editor.block = &helper.blocks[3].instructions;
  editor.emit(spv::OpReturnValue, {}, {old});
  editor.block = outer;
  editor.helpers.push_back(std::move(helper));
  return Success{};
}

Result<bool> Synchronization::visitAtomic(Instruction atomic) {
  const spv::Op opcode = atomic.opcode;
  const Type &cell = input.accessedBy(atomic);
  if (cell.scalar.isFloat())
    return editor.refuse(atomic, "WebGPU has atomics only on integers");
  if ((semanticsAt(atomic, 2) & spirv::orderings) != 0 && observed != 0)
    return editor.refuse(atomic, "WebGPU's atomics order no other memory; make this one relaxed");
  atomic.operands[2] = editor.builder.word(0);
  if (opcode == spv::OpAtomicCompareExchange)
    atomic.operands[3] = atomic.operands[2];
  const bool isSigned = opcode == spv::OpAtomicSMin || opcode == spv::OpAtomicSMax;
  if (opcode >= spv::OpAtomicSMin && opcode <= spv::OpAtomicUMax && isSigned != cell.isSigned) {
    editor.noteMisfit("WebGPU takes an atomic's signedness from its memory");
    if (Status status = retryExtremum(atomic); !status)
      return status.error();
    return true;
  }
  // wgpu loses an atomic's operand that comes straight from within a loop or a branch.
  for (size_t i = opcode == spv::OpAtomicCompareExchange ? 4 : 3; i < atomic.operands.size(); ++i)
    atomic.operands[i] = editor.emit(spv::OpCopyObject, cell.id, {atomic.operands[i]});
  editor.block->push_back(std::move(atomic));
  return true;
}

Result<bool> Synchronization::visit(const Instruction &instruction, const spirv::Block &block,
                                    size_t position) {
  spirv::Builder &builder = editor.builder;
  const spv::Op opcode = instruction.opcode;
  if (isAtomic(opcode))
    return visitAtomic(instruction);
  if (opcode == spv::OpMemoryBarrier) {
    if (Status status = checkFence(block, position); !status)
      return status.error();
  } else if (opcode == spv::OpControlBarrier) {
    const uint32_t memory = (semanticsAt(instruction, 2) & (inBuffers | inWorkgroup)) | fenced;
    const Id scope = builder.word(spv::ScopeWorkgroup);
    editor.emit(opcode, {},
                {scope, scope,
                 builder.word((memory != 0 ? memory : inWorkgroup) |
                              spv::MemorySemanticsAcquireReleaseMask)});
  } else if ((opcode == spv::OpLoad || opcode == spv::OpStore) &&
             isAtomicMemory(idAt(instruction, 0))) {
    editor.noteMisfit("WebGPU has no plain access to memory that gets atomics");
    const Id pointer = idAt(instruction, 0);
    Operands operands{
        pointer,
        builder.word(isInWorkgroup(input, pointer) ? spv::ScopeWorkgroup : spv::ScopeDevice),
        builder.word(0)};
    if (opcode == spv::OpStore)
      operands.push_back(
          editor.emit(spv::OpCopyObject, input.accessedBy(instruction).id, {idAt(instruction, 1)}));
    editor.replace(instruction, opcode == spv::OpLoad ? spv::OpAtomicLoad : spv::OpAtomicStore,
                   operands);
  } else {
    return false;
  }
  return true;
}

} // namespace spvfit::rewriter::webgpu
