// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routines.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
#include <mlir/IR/Dominance.h>

namespace spvfit::mlirhost {

bool shareRoutineCalls(Operation *scope) {
  std::map<std::vector<const void *>, SmallVector<spirv::FunctionCallOp>> earlier;
  llvm::StringSet<> called;
  const DominanceInfo dominance;
  bool hasRemoved = false;
  for (spirv::FunctionCallOp call : collect<spirv::FunctionCallOp>(scope)) {
    if (!isRoutine(call.getCallee()))
      continue;
    std::vector key{call.getCalleeAttr().getAsOpaquePointer()};
    for (Value argument : call.getOperands())
      key.push_back(argument.getAsOpaquePointer());
    SmallVector<spirv::FunctionCallOp> &alike = earlier[key];
    auto *same = find_if(alike, [&](spirv::FunctionCallOp other) {
      return dominance.properlyDominates(other, call);
    });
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
  for (spirv::FuncOp function : collect<spirv::FuncOp>(scope))
    if (function.isPrivate() && isRoutine(function.getName()) &&
        !called.contains(function.getName()))
      function.erase();
  return hasRemoved;
}

} // namespace spvfit::mlirhost
