// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Owning wrappers for spvfit.h. They need C++20, and throw only std::bad_alloc.

#ifndef SPVFIT_HPP
#define SPVFIT_HPP

#include "spvfit.h"

#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <vector>

namespace spvfit::api {

class Result {
public:
  /// Whether there are words. After a refusal the diagnostics say why not.
  explicit operator bool() const { return !words().empty(); }

  std::span<const uint32_t> words() const {
    size_t count = 0;
    const uint32_t *first = spvfitGetWords(handle.get(), &count);
    return {first, count};
  }
  std::string_view wgsl() const { return spvfitGetWgsl(handle.get()); }
  std::string_view reflection() const { return spvfitGetReflection(handle.get()); }
  std::vector<std::string_view> diagnostics() const {
    std::vector<std::string_view> all(spvfitCountDiagnostics(handle.get()));
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = spvfitGetDiagnostic(handle.get(), i);
    return all;
  }

private:
  friend class Options;
  explicit Result(SpvfitResult *result) : handle(result, spvfitDestroyResult) {}

  std::unique_ptr<SpvfitResult, void (*)(SpvfitResult *)> handle;
};

/// The setters return false for an argument that the library does not know.
class Options {
public:
  Options() : handle(spvfitCreateOptions(), spvfitDestroyOptions) {
    if (!handle)
      throw std::bad_alloc();
  }

  bool setEnvironment(const char *name) { return check(spvfitSetEnvironment(get(), name)); }
  bool enableCapability(const char *name) { return check(spvfitEnableCapability(get(), name)); }
  bool hasCapability(const char *name) const { return spvfitHasCapability(handle.get(), name); }
  bool freezeConstant(uint32_t specId, std::span<const std::byte> value) {
    return check(spvfitFreezeConstant(get(), specId, value.data(), value.size()));
  }
  void freezeDefaults() { spvfitFreezeDefaults(get()); }
  bool setValidation(SpvfitValidation validation) {
    return check(spvfitSetValidation(get(), validation));
  }
  bool setFloats(SpvfitFloats floats) { return check(spvfitSetFloats(get(), floats)); }
  bool setOutput(SpvfitOutput output) { return check(spvfitSetOutput(get(), output)); }

  bool needsRewriting(std::span<const uint32_t> words) const {
    return spvfitNeedsRewriting(handle.get(), words.data(), words.size());
  }
  Result rewrite(std::span<const uint32_t> words) const {
    SpvfitResult *result = nullptr;
    check(spvfitRewrite(handle.get(), words.data(), words.size(), &result));
    return Result(result);
  }

  /// For spvfitSetTargetFromDevice.
  SpvfitOptions *get() { return handle.get(); }

private:
  static bool check(SpvfitStatus status) {
    if (status == SPVFIT_OUT_OF_MEMORY)
      throw std::bad_alloc();
    return status == SPVFIT_SUCCESS;
  }

  std::unique_ptr<SpvfitOptions, void (*)(SpvfitOptions *)> handle;
};

} // namespace spvfit::api

#endif // SPVFIT_HPP
