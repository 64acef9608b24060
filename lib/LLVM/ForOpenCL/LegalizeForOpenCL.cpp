// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level steps for OpenCL, where a kernel keeps its arguments and a
// variable its address.

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Legalize/FunctionLegalizer.h"
#include "LLVM/Legalize/Initializer.h"
#include "LLVM/Stages.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spvfit {
namespace {

Status retypeGlobal(GlobalVariable &variable, const Target &target) {
  const DataLayout &layout = variable.getDataLayout();
  Type *given = variable.getValueType();

  const bool holdsAddresses =
      variable.hasInitializer() && variable.getInitializer()->needsRelocation();
  if (!given->isSized() || variable.getName().starts_with("llvm.") ||
      (isLegalInMemory(target, given) && !holdsAddresses))
    return Success{};
  auto *type = holdsAddresses || given->isPointerTy()
                   ? ArrayType::get(layout.getIntPtrType(variable.getContext()),
                                    llvm::divideCeil(layout.getTypeAllocSize(given).getFixedValue(),
                                                     layout.getPointerSize()))
                   : cast<ArrayType>(storageTypeFor(target, given, layout));
  Constant *initializer = nullptr;
  if (variable.hasInitializer() && isa<UndefValue>(variable.getInitializer())) {
    initializer = UndefValue::get(type);
  } else if (variable.hasInitializer()) {
    const Result<Constant *> flat = flattenWithAddresses(*variable.getInitializer(), type, layout);
    if (!flat)
      return Diagnostic{"cannot compile the variable '" + variable.getName().str() +
                            "': " + flat.error().message,
                        locationOf(variable)};
    initializer = *flat;
  }
  auto *legal = new GlobalVariable(*variable.getParent(), type, variable.isConstant(),
                                   variable.getLinkage(), initializer, "", &variable,
                                   variable.getThreadLocalMode(), variable.getAddressSpace());
  legal->copyAttributesFrom(&variable);
  legal->setAlignment(variable.getPointerAlignment(layout));
  legal->takeName(&variable);
  variable.replaceAllUsesWith(legal);
  variable.eraseFromParent();
  return Success{};
}

/// An argument of an illegal type becomes a struct of as many bytes, which
/// clSetKernelArg cannot tell from it.
void retypeArguments(Function &kernel, const Target &target) {
  auto isKept = [&](const Argument &argument) {
    const Type *type = argument.getType();
    return type->isPointerTy() || (isLegalInMemory(target, type) && !type->isAggregateType());
  };
  if (all_of(kernel.args(), isKept))
    return;
  LLVMContext &context = kernel.getContext();
  const auto parameters = map_to_vector(kernel.args(), [&](const Argument &argument) {
    return isKept(argument) ? argument.getType() : PointerType::get(context, PrivateSpace);
  });
  Function *adapted = moveBody(kernel, parameters);
  adapted->setAttributes(kernel.getAttributes());
  adapted->copyMetadata(&kernel, 0);

  const DataLayout &layout = adapted->getDataLayout();
  IRBuilder<> builder(context);
  builder.SetInsertPointPastAllocas(adapted);
  for (auto [before, after] : zip(kernel.args(), adapted->args())) {
    after.takeName(&before);
    if (isKept(before)) {
      before.replaceAllUsesWith(&after);
      continue;
    }
    Type *type = before.getType();
    const Align alignment = std::min(layout.getABITypeAlign(type), Align(4));
    adapted->setAttributes(
        adapted->getAttributes().removeParamAttributes(context, after.getArgNo()));
    after.addAttr(Attribute::getWithByValType(
        context, StructType::get(storageTypeFor(target, type, layout))));
    after.addAttr(Attribute::getWithAlignment(context, alignment));
    before.replaceAllUsesWith(builder.CreateAlignedLoad(type, &after, alignment));
  }
  kernel.eraseFromParent();
}

/// SPIR-V cannot call an entry point, whose parameters may also change, so calls go to a copy.
void copyCalledKernels(Module &module) {
  auto isCallee = [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return call != nullptr && call->isCallee(&use);
  };
  for (Function &kernel : make_filter_range(module, isKernel)) {
    if (none_of(kernel.uses(), isCallee))
      continue;
    ValueToValueMapTy values;
    Function *copy = CloneFunction(&kernel, values);
    copy->setCallingConv(CallingConv::SPIR_FUNC);
    copy->setLinkage(GlobalValue::InternalLinkage);
    copy->eraseMetadataIf([](unsigned kind, MDNode *) { return kind != LLVMContext::MD_dbg; });
    kernel.replaceUsesWithIf(copy, isCallee);
  }
}

void initializeWorkgroups(Module &module) {
  IRBuilder<> builder(module.getContext());
  for (Function &kernel : make_filter_range(module, isKernel)) {
    builder.SetInsertPointPastAllocas(&kernel);
    initializeWorkgroupVariables(builder, kernel);
  }
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == LocalSpace && variable.hasInitializer())
      variable.setInitializer(UndefValue::get(variable.getValueType()));
}

