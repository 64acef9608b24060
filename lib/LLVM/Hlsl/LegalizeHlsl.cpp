// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level steps for HLSL.

#include "Hlsl.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Hlsl.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral keptPrefix = "spvfit.kept.";

bool isEntryPoint(const Function &function) {
  return function.hasFnAttribute("hlsl.shader") && !function.isDeclaration();
}

/// The back end cannot pass a resource, or return the parts of a value.
void inlineAllBut(Module &module, function_ref<bool(const Function &)> stays) {
  for (Function &function : module)
    if (!function.isDeclaration()) {
      function.removeFnAttr(Attribute::OptimizeNone);
      if (stays(function))
        continue;
      function.setLinkage(GlobalValue::InternalLinkage);
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
  runPipeline(module, "always-inline,globaldce");
}

void replaceCall(CallBase &call, CallBase *replacement) {
  if (replacement == &call)
    return;
  replacement->copyMetadata(call);
  call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

void dropConvergenceTokens(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call != nullptr && !isa<ConvergenceControlInst>(call))
      replaceCall(*call, CallBase::removeOperandBundle(call, LLVMContext::OB_convergencectrl,
                                                       call->getIterator()));
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<ConvergenceControlInst>(instruction)) {
      instruction.replaceAllUsesWith(ConstantTokenNone::get(function.getContext()));
      instruction.eraseFromParent();
    }
}

/// The back end finds loops by them.
void addConvergenceTokens(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  DenseMap<const Loop *, ConvergenceControlInst *> tokens;
  function.setConvergent();
  tokens[nullptr] = ConvergenceControlInst::CreateEntry(function.getEntryBlock());
  for (const Loop *loop : loops.getLoopsInPreorder())
    tokens[loop] =
        ConvergenceControlInst::CreateLoop(*loop->getHeader(), tokens.at(loop->getParentLoop()));
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call != nullptr && call->isConvergent() && !isa<ConvergenceControlInst>(call))
      replaceCall(*call, CallBase::addOperandBundle(
                             call, LLVMContext::OB_convergencectrl,
                             OperandBundleDef("convergencectrl",
                                              tokens.at(loops.getLoopFor(call->getParent()))),
                             call->getIterator()));
}

/// Without optimization, each handle is stored once in a global, and loaded at each use.
void forwardHandles(Function &entry) {
  auto placeOf = [&](Value *pointer) {
    int64_t offset = 0;
    return std::pair(GetPointerBaseWithConstantOffset(pointer, offset, entry.getDataLayout()),
                     offset);
  };
  MapVector<std::pair<Value *, int64_t>, StoreInst *> stores;
  SmallVector<Instruction *> spent;
  for (Instruction &instruction : entry.getEntryBlock())
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store != nullptr && store->getValueOperand()->getType()->isTargetExtTy())
      if (StoreInst *earlier = std::exchange(stores[placeOf(store->getPointerOperand())], store))
        spent.push_back(earlier);
  for (Instruction &instruction : instructions(entry))
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      if (StoreInst *store = stores.lookup(placeOf(load->getPointerOperand()));
          store != nullptr && store->getValueOperand()->getType() == load->getType()) {
        load->replaceAllUsesWith(store->getValueOperand());
        spent.push_back(load);
      }
  // That of a constant buffer is how its members are found.
  for (const auto &[place, store] : stores)
    if (!place.first->getName().ends_with(".cb"))
      spent.push_back(store);
  for_each(spent, std::mem_fn(&Instruction::eraseFromParent));
}

bool isHandleOrPointer(const Value &value) {
  return value.getType()->isTargetExtTy() || value.getType()->isPointerTy();
}

/// Whether only the back end knows what it does: an intrinsic, or an access to a texel or to a
/// variable of the stage's interface.
bool mustBeKept(Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    const Function *callee = call->getCalledFunction();
    return callee != nullptr && !deviceCallOf(*call) && !isHandleOrPointer(*call) &&
           (callee->isTargetIntrinsic() || !callee->isIntrinsic());
  }
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr)
    return false;
  const Value *object = getUnderlyingObject(pointer);
  return isa<IntrinsicInst>(object) ||
         is_contained<unsigned>({hlsl::Input, hlsl::Output},
                                object->getType()->getPointerAddressSpace());
}

