// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Parallel.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/Threading.h>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>

namespace spvfit {
namespace {

struct CloseFile {
  void operator()(std::FILE *file) const { std::fclose(file); }
};

struct Child {
  size_t number;
  /// Unlike a pipe, a file never makes the child wait for its parent.
  std::unique_ptr<std::FILE, CloseFile> channel;
};

bool send(const Reply &reply, std::FILE *channel) {
  for (const std::string &text : reply) {
    const size_t size = text.size();
    std::fwrite(&size, sizeof size, 1, channel);
    std::fwrite(text.data(), 1, size, channel);
  }
  return std::fflush(channel) == 0 && std::ferror(channel) == 0;
}

Result<Reply> receive(std::FILE *channel, int status) {
  if (WIFSIGNALED(status))
    return Diagnostic{std::string("its compilation was ended: ") + strsignal(WTERMSIG(status))};
  if (status != 0 || std::fseek(channel, 0, SEEK_SET) != 0)
    return Diagnostic{"its compilation stopped without a result"};
  Reply reply;
  for (size_t size = 0; std::fread(&size, sizeof size, 1, channel) == 1;)
    if (std::fread(reply.emplace_back(size, '\0').data(), 1, size, channel) != size)
      return Diagnostic{"cannot read the result of its compilation"};
  return reply;
}

} // namespace

std::vector<Result<Reply>> runInParallel(size_t count, unsigned width,
                                         const std::function<Reply(size_t)> &job) {
  width = llvm::hardware_concurrency(width).compute_thread_count();
  // Our own parent may have left it ignored, and then no status could be waited for.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Result<Reply>> replies(
      count, Diagnostic{"cannot start a process, with a temporary file, to compile it"});
  std::map<pid_t, Child> running;
  for (size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < width) {
      Child child{next++, {std::tmpfile(), {}}};
      const pid_t id = child.channel ? fork() : -1;
      if (id == 0)
        _exit(send(job(child.number), child.channel.get()) ? 0 : 1);
      if (id > 0)
        running.emplace(id, std::move(child));
      continue;
    }
    int status = 0;
    if (auto done = running.extract(llvm::sys::RetryAfterSignal(-1, wait, &status)))
      replies[done.mapped().number] = receive(done.mapped().channel.get(), status);
  }
  return replies;
}

} // namespace spvfit
