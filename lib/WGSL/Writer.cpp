// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module's text: its declarations, its functions and its entry points.

#include "spvfit/WGSL/Writer.h"

#include "FunctionWriter.h"
#include "Overrides.h"
#include "Rewrite/Memory/WorkgroupMemory.h"
#include "Rewrite/WebGpu/Layout.h"
#include "SPIRV/Queries.h"
#include "spvfit/SPIRV/Parse.h"

#include <cmath>

namespace spvfit {
namespace wgsl {
namespace {

/// What WGSL promises for all private variables, and for those of one function. Browsers take more.
constexpr uint64_t portableWords = 2048;
/// Stands for an entry point's name until the text shows whether that hides a builtin.
constexpr char nameMark = '\1';

class ModuleWriter {
public:
  ModuleWriter(const Input &input, Rewritten &shader, const Target &target)
      : input(input), shader(shader), target(target), declarations(input),
        constants(declarations, nullptr), users(findUsers(input, declarations.origins)) {
    declarations.overrideExpression = [this](Id length) { return nameLength(length); };
    ballots = declarations.names.take("ballots");
    verdict = declarations.names.take("verdict");
  }

  Result<std::string> run() {
    std::map<Id, Statements> bodies;
    for (const spirv::Function &function : input.module.functions) {
      Result<Statements> body = toStatements(function);
      if (!body)
        return blame(function, body.error());
      bodies[function.id()] = std::move(*body);
    }
    plan = planBarriers(input, bodies);
    std::string code;
    for (const spirv::Function &function : input.module.functions) {
      const Result<std::string> text = writeFunction(function, bodies.at(function.id()));
      if (!text)
        return blame(function, text.error());
      code += *text;
    }
    const std::string globals = writeGlobals();
    if (constants.failure)
      return *constants.failure;
    const bool hasHalves = declares(input.module, spv::CapabilityFloat16);
    return nameEntryPoints((hasHalves ? "enable f16;\n\n" : "") + declarations.structs + globals +
                           (hasVote ? writeVote() : "") + code);
  }

private:
  /// Two arrays have one type only if one override gives their length.
  std::string nameLength(Id length) {
    const Expression value = constants.of(length);
    if (isIdentifier(value.text))
      return value.text;
    std::string &name = lengths[value.text];
    return name.empty() ? name = declarations.names.take("length") : name;
  }

  Diagnostic blame(const spirv::Function &function, const Diagnostic &error) const {
    const std::string name = input.nameOf(function.id());
    return {"cannot write '" + name.substr(0, name.find('(')) + "' as WGSL: " + error.message};
  }

  /// Whether a loop of the entry point's must ask its invocations if any goes on.
  bool votes(size_t entry) const {
    return std::ranges::any_of(plan.inLockstep, [&](Id function) {
      return declarations.origins.entryPointsOf(function).contains(entry);
    });
  }

  /// Those that the functions which it calls read.
  std::set<uint32_t> builtinsToShare(size_t entry) {
    std::set<uint32_t> builtins;
    for (const spirv::Function &function : input.module.functions) {
      if (input.isEntryPoint(function.id()) ||
          !declarations.origins.entryPointsOf(function.id()).contains(entry))
        continue;
      forEachInBody(function, [&](const Instruction &instruction) {
        for (Operand operand : instruction.operands)
          if (operand.isId && users.contains(operand.id()))
            if (const auto builtin = input.decoration(operand.id(), spv::DecorationBuiltIn))
              builtins.insert(*builtin);
      });
    }
    if (votes(entry))
      builtins.insert(spv::BuiltInLocalInvocationIndex);
    sharedBuiltins.insert(builtins.begin(), builtins.end());
    return builtins;
  }

  std::string workgroupSizeOf(Id function) {
    std::vector<std::string> sizes;
    for (Operand axis : spirv::workgroupAxes(input, function))
      sizes.push_back(axis.isId ? constants.of(axis.id()).text : std::to_string(axis.word));
    return join(sizes);
  }

  Result<std::string> writeFunction(const spirv::Function &function, const Statements &body) {
    const Id id = function.id();
    std::string text;
    if (!input.isEntryPoint(id)) {
      if (declarations.origins.entryPointsOf(id).empty())
        return text;
      const Result<std::string> rest =
          FunctionWriter(declarations, plan, function).write(body, nullptr);
      if (!rest)
        return rest;
      text = "\nfn " + declarations.nameOf(id) + *rest;
    }
    for (size_t entry = 0; entry < input.module.entryPoints.size(); ++entry) {
      if (idAt(input.module.entryPoints[entry], 1) != id)
        continue;
      const std::set<uint32_t> builtins = builtinsToShare(entry);
      const Result<std::string> rest =
          FunctionWriter(declarations, plan, function).write(body, &builtins);
      if (!rest)
        return rest;
      text += "\n@compute @workgroup_size(" + workgroupSizeOf(id) + ")\nfn " + nameMark + *rest;
      writtenEntries.push_back(entry);
    }
    warnOfMemory(function);
    if (!refersToVote(text))
      return text;
    hasVote = true;
    const Status room = checkRoomForVote(id);
    return room ? Result(text) : room.error();
  }

  static bool refersToVote(const std::string &text) {
    return text.find(std::string("!").append(voteName).append("(")) != std::string::npos;
  }

  Status checkRoomForVote(Id function) const {
    const auto sizes = measureWorkgroupMemory(input.module, {}, webGpuGranule);
    for (size_t entry : declarations.origins.entryPointsOf(function))
      if (const auto size = sizes.find(entryName(entry));
          size != sizes.end() && size->second + 2 * webGpuGranule > target.limits.workgroupBytes)
        return Diagnostic{
            "WGSL cannot see that all invocations leave a loop with a barrier together. "
            "Asking them takes 32 bytes of workgroup memory, and none is left; make "
            "an array shorter"};
    return Success{};
  }

