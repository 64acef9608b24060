// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Depfile.h"
#include "Parallel.h"
#include "spvfit/Driver/Device.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"
#include "spvfit/Driver/ReportFormat.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>

#include <filesystem>

namespace spvfit {
namespace {

namespace fs = std::filesystem;

constexpr const char *footer = R"(Examples:
  spvfit kernel.cl -o kernel.spv                      for any Vulkan 1.1 device
  spvfit in.spv -o out.spv --device android-2022      for a published profile
  spvfit in.spv --device phone.json --check           does it fit as it is?
  spvfit kernel.mlir --device roadmap-2024 --report   what does emulation cost?
  spvfit kernel.ll --target-env opencl2.2             for an OpenCL driver
  spvfit kernel.cl -o kernel.wgsl                     for WebGPU
  spvfit kernel.cl library.ll -o all.spv              linked into one module
  spvfit kernels/*.cl --output-dir out                several at once

Other commands, each with its own --help:
  spvfit run      compile a kernel and run it on a device
  spvfit devices  list the devices and profiles, and the types that each lacks

Exit status: 0 for success, 1 for a refusal or a failed check, 2 for a wrong command line.)";

struct OutputFormat {
  OutputKind kind;
  const char *suffix;
};

std::map<std::string, OutputFormat> outputFormats() {
  return {{"spv", {OutputKind::Spirv, ".spv"}},
          {"spvasm", {OutputKind::SpirvAssembly, ".spvasm"}},
          {"llvm", {OutputKind::LlvmIr, ".ll"}},
          {"mlir", {OutputKind::Mlir, ".mlir"}},
          {"wgsl", {OutputKind::Wgsl, ".wgsl"}}};
}

/// An input, and where its results go. An empty path is a file that is not wanted.
struct Job {
  std::string input;
  std::string output;
  std::string reflection;
  std::string depfile;
};

struct Outcome {
  bool hasSucceeded = false;
  std::string messages;
  std::string report;
  std::vector<OutputFile> files;

  Reply encode() const {
    Reply reply{hasSucceeded ? "succeeded" : "", messages, report};
    for (const OutputFile &file : files)
      reply.insert(reply.end(), {file.path, file.contents});
    return reply;
  }

  static Outcome decode(const Reply &reply) {
    Outcome outcome{!reply[0].empty(), reply[1], reply[2], {}};
    for (size_t at = 3; at < reply.size(); at += 2)
      outcome.files.push_back({reply[at], reply[at + 1]});
    return outcome;
  }
};

/// Two paths to one file give the same.
fs::path identityOf(const std::string &path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : canonical;
}

class CompileCommand {
public:
  explicit CompileCommand(CLI::App &app) : source(app, /*takesSeveral=*/true) {
    auto add = [&](const char *name, const char *value, auto &variable, const char *help) {
      return app.add_option(name, variable, help)->type_name(value)->group("Output");
    };
    add("-o", "FILE", outputPath, "The output; by default a.spv, or standard output for text");
    add("--output-dir", "DIR", outputDirectory,
        "Name each output after its input; --reflect and --depfile then name directories")
        ->excludes("-o");
    add("-j,--jobs", "N", numJobs,
        "Compile this many inputs at once; by default one for each core");
    add("--emit", "KIND", format,
        "What to write; by default spv, or wgsl for an output named .wgsl")
        ->check(CLI::IsMember(outputFormats()));
    add("--reflect", "FILE", reflectionPath, "Write the kernel interface as JSON");
    add("--depfile", "FILE", depfilePath, "Write what the output depends on, for Make or Ninja");
    app.add_flag("--report{text}", reportFormat,
                 "Show what emulation costs on each line; --report=json is for programs")
        ->check(CLI::IsMember({"text", "json"}).description(""))
        ->group("Output");
    add("--report-file", "FILE", reportPath, "Write the report to a file");
    app.add_flag("--check", isCheck, "Write no module; fail unless the input fits as it is")
        ->excludes("-o", "--output-dir", "--emit", "--reflect", "--depfile")
        ->group("Output");
  }

  int run() {
    if (format.empty())
      format = llvm::StringRef(outputPath).ends_with_insensitive(".wgsl") ? "wgsl" : "spv";
    if (format == "wgsl" && source.target.environment.empty())
      source.target.environment = "webgpu";
    if (const Status status = source.resolve(); !status)
      return failByPlace(status.error());
    source.options.outputKind = outputFormats().at(format).kind;
    if (!reportPath.empty() && reportFormat.empty())
      reportFormat = "text";
    const Result<std::vector<Job>> jobs = planJobs();
    if (!jobs)
      return fail(jobs.error(), BadCommandLine);
    if (jobs->size() == 1)
      return finish({perform(jobs->front())}, *jobs);

    std::vector<Outcome> outcomes;
    for (const Result<Reply> &reply : runInParallel(
             jobs->size(), numJobs, [&](size_t i) { return perform((*jobs)[i]).encode(); }))
      outcomes.push_back(
          reply ? Outcome::decode(*reply)
                : Outcome{false,
                          display({reply.error().message, {(*jobs)[outcomes.size()].input}}),
                          "",
                          {}});
    return finish(std::move(outcomes), *jobs);
  }

private:
  /// There is then one job, named after the first input.
  bool isLinking() const { return source.paths.size() > 1 && !outputPath.empty(); }

