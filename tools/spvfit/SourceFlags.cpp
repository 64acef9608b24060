// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Driver/Compile/Bitcode.h"
#include "Parallel.h"
#include "spvfit/Driver/Device.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/OpenCL/BuildFlags.h"

#include <filesystem>
#include <sys/resource.h>
#include <unistd.h>

namespace spvfit {

static bool crashesReader(const Source &bitcode) {
  return !runInParallel(1, 1, [&](size_t) {
            constexpr rlimit heap{rlim_t{4} << 30, rlim_t{4} << 30};
            setrlimit(RLIMIT_DATA, &heap);
            close(STDERR_FILENO);
            readAndDiscard(bitcode);
            return Reply();
          }).front();
}

TargetFlags::TargetFlags(CLI::App &app) {
  const std::string group = "Target";
  app.add_option("--device", device,
                 "A built-in profile such as android-2022, a Vulkan Profiles file, or a device of "
                 "this machine; see 'spvfit devices'")
      ->type_name("NAME")
      ->group(group);
  app.add_option("--profile", profile, "Which profile, if the file has several")
      ->type_name("NAME")
      ->needs("--device")
      ->group(group);
  app.add_option(
         "--target-env", environment,
         "Such as vulkan1.3, opencl1.2embedded or webgpu; by default the device's, or vulkan1.1")
      ->type_name("ENV")
      ->group(group);
  app.add_option("--capabilities", capabilities, "Add capabilities, such as Int64,Int8")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group(group);
  app.add_option("--floats", floats,
                 "exact: emulated f16 and bf16 round after each operation; device: they may keep "
                 "f32's precision, and math functions are the device's, which is far quicker")
      ->type_name("KIND")
      ->capture_default_str()
      ->group(group);
}

Status TargetFlags::resolve(CompileOptions &options) const {
  options.isEnvironmentGiven = !environment.empty() || !device.empty();
  options.areCapabilitiesGiven = !capabilities.empty() || !device.empty();
  const Result<Target> named = device.empty() ? Target() : targetForDevice(device, profile);
  if (!named)
    return named.error();
  Result<Target> target = environment.empty() ? named : named->inEnvironment(environment);
  if (!target)
    return target.error();
  if (!device.empty() && target->api() != Api::Vulkan)
    return Diagnostic{"--device names a Vulkan device, so --target-env cannot be " + environment};

  for (const std::string &name : capabilities)
    if (Status status = target->enable(name); !status)
      return status;
  if (Status status = target->checkCapabilities(); !status)
    return status;
  const Result<Floats> kind = parseFloats(floats);
  if (!kind)
    return kind.error();
  target->floats = *kind;
  options.target = *target;
  return Success{};
}

SourceFlags::SourceFlags(CLI::App &app, bool takesSeveral) : target(app) {
  CLI::Option *inputs =
      app.add_option("input", paths,
                     "A .cl, .ll, .bc, .mlir, .spv or .spvasm file; - is standard input")
          ->type_name("FILE")
          ->required();
  if (!takesSeveral)
    inputs->expected(1)->allow_extra_args(false);

  auto add = [&](const char *name, const char *value, auto &variable, const char *help) {
    return app.add_option(name, variable, help)
        ->type_name(value)
        ->allow_extra_args(false)
        ->group("Source");
  };
  add("-x", "SUFFIX", languageName, "The input's language, as a suffix such as cl");
  add("--index-width", "BITS", options.indexWidth,
      "The width of OpenCL C's size_t and MLIR's index")
      ->check(CLI::IsMember({32, 64}));
  add("-O", "LEVEL", optimizationLevel, "Optimization: by default 2 for OpenCL C, else 0")
      ->check(CLI::IsMember({0, 2}))
      ->take_last();
  add("-D", "NAME[=VALUE]", options.defines, "Define an OpenCL C macro");
  add("-I", "DIR", options.includeDirectories, "Add a directory for OpenCL C includes");
  add("--cl-std", "STD", options.openCLStandard, "The OpenCL C version; also as -cl-std=")
      ->transform(
          CLI::IsMember(std::vector<std::string>(openCLStandards.begin(), openCLStandards.end()),
                        CLI::ignore_case))
      ->capture_default_str();
  add("--spec", "ID=VALUE", options.frozenConstants, "Freeze a SPIR-V specialization constant");

  add("--kernel", "NAME", options.onlyKernel, "Only this kernel, if the module has several");
  app.add_flag("--table-buffer", options.interface.hasTableBuffer,
               "Put large constant tables in one more buffer, which the reflection describes")
      ->group("Source");

  const std::string group = "OpenCL's build options, also with one dash";
  app.add_option_function<std::vector<std::string>>(
         "-U",
         [this](const std::vector<std::string> &names) {
           for (const std::string &name : names)
             options.buildFlags.push_back("-U" + name);
         },
         "Undefine a macro, whatever -D says")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->group(group);
  for (const BuildFlag &flag : openCLBuildFlags) {
    const std::string name(flag.name);
    app.add_flag_callback(
           name.size() > 2 ? "-" + name : name,
           [this, name] { options.buildFlags.push_back(name); }, std::string(flag.help))
        ->group(group);
  }
}

Result<Language> SourceFlags::languageOf(const std::string &path) const {
  const std::string suffix = std::filesystem::path(path).extension().string();
  if (const std::optional<Language> found =
          languageFor(languageName.empty() && !suffix.empty() ? suffix.substr(1) : languageName))
    return *found;
  const std::set<std::string_view> shaderSuffixes{".comp", ".vert", ".frag", ".glsl", ".hlsl"};
  if (languageName.empty() && shaderSuffixes.contains(suffix))
    return Diagnostic{"'" + path + "' is a shader's source; compile it to SPIR-V first"};
  return Diagnostic{languageName.empty()
                        ? "cannot tell the language of '" + path + "'; name it with -x"
                        : "unknown language '" + languageName +
                              "'; choose from cl ll bc mlir spv spvasm"};
}

Status SourceFlags::resolve() {
  if (optimizationLevel)
    options.optimize = *optimizationLevel != 0;
  for (const std::string &path : paths)
    if (const Result<Language> language = languageOf(path); !language)
      return language.error();
  return target.resolve(options);
}

Result<Source> SourceFlags::read(const std::string &path) const {
  Result<std::string> contents = readFile(path);
  if (!contents)
    return contents.error();
  Source source{path == "-" ? standardInputName : path, std::move(*contents), *languageOf(path)};
  if (isBitcode(source) && crashesReader(source))
    return Diagnostic{"the bitcode is damaged: it crashes LLVM's reader", {source.path}};
  return source;
}

} // namespace spvfit
