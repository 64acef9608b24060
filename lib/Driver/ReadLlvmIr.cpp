// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LlvmRoute.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace spvfit {
namespace {

/// LLVM's default layout aligns i64 to 4 bytes, which no SPIR target does.
std::optional<std::string> layoutForTriple(StringRef triple, StringRef layout) {
  if (!layout.empty())
    return std::nullopt;
  const bool isNarrow = Triple(triple).isArch32Bit();
  return Triple(isNarrow ? "spirv32" : "spirv64").computeDataLayout();
}

void addLineTables(Module &module, const AsmParserContext &places, StringRef path) {
  DIBuilder builder(module);
  DIFile *file = builder.createFile(path, "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "spvfit", false, "", 0,
                            "", DICompileUnit::LineTablesOnly);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const unsigned line =
        places.getFunctionLocation(&function).value_or(FileLocRange()).Start.Line + 1;
    DISubprogram *scope =
        builder.createFunction(file, function.getName(), "", file, line, type, line,
                               DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction &instruction : instructions(function)) {
      const std::optional<FileLocRange> place = places.getInstructionLocation(&instruction);
      instruction.setDebugLoc(DILocation::get(module.getContext(),
                                              place ? place->Start.Line + 1 : 0,
                                              place ? place->Start.Col + 1 : 0, scope));
    }
  }
  builder.finalize();
  markDebugInfoTemporary(module);
}

/// The verifier gives its complaint, then the instruction at fault.
Diagnostic explainInvalid(const Module &module, StringRef report, const AsmParserContext &places) {
  const auto [complaint, rest] = report.split('\n');
  const StringRef culprit = rest.split('\n').first;
  Diagnostic diagnostic{("invalid LLVM IR: " + complaint).str(), {module.getModuleIdentifier()}};
  for (const Function &function : module) {
    if (function.isDeclaration() || !verifyFunction(function))
      continue;
    std::optional<FileLocRange> place = places.getFunctionLocation(&function);
    ModuleSlotTracker slots(&module);
    for (const Instruction &instruction : instructions(function)) {
      std::string text;
      raw_string_ostream stream(text);
      instruction.print(stream, slots);
      if (text == culprit)
        place = places.getInstructionLocation(&instruction);
    }
    diagnostic.location.line = place ? place->Start.Line + 1 : 0;
    break;
  }
  return diagnostic;
}

} // namespace

Result<std::unique_ptr<Module>> readLlvmIr(LLVMContext &context, const Source &source) {
  StringRef contents = source.contents;
  contents.consume_front("\xEF\xBB\xBF");
  SMDiagnostic error;
  AsmParserContext places;
  std::unique_ptr<Module> module = parseIR(MemoryBufferRef(contents, source.path), error, context,
                                           ParserCallbacks(layoutForTriple), &places);
  if (module == nullptr)
    return Diagnostic{error.getMessage().str(),
                      {source.path, static_cast<unsigned>(std::max(error.getLineNo(), 0)),
                       static_cast<unsigned>(error.getColumnNo() + 1)}};

  std::string report;
  raw_string_ostream stream(report);
  if (verifyModule(*module, &stream))
    return explainInvalid(*module, report, places);
  const bool isText = any_of(*module, [&](const Function &function) {
    return places.getFunctionLocation(&function).has_value();
  });
  if (isText && module->debug_compile_units().empty())
    addLineTables(*module, places, source.path);
  return module;
}

} // namespace spvfit
