// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>

#include <cstdio>
#include <llvm/ADT/StringExtras.h>
#include <new>

namespace spvfit {

int fail(const Diagnostic &diagnostic, ExitStatus status) {
  std::cerr << display(diagnostic);
  return status;
}

int failByPlace(const Diagnostic &diagnostic) {
  return fail(diagnostic, diagnostic.location.file.empty() ? BadCommandLine : Refused);
}

std::optional<int> parseCommandLine(CLI::App &app, std::vector<std::string> arguments) {
  const std::map<std::string, ColorMode> modes{
      {"auto", ColorMode::Auto}, {"always", ColorMode::Always}, {"never", ColorMode::Never}};
  app.add_option_function<std::string>(
         "--color", [modes](const std::string &name) { setColorMode(modes.at(name)); },
         "Colour in diagnostics; by default on a terminal")
      ->type_name("WHEN")
      ->check(CLI::IsMember(modes));
  // OpenCL spells its long options with one dash, which CLI11 cannot.
  for (std::string &argument : arguments)
    if (argument.starts_with("-cl-") || argument == "-Werror")
      argument.insert(0, "-");
  // CLI11 would read 010 as octal.
  const std::set<std::string> numbers{"--global", "--local", "--offset", "--jobs", "--index-width"};
  for (CLI::Option *option : app.get_options())
    if (numbers.contains(option->get_name()))
      option->transform([](std::string number) {
        while (number.size() > 1 && number[0] == '0' && llvm::isDigit(number[1]))
          number.erase(0, 1);
        return number;
      });
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
    return std::nullopt;
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    return fail({std::string(error.what()) + "; see '" + app.get_name() + " --help'"},
                BadCommandLine);
  }
}

static int dispatch(int argc, char **argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "run")
    return runCommand({argv + 2, argv + argc});
  if (command == "devices")
    return devicesCommand({argv + 2, argv + argc});
  return compileCommand({argv + 1, argv + argc});
}

} // namespace spvfit

int main(int argc, char **argv) {
  // LLVM's readers give up this way on some damaged files.
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    std::_Exit(spvfit::fail({std::string("LLVM gave up: ") + reason}));
  });
  llvm::CrashRecoveryContext::Enable(); // For Clang.
  std::set_new_handler([] {
    std::fputs("spvfit: error: out of memory\n", stderr);
    std::_Exit(spvfit::Refused);
  });
  const int status = spvfit::dispatch(argc, argv);
  if (!std::cout.flush())
    return spvfit::fail({std::string("cannot write to standard output: ") + std::strerror(errno)});
  return status;
}
