// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Initializer.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace spvfit {
namespace {

struct Image {
  bool write(Constant &constant, uint64_t bit) {
    if (constant.isNullValue() || isa<UndefValue>(constant))
      return true;
    if (isa<ConstantExpr, GlobalValue>(constant))
      return writeExpression(constant, bit);
    if (constant.getType()->isAggregateType() || constant.getType()->isVectorTy())
      return writeMembers(constant, bit);
    if (const auto *integer = dyn_cast<ConstantInt>(&constant))
      bits.insertBits(integer->getValue(), bit);
    else if (const auto *number = dyn_cast<ConstantFP>(&constant))
      bits.insertBits(number->getValueAPF().bitcastToAPInt(), bit);
    else
      return false;
    return true;
  }

  bool writeMembers(Constant &constant, uint64_t bit) {
    Type *type = constant.getType();
    for (unsigned i = 0; Constant *member = constant.getAggregateElement(i); ++i) {
      uint64_t offset = i * layout.getTypeAllocSizeInBits(member->getType());
      if (type->isVectorTy())
        offset = i * layout.getTypeSizeInBits(member->getType());
      else if (auto *structure = dyn_cast<StructType>(type))
        offset = layout.getStructLayout(structure)->getElementOffsetInBits(i);
      if (!write(*member, bit + offset))
        return false;
    }
    return true;
  }

  bool writeExpression(Constant &constant, uint64_t bit) {
    const Value *pointer = &constant;
    if (const auto *conversion = dyn_cast<PtrToIntOperator>(pointer))
      pointer = conversion->getPointerOperand();
    if (pointer->getType()->isPointerTy()) {
      APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
      const Value *base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
      if (const std::optional<uint64_t> address = addressOf(*base, offset.getBitWidth())) {
        bits.insertBits(
            (offset + *address).zextOrTrunc(layout.getTypeSizeInBits(constant.getType())), bit);
        return true;
      }
    }
    Constant *folded = ConstantFoldConstant(&constant, layout);
    return !isa<ConstantExpr, GlobalValue>(folded) && write(*folded, bit);
  }

  const DataLayout &layout;
  AddressOf addressOf;
  APInt bits;
};

} // namespace

Result<Constant *> flattenInitializer(Constant &initializer, ArrayType *type,
                                      const DataLayout &layout, AddressOf addressOf) {
  if (initializer.isNullValue() || isa<UndefValue>(initializer))
    return Constant::getNullValue(type);
  Image image{layout, addressOf, APInt(layout.getTypeAllocSizeInBits(type), 0)};
  if (!image.write(initializer, 0))
    return Diagnostic{
        "its initializer holds an address or an expression that cannot be given as words"};
  const unsigned width = type->getElementType()->getIntegerBitWidth();
  SmallVector<Constant *> cells;
  for (unsigned bit = 0; bit < image.bits.getBitWidth(); bit += width)
    cells.push_back(ConstantInt::get(type->getContext(), image.bits.extractBits(width, bit)));
  return ConstantArray::get(type, cells);
}

} // namespace spvfit
