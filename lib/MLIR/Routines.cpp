// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routines.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/IR/Dominance.h>

namespace spvfit::mlirhost {

bool shareRoutineCalls(Operation *scope) {
  std::map<std::vector<const void *>, SmallVector<func::CallOp>> earlier;
  llvm::StringSet<> called;
  const DominanceInfo dominance;
  bool hasRemoved = false;
  for (func::CallOp call : collect<func::CallOp>(scope)) {
    if (!isRoutine(call.getCallee()))
      continue;
    std::vector key{call.getCalleeAttr().getAsOpaquePointer()};
    for (Value argument : call.getOperands())
      key.push_back(argument.getAsOpaquePointer());
    SmallVector<func::CallOp> &alike = earlier[key];
    auto *same = find_if(
        alike, [&](func::CallOp other) { return dominance.properlyDominates(other, call); });
    if (same == alike.end() && !call->use_empty()) {
      alike.push_back(call);
      called.insert(call.getCallee());
      continue;
    }
    if (same != alike.end())
      call->replaceAllUsesWith(*same);
    call.erase();
    hasRemoved = true;
  }
  for (func::FuncOp function : collect<func::FuncOp>(scope))
    if (function.isPrivate() && isRoutine(function.getName()) &&
        !called.contains(function.getName()))
      function.erase();
  return hasRemoved;
}

} // namespace spvfit::mlirhost
