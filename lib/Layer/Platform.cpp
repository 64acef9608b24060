// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Platform.h"

#include <array>
#include <cstdio>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#ifdef __ANDROID__
#include <android/log.h>
#include <sys/system_properties.h>
#endif

namespace spvfit::layer {

#ifdef __ANDROID__

void log(Severity severity, const std::string &message) {
  __android_log_write(severity == Severity::Error ? ANDROID_LOG_ERROR : ANDROID_LOG_WARN,
                      std::string(layerName).c_str(), message.c_str());
}

std::optional<std::string> systemProperty(const std::string &name) {
  std::array<char, PROP_VALUE_MAX> value{};
  if (__system_property_get(name.c_str(), value.data()) <= 0)
    return std::nullopt;
  return value.data();
}

#else

void log(Severity, const std::string &message) {
  std::fputs((std::string(layerName) + ": " + message + '\n').c_str(), stderr);
}

std::optional<std::string> systemProperty(const std::string &) { return std::nullopt; }

#endif

// The kernel does the reading, so a bad address is an error and not a signal. No step crosses a
// page, or one of Arm's tagged granules.
size_t copyWhileReadable(const void *from, std::span<std::byte> to) {
  constexpr size_t step = alignof(void *);
  const auto *source = static_cast<const std::byte *>(from);
  size_t done = 0;
#ifdef _WIN32
  while (done + step <= to.size() &&
         ReadProcessMemory(GetCurrentProcess(), source + done, &to[done], step, nullptr))
    done += step;
#else
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return 0;
  // A sanitizer in the program would intercept write().
  while (done + step <= to.size() &&
         std::cmp_equal(syscall(SYS_write, ends[1], source + done, step), step) &&
         std::cmp_equal(read(ends[0], &to[done], step), step))
    done += step;
  for (int end : ends)
    close(end);
#endif
  return done;
}

} // namespace spvfit::layer
