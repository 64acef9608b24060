// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KernelWriter.h"

#include "Library.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Legalize/PointerAnalysis.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Drivers name a kernel's arguments after their types, and align local memory by them.
Type *pointeeOf(const Argument &argument, const Target &target) {
  LLVMContext &context = argument.getContext();
  const DataLayout &layout = argument.getParent()->getDataLayout();
  const bool isEntry = isKernel(*argument.getParent());
  if (Type *pointee = argument.getPointeeInMemoryValueType()) {
    Type *object = objectTypeFor(pointee, layout);
    return pointee->isAggregateType() ? StructType::get(object) : object;
  }
  if (Type *declared = isEntry ? declaredPointeeOf(argument) : nullptr;
      declared != nullptr && isLegal(target, declared))
    return declared;
  constexpr uint64_t longestVector = 64;
  const uint64_t bytes =
      isEntry ? MinAlign(argument.getParamAlign().valueOrOne().value(), longestVector) : 1;
  return bytes <= 4 ? IntegerType::get(context, bytes * 8)
                    : withLanes(Type::getInt32Ty(context), bytes / 4);
}

void decorateParameter(spirv::Builder &builder, const Argument &argument, Id id) {
  builder.name(id, argument.getName());
  constexpr std::array<std::pair<Attribute::AttrKind, spv::FunctionParameterAttribute>, 6> kinds{{
      {Attribute::ZExt, spv::FunctionParameterAttributeZext},
      {Attribute::SExt, spv::FunctionParameterAttributeSext},
      {Attribute::ByVal, spv::FunctionParameterAttributeByVal},
      {Attribute::ByRef, spv::FunctionParameterAttributeByVal},
      {Attribute::StructRet, spv::FunctionParameterAttributeSret},
      {Attribute::NoAlias, spv::FunctionParameterAttributeNoAlias},
  }};
  for (const auto &[kind, attribute] : kinds)
    if (argument.hasAttribute(kind) &&
        (kind != Attribute::ByRef || isKernel(*argument.getParent())))
      builder.decorate(id, spv::DecorationFuncParamAttr, {attribute});
  if (const MaybeAlign alignment =
          argument.getType()->isPointerTy() ? argument.getParamAlign() : std::nullopt)
    builder.decorate(id, spv::DecorationAlignment, {static_cast<uint32_t>(alignment->value())});
}

void decorateFastMath(spirv::Builder &builder, const Instruction &instruction, Id id) {
  uint32_t mode = instruction.isFast() ? spv::FPFastMathModeFastMask : spv::FPFastMathModeMaskNone;
  for (const auto &[isSet, mask] :
       {std::pair{instruction.hasNoNaNs(), spv::FPFastMathModeNotNaNMask},
        {instruction.hasNoInfs(), spv::FPFastMathModeNotInfMask},
        {instruction.hasNoSignedZeros(), spv::FPFastMathModeNSZMask},
        {instruction.hasAllowReciprocal(), spv::FPFastMathModeAllowRecipMask}})
    mode |= isSet ? mask : spv::FPFastMathModeMaskNone;
  if (mode != 0)
    builder.decorate(id, spv::DecorationFPFastMathMode, {mode});
}

spirv::Operands withAlignment(spirv::Operands operands, Align alignment, bool isVolatile) {
  const uint32_t mask = uint32_t{spv::MemoryAccessAlignedMask} |
                        (isVolatile ? spv::MemoryAccessVolatileMask : spv::MemoryAccessMaskNone);
  operands.insert(operands.end(), {mask, static_cast<uint32_t>(alignment.value())});
  return operands;
}

} // namespace

Id KernelWriter::typedPointer(Value *pointer, Type *pointee) {
  return pointee->isIntegerTy(8)
             ? idOf(pointer)
             : emit(spv::OpBitcast, kernels.pointerTo(pointee, pointer->getType()),
                    {idOf(pointer)});
}