  std::string entryName(size_t entry) const {
    return spirv::entryPointName(input.module.entryPoints[entry]);
  }

  void warnOfMemory(const spirv::Function &function) {
    uint64_t own = 0;
    forEachInBody(function, [&](const Instruction &instruction) {
      if (instruction.opcode == spv::OpVariable)
        own += input.countScalars(input.pointeeOf(instruction.result));
    });
    uint64_t shared = 0;
    for (const auto &[variable, entries] : users)
      if (input.isEntryPoint(function.id()) &&
          input.typeOf(variable).storage == spv::StorageClassPrivate &&
          std::ranges::includes(entries, declarations.origins.entryPointsOf(function.id())))
        shared += input.countScalars(input.pointeeOf(variable));
    if (const uint64_t words = std::max(own, shared); words >= portableWords)
      shader.warnings.push_back(
          {"'" + input.nameOf(function.id()) + "' has " + std::to_string(4 * words) +
               " bytes of private memory, and a browser may refuse 8192 or more; for constant "
               "tables, use --table-buffer",
           {},
           /*isWarning=*/true});
  }

  std::string writeVariable(Id id) {
    const Type *type = &input.pointeeOf(id);
    if (declarations.isUnwrapped(id))
      type = &input.type(type->members[0]);
    const std::string declared =
        declarations.nameOf(id) + ": " + declarations.typeName(*type, declarations.isAtomic(id));
    if (const auto binding = bindingOf(input, id)) {
      const char *storage = input.decoration(id, spv::DecorationNonWritable)
                                ? "storage, read"
                                : "storage, read_write";
      return "@group(" + std::to_string(binding->first) + ") @binding(" +
             std::to_string(binding->second) + ") var<" +
             (isUniformBuffer(input, id) ? "uniform" : storage) + "> " + declared + ";\n";
    }
    if (input.typeOf(id).storage == spv::StorageClassWorkgroup) // It starts as zeros in any case.
      return "var<workgroup> " + declared + ";\n";
    const bool hasValue = input.hasInitializer(id);
    return "var<private> " + declared +
           (hasValue ? " = " + constants.of(idAt(input.definition(id), 1)).text : "") + ";\n";
  }

  std::string writeGlobals() {
    std::string text = writeOverrides(declarations, constants, shader.warnings);
    for (const Instruction &global : input.module.globals)
      if (global.opcode == spv::OpVariable &&
          !input.decoration(global.result, spv::DecorationBuiltIn))
        text += writeVariable(global.result);
    for (const auto &[value, name] : lengths)
      text += join({"override", name, "=", value}, " ") + ";\n";
    for (uint32_t builtin : sharedBuiltins)
      text += "var<private> " + declarations.copyOfBuiltin(builtin) + ": " +
              Declarations::builtinType(builtin) + ";\n";
    return text;
  }

  /// Only workgroupUniformLoad makes a value uniform in WGSL's eyes.
  std::string writeVote() {
    const std::string vote = Names(&declarations.names).take("vote");
    return join(
        {"var<workgroup> " + ballots + ": atomic<u32>;", "var<workgroup> " + verdict + ": u32;", "",
         std::string("fn ").append(voteName).append("(").append(vote).append(": bool) -> bool {"),
         "  if (" + vote + ") { atomicStore(&" + ballots + ", 1u); }", "  workgroupBarrier();",
         "  if (" + declarations.copyOfBuiltin(spv::BuiltInLocalInvocationIndex) + " == 0u) { " +
             verdict + " = atomicExchange(&" + ballots + ", 0u); }",
         "  return workgroupUniformLoad(&" + verdict + ") != 0u;", "}\n"},
        "\n");
  }

  std::string nameEntryPoints(std::string text) {
    std::vector<std::string> names;
    for (size_t entry : writtenEntries) {
      std::string name = entryName(entry);
      const bool isOwn = name == skipName || name == voteName || name == resultName;
      if (!isIdentifier(name) || isOwn || refersTo(text, name))
        name = declarations.names.take(name, "kernel");
      names.push_back(name);
      if (shader.reflection.webGpu)
        shader.reflection.webGpu->entryPoints.at(entry).wgslName = name;
    }
    for (const std::string &name : names)
      text.replace(text.find(nameMark), 1, name);
    return text;
  }

  const Input &input;
  Rewritten &shader;
  const Target &target;
  Declarations declarations;
  Expressions constants;
  const std::map<Id, std::set<size_t>> users;
  BarrierPlan plan;
  std::set<uint32_t> sharedBuiltins;
  std::vector<size_t> writtenEntries;
  std::map<std::string, std::string> lengths;
  std::string ballots;
  std::string verdict;
  bool hasVote = false;
};

} // namespace
} // namespace wgsl

Result<std::string> writeWgsl(Rewritten &shader, const Target &target) {
  if (target.api() != Api::WebGPU)
    return Diagnostic{"WGSL needs the environment 'webgpu'"};
  Result<spirv::Parsed> parsed = spirv::parse(shader.words);
  if (!parsed)
    return parsed.error();
  try {
    const rewriter::Input input(std::move(parsed->module));
    return wgsl::ModuleWriter(input, shader, target).run();
  } catch (const std::out_of_range &) {
    return Diagnostic{"cannot write WGSL: an operand is missing, undefined or of the wrong kind"};
  }
}

} // namespace spvfit
