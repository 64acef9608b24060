// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Images and samplers, as Clang writes them: values of LLVM's target types, and calls to builtins.

#ifndef SPVFIT_LIB_LLVM_HANDLES_H
#define SPVFIT_LIB_LLVM_HANDLES_H

#include "spvfit/SPIRV/Reflection.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

/// The builtin that makes a sampler from its flags.
inline constexpr llvm::StringLiteral samplerInitializer = "__translate_sampler_initializer";

bool isSampler(const llvm::Type *type);
/// Nothing for another type, and for a multisampled image.
std::optional<ImageInfo> describeImage(const llvm::Type *type);

/// A call such as read_imagef, write_imageui or get_image_width.
struct ImageBuiltin {
  enum class Kind : uint8_t { Read, Write, Query };
  Kind kind;
  /// What follows in the name: "f", "ui" or "width".
  std::string suffix;
};
std::optional<ImageBuiltin> imageBuiltinOf(const llvm::CallInst &call);

/// "f32", "i32" or "u32", by a read or a write of the image. Empty if there is none.
std::string texelTypeOf(const llvm::Argument &image);

/// On Vulkan a kernel has no such parameter. This stands for the one that it had at `position`.
llvm::Value *createArgumentHandle(llvm::IRBuilderBase &builder, llvm::Type *type,
                                  unsigned position);
std::optional<unsigned> argumentPositionOf(const llvm::Value &handle);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_HANDLES_H
