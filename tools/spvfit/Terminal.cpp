// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr size_t longestExcerpt = 400;

ColorMode colorMode = ColorMode::Auto;

class ColoredString final : public raw_string_ostream {
public:
  explicit ColoredString(std::string &text) : raw_string_ostream(text) { enable_colors(true); }
  bool has_colors() const override { return true; }
};

/// Debug information can name any file, so this opens no pipe and no device.
std::unique_ptr<MemoryBuffer> textOf(const std::string &path, const Source *source) {
  if (source != nullptr && source->path == path)
    return MemoryBuffer::getMemBuffer(source->contents, path);
  if (!sys::fs::is_regular_file(path))
    return nullptr;
  auto buffer = MemoryBuffer::getFile(path);
  return buffer ? std::move(*buffer) : nullptr;
}

bool isFitToShow(StringRef line) {
  return line.size() <= longestExcerpt &&
         none_of(line, [](char c) { return isASCII(c) && !isPrint(c) && c != '\t'; });
}

} // namespace

void setColorMode(ColorMode mode) { colorMode = mode; }

std::string display(const Diagnostic &diagnostic, const Source *source) {
  if (colorMode != ColorMode::Always && !sys::Process::StandardErrIsDisplayed())
    return diagnostic.render() + '\n';
  const bool hasColors = colorMode == ColorMode::Always ||
                         (colorMode == ColorMode::Auto && sys::Process::StandardErrHasColors() &&
                          sys::Process::GetEnv("NO_COLOR").value_or("").empty());

  const auto &[file, line, column] = diagnostic.location;
  const SourceMgr::DiagKind kind =
      diagnostic.isWarning ? SourceMgr::DK_Warning : SourceMgr::DK_Error;
  SMDiagnostic shown(diagnostic.location.render(), kind, diagnostic.message);
  SourceMgr files;
  if (std::unique_ptr<MemoryBuffer> text =
          line != 0 && column != 0 ? textOf(file, source) : nullptr)
    if (const SMLoc place = files.FindLocForLineAndColumn(
            files.AddNewSourceBuffer(std::move(text), {}), line, column);
        place.isValid())
      if (SMDiagnostic placed = files.GetMessage(place, kind, diagnostic.message);
          isFitToShow(placed.getLineContents()))
        shown = std::move(placed);

  std::string result;
  ColoredString stream(result);
  shown.print(nullptr, stream, hasColors);
  return result;
}

} // namespace spvfit
