// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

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

/// The file that a draft may replace, at the end of any symbolic links. Standard output, a pipe
/// and a device have none; nor has an open descriptor, which is a link under /proc.
std::optional<std::string> replaceableFile(const std::string &path) {
  fs::file_status status;
  if (path == "-" || (!fs::status(path, status) && fs::is_other(status)))
    return std::nullopt;
  constexpr unsigned mostLinks = 40;
  std::filesystem::path file = path;
  for (unsigned count = 0; count < mostLinks; ++count) {
    std::error_code error;
    const std::filesystem::path next = std::filesystem::read_symlink(file, error);
    if (error)
      return file.string();
    if (std::filesystem::canonical(file.parent_path(), error).string().starts_with("/proc/"))
      break;
    file = file.parent_path() / next;
  }
  return std::nullopt;
}

struct Draft {
  std::string path;
  std::string replaces;
};

} // namespace

Result<std::string> readFile(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return Diagnostic{"cannot read the file: " + buffer.getError().message(), {path}};
  return (*buffer)->getBuffer().str();
}

Status writeFiles(std::span<const OutputFile> files) {
  std::vector<Draft> drafts(files.size());
  const llvm::scope_exit removeDrafts([&] {
    for (const Draft &draft : drafts)
      if (!draft.path.empty())
        std::ignore = fs::remove(draft.path);
  });

  for (auto [file, draft] : llvm::zip(files, drafts)) {
    const std::optional<std::string> replaced = replaceableFile(file.path);
    if (!replaced)
      continue;
    if (fs::is_directory(*replaced))
      return cannotWrite(file.path, std::make_error_code(std::errc::is_a_directory));
    llvm::SmallString<16> suffix;
    fs::createUniquePath(".%%%%%%%%.tmp", suffix, /*MakeAbsolute=*/false);
    draft = {(*replaced + suffix).str(), *replaced};
    if (std::error_code error = writeInPlace(draft.path, file.contents))
      return cannotWrite(file.path, error);
  }
  // These may still fail, so they come before any file is replaced.
  for (auto [file, draft] : llvm::zip(files, drafts))
    if (draft.path.empty())
      if (std::error_code error = writeInPlace(file.path, file.contents))
        return cannotWrite(file.path, error);
  for (auto [file, draft] : llvm::zip(files, drafts))
    if (!draft.path.empty())
      if (std::error_code error = fs::rename(draft.path, draft.replaces))
        return cannotWrite(file.path, error);
  return Success{};
}

} // namespace spvfit
