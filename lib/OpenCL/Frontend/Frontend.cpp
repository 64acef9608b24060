// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/OpenCL/Frontend.h"

#include "LLVM/Decode.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CrashRecoveryContext.h>

using namespace llvm;

namespace spvfit {
namespace {

/// The optional extensions that the compiler offers the source.
struct Extensions {
  bool doubles = false;
  bool longAtomics = false;
  /// The source also sees the macros that announce doubles.
  bool announcesDoubles = false;
  /// Not every device has them, so a source that has another path should take it.
  bool subgroups = false;
  bool operator==(const Extensions &) const = default;
};

class Collector final : public clang::DiagnosticConsumer {
public:
  explicit Collector(Extensions offered) : wanted(offered), hasDoubles(offered.doubles) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level < clang::DiagnosticsEngine::Warning || error)
      return;
    SmallString<128> text;
    info.FormatDiagnostic(text);
    Diagnostic diagnostic{text.str().str(), {}, level == clang::DiagnosticsEngine::Warning};
    if (info.getLocation().isValid()) {
      const clang::SourceManager &sources = info.getSourceManager();
      const clang::PresumedLoc place =
          sources.getPresumedLoc(sources.getFileLoc(info.getLocation()));
      diagnostic.location = {place.getFilename(), place.getLine(), place.getColumn()};
    }
    if (!diagnostic.isWarning || info.getID() == clang::diag::warn_pragma_unsupported_extension) {
      if (text.str().contains("double") || text.str().contains("fp64")) {
        wanted.announcesDoubles |= info.getID() == clang::diag::err_pp_hash_error && hasDoubles;
        wanted.doubles = true;
      }
      wanted.subgroups |= text.str().contains("sub_group") || text.str().contains("subgroup");
      // A missing overload shows as any of several errors, and offering these is harmless.
      wanted.longAtomics |= !diagnostic.isWarning || text.str().contains("atomics");
    }
    if (diagnostic.isWarning)
      warnings.push_back(diagnostic);
    else
      error = diagnostic;
  }

  std::optional<Diagnostic> error;
  std::vector<Diagnostic> warnings;
  /// What was offered, and what the source turned out to need.
  Extensions wanted;

private:
  bool hasDoubles;
};

/// A source that has a path for devices without doubles should take it, as that is far quicker.
constexpr const char *hidingHeader = "/spvfit/without-fp64.h";
constexpr const char *hidingText = "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n";

std::vector<std::string> clangArguments(const OpenCLOptions &options, const Target &target,
                                        unsigned indexWidth, Extensions extensions) {
  std::string enabled =
      "-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_fp16,"
      "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
      "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
      "+__opencl_c_generic_address_space,+__opencl_c_atomic_order_acq_rel,"
      "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
      "+__opencl_c_images,+__opencl_c_read_write_images,+__opencl_c_3d_image_writes,+cl_khr_3d_"
      "image_writes,+cl_khr_depth_images,"
      "+__opencl_c_work_group_collective_functions,+cl_khr_integer_dot_product,+__opencl_c_integer_"
      "dot_product_input_4x8bit,+__opencl_c_integer_dot_product_input_4x8bit_packed";
  if (target.traits().hasHandles)
    enabled += ",+__opencl_c_program_scope_global_variables";
  if (extensions.subgroups)
    enabled += ",+cl_khr_subgroups,+__opencl_c_subgroups,+cl_khr_subgroup_extended_types,+cl_khr_"
               "subgroup_non_uniform_vote,+cl_khr_subgroup_ballot,+cl_khr_subgroup_non_uniform_"
               "arithmetic,+cl_khr_subgroup_shuffle,+cl_khr_subgroup_shuffle_relative,+cl_khr_"
               "subgroup_clustered_reduce,+cl_khr_subgroup_rotate";
  if (extensions.doubles)
    enabled += ",+cl_khr_fp64,+__opencl_c_fp64";
  if (extensions.longAtomics)
    enabled += ",+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics";
  std::vector<std::string> arguments{
      "-triple",
      indexWidth == 64 ? "spir64-unknown-unknown" : "spir-unknown-unknown",
      options.standard.starts_with("CLC++") ? "-xclcpp" : "-xcl",
      "-cl-std=" + options.standard,
      enabled,
      "-finclude-default-header",
      "-nostdsysteminc",
      "-nobuiltininc",
      "-internal-isystem",
      SPVFIT_CLANG_HEADERS,
      // The IR suits the optimizer, which runs once the builtins are lowered.
      "-O2",
      "-disable-llvm-passes",
      "-debug-info-kind=line-tables-only",
      "-fdebug-compilation-dir=.",
      "-fno-caret-diagnostics",
      "-fbracket-depth",
      "512",

      options.standard < "CL2" ? "-D__OPENCL_VERSION__=120" : "-D__OPENCL_VERSION__=300",
  };
  // Clang's built-in declarations look at the macro on each use, and its header only once.
  if (extensions.doubles && !extensions.announcesDoubles)
    arguments.insert(arguments.end(), {"-include", hidingHeader});
  else
    arguments.emplace_back("-fdeclare-opencl-builtins");

  // Drivers only warn of this. Without the 64-bit atomics, the error must stay: it is
  // all that keeps a long from being passed to a 32-bit one.
  if (extensions.longAtomics)
    arguments.emplace_back("-Wno-error=incompatible-pointer-types");
  if (target.environment().embedded)
    arguments.emplace_back("-D__EMBEDDED_PROFILE__=1");
  for (const std::string &define : options.defines)
    arguments.insert(arguments.end(), {"-D", define});
  for (const std::string &flag : options.buildFlags)
    if (const auto *known = std::ranges::find(openCLBuildFlags, flag, &BuildFlag::name);
        known == openCLBuildFlags.end() || known->isForClang)
      arguments.push_back(flag);
  for (const std::string &directory : options.includeDirectories)
    arguments.insert(arguments.end(), {"-I", directory});
  return arguments;
}

