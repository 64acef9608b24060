// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The client side of spvfit-runner.

#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace spvfit {
namespace {

namespace fs = llvm::sys::fs;

template <typename Reply> Result<Reply> ask(Api api, const Dispatch *dispatch) {
  llvm::SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("spvfit", folder))
    return Diagnostic{"cannot create a temporary directory: " + error.message()};
  const llvm::scope_exit removeFolder([&] { std::ignore = fs::remove_directories(folder); });

  const std::string self = fs::getMainExecutable("spvfit", nullptr);
  const std::string runner = (llvm::sys::path::parent_path(self) + "/spvfit-runner").str();
  const std::string replyPath = (folder + "/reply").str();
  const std::string requestPath = (folder + "/request").str();
  std::vector<llvm::StringRef> command{runner, api == Api::Vulkan ? "vulkan" : "opencl", replyPath};
  if (dispatch != nullptr) {
    const Bytes request = encode(*dispatch);
    const std::array files{OutputFile{requestPath, {request.begin(), request.end()}}};
    if (Status written = writeFiles(files); !written)
      return written.error();
    command.emplace_back(requestPath);
  }

  std::string failure;
  const int status = llvm::sys::ExecuteAndWait(runner, command, std::nullopt, {}, 0, 0, &failure);
  if (status == -1)
    return Diagnostic{"cannot start the program: " + failure, {runner}};
  if (status != 0 && status != 1)
    return Diagnostic{"the driver crashed (" + failure +
                      "); is a buffer too small for the kernel?"};
  const Result<std::string> reply = readFile(replyPath);
  if (!reply)
    return reply.error();
  if (status == 1)
    return Diagnostic{*reply};
  return decode<Reply>(*reply);
}

} // namespace

Result<std::vector<Bytes>> runDispatch(const Dispatch &dispatch) {
  return ask<std::vector<Bytes>>(dispatch.api, &dispatch);
}

Result<std::vector<DeviceInfo>> listDevices(Api api) {
  return ask<std::vector<DeviceInfo>>(api, nullptr);
}

} // namespace spvfit
