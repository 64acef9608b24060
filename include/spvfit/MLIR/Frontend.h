// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From MLIR text to legal device code, as MLIR and as LLVM IR. This header needs no MLIR.

#ifndef SPVFIT_MLIR_FRONTEND_H
#define SPVFIT_MLIR_FRONTEND_H

#include "spvfit/MLIR/Options.h"

#include <map>
#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace spvfit {
struct Report;
} // namespace spvfit

namespace spvfit::mlirhost {

/// The whole module after legalize().
Result<std::string> legalizeText(const std::string &path, const std::string &text,
                                 const Request &request);

struct Translated {
  /// Has a spir_kernel for each kernel, with the source's arguments and then each
  /// memref's dynamic extents. It may call OpenCL C's builtins and DeviceCalls.
  std::unique_ptr<llvm::Module> module;
  Target target;
  /// What LLVM's pointers do not say: by kernel and position, the number type in a memref, if
  /// it fills whole bytes.
  std::map<std::pair<std::string, size_t>, Scalar> elementTypes;
  std::vector<Diagnostic> warnings = {};
};

/// Legalizes and translates the device code, and ignores the rest. Given a report,
/// it adds the entries and marks the module, as spvfit/LLVM/Survey.h describes.
Result<Translated> translateText(llvm::LLVMContext &context, const std::string &path,
                                 const std::string &text, const Request &request,
                                 Report *report = nullptr);

} // namespace spvfit::mlirhost

#endif // SPVFIT_MLIR_FRONTEND_H
