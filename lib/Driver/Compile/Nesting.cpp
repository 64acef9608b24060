// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Nesting.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Bitcode/BitcodeReader.h>

namespace spvfit {

namespace {

constexpr size_t maxBracketDepth = 512;

/// Only MLIR can escape a quote.
size_t endOfString(llvm::StringRef text, size_t quote, bool hasEscapes) {
  size_t at = quote + 1;
  for (; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
    at += hasEscapes && text[at] == '\\' ? 1 : 0;
  return at;
}

/// '<' and '>' also compare, in MLIR's integer sets, and "->" is an arrow.
void trackBrackets(llvm::StringRef text, size_t at, std::string &open) {
  const char next = text[at];
  if (next == '(' || next == '[' || next == '{' ||
      (next == '<' && !text.substr(at).starts_with("<="))) {
    open.push_back(next);
  } else if (next == ')' || next == ']' || next == '}') {
    const size_t match = open.find_last_not_of('<');
    open.resize(match == std::string::npos ? 0 : match);
  } else if (next == '>' && open.ends_with('<') && text[at - 1] != '-') {
    open.pop_back();
  }
}

} // namespace

Status checkNesting(const Source &source) {
  const llvm::StringRef text = source.contents;
  if (llvm::isBitcode(text.bytes_begin(), text.bytes_end()) || text.starts_with("ML\xEFR"))
    return Success{};
  const bool isMlir = source.language == Language::Mlir;
  const llvm::StringRef comment = isMlir ? "//" : ";";
  std::string open;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"')
      at = endOfString(text, at, isMlir);
    else if (text[at] == comment.front() && text.substr(at).starts_with(comment))
      at = std::min(text.find('\n', at), text.size());
    else
      trackBrackets(text, at, open);
    if (open.size() > maxBracketDepth)
      return Diagnostic{"brackets are nested past the limit of " + std::to_string(maxBracketDepth),
                        {source.path, static_cast<unsigned>(text.take_front(at).count('\n') + 1)}};
  }
  return Success{};
}

} // namespace spvfit