constexpr unsigned stackBytes = 256 << 20;

std::unique_ptr<Module> runClang(LLVMContext &context, const std::string &path, StringRef source,
                                 const std::vector<std::string> &arguments, Collector &collector,
                                 std::shared_ptr<clang::DependencyCollector> files) {
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions,
                                       &collector, false);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  const auto pointers =
      map_to_vector(arguments, [](const std::string &text) { return text.c_str(); });
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, diagnostics))
    return nullptr;
  invocation->getFrontendOpts().Inputs = {
      clang::FrontendInputFile(path, invocation->getFrontendOpts().DashX)};
  // Clang finds a column in a last line that has no end by counting, each time.
  invocation->getPreprocessorOpts().addRemappedFile(
      path, MemoryBuffer::getMemBufferCopy(
                source.ends_with("\n") ? source.str() : source.str() + "\n", path)
                .release());

  if (is_contained(arguments, hidingHeader))
    invocation->getPreprocessorOpts().addRemappedFile(
        hidingHeader, MemoryBuffer::getMemBuffer(hidingText).release());
  auto compiler = std::make_unique<clang::CompilerInstance>(invocation);
  compiler->createVirtualFileSystem();
  compiler->createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  compiler->addDependencyCollector(std::move(files));
  auto action = std::make_unique<clang::EmitLLVMOnlyAction>(&context);
  // Clang recurses once for each operator of an expression.
  bool isDone = false;
  if (CrashRecoveryContext().RunSafelyOnThread([&] { isDone = compiler->ExecuteAction(*action); },
                                               stackBytes))
    return isDone ? action->takeModule() : nullptr;
  BuryPointer(std::move(action));
  BuryPointer(std::move(compiler));
  collector.error = Diagnostic{"Clang crashed on this source", {path}};
  return nullptr;
}

} // namespace

Result<std::unique_ptr<Module>> compileOpenCLC(LLVMContext &context, const std::string &path,
                                               StringRef source, const OpenCLOptions &options,
                                               const Target &target, unsigned indexWidth,
                                               std::vector<Diagnostic> &warnings,
                                               std::vector<std::string> *files) {
  // At first the source sees only what the target has, as under a driver. If it
  // insists on more, it gets it: doubles and some 64-bit atomics work all
  // the same, and legalization says exactly what does not.
  const bool hasDoubles = target.has(Capability::Float64);
  for (Extensions offered{hasDoubles, target.has(Capability::Int64Atomics), hasDoubles,
                          options.announcesSubgroups};
       ;) {
    Collector collector(offered);
    const auto dependencies = std::make_shared<clang::DependencyCollector>();
    std::unique_ptr<Module> module =
        runClang(context, path, source, clangArguments(options, target, indexWidth, offered),
                 collector, dependencies);
    if (collector.wanted != offered) {
      offered = collector.wanted;
      continue;
    }
    if (module == nullptr)
      return collector.error.value_or(Diagnostic{"Clang failed without saying why", {path}});
    // Clang must always warn, since a warning may show that the source needs an extension.
    if (!is_contained(options.buildFlags, "-w")) {
      if (is_contained(options.buildFlags, "-Werror") && !collector.warnings.empty())
        return Diagnostic{collector.warnings.front().message + " [-Werror]",
                          collector.warnings.front().location};
      append_range(warnings, collector.warnings);
    }
    if (is_contained(options.buildFlags, "-cl-fp32-correctly-rounded-divide-sqrt"))
      for (Function &function : *module)
        function.addFnAttr(exactDivisionAttribute);
    if (files != nullptr) {
      *files = dependencies->getDependencies();
      erase(*files, hidingHeader);
    }
    return module;
  }
}

} // namespace spvfit
