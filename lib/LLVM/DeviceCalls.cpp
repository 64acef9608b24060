// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/DeviceCalls.h"

#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace spvfit {
namespace {

/// In the order of the enumerators.
constexpr std::array<StringRef, 11> stems{
    "spvfit.global.id",  "spvfit.local.id",        "spvfit.group.id",    "spvfit.group.count",
    "spvfit.group.size", "spvfit.work.dimensions", "spvfit.barrier",     "spvfit.mul.high",
    "spvfit.convert.",   "spvfit.subgroup.query",  "spvfit.subgroup.op."};

std::string overloadSuffix(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return (vector != nullptr ? "v" + std::to_string(vector->getNumElements()) : "") +
         typeName(*type->getScalarType());
}

} // namespace

CallInst *createDeviceCall(IRBuilderBase &builder, DeviceCall kind, Type *result,
                           ArrayRef<Value *> arguments) {
  std::string name = stems[static_cast<size_t>(kind)].str();
  if (kind == DeviceCall::Convert || kind == DeviceCall::Subgroup)
    name += overloadSuffix(result) + "." + overloadSuffix(arguments.front()->getType());

  Module &module = *builder.GetInsertBlock()->getModule();
  Function *function = module.getFunction(name);
  if (function == nullptr) {
    const auto parameters = map_to_vector(arguments, [](Value *value) { return value->getType(); });
    function = Function::Create(FunctionType::get(result, parameters, false),
                                GlobalValue::ExternalLinkage, name, module);
    function->setDoesNotThrow();
    function->setWillReturn();
    if (kind == DeviceCall::Barrier || kind == DeviceCall::Subgroup) {
      function->setConvergent();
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

std::optional<DeviceCall> deviceCallOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isDeclaration())
    return std::nullopt;
  for (auto [index, stem] : enumerate(stems))
    if (callee->getName().starts_with(stem))
      return static_cast<DeviceCall>(index);
  return std::nullopt;
}

} // namespace spvfit
