// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Driver/Compile/SpirvRoute.h"
#include "Rewrite/Memory/WorkgroupMemory.h"
#include "spvfit/Driver/Device.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/HostImage.h"
#include "spvfit/Driver/Launch.h"
#include "spvfit/Driver/ShaderInterface.h"
#include "spvfit/SPIRV/Parse.h"

namespace spvfit {
namespace {

constexpr const char *argumentHelp = R"(Give one --arg for each argument of the kernel, in order:
  [TYPE:]1,2,3      literals, for a value, a vector or a buffer
  [TYPE:]zeros:N    N zeros; this also sizes a local argument
  [TYPE:]iota:N     0, 1, ... N-1
  [TYPE:]@FILE      raw bytes
  FILE.npy          a NumPy array
TYPE is u8, i16, u64, i128, f16, bf16, f32 and so on; by default the kernel's own.
An image is an array whose last axis may be its channels: FILE.npy, or such as zeros:8x8x4.
A sampler is a list such as linear,clamp_to_edge,normalized.
A SPIR-V shader takes its buffers, by binding, and then its push constants.

Examples:
  spvfit run mulmod.cl --global 2 -a 6,7 -a 7,8 -a 10 -a zeros:2
  spvfit run hash.spv --device swiftshader --global 64 -a in.npy -a zeros:64 --save 1=out.npy)";

/// A buffer to print, or with a path, to save.
struct Request {
  size_t argument;
  std::string path;
};

Result<std::vector<HostArray>> parseArguments(const KernelInfo &kernel,
                                              const std::vector<std::string> &texts) {
  if (texts.size() != kernel.arguments.size())
    return Diagnostic{"kernel '" + kernel.name + "' takes " +
                      std::to_string(kernel.arguments.size()) + " arguments, but --arg gave " +
                      std::to_string(texts.size())};
  std::vector<HostArray> arrays;
  for (size_t i = 0; i < texts.size(); ++i) {
    const ArgumentInfo &argument = kernel.arguments[i];
    // An image of any format may be read as floats.
    const bool hasOwnType = argument.kind == ArgumentKind::Image && isNpyPath(texts[i]);
    Result<HostArray> array =
        argument.kind == ArgumentKind::Sampler
            ? parseSampler(texts[i])
            : parseHostArray(texts[i],
                             hasOwnType ? std::nullopt : ElementType::parse(argument.scalarType));
    if (!array)
      return Diagnostic{"argument '" + argument.name + "': " + array.error().message,
                        array.error().location};
    arrays.push_back(std::move(*array));
  }
  return arrays;
}

bool hasContents(const ArgumentInfo &argument) {
  return argument.kind == ArgumentKind::Buffer || argument.kind == ArgumentKind::Image;
}

Result<size_t> findBuffer(const KernelInfo &kernel, const std::string &nameOrPosition) {
  for (size_t i = 0; i < kernel.arguments.size(); ++i)
    if (hasContents(kernel.arguments[i]) &&
        (kernel.arguments[i].name == nameOrPosition || std::to_string(i) == nameOrPosition))
      return i;
  return Diagnostic{"kernel '" + kernel.name + "' has no buffer '" + nameOrPosition + "'"};
}

Result<std::vector<Request>> parseRequests(const KernelInfo &kernel,
                                           const std::vector<std::string> &prints,
                                           const std::vector<std::string> &saves) {
  std::vector<std::pair<std::string, std::string>> named;
  named.reserve(prints.size() + saves.size());
  for (const std::string &name : prints)
    named.emplace_back(name, "");
  for (const std::string &save : saves) {
    const size_t equals = save.find('=');
    if (equals == std::string::npos || equals + 1 == save.size())
      return Diagnostic{"--save takes BUFFER=FILE, not '" + save + "'"};
    named.emplace_back(save.substr(0, equals), save.substr(equals + 1));
  }

  std::vector<Request> requests;
  for (const auto &[name, path] : named) {
    const Result<size_t> argument = findBuffer(kernel, name);
    if (!argument)
      return argument.error();
    requests.push_back({*argument, path});
  }
  for (size_t i = 0; named.empty() && i < kernel.arguments.size(); ++i)
    if (hasContents(kernel.arguments[i]))
      requests.push_back({i, ""});
  return requests;
}

Status report(const KernelInfo &kernel, const std::vector<Request> &requests,
              const std::vector<HostArray> &arrays, const std::vector<Bytes> &buffers) {
  std::vector<OutputFile> files;
  for (const auto &[position, path] : requests) {
    const ArgumentInfo &argument = kernel.arguments[position];
    const HostArray array{arrays[position].type, buffers[argument.binding], arrays[position].shape};
    if (path.empty()) {
      files.push_back({"-", argument.name + ": " + formatElements(array) + "\n"});
    } else if (isNpyPath(path)) {
      const Result<std::string> contents = formatNpy(array);
      if (!contents)
        return Diagnostic{contents.error().message, {path}};
      files.push_back({path, *contents});
    } else {
      files.push_back({path, {array.bytes.begin(), array.bytes.end()}});
    }
  }
  return writeFiles(files);
}

/// The lengths of local arguments are known only now.
uint64_t workgroupBytesOf(const Compiled &compiled, const Dispatch &dispatch) {
  const Result<spirv::Words> words = wordsOf({"", compiled.output, Language::Spirv}, {});
  Result<spirv::Parsed> parsed = words ? spirv::parse(*words) : words.error();
  if (!parsed)
    return 0;
  return rewriter::measureWorkgroupMemory(std::move(parsed->module),
                                          dispatch.specialization)[dispatch.entryPoint];
}

/// Prints any diagnostics. The reflection of a finished shader gains its entry points.
std::optional<Compiled> compileToRun(const SourceFlags &flags,
                                     std::set<uint32_t> &uniformBindings) {
  const Result<Source> source = flags.read(flags.paths.front());
  Result<Compiled> compiled = source ? compile(*source, flags.options) : source.error();
  if (compiled && isSpirv(source->language)) {
    if (flags.options.globalOffset != std::array<uint32_t, 3>{}) {
      compiled = Diagnostic{"a finished shader cannot be given an --offset", {source->path}};
    } else if (Result<ShaderInterface> interface =
                   readShaderInterface(*source, *compiled, flags.options.target)) {
      compiled->reflection.kernels = std::move(interface->kernels);
      uniformBindings = std::move(interface->uniformBindings);
    } else {
      compiled = interface.error();
    }
  }
  for (const Diagnostic &diagnostic : compiled ? compiled->warnings : std::vector{compiled.error()})
    std::cerr << display(diagnostic, source ? &*source : nullptr);
  return compiled ? std::optional(std::move(*compiled)) : std::nullopt;
}

} // namespace

