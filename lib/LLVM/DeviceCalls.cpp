// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/DeviceCalls.h"

#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Signature.h"
#include "spvfit/SPIRV/Reflection.h"

#include <llvm/IR/Module.h>
#include <spirv/unified1/spirv.hpp>

using namespace llvm;

namespace spvfit {
namespace {

struct Row {
  StringRef stem;
  StringRef signature;
};

/// In the order of the enumerators.
constexpr auto rows = std::to_array<Row>({
    {"spvfit.global.id", "uu"},
    {"spvfit.local.id", "uu"},
    {"spvfit.group.id", "uu"},
    {"spvfit.group.count", "uu"},
    {"spvfit.group.size", "uu"},
    {"spvfit.work.dimensions", "u"},
    {"spvfit.barrier", "vu"},
    {"spvfit.mul.high", "uuu"},
    {"spvfit.convert.", "Fcuu"},
    {"spvfit.subgroup.query", "uu"},
    {"spvfit.subgroup.op.", "AAuu"},
    {"spvfit.halves.pack", "uh"},
    {"spvfit.halves.unpack", "hu"},
    {"spvfit.math.", "FFcu"},
    {"spvfit.subgroup.scan.", "AAuu"},
    {"spvfit.subgroup.ballot", "qt"},
    {"spvfit.subgroup.barrier", "vu"},
    {"spvfit.range", "uuu"},
    // Input may not have these, and no function has an empty signature.
    {"spvfit.push.constant", ""},
    {"spvfit.image.read.", ""},
    {"spvfit.image.write.", ""},
    {"spvfit.image.size.", ""},
    {"spvfit.kept.", ""},
});

std::optional<DeviceCall> kindOf(const Function &function) {
  for (auto [index, row] : enumerate(rows))
    if (function.isDeclaration() && function.getName().starts_with(row.stem))
      return static_cast<DeviceCall>(index);
  return std::nullopt;
}

bool hasValidConstants(const CallInst &call, DeviceCall kind) {
  auto isIn = [&](unsigned position, uint32_t first, uint32_t last) {
    return isa<ConstantInt>(call.getArgOperand(position)) && immediateOf(call, position) >= first &&
           immediateOf(call, position) <= last;
  };
  switch (kind) {
  case DeviceCall::WorkDimensions:
  case DeviceCall::MulHigh:
  case DeviceCall::PackHalves:
  case DeviceCall::UnpackHalves:
  case DeviceCall::SubgroupBallot:
    return true;
  case DeviceCall::PushConstant:
  case DeviceCall::ReadImage:
  case DeviceCall::WriteImage:
  case DeviceCall::ImageSize:
  case DeviceCall::Kept:
    return false;
  case DeviceCall::Barrier:
  case DeviceCall::SubgroupBarrier:
    return isIn(0, 0, allFences);
  case DeviceCall::Range:
    return isIn(0, 0, static_cast<uint32_t>(RangeItem::RegionGroupOffset)) && isIn(1, 0, 2);
  case DeviceCall::SubgroupScan:
    return isIn(1, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformLogicalXor) &&
           isIn(2, spv::GroupOperationInclusiveScan, spv::GroupOperationExclusiveScan);
  case DeviceCall::Convert:
    return isIn(1, 0, static_cast<uint32_t>(Signedness::Signed)) &&
           isIn(2, 0, static_cast<uint32_t>(Rounding::Down));
  case DeviceCall::Math:
    if (!isIn(2, 0, numMathFunctions - 1))
      return false;
    return operandsOf(static_cast<MathFunction>(immediateOf(call, 2))) ==
                   MathOperands::FloatAndInteger
               ? call.getArgOperand(1)->getType()->isIntOrIntVectorTy()
               : call.getArgOperand(1)->getType() == call.getType();
  case DeviceCall::SubgroupQuery:
    return isIn(0, spv::BuiltInSubgroupSize, spv::BuiltInSubgroupLocalInvocationId);
  case DeviceCall::Subgroup:
    return isIn(1, spv::OpGroupNonUniformShuffle, spv::OpGroupNonUniformShuffleDown) ||
           (isIn(1, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformLogicalXor) &&
            isIn(2, 0, UINT32_MAX));
  case DeviceCall::GlobalId:
  case DeviceCall::LocalId:
  case DeviceCall::GroupId:
  case DeviceCall::GroupCount:
  case DeviceCall::GroupSize:
    break;
  }
  return isIn(0, 0, 2);
}

std::string overloadSuffix(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return (vector != nullptr ? "v" + std::to_string(vector->getNumElements()) : "") +
         typeName(*type->getScalarType());
}

} // namespace

CallInst *createDeviceCall(IRBuilderBase &builder, DeviceCall kind, Type *result,
                           ArrayRef<Value *> arguments) {
  std::string name = rows[static_cast<size_t>(kind)].stem.str();
  // A stem that ends in a dot is overloaded. Its name has the types that may differ.
  if (name.ends_with('.'))
    name += overloadSuffix(kind == DeviceCall::WriteImage ? arguments.back()->getType() : result) +
            "." + overloadSuffix(arguments[kind == DeviceCall::Math ? 1 : 0]->getType());

  Module &module = *builder.GetInsertBlock()->getModule();
  Function *function = module.getFunction(name);
  if (function == nullptr) {
    const auto parameters = map_to_vector(arguments, [](Value *value) { return value->getType(); });
    function = Function::Create(FunctionType::get(result, parameters, false),
                                GlobalValue::ExternalLinkage, name, module);
    function->setDoesNotThrow();
    function->setWillReturn();
    using enum DeviceCall;
    if (is_contained({Barrier, Subgroup, SubgroupScan, SubgroupBallot, SubgroupBarrier}, kind)) {
      function->setConvergent();
    } else if (kind == ReadImage || kind == WriteImage) {
      function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(
          kind == ReadImage ? ModRefInfo::Ref : ModRefInfo::ModRef));
    } else {
      function->setDoesNotAccessMemory();
      function->setSpeculatable();
    }
    // This keeps the optimizer from merging two calls into one with a phi.
    if (kind != DeviceCall::MulHigh)
      function->addFnAttr(Attribute::NoMerge);
  }
  return builder.CreateCall(function, arguments);
}

