// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionWriter.h"

#include "Rewrite/Values/Decode.h"
#include "spvfit/SPIRV/Tools.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

constexpr size_t maxParameters = 255;

const char *atomicFunctionOf(spv::Op opcode) {
  switch (opcode) {
  case spv::OpAtomicLoad:
    return "atomicLoad";
  case spv::OpAtomicStore:
    return "atomicStore";
  case spv::OpAtomicExchange:
    return "atomicExchange";
  case spv::OpAtomicIAdd:
  case spv::OpAtomicIIncrement:
    return "atomicAdd";
  case spv::OpAtomicISub:
  case spv::OpAtomicIDecrement:
    return "atomicSub";
  case spv::OpAtomicSMin:
  case spv::OpAtomicUMin:
    return "atomicMin";
  case spv::OpAtomicSMax:
  case spv::OpAtomicUMax:
    return "atomicMax";
  case spv::OpAtomicAnd:
    return "atomicAnd";
  case spv::OpAtomicOr:
    return "atomicOr";
  case spv::OpAtomicXor:
    return "atomicXor";
  default:
    return "atomicCompareExchangeWeak";
  }
}

const char *addressSpaceOf(const Type &pointer) {
  if (pointer.storage == spv::StorageClassWorkgroup)
    return "workgroup";
  return pointer.storage == spv::StorageClassPrivate ? "private" : "function";
}

} // namespace

FunctionWriter::FunctionWriter(Declarations &declarations, const BarrierPlan &plan,
                               const spirv::Function &function)
    : declarations(declarations), input(declarations.input), plan(plan), function(function),
      blocks(spirv::blocksOf(function)), isInLockstep(plan.inLockstep.contains(function.id())),
      names(&declarations.names), expressions(declarations, &names) {}

void FunctionWriter::line(const std::string &statement) {
  text.append(size_t{2} * depth, ' ').append(statement).append("\n");
}

std::string FunctionWriter::writeParameters() {
  std::vector<std::string> parameters;
  for (const Instruction &parameter : std::span(function.header).subspan(1)) {
    const Id id = parameter.result;
    const Type &type = input.type(parameter.type);
    parameters.push_back(
        (expressions.names[id] = names.take(input.nameOf(id), "p")) + ": " +
        (type.is(spv::OpTypePointer)
             ? std::string("ptr<") + addressSpaceOf(type) + ", " +
                   declarations.typeName(input.type(type.element), declarations.isAtomic(id)) + ">"
             : declarations.typeName(type)));
  }
  if (isInLockstep) {
    const std::string name = names.take("takes_part");
    parameters.push_back(name + ": bool");
    line(std::string(skipName) + " = select(" + std::to_string(function.id().value) + "u, 0u, " +
         name + ");");
  }
  return join(parameters);
}

std::string FunctionWriter::writeBuiltins(const std::set<uint32_t> &shared) {
  std::map<uint32_t, std::string> used;
  auto nameOf = [&](uint32_t builtin) {
    std::string &name = used[builtin];
    return name.empty() ? name = names.take(Declarations::builtinName(builtin)) : name;
  };
  forEachInBody(function, [&](const Instruction &instruction) {
    for (Operand operand : instruction.operands)
      if (operand.isId && declarations.origins.of(operand.id()).contains(operand.id()))
        if (const auto builtin = input.decoration(operand.id(), spv::DecorationBuiltIn))
          expressions.names[operand.id()] = nameOf(*builtin);
  });
  for (uint32_t builtin : shared)
    line(declarations.copyOfBuiltin(builtin) + " = " + nameOf(builtin) + ";");
  std::vector<std::string> parameters;
  parameters.reserve(used.size());
  for (const auto &[builtin, name] : used)
    parameters.push_back("@builtin(" + Declarations::builtinName(builtin) + ") " + name + ": " +
                         Declarations::builtinType(builtin));
  return join(parameters, ",\n    ");
}

