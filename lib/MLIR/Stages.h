// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stages of prepare(), in order, and the groups of conversion patterns.
// Preparation works in the source's types, and leaves their arithmetic to the core.

#ifndef SPVFIT_LIB_MLIR_STAGES_H
#define SPVFIT_LIB_MLIR_STAGES_H

#include "Support.h"

namespace spvfit {
struct Report;
} // namespace spvfit

namespace spvfit::mlirhost {

/// Only for a report: adds an entry for each operation, and makes its number the operation's line.
void survey(Operation *scope, const std::string &path, const Options &options, Report &report);

/// Of the compiler's operations that pass values through, drops those whose types will change.
void dropHints(Operation *scope, const Options &options);
/// Turns each dense_resource into the dense elements that it holds.
LogicalResult readResources(Operation *scope);
/// The type with signless integers, and with a vector of two lanes for a complex number.
Type plainTypeOf(Type type);
/// Leaves other types only around the operations of dialects that spvfit does not know.
LogicalResult usePlainTypes(Operation *scope, const Options &options);
/// Refuses types and operations that cannot be made exact on the target.
LogicalResult checkInput(Operation *scope, const Options &options);
LogicalResult checkGrowth(Operation *scope, const Options &options);
LogicalResult checkIndexConstants(Operation *scope, const Options &options);
LogicalResult expandAllReduce(Operation *scope, const Options &options);
/// Applies MLIR's own patterns to the operations for which `isLowered` holds.
LogicalResult lowerUpstream(Operation *scope, bool (*isLowered)(Operation *),
                            function_ref<void(RewritePatternSet &)> populate);
/// Leaves scf.for, scf.if and scf.while, and calls on values of one part.
LogicalResult structureControlFlow(Operation *scope, const Options &options);
/// The part of that which removes calls. It refuses recursion.
LogicalResult inlineCalls(Operation *scope, const Options &options);
DenseSet<Operation *> functionsToInline(Operation *scope, const Options &options);
/// Whether nothing outside the scope can call one of those.
bool goesOnceInlined(Operation *function, Operation *scope);
/// Leaves operations that work lane by lane, and those that join and split lanes.
LogicalResult expandVectors(Operation *scope, const Options &options);
/// Leaves accesses of scalars and runs of scalars in flat memrefs.
LogicalResult flattenMemory(Operation *scope, const Options &options);
void mergeNarrowStores(Operation *scope, const Options &options);

/// Rewrites arithmetic that is neither the core's nor the device's.
void expandArithmetic(Operation *scope, const Options &options);
/// The same for floats that the target lacks. It also moves to f32 what the core promotes.
void expandFloats(Operation *scope, const Target &target);
/// Leaves an index only as a cast, next to an operation that requires one.
LogicalResult eliminateIndex(Operation *scope, const Options &options);
/// Turns each scf.for whose counter the target lacks into an scf.while.
void expandCountedLoops(Operation *scope, const Options &options);
/// The same for each whose last step may wrap its counter. It comes after conversion,
/// which learns the alignment of a counter from its scf.for.
void expandWrappingLoops(Operation *scope);

/// The functions that have a body. Only in a recursion does one come before a callee.
SmallVector<Operation *> functionsCalleesFirst(Operation *scope);
/// The operations whose contents are device code.
SmallVector<Operation *> deviceScopesOf(ModuleOp module);
bool isKernel(FunctionOpInterface function);
/// The workgroup size, if the kernel fixes it.
DenseI32ArrayAttr workgroupSizeOf(FunctionOpInterface kernel);

/// Computes the parts of a by-value argument, in the source's types.
Values splitArgument(Builder &b, Value argument, const Options &options);
/// Gives a converted kernel's by-value arguments their source types back, and makes it
/// start by cutting them into parts: the interface follows from the source's signature.
void restoreArguments(FunctionOpInterface kernel, ArrayRef<Type> sourceTypes,
                      const Options &options);
/// Makes a launch pass the same bytes to its converted kernel.
void adaptLaunch(gpu::LaunchFuncOp launch, FunctionOpInterface kernel, const Options &options);

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_STAGES_H
