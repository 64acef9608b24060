// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The entry point for mlir-opt --load-pass-plugin.

#include "spvfit/MLIR/Legalize.h"

#include <llvm/Config/llvm-config.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "spvfit", LLVM_VERSION_STRING, spvfit::mlirhost::registerPasses};
}
