// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the MLIR host legalizes for. This header needs no MLIR.

#ifndef SPVFIT_MLIR_OPTIONS_H
#define SPVFIT_MLIR_OPTIONS_H

#include "spvfit/Core/Target.h"

#include <memory>
#include <optional>

namespace spvfit::mlirhost {

/// See OwnOperations.h.
struct OwnOperations;

struct Options {
  Target target;
  /// 32 or 64.
  unsigned indexWidth = 32;
  std::shared_ptr<const OwnOperations> ownOperations = nullptr;

  /// The width of builtin ids and of positions in memory.
  unsigned addressWidth() const { return target.traits().hasPhysicalPointers ? indexWidth : 32; }
};

/// What the user asked for. The input's spirv.target_env fills in the rest.
struct Request {
  Target target;
  bool isEnvironmentGiven = false;
  bool areCapabilitiesGiven = false;
  std::optional<unsigned> indexWidth;
  std::shared_ptr<const OwnOperations> ownOperations = nullptr;
};

} // namespace spvfit::mlirhost

#endif // SPVFIT_MLIR_OPTIONS_H
