// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The process in which drivers run. It links no LLVM.
//
//   spvfit-runner vulkan|opencl REPLY           lists the devices
//   spvfit-runner vulkan|opencl REPLY REQUEST   runs a dispatch
//
// REPLY gets the encoded answer or, with exit status 1, a message.
// Standard input is a pipe that spvfit holds open, so its end means that spvfit has gone.

#include "Devices.h"

#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
#include <unistd.h>

using namespace spvfit;

template <typename Message> static int reply(const char *path, const Result<Message> &result) {
  std::ofstream file(path, std::ios::binary);
  if (!result) {
    file << result.error().message;
    return 1;
  }
  const Bytes bytes = encode(*result);
  file.write(reinterpret_cast<const char *>(bytes.data()), std::ssize(bytes));
  return file.flush() ? 0 : 1;
}

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "spvfit-runner is started by 'spvfit run' and 'spvfit devices'\n";
    return 2;
  }
  std::thread([] {
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) != 0 && errno != EBADF)
      continue;
    std::_Exit(2);
  }).detach();
  const bool isVulkan = std::string_view(argv[1]) == "vulkan";
  if (argc == 3)
    return reply(argv[2], isVulkan ? listVulkanDevices() : listOpenCLDevices());
  std::ostringstream request;
  request << std::ifstream(argv[3], std::ios::binary).rdbuf();
  const Result<Dispatch> dispatch = decode<Dispatch>(request.view());
  if (!dispatch)
    return reply(argv[2], dispatch);
  return reply(argv[2], isVulkan ? runOnVulkan(*dispatch) : runOnOpenCL(*dispatch));
}
