// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NumPy files: what is read has the size of its shape, and survives being saved.

#include "Fuzz.h"
#include "spvfit/Driver/HostArray.h"

using namespace spvfit;
using namespace spvfit::fuzz;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Result<HostArray> array = parseNpy(asText(data, size));
  if (!isAccepted(array))
    return 0;
  uint64_t bytes = array->type.bytes();
  for (uint64_t extent : array->shape.value_or(std::vector<uint64_t>{UINT64_MAX}))
    bytes *= extent;
  check(bytes == array->bytes.size(), "the data has the size of the shape");
  check(formatElements(*array).empty() == array->bytes.empty(), "the elements can be printed");

  const Result<std::string> saved = formatNpy(*array);
  check(static_cast<bool>(saved), "an array from a file can be saved");
  const Result<HostArray> again = parseNpy(*saved);
  check(again && again->bytes == array->bytes && again->shape == array->shape &&
            again->type.scalar == array->type.scalar &&
            again->type.isSigned == array->type.isSigned,
        "a saved array reads as itself");
  return 0;
}