void FunctionWriter::declareVariables() {
  forEachInBody(function, [&](const Instruction &instruction) {
    const Id id = instruction.result;
    if (!id || input.type(instruction.type).is(spv::OpTypeVoid) ||
        isAccessChain(instruction.opcode) || expressions.isAlias(instruction) ||
        instruction.opcode == spv::OpUndef || placement.unused.contains(id) ||
        placement.counters.contains(id))
      return;
    const bool isVariable = instruction.opcode == spv::OpVariable;
    if (isVariable || needsVariable(input, instruction) ||
        (isInLockstep && plan.waits(instruction)))
      placement.hoisted.insert(id);
    if (!placement.hoisted.contains(id))
      return;
    const bool hasValue = isVariable && input.hasInitializer(id);
    line("var " + (expressions.names[id] = names.take(input.nameOf(id))) + ": " +
         declarations.typeName(isVariable ? input.pointeeOf(id) : input.typeOf(id)) +
         (hasValue ? " = " + expressions.of(idAt(instruction, 1)).text : "") + ";");
  });
}

Result<std::string> FunctionWriter::write(const Statements &body,
                                          const std::set<uint32_t> *sharedBuiltins) {
  if (function.header.size() > maxParameters)
    return Diagnostic{"it has more parameters than WGSL's limit of 255; pass an array"};
  Statements lowered =
      isInLockstep ? putInLockstep(body, plan, input.module.bound) : lowerExits(body);
  if (!isInLockstep)
    findCounters(input, expressions, function, lowered);
  placement = placeValues(input, expressions, function, lowered);
  std::string head =
      "(" + (sharedBuiltins != nullptr ? writeBuiltins(*sharedBuiltins) : writeParameters()) + ")";
  const Type &result = input.type(function.header.front().type);
  const bool hasResult = !result.is(spv::OpTypeVoid);
  if (hasResult)
    head += " -> " + declarations.typeName(result);
  if (hasResult && isInLockstep)
    line(std::string("var ") + resultName + ": " + declarations.typeName(result) + ";");
  declareVariables();
  const bool returnsLast = !lowered.empty() && lowered.back().kind == Kind::Return;
  for (const Statement &statement :
       std::span(lowered).first(lowered.size() - (returnsLast && !hasResult ? 1 : 0)))
    write(statement);
  if (hasResult && !returnsLast)
    line("return " + (isInLockstep ? resultName : declarations.typeName(result) + "()") + ";");
  if (expressions.failure)
    return *expressions.failure;
  const std::string skip =
      text.find(skipName) != std::string::npos ? std::string("  var ") + skipName + " = 0u;\n" : "";
  return head + " {\n" + expressions.hiddenConstants + skip + text + "}\n";
}

void FunctionWriter::define(Id result, const std::string &value) {
  if (placement.hoisted.contains(result))
    line(expressions.names.at(result) + " = " + value + ";");
  else
    line("let " + (expressions.names[result] = names.take(input.nameOf(result))) + " = " + value +
         ";");
}

/// Leaves the brace open.
void FunctionWriter::writeBody(const std::string &head, const Statements &statements) {
  line(head + " {");
  ++depth;
  for (const Statement &statement : statements)
    write(statement);
  --depth;
}

std::string FunctionWriter::writeCount(const Counter &counter) {
  const std::string name = expressions.names[counter.phi] =
      names.take(input.nameOf(counter.phi), "i");
  std::array sides{name, counter.bound ? expressions.of(counter.bound).text
                                       : std::to_string(counter.constantBound) + "u"};
  const auto isNatural = [&](Id value) { return input.constant(value).value_or(~0U) <= INT32_MAX; };
  if (counter.isSigned && (!isNatural(counter.first) || !isNatural(counter.bound)))
    for (std::string &side : sides)
      side.insert(0, "bitcast<i32>(").append(")");
  return "for (var " + name + " = " + expressions.of(counter.first).text + "; " + sides[0] + " < " +
         sides[1] + "; " + name + "++)";
}

