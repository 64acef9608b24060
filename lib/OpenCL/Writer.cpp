// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/OpenCL/Writer.h"

#include "StoredAddresses.h"
#include "spvfit/SPIRV/Parse.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <set>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr rlim_t maxHeapBytes = rlim_t{4} << 30;

/// A temporary file that the child writes and the parent reads.
struct Channel {
  Channel() : error(sys::fs::createTemporaryFile("spvfit", "", descriptor, path)), remover(path) {}
  ~Channel() { close(descriptor); }

  std::string read() const {
    const auto buffer = MemoryBuffer::getFile(path);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

  int descriptor = -1;
  SmallString<128> path;
  std::error_code error;
  FileRemover remover;
};

bool runBackEnd(Module &module, const Target &target, int output) {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  const Triple triple("spirv" + Twine(module.getDataLayout().getPointerSizeInBits()) + "v1." +
                      Twine(target.environment().spirvMinor) + "-unknown-unknown");
  std::string error;
  // Its optimizations could bring illegal types back.
  const std::unique_ptr<TargetMachine> machine(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, "", "", TargetOptions(), std::nullopt, std::nullopt,
                                CodeGenOptLevel::None));
  StripDebugInfo(module);
  hideStoredAddresses(module);
  module.setTargetTriple(triple);

  raw_fd_ostream stream(output, /*shouldClose=*/false);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
    return false;
  passes.run(module);
  return true;
}

Status checkCapabilities(const spirv::Module &module, const Target &target) {
  constexpr std::array<std::pair<spv::Capability, Capability>, 4> optional{{
      {spv::CapabilityInt64, Capability::Int64},
      {spv::CapabilityInt64Atomics, Capability::Int64Atomics},
      {spv::CapabilityFloat16, Capability::Float16},
      {spv::CapabilityFloat64, Capability::Float64},
  }};
  for (const spirv::Instruction &capability : module.capabilities)
    for (const auto &[declared, needed] : optional)
      if (capability.operands.front().word == declared && !target.has(needed))
        return Diagnostic{"a builtin needs " + std::string(capabilityName(needed)) +
                          ", which the target lacks"};
  return Success{};
}

/// The back end writes zero as OpConstantNull, which older validators refuse as a member's number.
void spellOutZeros(spirv::Module &module) {
  std::set<spirv::Id> words;
  for (spirv::Instruction &global : module.globals) {
    if (global.opcode == spv::OpTypeInt && global.operands.front().word == 32)
      words.insert(global.result);
    else if (global.opcode == spv::OpConstantNull && words.contains(global.type))
      global = {spv::OpConstant, global.type, global.result, {0U}};
  }
}

} // namespace

Result<spirv::Words> writeOpenCLSpirv(Module &module, const Target &target) {
  const Location location{module.getModuleIdentifier()};
  const Channel output;
  const Channel messages;
  const pid_t child = output.error || messages.error ? -1 : fork();
  if (child < 0)
    return Diagnostic{
        "cannot start a process, with two temporary files, for LLVM's SPIR-V back end"};
  if (child == 0) {
    const rlimit heap{maxHeapBytes, maxHeapBytes};
    setrlimit(RLIMIT_DATA, &heap);
    remove_fatal_error_handler(); // The parent words the message.
    dup2(messages.descriptor, STDERR_FILENO);
    _exit(runBackEnd(module, target, output.descriptor) ? 0 : 1);
  }

  int status = 0;
  sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (status != 0) {
    const std::string text = messages.read();
    const StringRef reason = StringRef(text).trim().split('\n').first;
    return Diagnostic{"LLVM's SPIR-V back end failed: " +
                          (reason.empty() ? "it crashed" : reason.str()),
                      location};
  }
  const std::string bytes = output.read();
  spirv::Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return Diagnostic{"LLVM's SPIR-V back end failed: " + parsed.error().message, location};
  if (const Status fits = checkCapabilities(parsed->module, target); !fits)
    return Diagnostic{fits.error().message, location};
  if (parsed->hasExtendedTypes) // Parsing drops this, the only such declaration of the back end.
    parsed->module.capabilities.push_back(
        {spv::OpCapability, {}, {}, {uint32_t{spv::CapabilityVector16}}});
  restoreStoredAddresses(parsed->module);
  spellOutZeros(parsed->module);
  return parsed->module.serialize();
}

} // namespace spvfit