int runCommand(std::vector<std::string> arguments) {
  CLI::App app("Compiles a kernel and runs it on a device, with only the target's features.",
               "spvfit run");
  app.footer(argumentHelp);
  SourceFlags source(app, /*takesSeveral=*/false);
  Launch launch;
  std::vector<uint32_t> offsets;
  std::vector<std::string> texts;
  std::vector<std::string> prints;
  std::vector<std::string> saves;

  app.add_option("--global", launch.globalSize, "Invocations, as X, X,Y or X,Y,Z")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->required();
  app.add_option("--local", launch.localSize, "The workgroup size, likewise")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--offset", offsets, "The global offset, likewise")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--on", launch.device,
                 "The device: a number from 'spvfit devices', or part of a name");
  app.add_option("-a,--arg", texts, "The next argument of the kernel")->allow_extra_args(false);
  app.add_option("--print", prints, "Print this buffer, by name or position; by default all")
      ->allow_extra_args(false);
  app.add_option("--save", saves, "Save a buffer, as BUFFER=FILE or BUFFER=FILE.npy")
      ->allow_extra_args(false);
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;
  if (const Status status = source.resolve(); !status)
    return failByPlace(status.error());
  if (const std::string &device = source.target.device;
      launch.device.empty() && !device.empty() && sourceOfDevice(device) == DeviceSource::Live)
    launch.device = device;
  if (std::max({launch.globalSize.size(), launch.localSize.size(), offsets.size()}) > 3)
    return fail({"--global, --local and --offset take at most three numbers"}, BadCommandLine);
  std::ranges::copy(offsets, source.options.globalOffset.begin());
  source.options.keepsSizesOpen = true; // A module for WebGPU runs on Vulkan here.

  std::set<uint32_t> uniformBindings;
  const std::optional<Compiled> compiled = compileToRun(source, uniformBindings);
  if (!compiled)
    return Refused;
  const Result<const KernelInfo *> kernel =
      findKernel(compiled->reflection, source.options.onlyKernel);
  if (!kernel)
    return fail(kernel.error(), BadCommandLine);
  const Result<std::vector<HostArray>> arrays = parseArguments(**kernel, texts);
  if (!arrays)
    return failByPlace(arrays.error());
  const Result<std::vector<Request>> requests = parseRequests(**kernel, prints, saves);
  if (!requests)
    return fail(requests.error(), BadCommandLine);

  for (const HostArray &array : *arrays) {
    const ArgumentInfo &argument = (*kernel)->arguments[launch.arguments.size()];
    if (argument.kind == ArgumentKind::Image) {
      const Result<Texels> texels = texelsOf(array, argument);
      if (!texels)
        return fail({"argument '" + argument.name + "': " + texels.error().message},
                    BadCommandLine);
      launch.images[launch.arguments.size()] = *texels;
    }
    launch.arguments.push_back(array.bytes);
  }
  Result<Dispatch> dispatch = prepareDispatch(
      *compiled, **kernel, compiled->target.value_or(source.options.target), launch);
  if (!dispatch)
    return fail(dispatch.error(), BadCommandLine);
  dispatch->globalOffset = source.options.globalOffset;
  dispatch->uniformBindings = uniformBindings;
  dispatch->workgroupBytes = workgroupBytesOf(*compiled, *dispatch);
  const Result<std::vector<Bytes>> buffers = runDispatch(*dispatch);
  if (!buffers)
    return fail(buffers.error());
  const Status reported = report(**kernel, *requests, *arrays, *buffers);
  return reported ? Succeeded : fail(reported.error());
}

} // namespace spvfit
