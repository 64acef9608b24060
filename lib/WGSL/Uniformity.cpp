// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// WGSL's uniformity analysis, but coarser: a variable that is ever not uniform never is.

#include "Barriers.h"
#include "Rewrite/Values/Decode.h"
#include "Rewrite/WebGpu/Layout.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

class Analysis {
public:
  Analysis(const Input &input, const std::map<Id, Statements> &functions)
      : input(input), functions(functions) {
    for (const spirv::Function &function : input.module.functions) {
      definitions[function.id()] = &function;
      blocks.merge(spirv::blocksOf(function));
    }
    for (const auto &[function, body] : functions)
      summarize(function);
  }

  BarrierPlan run() {
    for (size_t before = ~size_t{0}; before != varying.size() + plan.inLockstep.size();) {
      before = varying.size() + plan.inLockstep.size();
      for (Id function : plan.waiting) {
        current = function;
        walk(functions.at(function), plan.inLockstep.contains(function));
      }
    }
    return plan;
  }

private:
  struct Flow {
    bool isDivergent;
    /// The labels outside the statements to which they may go.
    std::set<Id> exits = {};
  };

  /// Other functions read a builtin from a private variable, which is never uniform.
  bool isVaryingVariable(Id id, Id function) const {
    const Instruction &variable = input.definition(id);
    if (variable.opcode != spv::OpVariable || wordAt(variable, 0) == spv::StorageClassFunction)
      return false;
    const std::optional<uint32_t> builtin = input.decoration(id, spv::DecorationBuiltIn);
    if (builtin == spv::BuiltInWorkgroupId || builtin == spv::BuiltInNumWorkgroups)
      return !input.isEntryPoint(function);
    return !isUniformBuffer(input, id) && !input.decoration(id, spv::DecorationNonWritable);
  }

  bool readsVarying(const Instruction &instruction, Id function) const {
    return std::ranges::any_of(instruction.operands, [&](Operand operand) {
      return operand.isId &&
             (varying.contains(operand.id()) ||
              (input.isValue(operand.id()) && isVaryingVariable(operand.id(), function)));
    });
  }

  /// A function counts as varying if its result may be so for uniform arguments.
  void summarize(Id function) {
    if (!summarized.insert(function).second)
      return;
    for (const Instruction &parameter : definitions.at(function)->header)
      if (input.type(parameter.type).is(spv::OpTypePointer))
        varying.insert(parameter.result);
    forEachInBody(*definitions.at(function), [&](const Instruction &instruction) {
      if (instruction.opcode == spv::OpFunctionCall)
        summarize(idAt(instruction, 0));
      if (plan.waits(instruction))
        plan.waiting.insert(function);
      if (plan.waits(instruction) || readsVarying(instruction, function))
        varying.insert(function);
    });
  }

  void taintVariable(Id pointer) {
    while (isAccessChain(input.definition(pointer).opcode) ||
           input.definition(pointer).opcode == spv::OpCopyObject)
      pointer = idAt(input.definition(pointer), 0);
    varying.insert(pointer);
  }

  void visitCall(const Instruction &call, bool isDivergent) {
    const Id callee = idAt(call, 0);
    if (isDivergent && plan.waiting.contains(callee))
      plan.inLockstep.insert(callee);
    for (size_t i = 1; i < call.operands.size(); ++i)
      if (input.typeOf(idAt(call, i)).is(spv::OpTypePointer))
        taintVariable(idAt(call, i));
      else if (varying.contains(idAt(call, i)) && plan.waiting.contains(callee))
        varying.insert(definitions.at(callee)->header.at(i).result);
  }

  void visit(const Instruction &instruction, bool isDivergent) {
    if (isDivergent && plan.waits(instruction))
      plan.inLockstep.insert(current);
    if (instruction.opcode == spv::OpFunctionCall)
      visitCall(instruction, isDivergent);
    if (!isDivergent && !readsVarying(instruction, current))
      return;
    if (instruction.result)
      varying.insert(instruction.result);
    else if (instruction.opcode == spv::OpStore || instruction.opcode == spv::OpCopyMemory)
      taintVariable(idAt(instruction, 0));
  }

  /// Invocations meet again after a construct only if nothing in it goes further out.
  Flow visitConstruct(const Statement &construct, bool wasDivergent) {
    const bool isLoop = construct.kind == Kind::Loop;
    const Id cause =
        construct.instruction != nullptr ? idAt(*construct.instruction, 0) : construct.label;
    const bool diverges = wasDivergent || varying.contains(cause);
    Flow all{diverges};
    for (const Statements &body : construct.bodies) {
      Flow inner = walk(body, diverges);
      all.isDivergent |= inner.isDivergent;
      all.exits.merge(inner.exits);
    }
    if (isLoop && all.isDivergent)
      varying.insert(construct.label);
    all.exits.erase(construct.label);
    all.exits.erase(construct.other);
    return all.exits.empty() ? Flow{wasDivergent} : all;
  }

  Flow walk(const Statements &statements, bool isDivergent) {
    Flow flow{isDivergent};
    for (const Statement &statement : statements) {
      if (statement.kind == Kind::Compute) {
        visit(*statement.instruction, flow.isDivergent);
      } else if (statement.kind == Kind::Copy) {
        for (const Instruction &phi : blocks.at(statement.label)->instructions)
          if (phi.opcode == spv::OpPhi && (flow.isDivergent || takesVarying(phi)))
            varying.insert(phi.result);
      } else if (isExit(statement)) {
        flow.exits.insert(statement.label);
      } else {
        Flow inner = visitConstruct(statement, flow.isDivergent);
        flow.isDivergent = inner.isDivergent;
        flow.exits.merge(inner.exits);
      }
    }
    return flow;
  }

  bool takesVarying(const Instruction &phi) const {
    for (size_t i = 0; i < phi.operands.size(); i += 2)
      if (varying.contains(idAt(phi, i)))
        return true;
    return false;
  }

  const Input &input;
  const std::map<Id, Statements> &functions;
  std::map<Id, const spirv::Function *> definitions;
  spirv::BlocksByLabel blocks;
  std::set<Id> summarized;
  /// Values, variables, functions, and by their labels the loops that invocations leave apart.
  std::set<Id> varying;
  Id current;
  BarrierPlan plan;
};

} // namespace

BarrierPlan planBarriers(const Input &input, const std::map<Id, Statements> &functions) {
  return Analysis(input, functions).run();
}

} // namespace spvfit::wgsl
