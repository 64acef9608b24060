// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SpirvRoute.h"

#include "spvfit/Rewrite/Rewrite.h"
#include "spvfit/SPIRV/Tools.h"
#include "spvfit/WGSL/Writer.h"

#include <llvm/ADT/StringRef.h>

#include <cstring>

namespace spvfit {
namespace {

Result<Compiled> rewriteWords(const spirv::Words &words, const CompileOptions &options,
                              Report *report) {
  const bool isWgsl = options.outputKind == OutputKind::Wgsl;
  RewriteOptions rewriting{.target = options.target,
                           .report = report,
                           .keepsSizesOpen = isWgsl || options.keepsSizesOpen};
  for (llvm::StringRef assignment : options.frozenConstants) {
    const auto [name, value] = assignment.split('=');
    uint32_t id = 0;
    if (name.getAsInteger(10, id) || value.empty())
      return Diagnostic{"--spec takes ID=VALUE, not '" + assignment.str() + "'"};
    rewriting.frozenConstants[id] = value.str();
  }
  Result<Rewritten> rewritten = rewrite(words, rewriting);
  if (!rewritten)
    return rewritten.error();

  const Result<std::string> output =
      isWgsl ? writeWgsl(*rewritten, options.target) : formatSpirv(rewritten->words, options);
  if (!output)
    return output.error();
  return Compiled{*output, rewritten->reflection, rewritten->warnings};
}

/// Without an OpLine, the module itself is the place.
Diagnostic placed(Diagnostic diagnostic, const Source &source) {
  if (diagnostic.location.file.empty())
    diagnostic.location.file = source.path;
  return diagnostic;
}

} // namespace

Result<spirv::Words> wordsOf(const Source &source, const Target &target) {
  if (source.language == Language::SpirvAssembly)
    return spirv::assemble(source.contents, target);
  if (source.contents.empty() || source.contents.size() % sizeof(uint32_t) != 0)
    return Diagnostic{"this is not SPIR-V: its size is not a positive multiple of 4 bytes"};
  spirv::Words words(source.contents.size() / sizeof(uint32_t));
  std::memcpy(words.data(), source.contents.data(), source.contents.size());
  return words;
}

Result<std::string> formatSpirv(const spirv::Words &words, const CompileOptions &options) {
  if (options.outputKind == OutputKind::SpirvAssembly)
    return spirv::disassemble(words, options.target);
  return std::string(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t));
}

Result<Compiled> compileFromSpirv(const Source &source, const CompileOptions &options,
                                  Report *report) {
  const Result<spirv::Words> words = wordsOf(source, options.target);
  Result<Compiled> compiled = words ? rewriteWords(*words, options, report) : words.error();
  if (!compiled)
    return placed(compiled.error(), source);
  for (Diagnostic &warning : compiled->warnings)
    warning = placed(warning, source);
  return compiled;
}

} // namespace spvfit
