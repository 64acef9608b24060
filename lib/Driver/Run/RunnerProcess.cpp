// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The client side of spvfit-runner. However this process ends, nothing is left behind: the files
// have no names, and the runner ends when its standard input does.

#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"

#include <cstring>
#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spvfit {
namespace {

namespace fs = llvm::sys::fs;

struct CloseFile {
  void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// The runner inherits the descriptor.
std::string pathOf(const File &file) { return "/dev/fd/" + std::to_string(fileno(file.get())); }

/// Returns the status that waitpid gives.
Result<int> runAndWait(std::vector<std::string> command) {
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string &argument : command)
    arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  std::array<int, 2> lifeline{};
  if (pipe(lifeline.data()) != 0)
    return Diagnostic{std::string("cannot make a pipe: ") + std::strerror(errno)};
  fcntl(lifeline[1], F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, lifeline[0], STDIN_FILENO);
  pid_t runner = 0;
  const int error =
      posix_spawn(&runner, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error == 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, runner, &status, 0);
  for (int end : lifeline)
    close(end);
  if (error != 0)
    return Diagnostic{std::string("cannot start the program: ") + std::strerror(error),
                      {command[0]}};
  return status;
}

template <typename Reply> Result<Reply> ask(Api api, const Dispatch *dispatch) {
  const File replyFile(std::tmpfile());
  const File requestFile(std::tmpfile());
  if (!replyFile || !requestFile)
    return Diagnostic{std::string("cannot create a temporary file: ") + std::strerror(errno)};
  const std::string self = fs::getMainExecutable("spvfit", nullptr);
  std::vector<std::string> command{(llvm::sys::path::parent_path(self) + "/spvfit-runner").str(),
                                   api == Api::Vulkan ? "vulkan" : "opencl", pathOf(replyFile)};
  if (dispatch != nullptr) {
    const Bytes request = encode(*dispatch);
    if (std::fwrite(request.data(), 1, request.size(), requestFile.get()) != request.size() ||
        std::fseek(requestFile.get(), 0, SEEK_SET) != 0)
      return Diagnostic{std::string("cannot write a temporary file: ") + std::strerror(errno)};
    command.push_back(pathOf(requestFile));
  }

  const Result<int> ending = runAndWait(command);
  if (!ending)
    return ending.error();
  const int status = WEXITSTATUS(*ending);
  if (WIFSIGNALED(*ending) || status > 1)
    return Diagnostic{"the driver crashed (" +
                      (WIFSIGNALED(*ending) ? strsignal(WTERMSIG(*ending))
                                            : "exit status " + std::to_string(status)) +
                      "); is a buffer too small for the kernel?"};
  const Result<std::string> reply = readFile(pathOf(replyFile));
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
