// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Warnings of the LLVM host. They go to the context's handler, so opt and clang print them.

#ifndef SPVFIT_LIB_LLVM_WARNING_H
#define SPVFIT_LIB_LLVM_WARNING_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

namespace spvfit {

class Warning final : public llvm::DiagnosticInfo {
public:
  Warning(std::string message, Location location)
      : DiagnosticInfo(kind(), llvm::DS_Warning),
        diagnostic{std::move(message), std::move(location), true} {}

  void print(llvm::DiagnosticPrinter &printer) const override {
    printer << diagnostic.location.render() << ": " << diagnostic.message;
  }
  static bool classof(const DiagnosticInfo *info) { return info->getKind() == kind(); }

  Diagnostic diagnostic;

private:
  static int kind() {
    static const int own = llvm::getNextAvailablePluginDiagnosticKind();
    return own;
  }
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_WARNING_H