/// Moves the instruction, with those that make its handles and pointers, into a function.
Status outline(Instruction &kept, const Target &target) {
  SetVector<Instruction *> body;
  SetVector<Value *> inputs;
  const std::function<void(Instruction &)> gather = [&](Instruction &instruction) {
    for (Value *operand : instruction.operand_values())
      if (isa<CallInst, GetElementPtrInst>(operand) && isHandleOrPointer(*operand))
        gather(*cast<Instruction>(operand));
      else if (!isa<Constant>(operand))
        inputs.insert(operand);
    body.insert(&instruction);
  };
  gather(kept);
  const auto types = map_to_vector(inputs, std::mem_fn(&Value::getType));
  auto isLacking = [&](const Type *type) { return !type->isVoidTy() && !isLegal(target, type); };
  if (isLacking(kept.getAccessType() != nullptr ? kept.getAccessType() : kept.getType()) ||
      any_of(types, isLacking))
    return refuse(kept, "the target lacks the type, and spvfit cannot change it here; compile the "
                        "shader to SPIR-V, and give that to spvfit");

  Module &module = *kept.getModule();
  Function *function =
      Function::Create(FunctionType::get(kept.getType(), types, false),
                       GlobalValue::ExternalLinkage, keptPrefix + Twine(module.size()), module);
  function->setConvergent();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  ValueToValueMapTy copies;
  for (auto [input, argument] : zip(inputs, function->args()))
    copies[input] = &argument;
  for (Instruction *instruction : body) {
    Instruction *copy = builder.Insert(instruction->clone());
    copy->setDebugLoc({});
    RemapInstruction(copy, copies, RF_NoModuleLevelChanges);
    copies[instruction] = copy;
  }
  builder.CreateRet(kept.getType()->isVoidTy() ? nullptr : copies[&kept]);
  builder.SetInsertPoint(&kept);
  kept.replaceAllUsesWith(builder.CreateCall(function, inputs.getArrayRef()));
  kept.eraseFromParent();
  return Success{};
}

struct Entry {
  std::string name;
  AttributeSet attributes;
  std::vector<hlsl::Resource> resources;
};

Result<Entry> toKernel(Function &function, const Target &target) {
  Entry entry{function.getName().str(), function.getAttributes().getFnAttrs(), {}};
  Module &module = *function.getParent();
  forwardHandles(function);
  hlsl::expandIntrinsics(function, target);
  Result<std::vector<hlsl::Resource>> resources = hlsl::makeKernel(function);
  if (!resources)
    return resources.error();
  entry.resources = std::move(*resources);
  for (Instruction &instruction :
       make_early_inc_range(instructions(module.getFunction(entry.name))))
    if (mustBeKept(instruction))
      if (Status status = outline(instruction, target); !status)
        return status.error();
  return entry;
}

void fromKernel(Function &kernel, const Entry &entry) {
  hlsl::restoreMemory(kernel, entry.resources);
  Function *function = moveBody(kernel, {});
  function->setCallingConv(CallingConv::C);
  function->setSubprogram(kernel.getSubprogram());
  function->addFnAttrs(AttrBuilder(kernel.getContext(), entry.attributes));
  kernel.eraseFromParent();
}

/// What the back end can write for HLSL: cells of words, and neither OpUMulExtended nor
/// PackHalf2x16.
Target asBackEndAllows(const Target &target) {
  Target allowed;
  for (Capability capability : {Capability::Int16, Capability::Int64, Capability::Float16,
                                Capability::Float64, Capability::SubgroupExtendedTypes})
    if (target.has(capability))
      allowed.enable(capability);
  allowed.avoidsExtendedProducts = true;
  return allowed;
}

/// Leaves the kept functions as declarations, and returns a module with their bodies.
std::unique_ptr<Module> takeKeptFunctions(Module &module) {
  std::unique_ptr<Module> kept = CloneModule(module);
  for (NamedMDNode &node : make_early_inc_range(kept->named_metadata()))
    node.eraseFromParent();
  for (Function &function : module)
    if (function.getName().starts_with(keptPrefix))
      function.deleteBody();
  if (NamedMDNode *buffers = module.getNamedMetadata("hlsl.cbs"))
    buffers->eraseFromParent();
  return kept;
}

} // namespace

bool hasHlslEntryPoint(const Module &module) { return any_of(module, isEntryPoint); }

Status legalizeHlsl(Module &module, const Target &target) {
  if (target.api() != Api::Vulkan || !module.getTargetTriple().isSPIRVLogical())
    return Diagnostic{"HLSL needs a Vulkan target-env, and a module for spirv-unknown-vulkan",
                      {module.getModuleIdentifier()}};
  const Target allowed = asBackEndAllows(target);
  for_each(module, dropConvergenceTokens);
  inlineAllBut(module, isEntryPoint);
  runPipeline(module, "function(sroa,instsimplify,simplifycfg)");
  std::vector<Entry> entries;
  for (Function *function :
       to_vector(make_pointer_range(make_filter_range(module, isEntryPoint)))) {
    Result<Entry> entry = toKernel(*function, allowed);
    if (!entry)
      return entry.error();
    entries.push_back(std::move(*entry));
  }
  std::unique_ptr<Module> kept = takeKeptFunctions(module);
  runPipeline(module, "function(dce)");
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (Status status = functions ? checkTypes(module, *functions) : functions.error(); !status)
    return status;
  if (const Result<Reflection> legal = legalizeForVulkan(module, allowed); !legal)
    return legal.error();

  for (const Entry &entry : entries)
    fromKernel(*module.getFunction(entry.name), entry);
  Linker::linkModules(module, std::move(kept), Linker::LinkOnlyNeeded);
  inlineAllBut(module, isEntryPoint);
  for (Function &entry : make_filter_range(module, isEntryPoint))
    if (Status status = hlsl::restoreDeviceCalls(entry); !status)
      return status;
  // Nothing that folds may follow: it would turn the steps through arrays into counts of bytes.
  runPipeline(module, "function(dce),globaldce");
  for_each(make_filter_range(module, isEntryPoint), addConvergenceTokens);
  return Success{};
}

} // namespace spvfit
