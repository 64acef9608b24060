// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Initializer.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// A pointer into a global, and where the image holds it.
struct Relocation {
  GlobalVariable *global;
  APInt offset;
  PointerType *type;
  uint64_t bit;
  uint64_t width;
};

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
    Value *pointer = &constant;
    if (auto *conversion = dyn_cast<PtrToIntOperator>(pointer))
      pointer = conversion->getPointerOperand();
    if (isa<ConstantPointerNull>(pointer->stripPointerCasts()))
      return true;
    if (pointer->getType()->isPointerTy()) {
      APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
      auto *base = dyn_cast<GlobalVariable>(
          pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
      if (base != nullptr &&
          writeAddress(*this, {base, offset, cast<PointerType>(pointer->getType()), bit,
                               layout.getTypeSizeInBits(constant.getType())}))
        return true;
    }
    Constant *folded = ConstantFoldConstant(&constant, layout);
    return !isa<ConstantExpr, GlobalValue>(folded) && write(*folded, bit);
  }

  const DataLayout &layout;
  function_ref<bool(Image &, const Relocation &)> writeAddress;
  APInt bits;
};

Result<Constant *> flatten(Constant &initializer, ArrayType *type, const DataLayout &layout,
                           function_ref<bool(Image &, const Relocation &)> writeAddress,
                           const DenseMap<uint64_t, Constant *> &symbolicCells) {
  if (initializer.isNullValue() || isa<UndefValue>(initializer))
    return Constant::getNullValue(type);
  Image image{layout, writeAddress, APInt(layout.getTypeAllocSizeInBits(type), 0)};
  if (!image.write(initializer, 0))
    return Diagnostic{
        "its initializer holds an address or an expression that cannot be given as words"};
  const unsigned width = type->getElementType()->getIntegerBitWidth();
  SmallVector<Constant *> cells;
  for (unsigned bit = 0; bit < image.bits.getBitWidth(); bit += width)
    cells.push_back(symbolicCells.lookup_or(
        bit, ConstantInt::get(type->getContext(), image.bits.extractBits(width, bit))));
  return ConstantArray::get(type, cells);
}

} // namespace

Result<Constant *> flattenInitializer(Constant &initializer, ArrayType *type,
                                      const DataLayout &layout, AddressOf addressOf) {
  return flatten(
      initializer, type, layout,
      [&](Image &image, const Relocation &to) {
        const std::optional<uint64_t> address = addressOf(*to.global, to.offset.getBitWidth());
        if (address)
          image.bits.insertBits((to.offset + *address).zextOrTrunc(to.width), to.bit);
        return address.has_value();
      },
      DenseMap<uint64_t, Constant *>());
}

Result<Constant *> flattenWithAddresses(Constant &initializer, ArrayType *type,
                                        const DataLayout &layout) {
  Type *cell = type->getElementType();
  DenseMap<uint64_t, Constant *> addresses;
  auto keep = [&](Image &, const Relocation &to) {
    if (to.width != cell->getIntegerBitWidth() || to.bit % to.width != 0)
      return false;
    Constant *base = ConstantExpr::getPointerCast(to.global, to.type);
    addresses[to.bit] =
        ConstantExpr::getAdd(ConstantExpr::getPtrToInt(base, cell),
                             ConstantInt::get(cell, to.offset.sextOrTrunc(to.width)));
    return true;
  };
  return flatten(initializer, type, layout, keep, addresses);
}

} // namespace spvfit
