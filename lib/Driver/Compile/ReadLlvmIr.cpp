// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bitcode.h"
#include "LlvmRoute.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace spvfit {
namespace {

/// LLVM's default layout aligns i64 to 4 bytes, which no SPIR target does.
std::optional<std::string> layoutForTriple(StringRef triple, StringRef layout) {
  // By now the reader may have upgraded a missing layout to "G1".
  if (!layout.empty() && layout != UpgradeDataLayoutString("", triple))
    return std::nullopt;
  if (Triple(triple).isNVPTX() || Triple(triple).isAMDGCN())
    return Triple(triple).computeDataLayout();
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

/// LLVM upgrades a module's debug information as it finishes reading, and then
/// ends the process if the module is invalid. So both readers check before that.
Status checkValid(const Module &module, const AsmParserContext &places) {
  std::string report;
  raw_string_ostream stream(report);
  bool hasBrokenDebugInfo = false; // The upgrade drops it.
  if (verifyModule(module, &stream, &hasBrokenDebugInfo))
    return explainInvalid(module, report, places);
  return Success{};
}

Result<std::unique_ptr<Module>> readBitcode(LLVMContext &context, const Source &source) {
  auto unreadable = [&](Error error) {
    return Diagnostic{"the bitcode is cut short, damaged or from a newer LLVM: " +
                          toString(std::move(error)),
                      {source.path}};
  };
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule(
      {source.contents, source.path}, context, false, false, ParserCallbacks(layoutForTriple));
  if (!module)
    return unreadable(module.takeError());
  for (Function &function : **module)
    if (Error error = function.materialize())
      return unreadable(std::move(error));
  if (const Status valid = checkValid(**module, {}); !valid)
    return valid.error();
  if (Error error = (*module)->materializeAll())
    return unreadable(std::move(error));
  return std::move(*module);
}

/// Clang used to write a name into a kernel's debug information that LLVM no longer reads.
std::string withCurrentNames(StringRef text) {
  constexpr StringRef former = "DW_CC_LLVM_OpenCLKernel";
  std::string result = text.str();
  for (size_t at = 0; (at = text.find(former, at)) != StringRef::npos; at += former.size())
    if (text[text.rfind('\n', at) + 1] == '!')
      result.replace(at, former.size(), "DW_CC_LLVM_DeviceKernel"); // Of the same length.
  return result;
}

Result<std::unique_ptr<Module>> readText(LLVMContext &context, const Source &source) {
  const std::string text = withCurrentNames(source.contents);
  SourceMgr buffers;
  buffers.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, source.path), SMLoc());
  SMDiagnostic error;
  AsmParserContext places;
  auto module = std::make_unique<Module>(source.path, context);
  if (LLParser(text, buffers, error, module.get(), nullptr, context, nullptr, &places)
          .Run(/*UpgradeDebugInfo=*/false, layoutForTriple))
    return Diagnostic{error.getMessage().str(),
                      {source.path, static_cast<unsigned>(std::max(error.getLineNo(), 0)),
                       static_cast<unsigned>(error.getColumnNo() + 1)}};
  if (const Status valid = checkValid(*module, places); !valid)
    return valid.error();
  UpgradeDebugInfo(*module);
  if (module->debug_compile_units().empty())
    addLineTables(*module, places, source.path);
  return module;
}

} // namespace

bool isBitcode(const Source &source) {
  return source.language == Language::LlvmIr &&
         identify_magic(source.contents) == file_magic::bitcode;
}

void readAndDiscard(const Source &bitcode) {
  LLVMContext context;
  std::ignore = readBitcode(context, bitcode);
}

Result<std::unique_ptr<Module>> readLlvmIr(LLVMContext &context, const Source &source) {
  if (!isBitcode(source))
    return readText(context, source);

  return readBitcode(context, source);
}

} // namespace spvfit
