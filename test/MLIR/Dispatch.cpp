// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a SPIR-V module that spvfit did not write, and updates its buffers' files:
//   spvfit-test-dispatch MODULE ENTRY WORKGROUPS DEVICE BUFFER...

#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"

#include <cstdlib>
#include <iostream>

using namespace spvfit;

static Status run(std::span<char *> arguments) {
  constexpr size_t firstBuffer = 5;
  if (arguments.size() <= firstBuffer)
    return Diagnostic{"too few arguments"};
  Dispatch dispatch;
  dispatch.entryPoint = arguments[2];
  dispatch.workgroups[0] = std::strtoul(arguments[3], nullptr, 10);
  dispatch.device = arguments[4];
  const Result<std::string> module = readFile(arguments[1]);
  if (!module)
    return module.error();
  dispatch.module.assign(module->begin(), module->end());
  for (const char *path : arguments.subspan(firstBuffer)) {
    const Result<std::string> contents = readFile(path);
    if (!contents)
      return contents.error();
    dispatch.buffers.emplace_back(contents->begin(), contents->end());
  }

  const Result<std::vector<Bytes>> buffers = runDispatch(dispatch);
  if (!buffers)
    return buffers.error();
  std::vector<OutputFile> files;
  for (const Bytes &buffer : *buffers)
    files.push_back({arguments[firstBuffer + files.size()], {buffer.begin(), buffer.end()}});
  return writeFiles(files);
}

int main(int argc, char **argv) {
  const Status status = run({argv, argv + argc});
  if (!status)
    std::cerr << status.error().render() << '\n';
  return status ? 0 : 1;
}
