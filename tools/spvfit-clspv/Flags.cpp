// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Flags.h"

#include "spvfit/OpenCL/BuildFlags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Each describes the device, or permits something, in a way that changes nothing for spvfit. It
/// never uses narrow storage here, since clvk refuses a module that declares it.
constexpr auto harmless = std::to_array<StringRef>(
    {"decorate-nonuniform", "enable-printf", "hack-convert-to-float", "images",
     "inline-entry-points", "long-vector", "max-ubo-size", "no-16bit-storage", "no-8bit-storage",
     "printf-buffer-size", "rewrite-packed-structs", "std430-ubo-layout", "uniform-workgroup-size",
     "vec3-to-vec4", "no-vec3-to-vec4"});

/// These may have their value in the next word.
constexpr auto withValue = std::to_array<StringRef>({"D", "I", "U", "o", "x"});

SmallVector<StringRef> itemsOf(StringRef list) {
  SmallVector<StringRef> items;
  list.split(items, ',', -1, /*KeepEmpty=*/false);
  return items;
}

class Parser {
public:
  Parser() { flags.options.interface.followsClspv = true; }

  /// `name` has no dashes before it. Returns false for a value that the flag cannot have.
  Result<bool> take(StringRef name, StringRef value) {
    CompileOptions &options = flags.options;
    const std::string spelled = "-" + name.str();
    if (is_contained(harmless, name))
      return true;
    if (std::ranges::count(openCLBuildFlags, spelled, &BuildFlag::name) != 0) {
      options.buildFlags.push_back(spelled);
      return value.empty();
    }
    if (bool *state = switchNamed(name)) {
      *state = value != "0" && value != "false";
      return is_contained<StringRef>({"", "0", "1", "false", "true"}, value);
    }
    if (const std::optional<spv::ExecutionMode> mode = floatModeNamed(name))
      return takeFloatMode(*mode, value);
    if (is_contained(withValue, name))
      return takeShort(name.front(), value);
    return takeSetting(name, value);
  }

  Result<ClspvFlags> finish() {
    Result<Target> target = Target::forEnvironment(environment);
    for (auto [isSet, name] : {std::pair(hasInt8, "Int8"), std::pair(hasFloat16, "Float16"),
                               std::pair(hasFloat64, "Float64")})
      if (isSet)
        capabilities.emplace_back(name);
    for (const std::string &name : capabilities)
      if (const Status status = target->enable(name); !status)
        return status.error();
    target->maxPushConstantBytes = pushConstantBytes;
    target->floats = hasNativeMath ? Floats::Device : floats;
    target->avoidsExtendedProducts = avoidsExtendedProducts;
    flags.options.target = *target;
    if (hasArmDot)
      for (const char *form :
           {"int8", "accumulate_int8", "accumulate_int16", "accumulate_saturate_int8"})
        flags.options.defines.push_back(std::string("cl_arm_integer_dot_product_") + form);
    if (flags.inputs.empty())
      return Diagnostic{"there is no input file"};
    if (flags.output.empty())
      flags.output = flags.writesBitcode ? "a.bc" : "a.spv";
    return flags;
  }

  ClspvFlags flags;

private:
  bool *switchNamed(StringRef name) {
    InterfaceOptions &interface = flags.options.interface;
    return StringSwitch<bool *>(name)
        .Case("int8", &hasInt8)
        .Case("fp16", &hasFloat16)
        .Case("fp64", &hasFloat64)
        .Case("hack-mul-extended", &avoidsExtendedProducts)
        .Case("hack-image1d-buffer-bgra", &flags.refusesImageBuffers)
        .Case("cl-native-math", &hasNativeMath)
        .Case("cl-arm-integer-dot-product", &hasArmDot)
        .Case("cl-arm-non-uniform-work-group-size", &interface.pushesRegions)
        .Case("global-offset", &interface.pushesOffset)
        .Case("global-offset-push-constant", &interface.pushesOffset)
        .Case("module-constants-in-storage-buffer", &interface.hasTableBuffer)
        .Default(nullptr);
  }

  static std::optional<spv::ExecutionMode> floatModeNamed(StringRef name) {
    return StringSwitch<std::optional<spv::ExecutionMode>>(name)
        .Case("rounding-mode-rte", spv::ExecutionModeRoundingModeRTE)
        .Case("denorm-preserve", spv::ExecutionModeDenormPreserve)
        .Case("denorm-flush-to-zero", spv::ExecutionModeDenormFlushToZero)
        .Default(std::nullopt);
  }

