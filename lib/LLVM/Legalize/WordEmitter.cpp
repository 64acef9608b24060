// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordEmitter.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Formulas.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace spvfit {

Node WordEmitter::input(Value *value, KnownBits known) {
  const bool isFlag = value->getType()->isIntegerTy(1);
  if (const auto *constant = dyn_cast<ConstantInt>(value))
    return isFlag ? graph.flag(constant->isOne()) : graph.word(constant->getZExtValue());
  const Node node = isFlag ? graph.flagInput() : graph.input(known);
  if (!node.isConstant())
    bind(node, value);
  return node;
}

Parts WordEmitter::materializeAll(const Nodes &nodes) {
  return map_to_vector<4>(nodes, [&](Node node) { return materialize(node); });
}

BasicBlock *WordEmitter::createBlock(const Twine &name) const {
  BasicBlock *current = builder.GetInsertBlock();
  return BasicBlock::Create(builder.getContext(), name, current->getParent(),
                            current->getNextNode());
}

Parts WordEmitter::emitLoop(ArrayRef<Value *> initial, function_ref<Trip(ArrayRef<Value *>)> body) {
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *header = createBlock("loop");
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  Parts state;
  for (Value *value : initial) {
    PHINode *phi = builder.CreatePHI(value->getType(), 2);
    phi->addIncoming(value, before);
    state.push_back(phi);
  }

  const Trip trip = body(state);
  for (auto [phi, next] : zip(state, trip.next))
    cast<PHINode>(phi)->addIncoming(next, builder.GetInsertBlock());
  BasicBlock *after = createBlock("done");
  builder.CreateCondBr(trip.isLast, after, header);
  builder.SetInsertPoint(after);
  return trip.next;
}

Function *WordEmitter::functionFor(const Routine &routine) {
  Module &module = *builder.GetInsertBlock()->getModule();
  const std::string name = "spvfit." + routine.name;
  if (Function *existing = module.getFunction(name))
    return existing;

  Type *word = builder.getInt32Ty();
  Type *result =
      returnTypeFor(module.getContext(), SmallVector<Type *>(routine.results.size(), word));
  Function *function = Function::Create(
      FunctionType::get(result, SmallVector<Type *>(routine.parameters.size(), word), false),
      GlobalValue::InternalLinkage, name, module);
  function->setCallingConv(CallingConv::SPIR_FUNC);
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();

  IRBuilder<> inner(BasicBlock::Create(module.getContext(), "entry", function));
  WordEmitter body(routine.parameters.front().graph(), inner);
  const Parts arguments(make_pointer_range(function->args()));
  auto runOnce = [&](ArrayRef<Value *> carried) {
    for (auto [position, parameter] : enumerate(routine.parameters))
      body.bind(parameter, position < carried.size() ? carried[position] : arguments[position]);
    return body.materializeAll(routine.results);
  };
  if (routine.isGuarded) {
    BasicBlock *entry = inner.GetInsertBlock();
    BasicBlock *after = body.createBlock("done");
    BasicBlock *guarded = body.createBlock("guarded");
    inner.CreateCondBr(inner.CreateIsNotNull(arguments.back()), guarded, after);
    inner.SetInsertPoint(guarded);
    Parts results = runOnce({});
    inner.CreateBr(after);
    inner.SetInsertPoint(after);
    for (auto [value, otherwise] : zip(results, arguments)) {
      PHINode *phi = inner.CreatePHI(word, 2);
      phi->addIncoming(otherwise, entry);
      phi->addIncoming(std::exchange(value, phi), guarded);
    }
    createReturn(inner, results);
    return function;
  }
  if (routine.trips == 1) {
    createReturn(inner, runOnce({}));
    return function;
  }

  Parts initial(ArrayRef(arguments).take_front(routine.results.size()));
  initial.push_back(inner.getInt32(0));
  const Parts final = body.emitLoop(initial, [&](ArrayRef<Value *> state) {
    Parts next = runOnce(state.drop_back());
    next.push_back(inner.CreateAdd(state.back(), inner.getInt32(1)));
    return Trip{next, inner.CreateICmpEQ(next.back(), inner.getInt32(routine.trips))};
  });
  createReturn(inner, ArrayRef(final).drop_back());
  return function;
}

