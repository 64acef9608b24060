// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StoredAddresses.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>

#include <set>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral standInName = "spvfit.address";

Constant *hide(Constant *cell, GlobalVariable &table) {
  auto *expression = dyn_cast<ConstantExpr>(cell);
  if (expression == nullptr)
    return cell;
  Constant *offset = Constant::getNullValue(cell->getType());
  if (expression->getOpcode() == Instruction::Add) {
    offset = expression->getOperand(1);
    expression = cast<ConstantExpr>(expression->getOperand(0));
  }
  Constant *pair = ConstantStruct::getAnon({expression->getOperand(0), offset});
  auto *standIn = new GlobalVariable(*table.getParent(), pair->getType(), table.isConstant(),
                                     GlobalValue::InternalLinkage, pair, standInName, &table,
                                     GlobalValue::NotThreadLocal, table.getAddressSpace());
  return ConstantExpr::getPtrToInt(standIn, cell->getType());
}

} // namespace

void hideStoredAddresses(Module &module) {
  for (GlobalVariable &table : module.globals()) {
    auto *cells =
        table.hasInitializer() ? dyn_cast<ConstantArray>(table.getInitializer()) : nullptr;
    if (cells != nullptr && cells->getType()->getElementType()->isIntegerTy())
      table.setInitializer(ConstantArray::get(
          cells->getType(), map_to_vector(cells->operand_values(), [&](Value *cell) {
            return hide(cast<Constant>(cell), table);
          })));
  }
}

void restoreStoredAddresses(spirv::Module &module) {
  std::set<spirv::Id> standIns;
  for (const spirv::Instruction &name : module.debug)
    if (name.opcode == spv::OpName &&
        spirv::readString(std::span(name.operands).subspan(1)).starts_with(standInName))
      standIns.insert(name.operands.front().id());
  if (standIns.empty())
    return;

  std::map<spirv::Id, spirv::Operands> operandsOf;
  for (spirv::Instruction &global : std::exchange(module.globals, {})) {
    operandsOf[global.result] = global.operands;
    if (global.opcode == spv::OpSpecConstantOp && global.operands[0].word == spv::OpConvertPtrToU &&
        standIns.contains(global.operands[1].id())) {
      const spirv::Id initializer = operandsOf[global.operands[1].id()].back().id();
      const spirv::Operands &pair = operandsOf[initializer];
      const spirv::Id base = module.newId();
      module.globals.push_back({spv::OpSpecConstantOp,
                                global.type,
                                base,
                                {uint32_t{spv::OpConvertPtrToU}, pair.front()}});
      global.operands = {uint32_t{spv::OpIAdd}, base, pair.back()};
    }
    module.globals.push_back(std::move(global));
  }
}

} // namespace spvfit
