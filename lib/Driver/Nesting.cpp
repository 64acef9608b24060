// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Nesting.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Bitcode/BitcodeReader.h>

namespace spvfit {

constexpr int maxBracketDepth = 512;

Status checkNesting(const Source &source) {
  const llvm::StringRef text = source.contents;
  if (llvm::isBitcode(text.bytes_begin(), text.bytes_end()) || text.starts_with("ML\xEFR"))
    return Success{};
  const llvm::StringRef comment = source.language == Language::Mlir ? "//" : ";";
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '"' || (next == comment.front() && text.substr(at).starts_with(comment)))
      at = std::min(text.find_first_of(next == '"' ? "\"\n" : "\n", at + 1), text.size());
    else if (next == '(' || next == '[' || next == '{' || next == '<')
      ++depth;
    else if (next == ')' || next == ']' || next == '}' ||
             (next == '>' && (at == 0 || text[at - 1] != '-')))
      depth = std::max(depth - 1, 0);
    if (depth > maxBracketDepth)
      return Diagnostic{"brackets are nested past the limit of " + std::to_string(maxBracketDepth),
                        {source.path, static_cast<unsigned>(text.take_front(at).count('\n') + 1)}};
  }
  return Success{};
}

} // namespace spvfit
