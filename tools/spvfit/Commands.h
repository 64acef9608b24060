// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The three things that the command does, and what they share.

#ifndef SPVFIT_TOOLS_SPVFIT_COMMANDS_H
#define SPVFIT_TOOLS_SPVFIT_COMMANDS_H

#include "spvfit/Driver/Compile.h"

#include <CLI/CLI.hpp>

namespace spvfit {

enum ExitStatus : uint8_t { Succeeded = 0, Refused = 1, BadCommandLine = 2 };

/// Prints the diagnostic and returns `status`.
int fail(const Diagnostic &diagnostic, ExitStatus status = Refused);

/// Parses the command line. Returns the exit status if there is no more to do.
std::optional<int> parseCommandLine(CLI::App &app, std::vector<std::string> arguments);

/// The input, the target, and the flags of the front ends.
class SourceFlags {
public:
  explicit SourceFlags(CLI::App &app);

  /// Completes `options` once the command line is parsed.
  Status resolve();
  /// Prints any warnings.
  Result<Compiled> compile() const;

  CompileOptions options;

private:
  std::string path;
  std::string languageName;
  Language language = Language::OpenCLC;
  std::string environment;
  std::vector<std::string> capabilities;
  std::optional<unsigned> optimizationLevel;
};

int compileCommand(std::vector<std::string> arguments);
int runCommand(std::vector<std::string> arguments);
int devicesCommand(std::vector<std::string> arguments);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_COMMANDS_H