std::vector<Function *> definitionsIn(Module &module) {
  std::vector<Function *> functions;
  for (Function &function : module)
    if (!function.isDeclaration())
      functions.push_back(&function);
  return functions;
}

/// Whether an atomic can be split shows only in a kernel that makes all its accesses itself.
/// Inlining would lose a function that the module exports.
bool shouldInlineToSplit(Module &module, const Target &target) {
  auto needsSplit = [&](const Instruction &update) {
    return isa<AtomicRMWInst>(update) && accessBits(update) > hostWordBits &&
           !target.hasAtomic(accessBits(update));
  };
  const std::vector<Function *> functions = definitionsIn(module);
  return all_of(functions,
                [](Function *function) {
                  return isKernel(*function) || function->hasLocalLinkage();
                }) &&
         any_of(functions,
                [&](Function *function) { return any_of(instructions(*function), needsSplit); });
}

} // namespace

Result<Reflection> legalizeForOpenCL(Module &module, const Target &target) {
  if (module.getDataLayout().getPointerSizeInBits() == 64 && !target.has(Capability::Int64))
    return Diagnostic{"64-bit addressing on OpenCL needs Int64, which the target lacks; "
                      "compile for spir or spirv32, or use --index-width 32",
                      {module.getModuleIdentifier()}};
  // Functions that no kernel reaches are kept here, and have not been checked.
  if (Status status = checkTypes(module, definitionsIn(module)); !status)
    return status.error();
  resolveAliases(module);
  if (shouldInlineToSplit(module, target)) {
    if (Status status = inlinePointerFunctions(module, target); !status)
      return status.error();
    runPipeline(module, "globaldce");
  }
  copyCalledKernels(module);
  initializeWorkgroups(module);
  if (Status status = movePrivateGlobals(module); !status)
    return status.error();
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (Status status = retypeGlobal(variable, target); !status)
      return status.error();
  Result<Reflection> reflection =
      adaptKernels(module, target,
                   [&](Function &kernel, const KernelInfo &) { retypeArguments(kernel, target); });
  if (!reflection)
    return reflection;
  runPipeline(
      module,
      "function(lower-constant-intrinsics,scalarize-masked-mem-intrin,unreachableblockelim)");

  const std::vector<Function *> functions = definitionsIn(module);
  if (const auto sizes = estimateSizes(functions, target, SmallPtrSet<const Function *, 1>());
      !sizes)
    return sizes.error();
  if (Status status = prepareFunctions(functions, target); !status)
    return status.error();
  const FunctionMap replacements = declareReplacements(functions, target);
  for (Function *function : functions)
    if (Status status = legalizeWithPhysicalPointers(*function, replacements, target); !status)
      return status.error();
  installReplacements(module, functions, replacements);

  if (Status status = adaptToBackEnd(module); !status)
    return status.error();
  runPipeline(module, "function(dce),strip-dead-prototypes");
  return reflection;
}

} // namespace spvfit
