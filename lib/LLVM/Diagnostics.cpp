// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace spvfit {
namespace {

const DILocation *ownLocation(const Instruction &instruction) {
  const DILocation *location = instruction.getDebugLoc().get();
  return location != nullptr && location->getLine() != 0 ? location : nullptr;
}

std::string typePhrase(const Instruction &instruction) {
  if (const auto *cast = dyn_cast<CastInst>(&instruction))
    return " from " + typeName(*cast->getSrcTy()) + " to " + typeName(*cast->getDestTy());
  const Type *type = instruction.getType();
  if (isa<StoreInst, CmpInst>(instruction))
    type = instruction.getOperand(0)->getType();
  if (isa<AtomicCmpXchgInst>(instruction))
    type = type->getStructElementType(0);
  if (const auto *allocation = dyn_cast<AllocaInst>(&instruction))
    type = allocation->getAllocatedType();
  return type->isVoidTy() ? "" : " on " + typeName(*type);
}

} // namespace

Location locationOf(const Value &value) {
  if (const auto *instruction = dyn_cast<Instruction>(&value))
    if (const DILocation *own = ownLocation(*instruction))
      return {own->getFilename().str(), own->getLine(), own->getColumn()};
  if (const auto *function = dyn_cast<Function>(&value))
    if (const DISubprogram *subprogram = function->getSubprogram())
      return {subprogram->getFilename().str(), subprogram->getLine()};
  if (const auto *argument = dyn_cast<Argument>(&value))
    return locationOf(*argument->getParent());

  // Globals, and code that the optimizer moved, are best known by a use.
  for (const User *user : value.users())
    if (const auto *use = dyn_cast<Instruction>(user);
        use != nullptr && ownLocation(*use) != nullptr)
      return locationOf(*use);
  if (const auto *instruction = dyn_cast<Instruction>(&value))
    return locationOf(*instruction->getFunction());
  return {cast<GlobalValue>(value).getParent()->getModuleIdentifier()};
}

std::string typeName(const Type &type) {
  std::string name;
  raw_string_ostream stream(name);
  type.print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return name;
}

std::string sourceName(const Function &function) {
  // SYCL names a kernel as it would a type's description, and that is the name to ask for.
  if (function.getName().starts_with("_ZTS"))
    return function.getName().str();
  const std::string name = demangle(function.getName());
  return name.substr(0, name.find('('));
}

std::string operationName(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    if (const Function *callee = call->getCalledFunction())
      return callee->isIntrinsic() && callee->getIntrinsicID() != Intrinsic::not_intrinsic
                 ? Intrinsic::getBaseName(callee->getIntrinsicID()).str()
                 : sourceName(*callee);
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return "atomicrmw " + AtomicRMWInst::getOperationName(update->getOperation()).str();
  return std::string(instruction.isAtomic() && !isa<AtomicCmpXchgInst>(instruction) ? "atomic "
                                                                                    : "") +
         instruction.getOpcodeName();
}

Diagnostic refuse(const Instruction &instruction, const Twine &reason) {
  Location location = locationOf(instruction);
  const std::string context =
      location.line != 0 ? "" : " in '" + sourceName(*instruction.getFunction()) + "'";
  return {("cannot compile '" + operationName(instruction) + "'" + typePhrase(instruction) +
           context + ": " + reason)
              .str(),
          std::move(location)};
}

} // namespace spvfit
