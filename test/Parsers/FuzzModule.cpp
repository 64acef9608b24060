// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The SPIR-V module model: whatever it reads, it writes in a form that it reads
// again as the same module.

#include "SpirvInput.h"
#include "spvfit/SPIRV/Parse.h"

using namespace spvfit;
using namespace spvfit::fuzz;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Result<spirv::Parsed> parsed = spirv::parse(asWords(data, size));
  if (!isAccepted(parsed))
    return 0;
  const spirv::Words written = parsed->module.serialize();
  const Result<spirv::Parsed> again = spirv::parse(written);
  check(static_cast<bool>(again), "a written module can be read");
  check(again->module.serialize() == written, "a written module reads as itself");
  return 0;
}
