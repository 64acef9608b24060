// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds narrow stores that lie end to end. As one store they may cover whole
// words, which need no atomic.

#ifndef SPVFIT_CORE_STORERUNS_H
#define SPVFIT_CORE_STORERUNS_H

#include "spvfit/Core/Access.h"

namespace spvfit {

/// Takes stores to one object, with nothing between them that could see it.
class StoreRuns {
public:
  /// False, and nothing is added, if the store may overlap an earlier one.
  bool add(const Address &address, unsigned bits);
  /// Numbers the stores as they were added, and lists each run from its lowest address up.
  std::vector<std::vector<size_t>> take();

private:
  struct Store {
    size_t number;
    int64_t end;
  };

  /// What all the addresses share; the keys are bits from there.
  Node base;
  unsigned unitBits = 0;
  std::map<int64_t, Store> stores;
};

} // namespace spvfit

#endif // SPVFIT_CORE_STORERUNS_H
