// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Specialize.h"

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Prepare/Inline.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral kernelAttribute = "spvfit-kernel";
constexpr StringLiteral copyAttribute = "spvfit-takes-roots";
constexpr StringLiteral argumentAttribute = "spvfit-argument";
constexpr StringLiteral offsetFunction = "spvfit.offset.";
constexpr unsigned wordBytes = 4;

/// How one argument of a call reaches the copy. With no field set, it is passed as it is.
struct Binding {
  /// What the copy names for itself: a global that the pointer is into, or a constant.
  Constant *constant = nullptr;
  /// The call that makes an image or a sampler, which the copy repeats.
  Function *maker = nullptr;
  /// The position of the pointer's root among the copy's parameters, plus 1.
  unsigned root = 0;
  /// If an offset is passed, the bytes that it counts as 1.
  unsigned unit = 0;
  auto operator<=>(const Binding &) const = default;
};

/// A kernel's argument, or else the size of a private array.
using RootKind = std::pair<Argument *, uint64_t>;

/// Calls with equal signatures share a copy.
struct Signature {
  Function *callee;
  Function *kernel;
  std::vector<RootKind> roots = {};
  std::vector<Binding> bindings = {};
  auto operator<=>(const Signature &) const = default;
};

Value *onlyRootOf(Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_equal(objects) ? const_cast<Value *>(objects.front()) : nullptr;
}

std::optional<RootKind> kindOfRoot(Value &root) {
  if (Argument *argument = kernelArgumentOf(root))
    return RootKind{argument, 0};
  if (auto *parameter = dyn_cast<Argument>(&root))
    return RootKind{nullptr, parameter->getDereferenceableBytes()};
  auto *variable = dyn_cast<AllocaInst>(&root);
  if (variable == nullptr || !hasFixedPlace(*variable))
    return std::nullopt;
  const uint64_t bytes =
      variable->getAllocationSize(variable->getDataLayout()).value_or(TypeSize::getZero());
  return RootKind{nullptr, alignTo(std::max<uint64_t>(bytes, 1), wordBytes)};
}

/// Gives nothing if the argument has no single root that a copy could take.
std::optional<Binding> bind(Value *argument, const DataLayout &layout, Signature &signature,
                            SmallVectorImpl<Value *> &roots) {
  if (argument->getType()->isTargetExtTy()) {
    auto *made = dyn_cast<CallInst>(argument);
    if (made == nullptr || made->arg_size() != 1 || !isa<Constant>(made->getArgOperand(0)))
      return std::nullopt;
    return Binding{cast<Constant>(made->getArgOperand(0)), made->getCalledFunction()};
  }
  if (!argument->getType()->isPointerTy())
    return Binding();
  if (isa<ConstantData>(argument))
    return Binding{cast<Constant>(argument)};

  Value *root = onlyRootOf(argument);
  if (root == nullptr)
    return std::nullopt;
  const bool isInWords =
      std::min(getKnownAlignment(argument, layout), root->getPointerAlignment(layout)) >= wordBytes;
  Binding binding{.constant = dyn_cast<GlobalVariable>(root), .unit = isInWords ? wordBytes : 1};
  if (binding.constant != nullptr)
    return binding;
  binding.root = find(roots, root) - roots.begin() + 1;
  if (binding.root <= roots.size())
    return binding;
  const std::optional<RootKind> kind = kindOfRoot(*root);
  if (!kind)
    return std::nullopt;
  roots.push_back(root);
  signature.roots.push_back(*kind);
  return binding;
}

void describeRoot(Argument &parameter, const RootKind &kind) {
  LLVMContext &context = parameter.getContext();
  // A root starts with its first cell, whatever its alignment was.
  parameter.addAttr(Attribute::getWithAlignment(context, Align(wordBytes)));
  if (kind.first == nullptr) {
    parameter.addAttr(Attribute::getWithDereferenceableBytes(context, kind.second));
    return;
  }
  parameter.setName(kind.first->getName());
  parameter.addAttr(Attribute::get(context, argumentAttribute, utostr(kind.first->getArgNo())));
  if (kind.first->hasNoAliasAttr())
    parameter.addAttr(Attribute::NoAlias);
}

/// What the old parameter is in the copy. `next` is the first parameter that is not yet used.
Value *rebuildParameter(IRBuilderBase &builder, const Argument &old, const Binding &binding,
                        Argument *&next) {
  if (binding.maker != nullptr) {
    CallInst *handle = builder.CreateCall(binding.maker, binding.constant);
    handle->setCallingConv(binding.maker->getCallingConv());
    return handle;
  }
  if (binding.unit == 0)
    return binding.constant != nullptr ? static_cast<Value *>(binding.constant) : next++;
  Function &copy = *builder.GetInsertBlock()->getParent();
  Value *root =
      binding.root != 0 ? static_cast<Value *>(copy.getArg(binding.root - 1)) : binding.constant;
  Value *pointer = builder.CreateAddrSpaceCast(
      builder.CreateInBoundsGEP(builder.getIntNTy(8 * binding.unit), root, next++), old.getType());
  if (!old.hasByValAttr())
    return pointer;
  return copyToVariable(builder, old.getParamByValType(), pointer, old.getParamAlign(),
                        old.getType()->getPointerAddressSpace());
}

