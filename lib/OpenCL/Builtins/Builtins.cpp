// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/OpenCL/Builtins.h"

#include "BuiltinCall.h"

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

static void lowerCall(BuiltinCall &builtin) {
  CallInst &call = builtin.call;
  for (auto *family : {lowerWorkItemBuiltin, lowerSubgroupBuiltin, lowerWorkGroupBuiltin,
                       lowerImageBuiltin, lowerAtomicBuiltin, lowerConversionBuiltin,
                       lowerIntegerBuiltin, lowerRelationalBuiltin, lowerMathBuiltin}) {
    Value *value = family(builtin);
    if (value == nullptr)
      continue;
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(value);
    call.eraseFromParent();
    return;
  }
}

void lowerOpenCLBuiltins(Module &module, const Target &target,
                         std::array<uint32_t, 3> globalOffset) {
  lowerOpenCLBuiltinsFor(module, target, {.globalOffset = globalOffset});
}

void lowerOpenCLBuiltinsFor(Module &module, const Target &target,
                            const InterfaceOptions &interface) {
  for (Function &function : module) {
    if (!function.isDeclaration() || !function.getName().starts_with("_Z"))
      continue;
    const std::string signature = demangle(function.getName());
    const auto [name, parameters] = StringRef(signature).rtrim(')').split('(');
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