void FunctionWriter::writeLoop(const Statement &loop) {
  writeBody(loop.counter ? writeCount(*loop.counter) : "loop", loop.bodies[0]);
  if (!loop.bodies[1].empty()) {
    ++depth;
    writeBody("continuing", loop.bodies[1]);
    line("}");
    --depth;
  }
  line("}");
  if (loop.counter)
    for (const auto &[value, phi] : loop.counter->finalValues)
      if (!placement.hoisted.contains(value))
        expressions.names[value] = expressions.names.at(phi);
}

void FunctionWriter::writeIf(const Statement &statement) {
  const std::vector<Statements> &arms = statement.bodies;
  if (arms[0].empty() && arms[1].empty())
    return;
  const Expression condition = statement.instruction != nullptr
                                   ? expressions.of(idAt(*statement.instruction, 0))
                                   : Expression{statement.text, true};
  const bool isInverted = arms[0].empty();
  const std::string test = isInverted ? "!" + condition.asOperand() : condition.text;
  if (statement.endsLoop) {
    line("break if " + test + ";");
    return;
  }
  writeBody("if (" + test + ")", arms[isInverted ? 1 : 0]);
  if (!isInverted && !arms[1].empty())
    writeBody("} else", arms[1]);
  line("}");
}

void FunctionWriter::write(const Statement &statement) {
  const Instruction *instruction = statement.instruction;
  switch (statement.kind) {
  case Kind::Compute:
    write(*instruction);
    break;
  case Kind::Copy:
    writeCopies(statement);
    break;
  case Kind::If:
    writeIf(statement);
    break;
  case Kind::Switch:
    line("switch (" +
         (instruction != nullptr ? expressions.of(idAt(*instruction, 0)).text : statement.text) +
         ") {");
    ++depth;
    for (size_t i = 0; i < statement.heads.size(); ++i) {
      writeBody(statement.heads[i], statement.bodies[i]);
      line("}");
    }
    --depth;
    line("}");
    break;
  case Kind::Loop:
    writeLoop(statement);
    break;
  case Kind::Break:
    line("break;");
    break;
  case Kind::Continue:
    line("continue;");
    break;
  case Kind::Return:
    line(instruction->operands.empty()
             ? "return;"
             : "return " + expressions.of(idAt(*instruction, 0)).text + ";");
    break;
  case Kind::Text:
    line(statement.text);
    break;
  }
}

/// The phis of a block change all at once, so one that another reads is saved first.
void FunctionWriter::writeCopies(const Statement &copy) {
  std::vector<std::string> assignments;
  std::set<Id> changed;
  for (const Instruction &phi : blocks.at(copy.label)->instructions) {
    const Id incoming = spirv::incomingValue(phi, copy.other);
    const Id source = incoming ? expressions.sourceOf(incoming) : phi.result;
    if (source == phi.result || placement.counters.contains(phi.result))
      continue;
    std::string value = expressions.of(source).text;
    if (changed.contains(source)) {
      const std::string saved = names.take(value + "_before");
      line(join({"let", saved, "=", std::exchange(value, saved)}, " ") + ";");
    }
    changed.insert(phi.result);
    assignments.push_back(expressions.names.at(phi.result) + " = " + value + ";");
  }
  for (const std::string &assignment : assignments)
    line(assignment);
}

void FunctionWriter::writeCall(const Instruction &call) {
  const Id callee = idAt(call, 0);
  std::vector<std::string> arguments;
  std::set<Id> pointers;
  for (Operand argument : std::span(call.operands).subspan(1)) {
    const bool isPointer = input.typeOf(argument.id()).is(spv::OpTypePointer);
    if (isPointer && !pointers.insert(expressions.sourceOf(argument.id())).second)
      expressions.failure = {"it passes one variable twice to '" + declarations.nameOf(callee) +
                             "', which WGSL forbids; inline that function"};
    arguments.push_back(isPointer ? "&" + expressions.place(argument.id())
                                  : expressions.of(argument.id()).asOperand());
  }
  const std::string isActive = std::string(skipName) + " == 0u";
  if (plan.inLockstep.contains(callee))
    arguments.push_back(isInLockstep ? isActive : "true");
  const std::string value = declarations.nameOf(callee) + "(" + join(arguments) + ")";
  if (input.type(call.type).is(spv::OpTypeVoid)) {
    line(value + ";");
  } else if (!isInLockstep || !plan.waits(call)) {
    define(call.result, value);
  } else { // An invocation that has left a loop keeps the value of its last trip.
    const std::string result = names.take("");
    line("let " + result + " = " + value + ";");
    line("if (" + isActive + ") { " + expressions.names.at(call.result) + " = " + result + "; }");
  }
}