  bool takeFloatMode(spv::ExecutionMode mode, StringRef widths) {
    for (StringRef text : itemsOf(widths)) {
      uint32_t width = 0;
      if (!to_integer(text, width, 10) || !is_contained({16U, 32U, 64U}, width))
        return false;
      flags.floatModes.push_back({mode, width});
    }
    return true;
  }

  bool takeShort(char letter, StringRef value) {
    if (letter == 'D')
      flags.options.defines.push_back(value.str());
    else if (letter == 'U')
      flags.options.buildFlags.push_back("-U" + value.str());
    else if (letter == 'I')
      flags.options.includeDirectories.push_back(value.str());
    else if (letter == 'o')
      flags.output = value;
    else
      flags.language = value == "ir" ? Language::LlvmIr : Language::OpenCLC;
    return letter == 'x' ? value == "ir" || value == "cl" : !value.empty();
  }

  Result<bool> takeSetting(StringRef name, StringRef value) {
    CompileOptions &options = flags.options;
    if (name == "cl-std") {
      options.openCLStandard = value.upper();
      return is_contained(openCLStandards, options.openCLStandard);
    }
    if (name == "output-format") {
      flags.writesBitcode = value == "bc";
      return value == "bc" || value == "spv";
    }
    if (name == "arch") {
      options.indexWidth = value == "spir64" ? 64 : 32;
      return value == "spir" || value == "spir64";
    }
    if (name == "max-pushconstant-size")
      return to_integer(value, pushConstantBytes, 10);
    if (name == "spv-version") {
      environment = StringSwitch<StringRef>(value)
                        .Case("1.0", "vulkan1.0")
                        .Case("1.3", "vulkan1.1")
                        .Case("1.4", "vulkan1.1spv1.4")
                        .Case("1.5", "vulkan1.2")
                        .Case("1.6", "vulkan1.3")
                        .Default("");
      return !environment.empty();
    }
    if (name == "floats") {
      const Result<Floats> kind = parseFloats(value);
      if (kind)
        floats = *kind;
      return static_cast<bool>(kind);
    }
    if (name == "enable-feature-macros")
      options.announcesSubgroups = is_contained(itemsOf(value), "__opencl_c_subgroups");
    else if (name == "use-native-builtins")
      append_range(options.nativeBuiltins, map_range(itemsOf(value), std::mem_fn(&StringRef::str)));
    else if (name == "capabilities")
      append_range(capabilities, map_range(itemsOf(value), std::mem_fn(&StringRef::str)));
    else if (is_contained<StringRef>({"O0", "O1", "O2", "O3", "Os", "Oz"}, name))
      options.optimize = name != "O0";
    else
      return Diagnostic{"spvfit-clspv cannot honour '-" + name.str() + "'"};
    return true;
  }

  // As clspv assumes them.
  bool hasInt8 = true;
  bool hasFloat16 = true;
  bool hasFloat64 = true;
  bool hasNativeMath = false;
  bool hasArmDot = false;
  bool avoidsExtendedProducts = false;
  StringRef environment = "vulkan1.0";
  unsigned pushConstantBytes = 128;
  Floats floats = Floats::Exact;
  std::vector<std::string> capabilities;
};

} // namespace

Result<ClspvFlags> parseClspvFlags(std::span<const std::string> arguments) {
  Parser parser;
  for (size_t next = 0; next < arguments.size();) {
    const std::string &argument = arguments[next++];
    if (argument.size() < 2 || argument.front() != '-') {
      parser.flags.inputs.push_back(argument);
      continue;
    }
    const StringRef flag = StringRef(argument).ltrim('-');
    auto [name, value] = flag.split('=');
    if (flag.size() > 1 && StringRef("DIU").contains(flag.front()))
      std::tie(name, value) = std::pair(flag.take_front(), flag.drop_front());
    else if (is_contained(withValue, flag) && next < arguments.size())
      value = arguments[next++];
    const Result<bool> isValid = parser.take(name, value);
    if (!isValid)
      return isValid.error();
    if (!*isValid)
      return Diagnostic{"'-" + name.str() + "' cannot have the value '" + value.str() + "'"};
  }
  return parser.finish();
}

} // namespace spvfit
