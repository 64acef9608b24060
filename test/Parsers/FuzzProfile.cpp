// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Device profiles. The first line names the profile, and the rest is the file.

#include "Fuzz.h"
#include "spvfit/Runtime/Profiles.h"

using namespace spvfit;
using namespace spvfit::fuzz;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string_view text = asText(data, size);
  const size_t end = std::min(text.find('\n'), text.size());
  const Result<Target> target = parseVulkanProfile(text.substr(end), text.substr(0, end));
  if (isAccepted(target))
    check(target->api() == Api::Vulkan && target->maxPushConstantBytes != 0,
          "a profile gives a Vulkan target");
  return 0;
}
