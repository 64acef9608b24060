// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a source in any language to validated SPIR-V.

#ifndef SPVFIT_DRIVER_COMPILE_H
#define SPVFIT_DRIVER_COMPILE_H

#include "spvfit/Core/Report.h"
#include "spvfit/LLVM/Interface.h"
#include "spvfit/SPIRV/Reflection.h"

#include <optional>
#include <string>
#include <vector>

namespace spvfit {

enum class Language : uint8_t { OpenCLC, LlvmIr, Mlir, Spirv, SpirvAssembly };
enum class OutputKind : uint8_t { Spirv, SpirvAssembly, LlvmIr, Mlir, Wgsl };

inline bool isSpirv(Language language) {
  return language == Language::Spirv || language == Language::SpirvAssembly;
}

/// From a file suffix or an -x name, in any letter case.
std::optional<Language> languageFor(std::string_view suffix);

struct Source {
  /// Diagnostics use this, and quoted includes are found beside it.
  std::string path;
  std::string contents;
  Language language;
};

struct CompileOptions {
  Target target;
  /// What the user did not give, an MLIR input's spirv.target_env may.
  bool isEnvironmentGiven = true;
  bool areCapabilitiesGiven = true;
  OutputKind outputKind = OutputKind::Spirv;
  /// By default the target's. LLVM IR has its own.
  std::optional<unsigned> indexWidth;
  /// By default OpenCL C is optimized, and LLVM IR is taken as it is.
  std::optional<bool> optimize;

  /// If the module has a kernel of this name, the others need not be compiled.
  std::string onlyKernel;
  /// On Vulkan, what get_global_offset() gives.
  std::array<uint32_t, 3> globalOffset{};

  // For OpenCL C.
  std::vector<std::string> defines;
  std::vector<std::string> includeDirectories;
  std::string openCLStandard = "CL1.2";

  /// For SPIR-V, and for any source on WebGPU: specialization constants to freeze, each as
  /// ID=VALUE.
  std::vector<std::string> frozenConstants;

  /// For OpenCL C: each is one of `openCLBuildFlags`, or -UNAME.
  std::vector<std::string> buildFlags = {};
  /// For OpenCL C: the device is known to have subgroups.
  bool announcesSubgroups = false;
  /// For Vulkan, from any source but SPIR-V. `globalOffset` above is the one that counts.
  InterfaceOptions interface = {};
  /// The builtins of OpenCL C that the device's own instruction is precise enough for.
  std::vector<std::string> nativeBuiltins = {};
  /// For WebGPU's SPIR-V, as in RewriteOptions. Without it, a kernel that requires no workgroup
  /// size gets that of the frozen constants 0, 1 and 2, or else 64.
  bool keepsSizesOpen = false;
};

struct Compiled {
  std::string output;
  Reflection reflection;
  std::vector<Diagnostic> warnings;
  /// Set if the input completed the target.
  std::optional<Target> target = {};
  /// For OpenCL C: the source, and the files that it includes.
  std::vector<std::string> includes = {};
};

/// Whatever the output kind, success means that the SPIR-V passed the validator.
Result<Compiled> compile(const Source &source, const CompileOptions &options);

/// Links sources of OpenCL C or LLVM IR, and compiles them as one.
Result<Compiled> compileTogether(std::span<const Source> sources, const CompileOptions &options);

/// Only links them. The output is LLVM bitcode that is neither optimized nor legalized.
Result<Compiled> linkToBitcode(std::span<const Source> sources, const CompileOptions &options);

/// Compiles the source afresh, to see what the target lacks and what that costs. Fails only if
/// it learns nothing; compile() then says why. A refused module gets a report without costs.
std::optional<Report> makeReport(const Source &source, const CompileOptions &options);

} // namespace spvfit

#endif // SPVFIT_DRIVER_COMPILE_H