Function *makeCopy(const Signature &signature, ArrayRef<Value *> arguments) {
  Function &old = *signature.callee;
  const auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
  Function *copy = Function::Create(FunctionType::get(old.getReturnType(), types, false),
                                    GlobalValue::InternalLinkage, old.getName(), old.getParent());
  IRBuilder<> builder(BasicBlock::Create(old.getContext(), "entry", copy));
  ValueToValueMapTy values;
  Argument *next = copy->arg_begin() + signature.roots.size();
  for (auto [parameter, binding] : zip(old.args(), signature.bindings))
    values[&parameter] = rebuildParameter(builder, parameter, binding, next);
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(copy, &old, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  auto *body = cast<BasicBlock>(values[&old.getEntryBlock()]);
  builder.CreateBr(body);
  MergeBlockIntoPredecessor(body);

  // It may now reach a global where the original reached only what its arguments pointed to.
  copy->removeFnAttr(Attribute::Memory);
  copy->addFnAttr(copyAttribute);
  if (signature.kernel != nullptr)
    copy->addFnAttr(kernelAttribute, signature.kernel->getName());
  for (auto [parameter, kind] : zip(copy->args(), signature.roots))
    describeRoot(parameter, kind);
  return copy;
}

Value *createOffset(IRBuilderBase &builder, Value *pointer, unsigned unit) {
  const FunctionCallee function = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (offsetFunction + Twine(pointer->getType()->getPointerAddressSpace())).str(),
      builder.getInt32Ty(), pointer->getType(), builder.getInt32Ty());
  CallInst *call = builder.CreateCall(function, {pointer, builder.getInt32(unit)});
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

/// Works from the kernels down, so that nothing is inlined twice.
class Specializer {
public:
  explicit Specializer(const InliningPlan &plan) : plan(plan) {}

  Status run(Module &module) {
    for (Function &kernel : make_filter_range(module, isKernel))
      waiting.emplace_back(&kernel, &kernel);
    while (!waiting.empty()) {
      const auto [function, original] = waiting.pop_back_val();
      total += plan.sizes.lookup(original);
      if (Status status = visit(*function); !status)
        return status;
    }
    return Success{};
  }

private:
  Status visit(Function &function) {
    for (SmallVector<CallInst *> calls = callsToDefinitions(function); !calls.empty();) {
      // First, since one of those may return a pointer that another call takes.
      if (Status status = inlineCalls(calls, plan.inlined); !status)
        return status;
      SmallVector<CallInst *> uncovered;
      for (CallInst *call : reverse(calls)) {
        if (const Status status = OutputEstimate::check(total); !status)
          return refuse(*call, status.error().message);
        if (keepCall(*call))
          continue;
        total += plan.sizes.lookup(call->getCalledFunction());
        if (Status status = inlineCall(*call, uncovered); !status)
          return status;
      }
      calls = uncovered;
    }
    return Success{};
  }

  /// Returns false if the call must be inlined.
  bool keepCall(CallInst &call) {
    Function *callee = call.getCalledFunction();
    Signature signature{callee, nullptr};
    SmallVector<Value *> arguments;
    for (Value *argument : call.args()) {
      const std::optional<Binding> binding =
          bind(argument, call.getDataLayout(), signature, arguments);
      if (!binding)
        return false;
      signature.bindings.push_back(*binding);
    }
    if (plan.needingKernel.contains(callee) ||
        any_of(signature.roots, [](const RootKind &kind) { return kind.first != nullptr; }))
      signature.kernel = kernelOf(*call.getFunction());
    if (signature.kernel == nullptr &&
        all_of(signature.bindings, [](const Binding &each) { return each == Binding(); })) {
      if (copies.try_emplace(signature, callee).second)
        waiting.emplace_back(callee, callee);
      return true;
    }

    IRBuilder<> builder(&call);
    for (auto [argument, binding] : zip(call.args(), signature.bindings))
      if (binding.unit != 0)
        arguments.push_back(createOffset(builder, argument, binding.unit));
      else if (binding.constant == nullptr)
        arguments.push_back(argument);
    Function *&copy = copies[signature];
    if (copy == nullptr) {
      copy = makeCopy(signature, arguments);
      waiting.emplace_back(copy, callee);
    }
    CallInst *replacement = builder.CreateCall(copy, arguments);
    replacement->setCallingConv(copy->getCallingConv());
    call.replaceAllUsesWith(replacement);
    call.eraseFromParent();
    return true;
  }

  const InliningPlan &plan;
  std::map<Signature, Function *> copies;
  /// Each with the function that it is a copy of.
  SmallVector<std::pair<Function *, Function *>> waiting;
  uint64_t total = 0;
};

} // namespace

Status specializeFunctions(Module &module, const Target &target) {
  for (Function &function : module) // Output of this step may come back as input.
    function.removeFnAttr(kernelAttribute);
  const Result<InliningPlan> plan = planInlining(module, target, /*inlinesAllPointers=*/false);
  return plan ? Specializer(*plan).run(module) : plan.error();
}

Function *kernelOf(Function &function) {
  if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
    return &function;
  const Attribute name = function.getFnAttribute(kernelAttribute);
  return name.isValid() ? function.getParent()->getFunction(name.getValueAsString()) : nullptr;
}

Argument *kernelArgumentOf(Value &value) {
  auto *parameter = dyn_cast<Argument>(&value);
  Function *kernel = parameter != nullptr ? kernelOf(*parameter->getParent()) : nullptr;
  if (kernel == nullptr || kernel == parameter->getParent())
    return kernel != nullptr ? parameter : nullptr;
  const Attribute position = parameter->getAttributes().getAttribute(argumentAttribute);
  unsigned number = 0;
  return position.isValid() && to_integer(position.getValueAsString(), number)
             ? kernel->getArg(number)
             : nullptr;
}

bool takesRoots(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(copyAttribute);
}

std::optional<unsigned> offsetUnitOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr ||
      !call->getCalledFunction()->getName().starts_with(offsetFunction) || call->arg_size() != 2 ||
      !call->getArgOperand(0)->getType()->isPointerTy() ||
      !isa<ConstantInt>(call->getArgOperand(1)))
    return std::nullopt;
  return immediateOf(*call, 1);
}

} // namespace spvfit
