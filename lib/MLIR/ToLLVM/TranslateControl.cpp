// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// scf, returns and calls. Upstream's lowering of scf to branches is quadratic.

#include "Translate.h"

#include <mlir/Dialect/SPIRV/IR/SPIRVOps.h>

namespace spvfit::mlirhost {

/// A memref's type need not name the address space that its object is in.
LlvmValues Translator::operandsAs(ValueRange operands, TypeRange types) {
  LlvmValues converted;
  for (auto [operand, type] : zip(operands, types)) {
    llvm::Value *value = values.lookup(operand);
    converted.push_back(isa<MemRefType>(type)
                            ? builder.CreatePointerBitCastOrAddrSpaceCast(value, typeOf(type))
                            : value);
  }
  return converted;
}

Translator::Join Translator::createJoin(TypeRange types) {
  Join join{
      llvm::BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent()),
      SmallVector<Type>(types),
      {}};
  for (Type type : types)
    join.phis.push_back(llvm::PHINode::Create(typeOf(type), 2, "", join.block));
  return join;
}

llvm::BasicBlock *Translator::edgeTo(const Join &join, ValueRange operands) {
  for (auto [phi, value] : zip(join.phis, operandsAs(operands, join.types)))
    cast<llvm::PHINode>(phi)->addIncoming(value, builder.GetInsertBlock());
  return join.block;
}

void Translator::enter(const Join &join, ValueRange names) {
  builder.SetInsertPoint(join.block);
  for (auto [name, phi] : zip(names, join.phis))
    values[name] = phi;
}

LogicalResult Translator::translateRegion(Region &region) {
  return success(region.empty() || all_of(region.front().without_terminator(), [&](Operation &op) {
                   return succeeded(translateOperation(&op));
                 }));
}

std::optional<LlvmValues> Translator::translateIf(scf::IfOp op) {
  const std::array arms{createJoin({}), createJoin({})};
  const Join merge = createJoin(op.getResultTypes());
  builder.CreateCondBr(values.lookup(op.getCondition()), arms[0].block, arms[1].block);
  for (auto [arm, region] : zip(arms, op->getRegions())) {
    enter(arm, {});
    if (failed(translateRegion(region)))
      return std::nullopt;
    builder.CreateBr(edgeTo(merge, region.empty() ? ValueRange()
                                                  : region.front().getTerminator()->getOperands()));
  }
  enter(merge, {});
  return merge.phis;
}

std::optional<LlvmValues> Translator::translateFor(scf::ForOp op) {
  const Join head = createJoin(op.getBody()->getArgumentTypes());
  const Join body = createJoin({});
  const Join after = createJoin({});
  auto startingWith = [](Value first, ValueRange rest) {
    Values all{first};
    append_range(all, rest);
    return all;
  };
  builder.CreateBr(edgeTo(head, startingWith(op.getLowerBound(), op.getInitArgs())));
  enter(head, op.getBody()->getArguments());
  builder.CreateCondBr(builder.CreateICmpSLT(head.phis[0], values.lookup(op.getUpperBound())),
                       body.block, after.block);

  enter(body, {});
  if (failed(translateRegion(op.getRegion())))
    return std::nullopt;
  locate(op);
  edgeTo(head, startingWith(op.getInductionVar(), op.getYieldedValues()));
  cast<llvm::PHINode>(head.phis[0])
      ->setIncomingValue(1, builder.CreateAdd(head.phis[0], values.lookup(op.getStep())));
  builder.CreateBr(head.block);
  enter(after, {});
  return LlvmValues(drop_begin(head.phis));
}

std::optional<LlvmValues> Translator::translateWhile(scf::WhileOp op) {
  const Join head = createJoin(op.getInits().getTypes());
  const Join body = createJoin({});
  const Join after = createJoin({});
  builder.CreateBr(edgeTo(head, op.getInits()));
  enter(head, op.getBeforeArguments());
  if (failed(translateRegion(op.getBefore())))
    return std::nullopt;
  LlvmValues passed = operandsAs(op.getConditionOp().getArgs(), op.getResultTypes());
  builder.CreateCondBr(values.lookup(op.getConditionOp().getCondition()), body.block, after.block);

  enter({body.block, {}, passed}, op.getAfterArguments());
  if (failed(translateRegion(op.getAfter())))
    return std::nullopt;
  builder.CreateBr(edgeTo(head, op.getYieldOp().getOperands()));
  enter(after, {});
  return passed;
}

std::optional<LlvmValues> Translator::translateControl(Operation *op, const LlvmValues &in) {
  if (auto choice = dyn_cast<scf::IfOp>(op))
    return translateIf(choice);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return translateFor(loop);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return translateWhile(loop);
  if (isa<func::ReturnOp, gpu::ReturnOp, spirv::ReturnValueOp>(op))
    return LlvmValues{
        in.empty() ? builder.CreateRetVoid()
                   : builder.CreateRet(operandsAs(op->getOperands(), op->getOperandTypes())[0])};
  if (auto choice = dyn_cast<arith::SelectOp>(op)) {
    const LlvmValues arms =
        operandsAs(op->getOperands().drop_front(), {choice.getType(), choice.getType()});
    return LlvmValues{builder.CreateSelect(in[0], arms[0], arms[1])};
  }

  if (!isa<func::CallOp, spirv::FunctionCallOp>(op))
    return std::nullopt;
  auto *callee = cast_if_present<llvm::Function>(
      symbols.lookup(op->getAttrOfType<FlatSymbolRefAttr>("callee").getValue()));
  if (callee == nullptr || callee->getSubprogram() == nullptr) // It has no definition.
    return std::nullopt;
  llvm::CallInst *result = builder.CreateCall(callee, in);
  result->setCallingConv(callee->getCallingConv());
  return LlvmValues{result};
}

} // namespace spvfit::mlirhost
