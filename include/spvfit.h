// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites a SPIR-V shader so that it uses only the types that a device has.
//
// The library has no global state. Calls on different objects may run at the
// same time, and so may calls that take the same object as const. Objects are
// opaque and capabilities go by name, so later versions only add functions.

#ifndef SPVFIT_H
#define SPVFIT_H

// NOLINTBEGIN(modernize-*,performance-enum-size): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define SPVFIT_API __attribute__((visibility("default")))
#else
#define SPVFIT_API
#endif

typedef enum SpvfitStatus {
  SPVFIT_SUCCESS = 0,
  /// The module is invalid, or cannot be rewritten exactly. A diagnostic says why.
  SPVFIT_REFUSED = 1,
  /// A null pointer, or a name that the library does not know.
  SPVFIT_INVALID_ARGUMENT = 2,
  SPVFIT_OUT_OF_MEMORY = 3,
  /// A fault in the library, or an exception from a function that it was given.
  SPVFIT_INTERNAL_ERROR = 4,
} SpvfitStatus;

/// What goes through the SPIR-V validator, which takes most of a rewrite's time. An input with
/// long vectors or integers of odd widths cannot, so its output always does.
typedef enum SpvfitValidation {
  SPVFIT_VALIDATE_INPUT_AND_OUTPUT = 0,
  SPVFIT_VALIDATE_INPUT = 1,
  /// Only for modules that are known to be valid.
  SPVFIT_VALIDATE_NOTHING = 2,
} SpvfitValidation;

/// How emulated f16 and bf16 compute.
typedef enum SpvfitFloats {
  /// Each operation rounds to nearest even, on every device. The default.
  SPVFIT_FLOATS_EXACT = 0,
  /// They may keep f32's precision between operations, and use the device's conversions.
  SPVFIT_FLOATS_DEVICE = 1,
} SpvfitFloats;

/// What a rewrite gives besides the words.
typedef enum SpvfitOutput {
  SPVFIT_OUTPUT_SPIRV = 0,
  /// The same module as WGSL. It needs the environment "webgpu".
  SPVFIT_OUTPUT_WGSL = 1,
} SpvfitOutput;

/// A target, and the specialization constants to freeze.
typedef struct SpvfitOptions SpvfitOptions;
/// Words, reflection and diagnostics.
typedef struct SpvfitResult SpvfitResult;

/// Such as "0.2.0".
SPVFIT_API const char *spvfitVersion(void);

/// Starts as plain Vulkan 1.1, which has only 32-bit types. Null without memory.
SPVFIT_API SpvfitOptions *spvfitCreateOptions(void);
SPVFIT_API void spvfitDestroyOptions(SpvfitOptions *options);

/// Takes "vulkan1.0" to "vulkan1.4", or "webgpu", and keeps the capabilities.
SPVFIT_API SpvfitStatus spvfitSetEnvironment(SpvfitOptions *options, const char *name);
/// Takes SPIR-V's name, such as "Int16" or "StorageBuffer8BitAccess".
SPVFIT_API SpvfitStatus spvfitEnableCapability(SpvfitOptions *options, const char *name);
SPVFIT_API bool spvfitHasCapability(const SpvfitOptions *options, const char *name);
/// Gives a constant its final value, as a VkSpecializationMapEntry would.
SPVFIT_API SpvfitStatus spvfitFreezeConstant(SpvfitOptions *options, uint32_t specId,
                                             const void *data, size_t size);
/// Makes the default value final for every other constant.
SPVFIT_API SpvfitStatus spvfitFreezeDefaults(SpvfitOptions *options);
/// The default is SPVFIT_VALIDATE_INPUT_AND_OUTPUT.
SPVFIT_API SpvfitStatus spvfitSetValidation(SpvfitOptions *options, SpvfitValidation validation);
SPVFIT_API SpvfitStatus spvfitSetFloats(SpvfitOptions *options, SpvfitFloats floats);
SPVFIT_API SpvfitStatus spvfitSetOutput(SpvfitOptions *options, SpvfitOutput output);

/// Whether the module uses what the target lacks, or is not SPIR-V. Cheaper than rewriting it.
SPVFIT_API bool spvfitNeedsRewriting(const SpvfitOptions *options, const uint32_t *words,
                                     size_t numWords);

/// On SPVFIT_SUCCESS and SPVFIT_REFUSED, `*result` is the caller's to destroy.
/// Otherwise it is null, which the functions below treat as empty.
SPVFIT_API SpvfitStatus spvfitRewrite(const SpvfitOptions *options, const uint32_t *words,
                                      size_t numWords, SpvfitResult **result);
SPVFIT_API void spvfitDestroyResult(SpvfitResult *result);

// What these return lives as long as the result.

/// The rewritten module. Empty after a refusal.
SPVFIT_API const uint32_t *spvfitGetWords(const SpvfitResult *result, size_t *numWords);
/// Empty after a refusal, and without SPVFIT_OUTPUT_WGSL.
SPVFIT_API const char *spvfitGetWgsl(const SpvfitResult *result);
/// JSON with a "formatVersion". Empty after a refusal.
SPVFIT_API const char *spvfitGetReflection(const SpvfitResult *result);
/// The reason for a refusal, or else any warnings.
SPVFIT_API size_t spvfitCountDiagnostics(const SpvfitResult *result);
/// "file:line:column: error: message", without what is unknown. Null past the last.
SPVFIT_API const char *spvfitGetDiagnostic(const SpvfitResult *result, size_t index);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,performance-enum-size)

#endif // SPVFIT_H
