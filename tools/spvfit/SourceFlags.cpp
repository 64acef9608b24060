// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "spvfit/Driver/Files.h"

#include <filesystem>

namespace spvfit {

SourceFlags::SourceFlags(CLI::App &app) {
  app.add_option("input", path, "A .cl, .ll, .bc, .mlir, .spv or .spvasm file; - is standard input")
      ->required();
  app.add_option("-x", languageName, "The input's language, as a suffix such as cl");
  app.add_option("--target-env", environment,
                 "Such as vulkan1.3, opencl2.2 or opencl1.2embedded; by default vulkan1.1");
  app.add_option("--capabilities", capabilities,
                 "Optional capabilities of the target, such as Int64,Int8")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--index-width", options.indexWidth,
                 "The width of OpenCL C's size_t and MLIR's index")
      ->check(CLI::IsMember({32, 64}));
  app.add_option("-O", optimizationLevel, "Optimization: by default 2 for OpenCL C, 0 for LLVM IR")
      ->check(CLI::IsMember({0, 2}))
      ->take_last();
  app.add_option("-D", options.defines, "Define an OpenCL C macro, as NAME or NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("-I", options.includeDirectories, "Add a directory for OpenCL C includes")
      ->allow_extra_args(false);
  app.add_option("--spec", options.frozenConstants,
                 "Freeze a SPIR-V specialization constant, as ID=VALUE")
      ->allow_extra_args(false);
  app.add_option("--cl-std", options.openCLStandard, "The OpenCL C version; also as -cl-std=")
      ->transform(CLI::IsMember({"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"}, CLI::ignore_case))
      ->capture_default_str();
}

Status SourceFlags::resolve() {
  options.isEnvironmentGiven = !environment.empty();
  options.areCapabilitiesGiven = !capabilities.empty();
  const Result<Target> target =
      environment.empty() ? Target() : Target::forEnvironment(environment);
  if (!target)
    return target.error();
  options.target = *target;
  for (const std::string &name : capabilities)
    if (Status status = options.target.enable(name); !status)
      return status;
  if (optimizationLevel)
    options.optimize = *optimizationLevel != 0;

  const std::string suffix = std::filesystem::path(path).extension().string();
  const std::optional<Language> found =
      languageFor(languageName.empty() && !suffix.empty() ? suffix.substr(1) : languageName);
  if (!found)
    return Diagnostic{languageName.empty()
                          ? "cannot tell the language of '" + path + "'; name it with -x"
                          : "unknown language '" + languageName +
                                "'; choose from cl ll bc mlir spv spvasm"};
  language = *found;
  return Success{};
}

Result<Compiled> SourceFlags::compile() const {
  Result<std::string> contents = readFile(path);
  if (!contents)
    return contents.error();
  Result<Compiled> compiled =
      spvfit::compile({path == "-" ? "<stdin>" : path, std::move(*contents), language}, options);
  if (compiled)
    for (const Diagnostic &warning : compiled->warnings)
      std::cerr << warning.render() << '\n';
  return compiled;
}

} // namespace spvfit
