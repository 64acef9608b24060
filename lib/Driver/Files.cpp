// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace spvfit {
namespace {

namespace fs = llvm::sys::fs;

Diagnostic cannotWrite(const std::string &path, std::error_code error) {
  return {"cannot write the file: " + error.message(), {path}};
}

std::error_code writeInPlace(llvm::StringRef path, const std::string &contents) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (error)
    return error;
  stream << contents;
  stream.flush();
  error = stream.error();
  stream.clear_error();
  return error;
}

/// Standard output, a pipe or a device: nothing can be renamed over it.
bool isStream(const std::string &path) {
  fs::file_status status;
  return path == "-" || (!fs::status(path, status) && fs::is_other(status));
}

} // namespace

Result<std::string> readFile(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return Diagnostic{"cannot read the file: " + buffer.getError().message(), {path}};
  return (*buffer)->getBuffer().str();
}

Status writeFiles(std::span<const OutputFile> files) {
  std::vector<llvm::SmallString<128>> drafts(files.size());
  const llvm::scope_exit removeDrafts([&] {
    for (const auto &draft : drafts)
      if (!draft.empty())
        std::ignore = fs::remove(draft);
  });

  for (auto [file, draft] : llvm::zip(files, drafts)) {
    if (isStream(file.path))
      continue;
    if (fs::is_directory(file.path))
      return cannotWrite(file.path, std::make_error_code(std::errc::is_a_directory));
    llvm::SmallString<16> suffix;
    fs::createUniquePath(".%%%%%%%%.tmp", suffix, /*MakeAbsolute=*/false);
    draft = {file.path, suffix};
    if (std::error_code error = writeInPlace(draft, file.contents))
      return cannotWrite(file.path, error);
  }
  for (auto [file, draft] : llvm::zip(files, drafts))
    if (std::error_code error =
            draft.empty() ? writeInPlace(file.path, file.contents) : fs::rename(draft, file.path))
      return cannotWrite(file.path, error);
  return Success{};
}

} // namespace spvfit