Value *WordEmitter::emit(Node node, std::span<Value *const> operands) {
  Value *a = operands.empty() ? nullptr : operands[0];
  Value *b = operands.size() < 2 ? nullptr : operands[1];
  Type *word = builder.getInt32Ty();
  auto asFloat = [&](Value *bits) {
    auto *cast = dyn_cast<BitCastInst>(bits);
    return cast != nullptr && cast->getSrcTy()->isFloatTy()
               ? cast->getOperand(0)
               : builder.CreateBitCast(bits, builder.getFloatTy());
  };
  auto onFloats = [&](Instruction::BinaryOps opcode, bool mayFuse) {
    FastMathFlags flags;
    flags.setAllowContract(mayFuse);
    Value *left = asFloat(a);
    return builder.CreateBitCast(builder.CreateBinOpFMF(opcode, left, asFloat(b), flags), word);
  };
  Type *pair = FixedVectorType::get(builder.getFloatTy(), 2);
  switch (node.opcode()) {
  case Opcode::Constant:
    return builder.getIntN(node.bits(), node.immediate());
  case Opcode::Input: // Bound when it was made.
    break;
  case Opcode::Add:
    return builder.CreateAdd(a, b);
  case Opcode::Sub:
    return builder.CreateSub(a, b);
  case Opcode::Mul:
    return builder.CreateMul(a, b);
  case Opcode::MulHigh:
    return createDeviceCall(builder, DeviceCall::MulHigh, word, {a, b});
  case Opcode::Carry:
    return builder.CreateZExt(builder.CreateICmpULT(builder.CreateAdd(a, b), a), word);
  case Opcode::Borrow:
    return builder.CreateZExt(builder.CreateICmpULT(a, b), word);
  case Opcode::UDiv:
    return builder.CreateUDiv(a, b);
  case Opcode::URem:
    return builder.CreateURem(a, b);
  case Opcode::SDiv:
    return builder.CreateSDiv(a, b);
  case Opcode::And:
    return builder.CreateAnd(a, b);
  case Opcode::Or:
    return builder.CreateOr(a, b);
  case Opcode::Xor:
    return builder.CreateXor(a, b);
  case Opcode::Shl:
    return builder.CreateShl(a, b);
  case Opcode::LShr:
    return builder.CreateLShr(a, b);
  case Opcode::AShr:
    return builder.CreateAShr(a, b);
  case Opcode::Equal:
    return builder.CreateICmpEQ(a, b);
  case Opcode::ULess:
    return builder.CreateICmpULT(a, b);
  case Opcode::SLess:
    return builder.CreateICmpSLT(a, b);
  case Opcode::Select:
    return builder.CreateSelect(a, b, operands[2]);
  case Opcode::BitCount:
    return builder.CreateUnaryIntrinsic(Intrinsic::ctpop, a);
  case Opcode::BitReverse:
    return builder.CreateUnaryIntrinsic(Intrinsic::bitreverse, a);
  case Opcode::HighestBit:
    return builder.CreateSub(builder.getInt32(31),
                             builder.CreateBinaryIntrinsic(Intrinsic::ctlz, a, builder.getFalse()));
  case Opcode::IntToFloat:
    return builder.CreateBitCast(builder.CreateSIToFP(a, builder.getFloatTy()), word);
  case Opcode::FloatToInt:
    return builder.CreateFPToSI(asFloat(a), word);
  case Opcode::WordToFloat:
    return builder.CreateBitCast(builder.CreateUIToFP(a, builder.getFloatTy()), word);
  case Opcode::FloatAdd:
  case Opcode::RoundedAdd:
    return onFloats(Instruction::FAdd, node.is(Opcode::FloatAdd));
  case Opcode::FloatMul:
  case Opcode::RoundedMul:
    return onFloats(Instruction::FMul, node.is(Opcode::FloatMul));
  case Opcode::FloatDiv:
    return onFloats(Instruction::FDiv, /*mayFuse=*/true);
  case Opcode::FloatSqrt:
    return builder.CreateBitCast(createDeviceRoot(builder, asFloat(a)), word);
  case Opcode::InverseSqrt:
    return builder.CreateBitCast(createDeviceInverseRoot(builder, asFloat(a)), word);
  case Opcode::RoundEven:
    return builder.CreateBitCast(builder.CreateUnaryIntrinsic(Intrinsic::roundeven, asFloat(a)),
                                 word);
  case Opcode::MultiplyAdd: {
    const auto numbers = map_to_vector(operands, asFloat);
    return builder.CreateBitCast(
        builder.CreateIntrinsic(builder.getFloatTy(), Intrinsic::fmuladd, numbers), word);
  }
  case Opcode::PackHalves: {
    Value *both = Constant::getNullValue(pair);
    for (auto [lane, bits] : enumerate(operands))
      both = builder.CreateInsertElement(both, asFloat(bits), builder.getInt32(lane));
    return createDeviceCall(builder, DeviceCall::PackHalves, word, both);
  }
  case Opcode::UnpackHalf:
    return builder.CreateBitCast(
        builder.CreateExtractElement(createDeviceCall(builder, DeviceCall::UnpackHalves, pair, a),
                                     b),
        word);
  case Opcode::Call: {
    CallInst *call =
        builder.CreateCall(functionFor(node.routine()), {operands.data(), operands.size()});
    call->setCallingConv(CallingConv::SPIR_FUNC);
    return call;
  }
  case Opcode::Result:
    return a->getType()->isStructTy() ? builder.CreateExtractValue(a, node.immediate()) : a;
  }
  return PoisonValue::get(word);
}

Type *returnTypeFor(LLVMContext &context, ArrayRef<Type *> parts) {
  if (parts.empty())
    return Type::getVoidTy(context);
  return parts.size() == 1 ? parts.front() : StructType::get(context, parts);
}

void createReturn(IRBuilderBase &builder, ArrayRef<Value *> parts) {
  if (parts.empty())
    builder.CreateRetVoid();
  else if (parts.size() == 1)
    builder.CreateRet(parts.front());
  else
    builder.CreateAggregateRet(parts.data(), parts.size());
}

Parts unpackResults(IRBuilderBase &builder, Value *returned) {
  const Type *type = returned->getType();
  if (!type->isStructTy())
    return type->isVoidTy() ? Parts() : Parts{returned};
  Parts parts;
  for (unsigned i = 0; i < type->getStructNumElements(); ++i)
    parts.push_back(builder.CreateExtractValue(returned, i));
  return parts;
}

} // namespace spvfit