void KernelWriter::definePointer(Value &value, Id id) {
  Id &own = ids[&value];
  if (!own)
    own = builder.module.newId();
  output.blocks.back().instructions.push_back(
      {spv::OpBitcast, kernels.type(value.getType()), own, {id}});
}

void KernelWriter::writeHeader() {
  spirv::Operands signature{kernels.type(function.getReturnType())};
  for (Argument &argument : function.args()) {
    const Id plain = kernels.type(argument.getType());
    const Id type = argument.getType()->isPointerTy()
                        ? kernels.pointerTo(pointeeOf(argument, kernels.target), argument.getType())
                        : plain;
    const Id id = type == plain
                      ? idOf(&argument)
                      : typedParameters.emplace_back(&argument, builder.module.newId()).second;
    signature.emplace_back(type);
    output.header.push_back({spv::OpFunctionParameter, type, id, {}});
    decorateParameter(builder, argument, id);
  }
  spv::FunctionControlMask control = spv::FunctionControlMaskNone;
  if (function.hasFnAttribute(Attribute::AlwaysInline))
    control = spv::FunctionControlInlineMask;
  else if (function.hasFnAttribute(Attribute::NoInline))
    control = spv::FunctionControlDontInlineMask;
  output.header.insert(output.header.begin(),
                       {spv::OpFunction,
                        signature.front().id(),
                        kernels.symbol(function),
                        {control, builder.declare(spv::OpTypeFunction, {}, signature)}});
}

/// SPIR-V wants all variables first. Their pointers to bytes, and those of globals, come next.
void KernelWriter::writeVariables() {
  std::vector<std::pair<Value *, Id>> objects(typedParameters.begin(), typedParameters.end());
  for (Instruction &instruction : instructions(function)) {
    if (auto *allocation = dyn_cast<AllocaInst>(&instruction)) {
      Type *type = allocation->getAllocatedType();
      if (allocation->isArrayAllocation())
        type = ArrayType::get(type, cast<ConstantInt>(allocation->getArraySize())->getZExtValue());
      const Id variable = emit(
          spv::OpVariable,
          kernels.pointerTo(objectTypeFor(type, function.getDataLayout()), allocation->getType()),
          {spv::StorageClassFunction});
      builder.decorate(variable, spv::DecorationAlignment,
                       {static_cast<uint32_t>(allocation->getAlign().value())});
      objects.emplace_back(allocation, variable);
    }
    for (Value *operand : instruction.operand_values())
      if (auto *global = dyn_cast<GlobalVariable>(operand);
          global != nullptr && ids.try_emplace(global).second)
        objects.emplace_back(global, kernels.symbol(*global));
  }
  for (const auto &[object, id] : objects)
    definePointer(*object, id);
}

Result<spirv::Function> KernelWriter::run() {
  writeHeader();
  if (function.isDeclaration())
    return std::move(output);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    output.blocks.push_back({idOf(block), {}});
    if (block->isEntryBlock())
      writeVariables();
    for (Instruction &instruction : drop_end(*block))
      if (Status status = write(instruction); !status)
        return status.error();
    writeTerminator(*block->getTerminator());
  }
  return std::move(output);
}

Status KernelWriter::write(Instruction &instruction) {
  auto *conversion = dyn_cast<CastInst>(&instruction);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return writeCall(*call);
  if (conversion != nullptr &&
      any_of(std::array{conversion->getSrcTy(), conversion->getDestTy()}, containsPointer))
    return writePointerCast(*conversion);

  if (accessedPointer(instruction) != nullptr) {
    writeAccess(instruction);
  } else if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
    define(*gep, gep->isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain,
           idsOf(gep->operands()));
  } else if (auto *fence = dyn_cast<FenceInst>(&instruction)) {
    emitVoid(spv::OpMemoryBarrier, {builder.word(scopeOf(nullptr)),
                                    builder.word(semanticsOf(fence->getOrdering(), true, true))});
  } else if (instruction.getOpcode() == Instruction::FRem) {
    defineByLibrary(*this, instruction, "fmod", idsOf(instruction.operands()));
  } else if (!isa<AllocaInst>(instruction)) {
    writeValue(instruction);
    if (isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction))
      decorateFastMath(builder, instruction, idOf(&instruction));
  }
  return Success{};
}

