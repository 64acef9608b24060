// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "spvfit/Driver/Files.h"

namespace spvfit {

int compileCommand(std::vector<std::string> arguments) {
  CLI::App app("Compiles a kernel to SPIR-V that uses only the types that the target has.",
               "spvfit");
  app.footer("Other commands, each with its own --help:\n"
             "  spvfit run      compile a kernel and run it on a device\n"
             "  spvfit devices  list the devices and the types that each lacks");
  app.set_version_flag("--version", "spvfit " SPVFIT_VERSION);
  SourceFlags source(app);
  const std::map<std::string, OutputKind> kinds{{"spv", OutputKind::Spirv},
                                                {"spvasm", OutputKind::SpirvAssembly},
                                                {"llvm", OutputKind::LlvmIr},
                                                {"mlir", OutputKind::Mlir}};
  std::string kind = "spv";
  std::string outputPath;
  std::string reflectionPath;
  app.add_option("-o", outputPath,
                 "The output file; by default a.spv, or standard output for text");
  app.add_option("--emit", kind, "What to write")
      ->check(CLI::IsMember(kinds))
      ->capture_default_str();
  app.add_option("--reflect", reflectionPath, "Write the kernel interface to this JSON file");
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;
  if (const Status status = source.resolve(); !status)
    return fail(status.error(), BadCommandLine);
  if (!reflectionPath.empty() && source.options.target.api() == Api::OpenCL)
    return fail({"--reflect describes Vulkan's interface; on OpenCL a kernel keeps its arguments"},
                BadCommandLine);
  source.options.outputKind = kinds.at(kind);
  if (outputPath.empty())
    outputPath = source.options.outputKind == OutputKind::Spirv ? "a.spv" : "-";

  const Result<Compiled> compiled = source.compile();
  if (!compiled)
    return fail(compiled.error());
  std::vector<OutputFile> files{{outputPath, compiled->output}};
  if (!reflectionPath.empty())
    files.push_back({reflectionPath, compiled->reflection.toJson()});
  const Status written = writeFiles(files);
  return written ? Succeeded : fail(written.error());
}

} // namespace spvfit
