// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang offers each compilation to its registered plugins, which is where this
// gets to see the preprocessor.

#include "Includes.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/Utils.h>

namespace spvfit {
namespace {

thread_local clang::DependencyCollector *activeCollector = nullptr;

class AttachCollector final : public clang::PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  /// Declines to take any further part.
  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> & /*arguments*/) override {
    if (activeCollector != nullptr)
      activeCollector->attachToPreprocessor(compiler.getPreprocessor());
    return false;
  }

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return nullptr;
  }
};

} // namespace

IncludeRecorder::IncludeRecorder() : collector(std::make_unique<clang::DependencyCollector>()) {
  static const clang::FrontendPluginRegistry::Add<AttachCollector> registration("spvfit-includes",
                                                                                "");
  activeCollector = collector.get();
}

IncludeRecorder::~IncludeRecorder() { activeCollector = nullptr; }

std::vector<std::string> IncludeRecorder::files() const { return collector->getDependencies(); }

} // namespace spvfit
