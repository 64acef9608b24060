// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Legalize.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {

Result<std::vector<Function *>> functionsBottomUp(Module &module) {
  std::vector<Function *> order;
  DenseMap<Function *, bool> isFinished;
  std::vector<std::pair<Function *, inst_iterator>> stack;
  auto enter = [&](Function &function) {
    if (isFinished.try_emplace(&function, false).second)
      stack.emplace_back(&function, inst_begin(function));
  };

  for (Function &kernel : make_filter_range(module, isKernel))
    for (enter(kernel); !stack.empty();) {
      auto &[function, next] = stack.back();
      if (next == inst_end(function)) {
        isFinished[function] = true;
        order.push_back(function);
        stack.pop_back();
        continue;
      }
      const auto *call = dyn_cast<CallBase>(&*next++);
      if (call == nullptr)
        continue;
      Function *callee = call->getCalledFunction();
      if (callee == nullptr || !isa<CallInst>(call))
        return refuse(*call, "SPIR-V has only plain calls to a named function of the same type");
      if (!isFinished.lookup_or(callee, true))
        return refuse(*call, "the call is recursive, and SPIR-V has no recursion; use a loop");
      if (!callee->isDeclaration())
        enter(*callee);
    }
  return order;
}

} // namespace spvfit
