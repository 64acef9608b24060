// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's types in the core's terms, and the legal types that replace them.

#ifndef SPVFIT_LIB_LLVM_TYPES_H
#define SPVFIT_LIB_LLVM_TYPES_H

#include "spvfit/Core/TypePlan.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>

namespace spvfit {

/// Where a pointer is taken apart it is two words: on Vulkan an offset, then the
/// tag of the object that it points into, and on OpenCL its address.
inline constexpr Scalar pointerScalar = Scalar::integer(64);

/// Of a scalar, or of a vector's elements. Empty for any other type.
std::optional<Scalar> tryScalarOf(const llvm::Type *type);
/// The same, for a type that is known to have one.
Scalar scalarOf(const llvm::Type *type);
llvm::Type *typeOf(Scalar scalar, llvm::LLVMContext &context);
unsigned laneCount(const llvm::Type *type);
/// One lane gives the element type.
llvm::Type *withLanes(llvm::Type *element, unsigned lanes);

bool containsPointer(const llvm::Type *type);

/// A scalar or vector inside a value, which may be the whole of it.
struct Member {
  llvm::Type *type;
  uint64_t byteOffset;
};
llvm::SmallVector<Member, 1> membersOf(llvm::Type *type, const llvm::DataLayout &layout);
/// The position in membersOf at which the indexed part of an aggregate starts.
unsigned firstMemberOf(llvm::Type *aggregate, llvm::ArrayRef<unsigned> indices);

/// For a scalar or a vector.
TypePlan planOf(const Target &target, const llvm::Type *type);
bool hasLegalElements(const Target &target, const llvm::Type *type);
bool isLegal(const Target &target, const llvm::Type *type);

/// On OpenCL, a pointer or a handle such as an image: legal, but not a number.
bool isOpaque(const Target &target, const llvm::Type *type);

/// For any type. Memory holds a pointer as an integer: LLVM's back end deduces the types of
/// pointers from their uses, and gives the objects that hold them wrong sizes.
bool isLegalInMemory(const Target &target, const llvm::Type *type);
/// The type itself if it is, else an array of integers of the same size.
llvm::Type *storageTypeFor(const Target &target, llvm::Type *type, const llvm::DataLayout &layout);

/// The legal types that stand for any type, in order.
llvm::SmallVector<llvm::Type *> partTypes(const Target &target, llvm::Type *type,
                                          const llvm::DataLayout &layout);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_TYPES_H
