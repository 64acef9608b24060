// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Refusals that need no analysis of pointers.

#include "Core/Target/Action.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"
#include "LLVM/ForVulkan/Specialize.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

Status checkMachine(const Module &module) {
  const Triple &triple = module.getTargetTriple();
  const Location location{module.getModuleIdentifier()};
  if (triple.getArch() != Triple::UnknownArch && !triple.isSPIROrSPIRV())
    return Diagnostic{"the module is for '" + triple.str() +
                          "'; compile it for spir, spir64, spirv32 or spirv64. The command also "
                          "takes nvptx64 and amdgcn",
                      location};
  const DataLayout &layout = module.getDataLayout();
  for (unsigned space = PrivateSpace; space <= GenericSpace; ++space)
    if (const unsigned bits = layout.getPointerSizeInBits(space);
        layout.isBigEndian() || (bits != 32 && bits != 64))
      return Diagnostic{"the data layout must be little-endian, with 32- or 64-bit pointers",
                        location};
  return Success{};
}

/// Code that runs without being a kernel or being called would be dropped as unused.
Status checkEntryPoints(const Module &module) {
  for (const Function &function : module) {
    if (isKernel(function) && !function.hasName())
      return Diagnostic{"a kernel has no name, which its entry point needs", locationOf(function)};
    if (function.hasFnAttribute("hlsl.shader") && !isKernel(function))
      return Diagnostic{"'" + sourceName(function) +
                            "' is an HLSL entry point; give the module to spvfit's plugin "
                            "and then to llc, or give spvfit its SPIR-V",
                        locationOf(function)};
  }
  for (const char *name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (const GlobalVariable *list = module.getNamedGlobal(name);
        list != nullptr && list->hasInitializer() && !list->getInitializer()->isNullValue())
      return Diagnostic{"a device runs no constructors or destructors of globals; give each a "
                        "constant initializer",
                        {module.getModuleIdentifier()}};
  return Success{};
}

const Type *findUnknownType(const Type *type, const Target &target) {
  if (type->isAggregateType()) {
    for (const Type *inner : type->subtypes())
      if (const Type *unknown = findUnknownType(inner, target))
        return unknown;
    return nullptr;
  }
  const bool isKnown = tryScalarOf(type) || isOpaque(target, type) || type->isVoidTy() ||
                       type->isLabelTy() || type->isMetadataTy();
  return isKnown ? nullptr : type;
}

/// A call out of the module: only the device can do it.
bool needsDeviceArithmetic(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledFunction()->isDeclaration() &&
         !isa<IntrinsicInst>(call) && !deviceCallOf(*call);
}

bool isLeftToOpenCL(const Function &function) {
  const std::string name = sourceName(function);
  return name == "printf" ||
         any_of(std::array{"_pipe", "__enqueue_kernel", "__get_kernel_", "get_default_queue",
                           "ndrange_"},
                [&](const char *part) { return StringRef(name).contains(part); });
}

Status checkOperation(const Instruction &instruction, const Target &target) {
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    const Function *callee = call->getCalledFunction();
    if (callee == nullptr)
      return refuse(instruction,
                    "SPIR-V has only plain calls to a named function of the same type");
    if (!target.traits().hasLinkage && callee->isDeclaration() && !isa<IntrinsicInst>(call) &&
        !deviceCallOf(*call) && !offsetUnitOf(*call))
      return refuse(instruction,
                    isLeftToOpenCL(*callee)
                        ? "Vulkan has no printf, pipes or device enqueue"
                        : "it has no definition, and is not a builtin that spvfit has for Vulkan");
  }
  for (const Type *type : typesOf(instruction)) {
    if (const Type *unknown = findUnknownType(type, target))
      return refuse(instruction, "the type " + typeName(*unknown) + " is not supported");
    if (const std::optional<Scalar> scalar = tryScalarOf(type);
        scalar && scalar->isFloat() && needsDeviceArithmetic(instruction))
      if (const Action action = decide(target, floatArithmetic(*scalar));
          action.kind == Action::Kind::Refuse)
        return refuse(instruction, action.message);
  }
  return Success{};
}

} // namespace

Status checkInput(Module &module) {
  if (Status status = checkMachine(module); !status)
    return status;
  if (Status status = checkEntryPoints(module); !status)
    return status;
  if (Status status = checkDeviceCalls(module); !status)
    return status;
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();

  return checkTypes(module, *functions);
}

Status checkOperations(const Function &function, const Target &target) {
  for (const Instruction &instruction : instructions(function))
    if (Status status = checkOperation(instruction, target); !status)
      return status;
  for (const Argument &argument : function.args())
    if (const Type *unknown = findUnknownType(argument.getType(), target))
      return Diagnostic{"the type " + typeName(*unknown) + " is not supported",
                        locationOf(argument)};
  return Success{};
}

} // namespace spvfit
