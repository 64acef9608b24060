// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/OpenCL/Builtins.h"

#include "BuiltinCall.h"
#include "OpenCL/BackEnd/Library.h"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace spvfit {

BuiltinCall::BuiltinCall(CallInst &call, StringRef name, StringRef parameters, const Target &target)
    : IRBuilder(&call), call(call), name(name), parameters(parameters), target(target) {}

Value *BuiltinCall::operator[](unsigned position) {
  Value *argument = raw(position);
  const auto *vector = dyn_cast<FixedVectorType>(resultType());
  return vector == nullptr || argument->getType()->isVectorTy()
             ? argument
             : CreateVectorSplat(vector->getNumElements(), argument);
}

Value *BuiltinCall::bitsOf(Value *value) {
  Type *type = value->getType();
  return CreateBitCast(value, type->getWithNewType(getIntNTy(type->getScalarSizeInBits())));
}

Value *lowerByTable(BuiltinCall &call, std::span<const BuiltinRow> rows, StringRef name) {
  for (const BuiltinRow &row : rows)
    if (row.name == name && call.has(row.signature))
      return row.lower(call);
  return nullptr;
}

Value *lowerBuiltin(BuiltinCall &call) {
  for (auto *family :
       {lowerSpirvBuiltin, lowerWorkItemBuiltin, lowerSubgroupBuiltin, lowerWorkGroupBuiltin,
        lowerImageBuiltin, lowerAtomicBuiltin, lowerConversionBuiltin, lowerIntegerBuiltin,
        lowerRelationalBuiltin, lowerMathBuiltin})
    if (Value *value = family(call))
      return value;
  return nullptr;
}

static void lowerCall(BuiltinCall &builtin) {
  Value *value = lowerBuiltin(builtin);
  if (value == nullptr)
    return;
  if (!builtin.resultType()->isVoidTy())
    builtin.call.replaceAllUsesWith(value);
  builtin.call.eraseFromParent();
}

void lowerOpenCLBuiltins(Module &module, const Target &target,
                         std::array<uint32_t, 3> globalOffset) {
  lowerOpenCLBuiltinsFor(module, target, {.globalOffset = globalOffset});
}

void lowerOpenCLBuiltinsFor(Module &module, const Target &target,
                            const InterfaceOptions &interface) {
  if (!target.traits().hasOpenCLBuiltins && any_of(module.globals(), [](GlobalVariable &variable) {
        return variable.getName().starts_with("__spirv_BuiltIn");
      }))
    replaceBuiltinVariables(module);
  for (Function &function : module) {
    if (!function.isDeclaration() ||
        (!function.getName().starts_with("_Z") && !function.getName().starts_with("__spirv_")))
      continue;
    const std::string signature = demangle(function.getName());
    const auto [name, parameters] = splitSignature(signature);
    for (User *user : make_early_inc_range(function.users()))
      if (auto *call = dyn_cast<CallInst>(user);
          call != nullptr && call->getCalledFunction() == &function) {
        BuiltinCall builtin(*call, name, parameters, target);
        builtin.interface = interface;
        lowerCall(builtin);
      }
  }
}

} // namespace spvfit
