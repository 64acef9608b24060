// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A store to part of a word waits for its neighbours, until something could see it.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_WAITINGSTORES_H
#define SPVFIT_LIB_REWRITE_MEMORY_WAITINGSTORES_H

#include "Rewrite/Context.h"
#include "spvfit/Core/StoreRuns.h"

namespace spvfit::rewriter {

class WaitingStores : Context {
public:
  /// `charge` bills what has been written since its last call to an instruction of the input.
  WaitingStores(Scope &scope, std::function<void(const Instruction &)> charge)
      : Context(scope), charge(std::move(charge)) {}

  /// Comes before each instruction of the input, and before each that stands for a part of it.
  void prepareFor(const Instruction &instruction);
  void add(const Place &place, unsigned alignment, const Integer &value);
  void finish();

  /// The instruction of the input that is being visited.
  const Instruction *current = nullptr;

private:
  struct Store {
    const Instruction *source;
    Place place;
    unsigned alignment;
    Integer value;
  };

  bool maySeeStores(const Instruction &instruction);

  std::function<void(const Instruction &)> charge;
  StoreRuns runs;
  std::vector<Store> waiting;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_WAITINGSTORES_H
