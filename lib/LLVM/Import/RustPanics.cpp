// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For a GPU, rustc copies its panics into each crate, and with them the code that formats their
// messages through function pointers. Nothing reads a message unless the crate's handler does.

#include "RustPanics.h"

#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Empty for a name that is not rustc's. Its older mangling is C++'s, with a hash at the end.
std::string pathOf(const Function &function) {
  std::string name = sourceName(function);
  if (function.getName().starts_with("_R"))
    return name;
  const auto [path, last] = StringRef(name).rsplit("::");
  return last.size() == 17 && last.starts_with("h") ? path.str() : "";
}

bool isHandler(const Function &function) {
  return function.getName().ends_with("rust_begin_unwind");
}

/// Such as core::panicking::panic_fmt and core::option::unwrap_failed.
bool startsPanic(const Function &function) {
  if (!function.doesNotReturn())
    return false;
  const std::string name = pathOf(function);
  const StringRef path = StringRef(name).split('<').first;
  return path.starts_with("core::") && (path.contains("panic") || path.contains("fail"));
}

/// Whether it does nothing but spin or trap.
bool isSilent(const Function &function, unsigned callsLeft = 4) {
  return all_of(instructions(function), [&](const Instruction &instruction) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction))
      return isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || !call->mayWriteToMemory() || call->isLifetimeStartOrEnd())
      return call != nullptr || !instruction.mayWriteToMemory();
    const Function *callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration())
      return call->doesNotReturn();
    return callsLeft > 0 && isSilent(*callee, callsLeft - 1);
  });
}

} // namespace

bool isRustPanic(const Function &function) {
  return function.doesNotReturn() &&
         (StringRef(pathOf(function)).ltrim('<').starts_with("core::") || isHandler(function));
}

void dropRustPanicMessages(Module &module) {
  if (any_of(module, [](const Function &each) { return isHandler(each) && !isSilent(each); }))
    return;
  bool hasPanics = false;
  for (Function &function : module)
    if (startsPanic(function) || isHandler(function)) {
      function.deleteBody();
      function.setComdat(nullptr);
      function.setDoesNotReturn();
      hasPanics = true;
    }
  // A crate that formats for itself still calls through a pointer, and is refused for that.
  for (Function &function : module)
    if (hasPanics && function.hasAddressTaken() && StringRef(pathOf(function)).ends_with("::fmt"))
      function.replaceUsesWithIf(Constant::getNullValue(function.getType()), [](Use &use) {
        const auto *call = dyn_cast<CallInst>(use.getUser());
        return call == nullptr || !call->isCallee(&use);
      });
}

} // namespace spvfit
