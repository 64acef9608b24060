// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From the address spaces of nvptx64 and amdgcn to OpenCL's. A value cannot change its type, so
// every global and function is made again.

#include "OtherGpu.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace spvfit {
namespace {

std::optional<unsigned> openCLSpaceOf(unsigned space) {
  switch (space) {
  case GpuGeneric:
    return GenericSpace;
  case GpuGlobal:
    return GlobalSpace;
  case GpuShared:
    return LocalSpace;
  case GpuConstant:
    return ConstantSpace;
  case GpuPrivate:
    return PrivateSpace;
  default:
    return std::nullopt;
  }
}

bool holdsPointer(Type *type, function_ref<bool(unsigned space)> isMeant) {
  if (type->isPointerTy())
    return isMeant(type->getPointerAddressSpace());
  return any_of(type->subtypes(), [&](Type *inner) { return holdsPointer(inner, isMeant); });
}

Status checkPointers(const Instruction &instruction) {
  for (const Type *type : typesOf(instruction))
    if (type->isPtrOrPtrVectorTy() && !openCLSpaceOf(type->getPointerAddressSpace()))
      return refuse(instruction, "SPIR-V has nothing like address space " +
                                     Twine(type->getPointerAddressSpace()));
  Type *asData = nullptr;
  if (isa<LoadInst, StoreInst>(instruction))
    asData = getLoadStoreType(&instruction);
  else if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    asData = step->getSourceElementType();
  else if (isa<IntToPtrInst>(instruction))
    asData = instruction.getType();
  if (asData != nullptr && holdsPointer(asData, [&](unsigned space) {
        return instruction.getDataLayout().getPointerSizeInBits(space) != 64;
      }))
    return refuse(instruction, "a 32-bit pointer is used as data, and here it would have 64 bits; "
                               "optimize the module, or keep a generic pointer");
  return Success{};
}

/// The same sizes and alignments, but for pointers and their spaces.
std::string withSpirPointers(StringRef layout) {
  SmallVector<StringRef> kept;
  for (StringRef part : split(layout, '-'))
    if (!part.empty() && !StringRef("pAGPmSn").contains(part.front()))
      kept.push_back(part);
  kept.push_back("G1");
  return join(kept, "-");
}

class Renumbering final : ValueMapTypeRemapper {
public:
  explicit Renumbering(Module &module)
      : module(module), context(module.getContext()),
        mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, this) {}

  void run() {
    const auto variables = to_vector(make_pointer_range(module.globals()));
    const auto functions = to_vector(make_pointer_range(module.functions()));
    const auto newVariables =
        map_to_vector(variables, [&](GlobalVariable *old) { return declare(*old); });
    const auto newFunctions =
        map_to_vector(functions, [&](Function *old) { return declare(*old); });
    for (auto [old, variable] : zip(variables, newVariables))
      if (old->hasInitializer())
        variable->setInitializer(mapper.mapConstant(*old->getInitializer()));
    for (auto [old, function] : zip(functions, newFunctions))
      if (!old->isDeclaration())
        moveBody(*old, *function);

    for (GlobalVariable *old : variables)
      old->dropAllReferences();
    for (GlobalObject *old : concat<GlobalObject *const>(to_vector_of<GlobalObject *>(variables),
                                                         to_vector_of<GlobalObject *>(functions))) {
      old->removeDeadConstantUsers();
      old->eraseFromParent();
    }
    for (Function *function : newFunctions)
      if (const std::optional<Function *> renamed =
              Intrinsic::remangleIntrinsicFunction(function)) {
        function->replaceAllUsesWith(*renamed);
        function->eraseFromParent();
      }
  }

private:
  PointerType *pointerTo(unsigned space) { return PointerType::get(context, space); }

  Type *remapType(Type *type) override {
    if (Type *known = types.lookup(type))
      return known;
    Type *mapped = rebuild(type);
    return types[type] = mapped;
  }

  Type *rebuild(Type *type) {
    if (type->isPointerTy())
      return pointerTo(openCLSpaceOf(type->getPointerAddressSpace()).value_or(GenericSpace));
    const auto inner = map_to_vector(type->subtypes(), [&](Type *part) { return remapType(part); });
    if (equal(inner, type->subtypes()))
      return type;
    if (auto *function = dyn_cast<FunctionType>(type))
      return FunctionType::get(inner.front(), ArrayRef(inner).drop_front(), function->isVarArg());
    if (auto *record = dyn_cast<StructType>(type))
      return StructType::get(context, inner, record->isPacked());
    if (type->isArrayTy())
      return ArrayType::get(inner.front(), type->getArrayNumElements());
    return type->isVectorTy() ? type->getWithNewType(inner.front()) : type;
  }

  void standIn(GlobalObject &old, GlobalObject &replacement) {
    // Unlike takeName, this makes a function an intrinsic again.
    const std::string name = old.getName().str();
    old.setName("");
    replacement.setName(name);
    replacement.copyMetadata(&old, 0);
    old.clearMetadata();
    values[&old] =
        ConstantExpr::getPointerBitCastOrAddrSpaceCast(&replacement, remapType(old.getType()));
  }