  Job jobFor(const std::string &input) const {
    if (isCheck)
      return {input, "", "", ""};
    if (outputDirectory.empty()) {
      const char *usual = source.options.outputKind == OutputKind::Spirv ? "a.spv" : "-";
      return {input, outputPath.empty() ? usual : outputPath, reflectionPath, depfilePath};
    }
    auto in = [&](const std::string &directory, const char *suffix) {
      return directory.empty() ? "" : (directory / fs::path(input).stem()).string() + suffix;
    };
    return {input, in(outputDirectory, outputFormats().at(format).suffix),
            in(reflectionPath, ".json"), in(depfilePath, ".d")};
  }

  Result<std::vector<Job>> planJobs() const {
    const bool isSeveral = source.paths.size() > 1;
    if (isSeveral && outputDirectory.empty() && outputPath.empty() && !isCheck)
      return Diagnostic{"several inputs need --output-dir, or -o to link them"};
    if (isLinking() && (!reportFormat.empty() || source.options.outputKind == OutputKind::Mlir))
      return Diagnostic{"--report and --emit mlir do not apply to linked inputs"};
    if ((isSeveral || !outputDirectory.empty()) && std::ranges::count(source.paths, "-") != 0)
      return Diagnostic{"standard input must be the only input, and has no name for --output-dir"};
    if (!outputDirectory.empty() && (reflectionPath == "-" || depfilePath == "-"))
      return Diagnostic{"with --output-dir, --reflect and --depfile name directories, not '-'"};
    if (format == "wgsl" && source.options.target.api() != Api::WebGPU)
      return Diagnostic{"WGSL needs --target-env webgpu"};
    if (!reflectionPath.empty() && source.options.target.api() == Api::OpenCL)
      return Diagnostic{
          "--reflect describes Vulkan's interface; on OpenCL a kernel keeps its arguments"};

    std::vector<Job> jobs;
    std::ranges::transform(source.paths, std::back_inserter(jobs),
                           [&](const std::string &input) { return jobFor(input); });
    if (isLinking())
      jobs.resize(1);
    if (!depfilePath.empty() && jobs.front().output == "-")
      return Diagnostic{"--depfile needs an output file to name; give one with -o"};
    if (Status status = checkNothingIsLost(jobs); !status)
      return status.error();
    return jobs;
  }

  /// Only -o may replace an input, and no result may replace another.
  Status checkNothingIsLost(const std::vector<Job> &jobs) const {
    std::set<fs::path> inputs;
    std::vector<const std::string *> results{&reportPath};
    for (const std::string &path : source.paths)
      inputs.insert(identityOf(path));
    for (const Job &job : jobs)
      results.insert(results.end(), {&job.output, &job.reflection, &job.depfile});
    if (!source.target.device.empty() && sourceOfDevice(source.target.device) == DeviceSource::File)
      inputs.insert(identityOf(source.target.device));
    std::set<fs::path> written;
    for (const std::string *path : results) {
      std::error_code absent;
      if (path->empty() || *path == "-" || fs::is_other(*path, absent))
        continue;
      if (!written.insert(identityOf(*path)).second)
        return Diagnostic{"two results would both be written to '" + *path + "'"};
      if (inputs.contains(identityOf(*path)) && *path != outputPath)
        return Diagnostic{"'" + *path + "' is an input, and only -o may overwrite one"};
    }
    return Success{};
  }

  Result<std::vector<OutputFile>> filesFor(const Job &job, const Compiled &compiled) const {
    std::vector<OutputFile> files{{job.output, compiled.output}};
    if (!job.reflection.empty())
      files.push_back({job.reflection, compiled.reflection.toJson()});
    if (job.depfile.empty())
      return files;
    std::vector<std::string> dependencies = compiled.includes;
    if (job.input == "-")
      std::erase(dependencies, standardInputName);
    else if (dependencies.empty())
      dependencies.push_back(job.input);
    if (isLinking())
      for (const std::string &path : source.paths)
        if (std::ranges::count(dependencies, path) == 0)
          dependencies.push_back(path);
    if (!source.target.device.empty() && sourceOfDevice(source.target.device) == DeviceSource::File)
      dependencies.push_back(source.target.device);
    const Result<std::string> rule = formatDepfile(job.output, dependencies);
    if (!rule)
      return rule.error();
    files.push_back({job.depfile, *rule});
    return files;
  }

