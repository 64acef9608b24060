// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The core's routines as functions. MLIR takes any call for a side effect, so it neither shares
// nor removes one; these calls have none.

#ifndef SPVFIT_LIB_MLIR_ROUTINES_H
#define SPVFIT_LIB_MLIR_ROUTINES_H

#include "Support.h"

namespace spvfit::mlirhost {

inline constexpr StringLiteral routinePrefix = "spvfit.";

inline bool isRoutine(StringRef symbol) { return symbol.starts_with(routinePrefix); }

/// Removes the calls that are unused or repeat an earlier one, and the routines that are left
/// without calls. Returns whether it removed a call.
bool shareRoutineCalls(Operation *scope);

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_ROUTINES_H