  GlobalVariable *declare(GlobalVariable &old) {
    // No variable is in the generic space itself.
    unsigned space = remapType(old.getType())->getPointerAddressSpace();
    if (space == GenericSpace)
      space = old.isConstant() ? ConstantSpace : GlobalSpace;
    auto *variable =
        new GlobalVariable(module, remapType(old.getValueType()), old.isConstant(),
                           old.getLinkage(), nullptr, "", nullptr, old.getThreadLocalMode(), space);
    variable->copyAttributesFrom(&old);
    standIn(old, *variable);
    return variable;
  }

  Function *declare(Function &old) {
    auto *type = cast<FunctionType>(remapType(old.getFunctionType()));
    SmallVector<Type *> parameters(type->params());
    AttributeList attributes = old.getAttributes();
    for (const Argument &argument : old.args()) {
      const unsigned position = argument.getArgNo();
      if (Type *held = argument.getParamStructRetType())
        attributes =
            attributes.replaceAttributeTypeAtIndex(context, position + AttributeList::FirstArgIndex,
                                                   Attribute::StructRet, remapType(held));
      if (argument.hasByValAttr() || argument.hasByRefAttr()) {
        attributes = attributes.removeParamAttribute(context, position, Attribute::ByVal)
                         .removeParamAttribute(context, position, Attribute::ByRef);
        if (isKernel(old)) {
          parameters[position] = pointerTo(PrivateSpace);
          attributes = attributes.addParamAttribute(
              context, position,
              Attribute::getWithByValType(context,
                                          remapType(argument.getPointeeInMemoryValueType())));
        }
      } else if (isKernel(old) && parameters[position] == pointerTo(GenericSpace)) {
        parameters[position] = pointerTo(GlobalSpace);
      }
    }
    Function *function =
        Function::Create(FunctionType::get(type->getReturnType(), parameters, type->isVarArg()),
                         old.getLinkage(), 0, "", &module);
    function->setCallingConv(old.getCallingConv());
    function->setAttributes(attributes);
    standIn(old, *function);
    return function;
  }

  /// A function copies its own byval argument, as LLVM would put the copy in the generic space.
  Value *receive(IRBuilderBase &builder, const Argument &old, Argument &argument) {
    Value *value = &argument;
    if (old.hasByValAttr() && !argument.hasByValAttr())
      value = copyToVariable(builder, remapType(old.getParamByValType()), value,
                             old.getParamAlign(), PrivateSpace);
    return value->getType()->isPointerTy()
               ? builder.CreateAddrSpaceCast(value, remapType(old.getType()))
               : value;
  }

  void moveBody(Function &old, Function &function) {
    function.splice(function.end(), &old);
    const auto body = to_vector(make_pointer_range(instructions(function)));
    IRBuilder<> builder(body.front());
    for (auto [before, after] : zip(old.args(), function.args())) {
      after.takeName(&before);
      values[&before] = receive(builder, before, after);
    }
    for (Instruction *instruction : body) {
      instruction->dropDbgRecords();
      // A marker of a lifetime must name the variable itself, and not a cast of it.
      if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
        continue;
      }
      mapper.remapInstruction(*instruction);
      if (auto *call = dyn_cast<CallBase>(instruction)) {
        call->setCalledOperand(call->getCalledOperand()->stripPointerCasts());
        for (unsigned position = 0; position < call->arg_size(); ++position)
          call->removeParamAttr(position, Attribute::ByVal);
      }
    }
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction);
          variable != nullptr && variable->getAddressSpace() != PrivateSpace) {
        builder.SetInsertPoint(variable);
        AllocaInst *moved =
            builder.CreateAlloca(variable->getAllocatedType(), variable->getArraySize());
        moved->setAlignment(variable->getAlign());
        moved->takeName(variable);
        variable->replaceAllUsesWith(builder.CreateAddrSpaceCast(moved, variable->getType()));
        variable->eraseFromParent();
      }
  }

  Module &module;
  LLVMContext &context;
  DenseMap<Type *, Type *> types;
  ValueToValueMapTy values;
  ValueMapper mapper;
};

} // namespace

Status renumberAddressSpaces(Module &module) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (Status status = checkPointers(instruction); !status)
        return status;
  module.setTargetTriple(Triple("spir64-unknown-unknown"));
  module.setDataLayout(withSpirPointers(module.getDataLayoutStr()));
  Renumbering(module).run();
  // OpenCL cannot cast to or from the constant space, and has no generic one before 2.0.
  runPipeline(module, "function(sroa)");
  inferAddressSpaces(module, GenericSpace);
  inferAddressSpaces(module, ConstantSpace);
  runPipeline(module, "function(sroa,dce),strip-dead-prototypes");
  return Success{};
}

} // namespace spvfit