  Result<Compiled> link(const Source &first) const {
    std::vector<Source> inputs{first};
    for (const std::string &path : std::span(source.paths).subspan(1)) {
      Result<Source> input = source.read(path);
      if (!input)
        return input.error();
      inputs.push_back(std::move(*input));
    }
    return compileTogether(inputs, source.options);
  }

  Result<Compiled> compileInput(const Source &input) const {
    Result<Compiled> compiled = isLinking() ? link(input) : compile(input, source.options);
    if (!compiled || isSpirv(input.language) || source.options.onlyKernel.empty())
      return compiled;
    const Result<const KernelInfo *> kernel =
        findKernel(compiled->reflection, source.options.onlyKernel);
    return kernel ? compiled : kernel.error();
  }

  /// Prints nothing and writes nothing, so that the order does not depend on timing.
  Outcome perform(const Job &job) const {
    const Result<Source> input = source.read(job.input);
    if (!input)
      return {false, display(input.error()), "", {}};
    const Result<Compiled> compiled = compileInput(*input);
    std::vector<Diagnostic> diagnostics =
        compiled ? compiled->warnings : std::vector{compiled.error()};

    Outcome outcome;
    const bool wantsReport = isCheck || (compiled && !reportFormat.empty());
    const std::optional<Report> report =
        wantsReport ? makeReport(*input, source.options) : std::nullopt;
    // Of a module that is refused for some other reason, "it fits" would mislead.
    if (report && !reportFormat.empty() && (compiled || !report->fits()))
      outcome.report = reportFormat == "json" ? formatReportAsJson(input->path, *report)
                                              : formatReportAsText(input->path, *report);
    if (report && isCheck)
      std::ranges::copy(explainMisfit(input->path, *report), std::back_inserter(diagnostics));
    if (compiled && !isCheck) {
      if (Result<std::vector<OutputFile>> files = filesFor(job, *compiled))
        outcome.files = std::move(*files);
      else
        diagnostics.push_back(files.error());
    }
    outcome.hasSucceeded = std::ranges::all_of(diagnostics, &Diagnostic::isWarning);
    for (const Diagnostic &diagnostic : diagnostics)
      outcome.messages += display(diagnostic, &*input);
    return outcome;
  }

  std::string joinReports(const std::vector<Outcome> &outcomes) const {
    std::vector<std::string> parts;
    std::string text;
    for (const Outcome &outcome : outcomes)
      if (!outcome.report.empty())
        text += (text.empty() ? "" : "\n") + parts.emplace_back(outcome.report);
    return reportFormat == "json" && !parts.empty() ? joinJsonReports(parts) : text;
  }

  Status write(const std::vector<OutputFile> &files) const {
    if (!outputDirectory.empty() && !files.empty())
      for (const std::string &directory : {outputDirectory, reflectionPath, depfilePath})
        if (std::error_code error;
            !directory.empty() && !fs::create_directories(directory, error) && error)
          return Diagnostic{"cannot create the directory: " + error.message(), {directory}};
    return writeFiles(files);
  }

  int finish(std::vector<Outcome> outcomes, const std::vector<Job> &jobs) const {
    const std::string report = joinReports(outcomes);
    const bool isStandardOutputTaken =
        jobs[0].output == "-" || jobs[0].reflection == "-" || jobs[0].depfile == "-";
    if (!report.empty() && reportPath.empty() && isStandardOutputTaken) {
      outcomes.back().messages += report;
    } else if (!report.empty()) {
      // A single input's files are replaced together with the report, or not at all.
      Outcome &last =
          jobs.size() == 1 ? outcomes.back() : outcomes.emplace_back(Outcome{true, "", "", {}});
      last.files.push_back({reportPath.empty() ? "-" : reportPath, report});
    }

    int status = Succeeded;
    for (const Outcome &outcome : outcomes) {
      std::cerr << outcome.messages;
      if (const Status written = write(outcome.files); !written)
        status = fail(written.error());
      if (!outcome.hasSucceeded)
        status = Refused;
    }
    return status;
  }

  SourceFlags source;
  std::string format;
  std::string outputPath;
  std::string outputDirectory;
  std::string reflectionPath;
  std::string depfilePath;
  std::string reportFormat;
  std::string reportPath;
  unsigned numJobs = 0;
  bool isCheck = false;
};

} // namespace

int compileCommand(std::vector<std::string> arguments) {
  CLI::App app("Compiles a kernel to SPIR-V that uses only the types that the target has.",
               "spvfit");
  app.footer(footer);
  app.set_version_flag("--version", "spvfit " SPVFIT_VERSION "\nLLVM " LLVM_VERSION_STRING);
  CompileCommand command(app);
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;
  return command.run();
}

} // namespace spvfit
