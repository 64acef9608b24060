// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The arguments of `spvfit run`, from their text to a dispatch.
//
// An input has a line for each of a kernel's three arguments, a line of sizes
// for --global and --local, and then what any file is to contain.

#include "Fuzz.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/HostArray.h"
#include "spvfit/Driver/Launch.h"

#include <llvm/ADT/StringExtras.h>

using namespace spvfit;
using namespace spvfit::fuzz;
using llvm::StringRef;

namespace {

StringRef fileContents;

/// To generate up to 4 GiB is correct, but would take all of the fuzzer's time.
bool asksForMuch(StringRef text) {
  uint64_t count = 0;
  return (text.contains("zeros:") || text.contains("iota:")) &&
         !text.rsplit(':').second.getAsInteger(10, count) && count > 300 && count <= UINT32_MAX;
}

void checkPrinting(const HostArray &array) {
  std::string text = formatElements(array);
  if (text.empty() || StringRef(text).contains("nan")) // A NaN prints without its payload.
    return;
  std::ranges::replace(text, ' ', ',');
  const Result<HostArray> again = parseHostArray(text, array.type);
  check(again && again->bytes == array.bytes, "printed elements read back to the same bits");
}

KernelInfo kernelWithEachKind() {
  KernelInfo kernel;
  kernel.arguments = {{"buffer", ArgumentKind::Buffer, ""},
                      {"value", ArgumentKind::Value, "f32", 0, 16, 16},
                      {"scratch", ArgumentKind::Local, "i64", 0, 0, 8, firstLocalArgumentSpecId}};
  kernel.valueBytes = 32;
  kernel.maxBufferBytes = 1024;
  return kernel;
}

} // namespace

// In the place of Files.cpp, so that no path that the fuzzer makes up is opened.
Result<std::string> spvfit::readFile(const std::string &) { return fileContents.str(); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const KernelInfo kernel = kernelWithEachKind();
  llvm::SmallVector<StringRef> lines;
  StringRef(asText(data, size)).split(lines, '\n', 4);
  lines.resize(5);
  fileContents = lines[4];

  Launch launch;
  for (const auto [argument, text] : llvm::zip(kernel.arguments, lines)) {
    if (asksForMuch(text))
      return -1;
    const Result<HostArray> array = parseHostArray(text, ElementType::parse(argument.scalarType));
    if (!isAccepted(array))
      return 0;
    checkPrinting(*array);
    launch.arguments.push_back(array->bytes);
  }
  const auto [global, local] = lines[3].split(' ');
  for (const auto &[text, sizes] :
       {std::pair(global, &launch.globalSize), std::pair(local, &launch.localSize)})
    for (StringRef number : llvm::split(text, ','))
      if (uint32_t value = 0; llvm::to_integer(number, value) && sizes->size() < 3)
        sizes->push_back(value);

  for (const char *environment : {"vulkan1.1", "opencl2.2"}) {
    const Result<Dispatch> dispatch =
        prepareDispatch({}, kernel, *Target::forEnvironment(environment), launch);
    for (size_t axis = 0; isAccepted(dispatch) && axis < launch.globalSize.size(); ++axis)
      check(uint64_t{dispatch->workgroups[axis]} * dispatch->workgroupSize[axis] ==
                launch.globalSize[axis],
            "the workgroups cover the global size");
  }
  return 0;
}
