// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The three things that the command does, and what they share.

#ifndef SPVFIT_TOOLS_SPVFIT_COMMANDS_H
#define SPVFIT_TOOLS_SPVFIT_COMMANDS_H

#include "Terminal.h"
#include "spvfit/Driver/Compile.h"

#include <CLI/CLI.hpp>

namespace spvfit {

enum ExitStatus : uint8_t { Succeeded = 0, Refused = 1, BadCommandLine = 2 };

inline constexpr const char *standardInputName = "<stdin>";

/// Prints the diagnostic and returns `status`.
int fail(const Diagnostic &diagnostic, ExitStatus status = Refused);
/// The same, where a fault that has a file is in that file and any other on the command line.
int failByPlace(const Diagnostic &diagnostic);

/// Adds --color and parses the command line. Returns the exit status if there is no more to do.
std::optional<int> parseCommandLine(CLI::App &app, std::vector<std::string> arguments);

/// The flags that name a target.
class TargetFlags {
public:
  explicit TargetFlags(CLI::App &app);
  /// Sets the target, once the command line is parsed.
  Status resolve(CompileOptions &options) const;

  std::string device;
  std::string environment;

private:
  std::string profile;

  std::vector<std::string> capabilities;
  std::string floats = "exact";
};

/// The inputs, the target, and the flags of the front ends.
class SourceFlags {
public:
  SourceFlags(CLI::App &app, bool takesSeveral);

  /// Completes `options` once the command line is parsed.
  Status resolve();
  Result<Source> read(const std::string &path) const;

  std::vector<std::string> paths;
  TargetFlags target;
  CompileOptions options;

private:
  Result<Language> languageOf(const std::string &path) const;

  std::string languageName;
  std::optional<unsigned> optimizationLevel;
};

int compileCommand(std::vector<std::string> arguments);
int runCommand(std::vector<std::string> arguments);
int devicesCommand(std::vector<std::string> arguments);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_COMMANDS_H
