// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that the device runs itself: on each piece of a long vector, and
// in a wider format where the core says so, with one rounding afterwards.

#ifndef SPVFIT_LIB_REWRITE_VALUES_CLONES_H
#define SPVFIT_LIB_REWRITE_VALUES_CLONES_H

#include "Core/Target/Action.h"
#include "Rewrite/Context.h"

namespace spvfit::rewriter {

class Clones : Context {
public:
  /// The action keeps or promotes.
  Clones(Scope &scope, Action action) : Context(scope), action(std::move(action)) {}

  Status cloneByPieces(const Instruction &instruction);
  /// Packs lanes for an instruction of the device.
  Id toDevice(const Shape &shape, Lanes lanes);

private:
  bool isPromoted(const Shape &shape) const;
  Shape onDevice(Shape shape) const;
  Lanes fromDevice(const Shape &shape, Id id);
  std::vector<Lanes> clonePiece(const Instruction &instruction, std::optional<Piece> piece);
  Status visitLongReduction(const Instruction &instruction);

  Action action;
  /// Even with Floats::Device.
  bool mustRound = false;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_CLONES_H
