// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tables.h"

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Interface.h"
#include "LLVM/Legalize/Initializer.h"

using namespace llvm;

namespace spvfit {

static constexpr StringLiteral bufferAttribute = "spvfit-tables";
/// That of the widest access.
static constexpr uint64_t tableAlignment = 16;

bool isInInitializer(const Value &value) {
  return any_of(value.users(), [](const User *user) {
    return isa<GlobalVariable>(user) || (isa<Constant>(user) && isInInitializer(*user));
  });
}

bool suitsTableBuffer(const GlobalVariable &variable) {
  if (!variable.hasInitializer() || variable.use_empty() ||
      variable.getAddressSpace() == LocalSpace ||
      (!variable.isConstant() && variable.getAddressSpace() != ConstantSpace))
    return false;
  const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  return bytes > largestSmallTable && bytes <= maxVariableBytes &&
         !variable.getInitializer()->needsRelocation() && !isInInitializer(variable);
}

std::vector<uint8_t> moveTablesToBuffer(Module &module, uint64_t limit) {
  Type *byte = Type::getInt8Ty(module.getContext());
  std::vector<uint8_t> contents;
  SmallVector<std::pair<GlobalVariable *, uint64_t>> places;
  for (GlobalVariable &table : make_filter_range(module.globals(), suitsTableBuffer)) {
    const uint64_t start =
        alignTo(contents.size(), std::max(table.getAlign().valueOrOne(), Align(tableAlignment)));
    const uint64_t size =
        alignTo(module.getDataLayout().getTypeAllocSize(table.getValueType()), tableAlignment);
    if (start + size > limit)
      continue;
    const Result<Constant *> flat = flattenInitializer(
        *table.getInitializer(), ArrayType::get(byte, size), module.getDataLayout(),
        [](const Value &, unsigned) { return std::nullopt; });
    if (!flat) // It stays, and is refused as any other variable would be.
      continue;
    contents.resize(start + size);
    if (const auto *bytes = dyn_cast<ConstantDataArray>(*flat))
      copy(bytes->getRawDataValues(), &contents[start]);
    places.emplace_back(&table, start);
  }
  if (places.empty())
    return {};

  auto *buffer = new GlobalVariable(module, ArrayType::get(byte, contents.size()), true,
                                    GlobalValue::ExternalLinkage, nullptr, "spvfit.tables", nullptr,
                                    GlobalValue::NotThreadLocal, ConstantSpace);
  buffer->addAttribute(bufferAttribute);
  buffer->setAlignment(Align(tableAlignment));
  for (auto [table, start] : places) {
    Constant *place = ConstantExpr::getInBoundsGetElementPtr(
        byte, buffer, ConstantInt::get(Type::getInt32Ty(module.getContext()), start));
    table->replaceAllUsesWith(ConstantExpr::getPointerCast(place, table->getType()));
    table->eraseFromParent();
  }
  return contents;
}

bool isTableBuffer(const Value &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable != nullptr && variable->hasAttribute(bufferAttribute);
}

} // namespace spvfit
