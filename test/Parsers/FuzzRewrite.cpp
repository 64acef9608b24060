// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The SPIR-V host: it gives a module that fits the target, or a refusal that
// blames the input.

#include "SpirvInput.h"
#include "spvfit/Rewrite/Rewrite.h"

using namespace spvfit;
using namespace spvfit::fuzz;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const spirv::Words words = asWords(data, size);
  const Target target = *Target::forEnvironment("vulkan1.3");
  // The layer asks this first, of modules that nothing has validated.
  if (!needsRewriting(words, target))
    return 0;
  const Result<Rewritten> rewritten = rewrite(words, {.target = target});
  if (!isAccepted(rewritten))
    check(!rewritten.error().message.starts_with("the output failed validation, which is a fault"),
          rewritten.error().message.c_str());
  else if (rewritten->isLegalized)
    check(!needsRewriting(rewritten->words, target), "the output fits the target");
  return 0;
}
