// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/OpenCL/Writer.h"

#include "Library.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spvfit {
namespace {

/// What OpenCL has no spelling for.
Status checkType(const Type *type, const Target &target) {
  if (type->isTargetExtTy() && !isKnownHandle(type))
    return Diagnostic{"OpenCL has no type " + typeName(*type)};
  if (!type->isPointerTy())
    return Success{};
  const std::optional<spv::StorageClass> storage = storageOf(type->getPointerAddressSpace());
  if (!storage)
    return Diagnostic{"OpenCL has no address space " +
                      std::to_string(type->getPointerAddressSpace())};
  if (storage == spv::StorageClassGeneric && target.environment().name.starts_with("opencl1"))
    return Diagnostic{"generic pointers need OpenCL 2.0 or later; choose another --target-env"};
  return Success{};
}

Status checkFunction(Function &function, const Target &target) {
  for (const Type *type : function.getFunctionType()->subtypes())
    if (const Status status = checkType(type, target); !status && !function.isDeclaration())
      return Diagnostic{status.error().message, locationOf(function)};
  for (Instruction &instruction : instructions(function)) {
    SmallVector<Type *> types = typesOf(instruction);
    if (auto *allocation = dyn_cast<AllocaInst>(&instruction)) {
      if (!hasFixedPlace(*allocation) || allocation->getAddressSpace() != PrivateSpace)
        return refuse(instruction, "OpenCL cannot allocate memory at run time; give it a constant "
                                   "size, outside any loop");
      for (types.push_back(allocation->getAllocatedType()); types.back()->isArrayTy();)
        types.back() = types.back()->getArrayElementType();
    }
    for (const Type *type : types)
      if (const Status status = checkType(type, target); !status)
        return refuse(instruction, status.error().message);
  }
  return Success{};
}

/// Leaves pointers only offsets in bytes, and comparisons of their addresses.
void simplifyPointers(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    IRBuilder<> builder(&instruction);
    if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
      Value *offset = emitGEPOffset(&builder, layout, gep);
      ReplaceInstWithInst(gep,
                          GetElementPtrInst::Create(builder.getInt8Ty(), gep->getPointerOperand(),
                                                    offset, gep->getNoWrapFlags()));
    } else if (isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isPointerTy()) {
      for (Use &pointer : instruction.operands())
        pointer =
            builder.Insert(new PtrToIntInst(pointer, layout.getIntPtrType(pointer->getType())));
    }
  }
}

/// A phi of SPIR-V names a block once, however many of its edges lead there.
void joinParallelEdges(Function &function) {
  for (BasicBlock *block : SmallVector<BasicBlock *>(make_pointer_range(function))) {
    SmallDenseMap<BasicBlock *, unsigned> edges;
    for (BasicBlock *from : SmallVector<BasicBlock *>(predecessors(block)))
      if (!block->phis().empty() && ++edges[from] == 2)
        SplitBlockPredecessors(block, from, ".edge");
  }
}

Status declareEntryPoint(const Function &kernel, KernelDeclarations &declarations) {
  spirv::Builder &builder = declarations.builder;
  const Id id = declarations.symbol(kernel);
  spirv::Operands operands{spv::ExecutionModelKernel, id};
  spirv::appendString(operands, kernel.getName());
  const spirv::Operands interface = declarations.interface();
  operands.insert(operands.end(), interface.begin(), interface.end());
  builder.module.entryPoints.push_back({spv::OpEntryPoint, {}, {}, operands});

  auto addMode = [&](spv::ExecutionMode mode, const MDNode *numbers, size_t count) {
    spirv::Operands all{id, mode};
    for (const MDOperand &operand :
         numbers != nullptr ? numbers->operands() : ArrayRef<MDOperand>())
      if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand))
        all.emplace_back(static_cast<uint32_t>(number->getLimitedValue()));
    all.resize(2 + count, 1U);
    builder.module.executionModes.push_back({spv::OpExecutionMode, {}, {}, all});
  };
  // Else a driver may fuse any product with a sum.
  addMode(spv::ExecutionModeContractionOff, nullptr, 0);
  if (const MDNode *size = kernel.getMetadata("reqd_work_group_size"))
    addMode(spv::ExecutionModeLocalSize, size, 3);
  if (const MDNode *size = kernel.getMetadata("work_group_size_hint"))
    addMode(spv::ExecutionModeLocalSizeHint, size, 3);
  if (const MDNode *size = kernel.getMetadata("intel_reqd_sub_group_size")) {
    if (builder.module.minorVersion == 0)
      return Diagnostic{"a required subgroup size needs --target-env opencl2.2",
                        locationOf(kernel)};
    builder.requireCapability(spv::CapabilitySubgroupDispatch);
    addMode(spv::ExecutionModeSubgroupSize, size, 1);
  }
  return Success{};
}

Status writeFunction(Function &function, KernelDeclarations &declarations,
                     std::vector<spirv::Function> &list) {
  Result<spirv::Function> written = KernelWriter(function, declarations).run();
  if (!written)
    return written.error();
  list.push_back(std::move(*written));
  if (!isKernel(function))
    declarations.link(function);
  return Success{};
}

Status writeDefinitions(Module &module, KernelDeclarations &declarations,
                        std::vector<spirv::Function> &list) {
  for (Function &function : module) {
    expandConstantExpressions(function);
    if (Status status = checkFunction(function, declarations.target); !status)
      return status;
    simplifyPointers(function);
    joinParallelEdges(function);
  }
  for (GlobalVariable &global : module.globals()) {
    global.removeDeadConstantUsers();
    if (!global.getName().starts_with("llvm.") && !(global.isDeclaration() && global.use_empty()))
      if (Status status = declarations.declareGlobal(global); !status)
        return status;
  }
  for (Function &function : module)
    if (!function.isDeclaration())
      if (Status status = writeFunction(function, declarations, list); !status)
        return status;
  return Success{};
}

} // namespace

Result<spirv::Words> writeOpenCLSpirv(Module &module, const Target &target) {
  spirv::Module output;
  output.minorVersion = target.environment().spirvMinor;
  const bool isWide = module.getDataLayout().getPointerSizeInBits() == 64;
  output.memoryModel.push_back(
      {spv::OpMemoryModel,
       {},
       {},
       {isWide ? spv::AddressingModelPhysical64 : spv::AddressingModelPhysical32,
        spv::MemoryModelOpenCL}});
  spirv::Builder builder(output);
  builder.requireCapability(spv::CapabilityAddresses);
  builder.requireCapability(spv::CapabilityKernel);
  if (isWide)
    builder.requireCapability(Capability::Int64);
  KernelDeclarations declarations(builder, target);

  replaceBuiltinVariables(module);
  runPipeline(module, "function(unreachableblockelim),globaldce");
  std::vector<spirv::Function> definitions;
  if (Status status = writeDefinitions(module, declarations, definitions); !status)
    return status.error();
  for (Function &function : module) {
    // Declarations come before all definitions.
    const bool isImported = function.isDeclaration() && declarations.called.contains(&function);
    if (Status status =
            isImported ? writeFunction(function, declarations, output.functions) : Success{};
        !status)
      return status.error();
    if (Status status = isKernel(function) ? declareEntryPoint(function, declarations) : Success{};
        !status)
      return status.error();
  }
  std::ranges::move(definitions, std::back_inserter(output.functions));
  if (output.entryPoints.empty())
    builder.requireCapability(spv::CapabilityLinkage);
  removeLeftovers(output);
  return output.serialize();
}

} // namespace spvfit