Status KernelWriter::writePointerCast(CastInst &cast) {
  spv::Op opcode = isa<IntToPtrInst>(cast) ? spv::OpConvertUToPtr : spv::OpConvertPtrToU;
  if (isa<AddrSpaceCastInst>(cast)) {
    const auto [lower, higher] = std::minmax(
        {cast.getSrcTy()->getPointerAddressSpace(), cast.getDestTy()->getPointerAddressSpace()});
    if (higher != GenericSpace || lower == ConstantSpace)
      return refuse(cast,
                    "OpenCL casts only between generic and private, local or global pointers");
    opcode = cast.getDestTy()->getPointerAddressSpace() == GenericSpace ? spv::OpPtrCastToGeneric
                                                                        : spv::OpGenericCastToPtr;
  }
  define(cast, opcode, idsOf(cast.operands()));
  return Success{};
}

uint32_t KernelWriter::semanticsOf(AtomicOrdering ordering, bool reads, bool writes) const {
  constexpr uint32_t memory = uint32_t{spv::MemorySemanticsCrossWorkgroupMemoryMask} |
                              spv::MemorySemanticsWorkgroupMemoryMask;
  const uint32_t order = ordering == AtomicOrdering::SequentiallyConsistent
                             ? uint32_t{spv::MemorySemanticsSequentiallyConsistentMask}
                             : acquireAndRelease(ordering, reads, writes);
  return order != 0 ? order | memory : order;
}

spv::Scope KernelWriter::scopeOf(const Value *pointer) const {
  if (pointer != nullptr && pointer->getType()->getPointerAddressSpace() == LocalSpace)
    return spv::ScopeWorkgroup;
  // Only OpenCL 2 promises atomics that the host and other devices take part in.
  return kernels.target.environment().name.starts_with("opencl2") ? spv::ScopeCrossDevice
                                                                  : spv::ScopeDevice;
}

void KernelWriter::writeAccess(Instruction &access) {
  Value *address = accessedPointer(access);
  const Id pointer = typedPointer(address, access.getAccessType());
  if (access.isAtomic())
    writeAtomic(access, pointer, scopeOf(address));
  else if (auto *load = dyn_cast<LoadInst>(&access))
    define(access, spv::OpLoad, withAlignment({pointer}, load->getAlign(), load->isVolatile()));
  else
    emitVoid(spv::OpStore, withAlignment({pointer, idOf(access.getOperand(0))},
                                         cast<StoreInst>(access).getAlign(), access.isVolatile()));
}

Status KernelWriter::writeCall(CallInst &call) {
  if (auto *copy = dyn_cast<MemCpyInst>(&call)) {
    if (const auto *size = dyn_cast<ConstantInt>(copy->getLength());
        size == nullptr || !size->isZero())
      emitVoid(spv::OpCopyMemorySized, withAlignment(idsOf(drop_end(call.args())),
                                                     std::min(copy->getDestAlign().valueOrOne(),
                                                              copy->getSourceAlign().valueOrOne()),
                                                     copy->isVolatile()));
    return Success{};
  }
  Function &callee = *call.getCalledFunction();
  if (callee.isDeclaration()) {
    const Result<bool> isWritten = writeLibraryCall(*this, call);
    if (!isWritten || *isWritten)
      return isWritten ? Status(Success{}) : isWritten.error();
  }
  if (callee.isVarArg())
    return refuse(call, "SPIR-V has no function with a variable number of arguments but printf");
  spirv::Operands operands{kernels.symbol(callee)};
  for (auto [parameter, argument] : zip(callee.args(), call.args()))
    operands.emplace_back(argument->getType()->isPointerTy()
                              ? typedPointer(argument, pointeeOf(parameter, kernels.target))
                              : idOf(argument));
  define(call, spv::OpFunctionCall, operands);
  kernels.called.insert(&callee);
  return Success{};
}

} // namespace spvfit
