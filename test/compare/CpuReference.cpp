// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CpuReference.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/OpenCL/Frontend.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;

namespace spvfit {
namespace {

uint64_t currentInvocation = 0;
uint64_t getGlobalId(uint32_t axis) { return axis == 0 ? currentInvocation : 0; }

/// Debian 12's libgcc lacks this. The result is the low half of a float register.
float truncateToBFloat(float value) {
  APFloat number(value);
  bool losesInformation = false;
  number.convert(APFloat::BFloat(), RoundingMode::NearestTiesToEven, &losesInformation);
  return std::bit_cast<float>(static_cast<uint32_t>(number.bitcastToAPInt().getZExtValue()));
}

Result<std::unique_ptr<Module>> parse(LLVMContext &context, const Source &source,
                                      const CompileOptions &options) {
  if (source.language == Language::OpenCLC) {
    OpenCLOptions flags{options.defines, options.includeDirectories, options.openCLStandard};
    flags.defines.emplace_back("REFERENCE");
    std::vector<Diagnostic> warnings;
    return compileOpenCLC(context, source.path, source.contents, flags, options.target, 64,
                          warnings);
  }
  SMDiagnostic error;
  if (std::unique_ptr<Module> module = parseAssemblyString(source.contents, error, context))
    return module;
  return Diagnostic{error.getMessage().str(), {source.path}};
}

/// Adds `call.NAME(ptr buffers)`.
void addCaller(Function &kernel) {
  IRBuilder<> builder(kernel.getContext());
  Function *caller = Function::Create(
      FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      GlobalValue::ExternalLinkage, "call." + kernel.getName(), kernel.getParent());
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", caller));
  SmallVector<Value *> arguments;
  for (const Argument &argument : kernel.args())
    arguments.push_back(builder.CreateLoad(
        argument.getType(),
        builder.CreateConstGEP1_32(builder.getPtrTy(), caller->getArg(0), argument.getArgNo())));
  builder.CreateCall(&kernel, arguments);
  builder.CreateRetVoid();
}

void retarget(Module &module, const orc::LLJIT &jit) {
  StripDebugInfo(module);
  module.setTargetTriple(jit.getTargetTriple());
  module.setDataLayout(jit.getDataLayout());
  for (Function &function : module) {
    if (isKernel(function))
      addCaller(function);
    function.setCallingConv(CallingConv::C);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        call->setCallingConv(CallingConv::C);
  }
}

} // namespace

Result<CpuReference> CpuReference::create(const Source &source, const CompileOptions &options) {
  auto context = std::make_unique<LLVMContext>();
  Result<std::unique_ptr<Module>> module = parse(*context, source, options);
  if (!module)
    return module.error();

  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder machine = cantFail(orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeGenOptLevel(CodeGenOptLevel::None);
  // The CPU's own conversion to bf16 would flush subnormals.
  machine.setCPU("").setFeatures("");
  CpuReference reference;
  reference.jit = cantFail(orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create());
  orc::LLJIT &jit = *reference.jit;
  auto symbol = [&](StringRef name, auto *function) {
    return orc::SymbolMap::value_type(
        jit.mangleAndIntern(name),
        orc::ExecutorSymbolDef::fromPtr(function, JITSymbolFlags::Exported));
  };
  cantFail(jit.getMainJITDylib().define(orc::absoluteSymbols(
      {symbol("_Z13get_global_idj", getGlobalId), symbol("__truncsfbf2", truncateToBFloat)})));
  retarget(**module, jit);
  cantFail(jit.addIRModule({std::move(*module), std::move(context)}));
  return reference;
}

Status CpuReference::run(const std::string &kernel, unsigned invocations,
                         std::vector<Bytes> &buffers) {
  Expected<orc::ExecutorAddr> caller = jit->lookup("call." + kernel);
  if (!caller)
    return Diagnostic{toString(caller.takeError())};
  auto pointers = map_to_vector(buffers, [](Bytes &buffer) { return buffer.data(); });
  for (currentInvocation = 0; currentInvocation < invocations; ++currentInvocation)
    caller->toPtr<void(uint8_t **)>()(pointers.data());
  return Success{};
}

} // namespace spvfit
