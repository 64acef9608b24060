// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Options.h"
#include "spvfit/Rewrite/Rewrite.h"
#include "spvfit/Runtime/VulkanFeatures.h"
#include "spvfit/WGSL/Writer.h"
#include "spvfit_vulkan.h"

#include <algorithm>
#include <memory>

using namespace spvfit;

struct SpvfitResult {
  spirv::Words words;
  std::string wgsl;
  std::string reflection;
  std::vector<std::string> diagnostics;
};

namespace {

/// No exception may reach C.
template <typename Body> SpvfitStatus guarded(bool areArgumentsValid, Body body) {
  if (!areArgumentsValid)
    return SPVFIT_INVALID_ARGUMENT;
  try {
    return body();
  } catch (const std::bad_alloc &) {
    return SPVFIT_OUT_OF_MEMORY;
  } catch (const std::length_error &) {
    return SPVFIT_OUT_OF_MEMORY;
  } catch (...) {
    return SPVFIT_INTERNAL_ERROR;
  }
}

} // namespace

const char *spvfitVersion() { return SPVFIT_VERSION; }

SpvfitOptions *spvfitCreateOptions() { return new (std::nothrow) SpvfitOptions; }
void spvfitDestroyOptions(SpvfitOptions *options) { delete options; }

SpvfitStatus spvfitSetEnvironment(SpvfitOptions *options, const char *name) {
  return guarded(options != nullptr && name != nullptr, [&] {
    const Result<Target> target = options->options.target.inEnvironment(name);
    if (!target || !target->traits().hasDescriptors)
      return SPVFIT_INVALID_ARGUMENT;
    options->options.target = *target;
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitEnableCapability(SpvfitOptions *options, const char *name) {
  return guarded(options != nullptr && name != nullptr, [&] {
    const Result<Capability> capability = parseCapability(name);
    if (!capability)
      return SPVFIT_INVALID_ARGUMENT;
    options->options.target.enable(*capability);
    return SPVFIT_SUCCESS;
  });
}

bool spvfitHasCapability(const SpvfitOptions *options, const char *name) {
  return options != nullptr && name != nullptr &&
         std::ranges::any_of(allCapabilities(), [&](Capability capability) {
           return capabilityName(capability) == name && options->options.target.has(capability);
         });
}

SpvfitStatus spvfitFreezeConstant(SpvfitOptions *options, uint32_t specId, const void *data,
                                  size_t size) {
  return guarded(options != nullptr && data != nullptr, [&] {
    const auto *bytes = static_cast<const uint8_t *>(data);
    options->options.frozenConstants.insert_or_assign(specId, std::vector(bytes, bytes + size));
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitFreezeDefaults(SpvfitOptions *options) {
  return guarded(options != nullptr, [&] {
    options->options.freezesDefaults = true;
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitSetValidation(SpvfitOptions *options, SpvfitValidation validation) {
  constexpr std::array choices{Validation::InputAndOutput, Validation::Input, Validation::None};
  const auto index = static_cast<size_t>(validation);
  return guarded(options != nullptr && index < choices.size(), [&] {
    options->options.validation = choices[index];
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitSetFloats(SpvfitOptions *options, SpvfitFloats floats) {
  constexpr std::array choices{Floats::Exact, Floats::Device};
  const auto index = static_cast<size_t>(floats);
  return guarded(options != nullptr && index < choices.size(), [&] {
    options->options.target.floats = choices[index];
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitSetOutput(SpvfitOptions *options, SpvfitOutput output) {
  return guarded(options != nullptr && static_cast<size_t>(output) <= SPVFIT_OUTPUT_WGSL, [&] {
    options->options.keepsSizesOpen = options->writesWgsl = output == SPVFIT_OUTPUT_WGSL;
    return SPVFIT_SUCCESS;
  });
}

SpvfitStatus spvfitSetTargetFromDevice(SpvfitOptions *options,
                                       PFN_vkGetInstanceProcAddr getProcAddr, VkInstance instance,
                                       uint32_t apiVersion, VkPhysicalDevice device) {
  return guarded(
      options != nullptr && getProcAddr != nullptr && instance != nullptr && device != nullptr,
      [&] {
        VkPhysicalDeviceProperties properties{};
        reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(
            getProcAddr(instance, "vkGetPhysicalDeviceProperties"))(device, &properties);
        const uint32_t version = std::min(apiVersion, properties.apiVersion);
        VulkanFeatures features;
        features.linkExtensions(extensionsOf(
            device, reinterpret_cast<PFN_vkEnumerateDeviceExtensionProperties>(
                        getProcAddr(instance, "vkEnumerateDeviceExtensionProperties"))));
        if (version >= VK_API_VERSION_1_1)
          reinterpret_cast<PFN_vkGetPhysicalDeviceFeatures2>(
              getProcAddr(instance, "vkGetPhysicalDeviceFeatures2"))(device, &features.chain());
        else
          reinterpret_cast<PFN_vkGetPhysicalDeviceFeatures>(getProcAddr(
              instance, "vkGetPhysicalDeviceFeatures"))(device, &features.chain().features);

        if (version >= VK_API_VERSION_1_1)
          features.readProperties(device,
                                  reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
                                      getProcAddr(instance, "vkGetPhysicalDeviceProperties2")));
        Target &target = options->options.target;
        const Floats floats = target.floats;
        target = targetForVersion(version);
        target.floats = floats;
        enableFeatures(target, features.enabled(), features.workgroupInt64Atomics() == VK_TRUE);
        target.limits = limitsOf(properties.limits);
        return SPVFIT_SUCCESS;
      });
}

bool spvfitNeedsRewriting(const SpvfitOptions *options, const uint32_t *words, size_t numWords) {
  // In doubt it does, and spvfitRewrite will say what is wrong.
  return guarded(options != nullptr && words != nullptr, [&] {
           return needsRewriting({words, words + numWords}, options->options.target)
                      ? SPVFIT_REFUSED
                      : SPVFIT_SUCCESS;
         }) != SPVFIT_SUCCESS;
}

SpvfitStatus spvfitRewrite(const SpvfitOptions *options, const uint32_t *words, size_t numWords,
                           SpvfitResult **result) {
  if (result != nullptr)
    *result = nullptr;
  return guarded(
      options != nullptr && result != nullptr && (words != nullptr || numWords == 0), [&] {
        auto made = std::make_unique<SpvfitResult>();
        Result<Rewritten> rewritten = rewrite({words, words + numWords}, options->options);
        if (rewritten && options->writesWgsl) {
          if (const Result<std::string> text = writeWgsl(*rewritten, options->options.target))
            made->wgsl = *text;
          else
            rewritten = text.error();
        }
        if (rewritten) {
          made->words = std::move(rewritten->words);
          made->reflection = rewritten->reflection.toJson();
        }
        for (const Diagnostic &diagnostic :
             rewritten ? rewritten->warnings : std::vector{rewritten.error()})
          made->diagnostics.push_back(diagnostic.render());
        *result = made.release();
        return rewritten ? SPVFIT_SUCCESS : SPVFIT_REFUSED;
      });
}

void spvfitDestroyResult(SpvfitResult *result) { delete result; }

const uint32_t *spvfitGetWords(const SpvfitResult *result, size_t *numWords) {
  if (numWords != nullptr)
    *numWords = result != nullptr ? result->words.size() : 0;
  return result != nullptr ? result->words.data() : nullptr;
}

const char *spvfitGetWgsl(const SpvfitResult *result) {
  return result != nullptr ? result->wgsl.c_str() : "";
}

const char *spvfitGetReflection(const SpvfitResult *result) {
  return result != nullptr ? result->reflection.c_str() : "";
}

size_t spvfitCountDiagnostics(const SpvfitResult *result) {
  return result != nullptr ? result->diagnostics.size() : 0;
}

const char *spvfitGetDiagnostic(const SpvfitResult *result, size_t index) {
  return index < spvfitCountDiagnostics(result) ? result->diagnostics[index].c_str() : nullptr;
}