Value *createRoundedConversion(IRBuilderBase &builder, Value *value, Signedness signedness,
                               Type *to, Rounding rounding) {
  return createDeviceCall(builder, DeviceCall::Convert, to,
                          {value, builder.getInt32(static_cast<uint32_t>(signedness)),
                           builder.getInt32(static_cast<uint32_t>(rounding))});
}

Value *createMathCall(IRBuilderBase &builder, MathFunction function, ArrayRef<Value *> operands) {
  return createDeviceCall(
      builder, DeviceCall::Math, operands.front()->getType(),
      {operands.front(), operands.back(), builder.getInt32(static_cast<uint32_t>(function))});
}

GroupInstruction groupInstructionOf(const CallInst &call) {
  Value *value = call.getArgOperand(0);
  if (deviceCallOf(call) == DeviceCall::SubgroupBallot)
    return {spv::OpGroupNonUniformBallot, {}, {value}};
  const uint32_t opcode = immediateOf(call, 1);
  if (deviceCallOf(call) == DeviceCall::SubgroupScan)
    return {opcode, immediateOf(call, 2), {value}};
  if (opcode <= spv::OpGroupNonUniformShuffleDown)
    return {opcode, {}, {value, call.getArgOperand(2)}};
  if (immediateOf(call, 2) == 0)
    return {opcode, spv::GroupOperationReduce, {value}};
  return {opcode, spv::GroupOperationClusteredReduce, {value, call.getArgOperand(2)}};
}

std::optional<DeviceCall> deviceCallOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? kindOf(*callee) : std::nullopt;
}

Status checkDeviceCalls(const Module &module) {
  for (const Function &function : module) {
    const std::optional<DeviceCall> kind = kindOf(function);
    if (!kind)
      continue;
    if (!hasSignature(*function.getFunctionType(), rows[static_cast<size_t>(*kind)].signature))
      return Diagnostic{"'" + function.getName().str() +
                            "' is spvfit's own name, for a function of another type; rename it",
                        locationOf(function)};
    for (const User *user : function.users())
      if (const auto *call = dyn_cast<CallInst>(user); call != nullptr &&
                                                       call->getCalledFunction() == &function &&
                                                       !hasValidConstants(*call, *kind))
        return refuse(*call, "an argument must be a constant within its range");
  }
  return Success{};
}

} // namespace spvfit