void FunctionWriter::writeAtomic(const Instruction &atomic) {
  const spv::Op opcode = atomic.opcode;
  const bool isSigned = input.accessedBy(atomic).isSigned;
  auto in = [&](size_t position) {
    const std::string value = expressions.of(idAt(atomic, position)).asOperand();
    return isSigned ? "i32(" + value + ")" : value;
  };
  auto out = [&](const std::string &value) { return isSigned ? "u32(" + value + ")" : value; };
  std::vector arguments{"&" + expressions.place(idAt(atomic, 0))};
  if (opcode == spv::OpAtomicCompareExchange)
    arguments.insert(arguments.end(), {in(5), in(4)});
  else if (opcode != spv::OpAtomicLoad)
    arguments.push_back(atomic.operands.size() > 3 ? in(3) : "1");
  const std::string call = atomicFunctionOf(opcode) + ("(" + join(arguments) + ")");
  if (opcode == spv::OpAtomicCompareExchange) {
    // WGSL's may fail although the values are equal.
    const std::string attempt = names.take("attempt");
    line("loop {");
    line("  let " + attempt + " = " + call + ";");
    line("  " + expressions.names.at(atomic.result) + " = " + out(attempt + ".old_value") + ";");
    line("  if (" + attempt + ".exchanged || " + attempt + ".old_value != " + in(5) +
         ") { break; }");
    line("}");
  } else if (atomic.result && input.isUsed(atomic.result)) {
    define(atomic.result, out(call));
  } else {
    line((opcode == spv::OpAtomicLoad ? "_ = " : "") + call + ";");
  }
}

void FunctionWriter::write(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const Id result = instruction.result;
  auto operand = [&](size_t position) { return expressions.of(idAt(instruction, position)).text; };
  if (opcode == spv::OpVariable || opcode == spv::OpUndef || isAccessChain(opcode) ||
      placement.inlined.contains(result) || placement.unused.contains(result) ||
      expressions.isAlias(instruction))
    return;
  if (isAtomic(opcode)) {
    writeAtomic(instruction);
  } else if (opcode == spv::OpFunctionCall) {
    writeCall(instruction);
  } else if (opcode == spv::OpControlBarrier) {
    const uint32_t memory = input.constant(idAt(instruction, 2)).value_or(~0U);
    if ((memory & spv::MemorySemanticsUniformMemoryMask) != 0)
      line("storageBarrier();");
    if ((memory & spv::MemorySemanticsWorkgroupMemoryMask) != 0)
      line("workgroupBarrier();");
  } else if (opcode == spv::OpStore || opcode == spv::OpCopyMemory) {
    line(expressions.place(idAt(instruction, 0)) + " = " +
         (opcode == spv::OpStore ? operand(1) : expressions.place(idAt(instruction, 1))) + ";");
  } else if (opcode == spv::OpReturnValue) {
    line(std::string(resultName) + " = " + operand(0) + ";");
  } else if (!result) {
    expressions.failure = {spirv::opcodeName(opcode) + ": WGSL has no equivalent"};
  } else if (!needsVariable(input, instruction)) {
    define(result, expressions.compute(instruction).text);
  } else if (opcode == spv::OpSelect) {
    const std::string &name = expressions.names.at(result);
    line("if (" + operand(0) + ") { " + name + " = " + operand(1) + "; } else { " + name + " = " +
         operand(2) + "; }");
  } else {
    const bool isStatic = opcode == spv::OpCompositeInsert;
    define(result, operand(isStatic ? 1 : 0));
    line(expressions.names.at(result) + expressions.path(&input.typeOf(result), instruction, 2) +
         " = " + operand(isStatic ? 0 : 1) + ";");
  }
}

} // namespace spvfit::wgsl
