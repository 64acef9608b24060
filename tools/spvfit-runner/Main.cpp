// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The process in which drivers run. It links no LLVM.
//
//   spvfit-runner REPLY           lists the devices
//   spvfit-runner REPLY REQUEST   runs a dispatch
//
// REPLY gets the encoded answer or, with exit status 1, a message.

#include "VulkanDevice.h"

#include <fstream>
#include <iostream>
#include <sstream>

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
  if (argc == 2)
    return reply(argv[1], listVulkanDevices());
  if (argc != 3) {
    std::cerr << "spvfit-runner is started by 'spvfit run' and 'spvfit devices'\n";
    return 2;
  }
  std::ostringstream request;
  request << std::ifstream(argv[2], std::ios::binary).rdbuf();
  const Result<Dispatch> dispatch = decode<Dispatch>(request.view());
  return dispatch ? reply(argv[1], runOnVulkan(*dispatch)) : reply(argv[1], dispatch);
}
