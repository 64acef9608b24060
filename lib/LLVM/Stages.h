// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps of legalization, in the order in which they run.

#ifndef SPVFIT_LIB_LLVM_STAGES_H
#define SPVFIT_LIB_LLVM_STAGES_H

#include "spvfit/LLVM/Legalize.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

Status checkTypes(const llvm::Module &module, llvm::ArrayRef<llvm::Function *> functions);

/// About how many instructions each becomes, with what is inlined into it; or a refusal. Each of
/// `inlined` must come before its callers.
Result<llvm::DenseMap<const llvm::Function *, uint64_t>>
estimateSizes(llvm::ArrayRef<llvm::Function *> functions, const Target &target,
              const llvm::SmallPtrSetImpl<const llvm::Function *> &inlined);

/// SPIR-V gives a symbol one name.
void resolveAliases(llvm::Module &module);

/// Inlines every function that handles a pointer, and deletes what no kernel reaches.
Status inlinePointerFunctions(llvm::Module &module, const Target &target);

/// SPIR-V cannot call an entry point.
Status inlineCalledKernels(llvm::Module &module, const Target &target);

/// Describes each kernel, then hands it to `adapt`, which may replace it. Every kernel's push
/// constants start with `rangeBytes` for the range.
Result<Reflection>
adaptKernels(llvm::Module &module, const Target &target,
             llvm::function_ref<void(llvm::Function &, const KernelInfo &)> adapt,
             const InterfaceOptions &interface = {}, uint32_t rangeBytes = 0);

/// Whether a kernel takes a struct by value that has a pointer.
bool hasMemberPointers(llvm::Module &module);
/// For Vulkan: gives each such pointer a buffer, after the kernel's other arguments.
void bindMemberPointers(llvm::Module &module);

/// The type of a by-value argument, or null for a buffer or a local one.
llvm::Type *valueTypeOf(const llvm::Argument &argument);
/// The scalar or vector that OpenCL C says the argument points to, or null.
llvm::Type *declaredPointeeOf(const llvm::Argument &argument);
llvm::Align naturalAlignment(const llvm::Argument &argument, llvm::Type *type);

/// Replaces the kernel by one that loads its by-value arguments from memory,
/// and that gives workgroup variables their initial values.
void applyInterface(llvm::Function &kernel, const KernelInfo &info);

/// For Vulkan, once functions are specialized. Adds the literal samplers to the reflection.
Status lowerImages(llvm::Function &function, Reflection &reflection);

/// For Vulkan, these two merge objects whose addresses are stored, if they are many.
void poolStoredTables(llvm::Module &module);
void poolStoredArrays(llvm::Function &function);

/// No API initializes workgroup memory, so this inserts the code that does.
void initializeWorkgroupVariables(llvm::IRBuilderBase &builder, llvm::Function &kernel);

/// OpenCL has private memory only in functions. This moves such globals into each kernel's frame.
Status movePrivateGlobals(llvm::Module &module);

/// A new variable in `space` with what `source` points to, as a by-value argument needs.
llvm::AllocaInst *copyToVariable(llvm::IRBuilderBase &builder, llvm::Type *type,
                                 llvm::Value *source, llvm::MaybeAlign alignment, unsigned space);

/// Whether the size is constant and no loop repeats it, so that one variable can stand for it.
bool hasFixedPlace(llvm::AllocaInst &allocation);

/// Gives the body, name and uses of `old` to a new function with these parameters.
llvm::Function *moveBody(llvm::Function &old, llvm::ArrayRef<llvm::Type *> parameters);

/// Runs the next two steps on each function.
Status prepareFunctions(llvm::ArrayRef<llvm::Function *> functions, const Target &target);

/// Refuses unknown types and functions.
Status checkOperations(const llvm::Function &function, const Target &target);

/// Rewrites what neither the core nor the device has in terms of what one has.
void expandOperations(llvm::Function &function, const Target &target);

/// Afterwards a constant operand is a global, or holds only numbers and nulls.
void expandConstantExpressions(llvm::Function &function);

/// Each of these inserts the equivalent of one instruction before it, or
/// returns null if it has none to offer. An instruction with no result stands
/// for itself.
llvm::Value *expandMemoryOperation(llvm::IRBuilderBase &builder, llvm::Instruction &instruction,
                                   const Target &target);
llvm::Value *expandFloatOperation(llvm::IRBuilderBase &builder, llvm::Instruction &instruction,
                                  const Target &target);

/// From each function to the one with a legal signature that replaces it.
using FunctionMap = llvm::DenseMap<const llvm::Function *, llvm::Function *>;
FunctionMap declareReplacements(llvm::ArrayRef<llvm::Function *> functions, const Target &target);
void installReplacements(llvm::Module &module, llvm::ArrayRef<llvm::Function *> functions,
                         const FunctionMap &replacements);

/// Moves what depends only on a divisor out of the loops that do not change it.
void hoistDivisors(llvm::Function &function);

/// For OpenCL: rewrites legal IR that LLVM's SPIR-V back end, after the plugin, would get wrong.
Status adaptToBackEnd(llvm::Module &module);

/// Marks a comparison of pointers that should look at their offsets alone.
inline constexpr llvm::StringLiteral compareOffsetsOnly = "spvfit.offsets";

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_STAGES_H
