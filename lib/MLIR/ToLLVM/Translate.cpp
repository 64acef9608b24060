// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Functions and memory.

#include "Translate.h"

#include "MLIR/Routines.h"
#include "MLIR/Stages.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/RequiredSize.h"

#include <llvm/IR/Module.h>

namespace spvfit::mlirhost {
namespace {

constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;

bool isRoutineResult(Type type) {
  auto words = dyn_cast<spirv::ArrayType>(type);
  return words && words.getElementType().isSignlessInteger(hostWordBits);
}

unsigned addressSpaceOf(Type memref) {
  const StorageClass storage = storageClassOf(memref);
  if (storage == StorageClass::Buffer)
    return GlobalSpace;
  return storage == StorageClass::Workgroup ? LocalSpace : PrivateSpace;
}

llvm::AtomicRMWInst::BinOp atomicOperationOf(arith::AtomicRMWKind kind) {
  using Update = llvm::AtomicRMWInst;
  return llvm::StringSwitch<Update::BinOp>(stringifyAtomicRMWKind(kind))
      .Case("addi", Update::Add)
      .Case("andi", Update::And)
      .Case("ori", Update::Or)
      .Case("xori", Update::Xor)
      .Case("mins", Update::Min)
      .Case("maxs", Update::Max)
      .Case("minu", Update::UMin)
      .Case("maxu", Update::UMax)
      .Default(Update::Xchg); // Preparation leaves no other kind than assign.
}

} // namespace

Translator::Translator(llvm::Module &module, const Options &options)
    : module(module), options(options), builder(module.getContext()), debug(module),
      file(debug.createFile(module.getModuleIdentifier(), "")) {
  module.setTargetTriple(llvm::Triple(options.addressWidth() == 64 ? "spirv64-unknown-unknown"
                                                                   : "spirv32-unknown-unknown"));
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  debug.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "spvfit", false, "", 0, "",
                          llvm::DICompileUnit::LineTablesOnly);
}

llvm::Type *Translator::typeOf(Type type) {
  if (isa<MemRefType>(type))
    return builder.getPtrTy(addressSpaceOf(type));
  if (isa<VectorType>(type))
    return llvm::FixedVectorType::get(typeOf(getElementTypeOrSelf(type)), laneCount(type));
  if (isRoutineResult(type))
    return llvm::StructType::get(
        builder.getContext(),
        SmallVector<llvm::Type *>(cast<spirv::ArrayType>(type).getNumElements(),
                                  builder.getInt32Ty()));
  if (auto number = dyn_cast<FloatType>(type))
    return llvm::Type::getFloatingPointTy(builder.getContext(), number.getFloatSemantics());
  return builder.getIntNTy(type.isInteger() ? type.getIntOrFloatBitWidth()
                                            : options.addressWidth());
}

llvm::Constant *Translator::constantOf(Attribute value, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return builder.getInt(integer.getValue().sextOrTrunc(typeOf(type)->getIntegerBitWidth()));
  if (auto number = dyn_cast<FloatAttr>(value))
    return llvm::ConstantFP::get(builder.getContext(), number.getValue());
  const Type element = getElementTypeOrSelf(type);
  const SmallVector<llvm::Constant *> elements =
      map_to_vector(cast<DenseElementsAttr>(value).getValues<Attribute>(),
                    [&](Attribute one) { return constantOf(one, element); });
  if (isa<VectorType>(type))
    return llvm::ConstantVector::get(elements);
  return llvm::ConstantArray::get(llvm::ArrayType::get(typeOf(element), elements.size()), elements);
}

void Translator::locate(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  builder.SetCurrentDebugLocation(llvm::DILocation::get(
      builder.getContext(), place ? place.getLine() : 0, place ? place.getColumn() : 0,
      builder.GetInsertBlock()->getParent()->getSubprogram()));
}

void Translator::declare(FunctionOpInterface function) {
  const auto parameters =
      map_to_vector(function.getArgumentTypes(), [&](Type type) { return typeOf(type); });
  llvm::Type *result = function.getNumResults() == 0 ? builder.getVoidTy()
                                                     : typeOf(function.getResultTypes().front());
  // Outlining gives all kernels of a host function one name, and their modules distinct ones.
  StringRef name = function.getName();
  if (auto device = function->getParentOfType<gpu::GPUModuleOp>();
      device && !isRoutine(name) && module.getFunction(name) != nullptr)
    name = device.getName();
  auto *declared = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                          llvm::GlobalValue::ExternalLinkage, name, module);
  symbols[function.getName()] = declared;
  declared->setCallingConv(isKernel(function) ? llvm::CallingConv::SPIR_KERNEL
                                              : llvm::CallingConv::SPIR_FUNC);
  if (isRoutine(name)) {
    declared->setDoesNotAccessMemory();
    declared->setDoesNotThrow();
    declared->setWillReturn();
  } else {
    declared->setConvergent();
  }
  if (function.isExternal())
    return;

  auto place = function.getLoc()->findInstanceOf<FileLineColLoc>();
  const unsigned line = place ? place.getLine() : 0;
  declared->setSubprogram(debug.createFunction(
      file, name, name, file, line, debug.createSubroutineType(debug.getOrCreateTypeArray({})),
      line, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  if (!isKernel(function)) {
    declared->setLinkage(llvm::GlobalValue::InternalLinkage);
  } else if (const DenseI32ArrayAttr size = workgroupSizeOf(function)) {
    requireWorkgroupSize(*declared, size.asArrayRef());
  }
}

LogicalResult Translator::declare(memref::GlobalOp global) {
  const MemRefType type = global.getType();
  if (!isa_and_present<DenseElementsAttr, UnitAttr>(global.getInitialValueAttr()) &&
      storageClassOf(type) != StorageClass::Workgroup)
    return refuse(global, "give it a dense initial value, or pass it as a kernel argument", type);
  auto *array = llvm::ArrayType::get(typeOf(type.getElementType()), type.getNumElements());
  llvm::Constant *initial = llvm::UndefValue::get(array);
  if (auto dense = dyn_cast_if_present<DenseElementsAttr>(global.getInitialValueAttr()))
    initial = isAllZeros(dense) ? llvm::Constant::getNullValue(array) : constantOf(dense, type);
  symbols[global.getName()] = new llvm::GlobalVariable(
      module, array, global.getConstant(), llvm::GlobalValue::InternalLinkage, initial,
      global.getName(), nullptr, llvm::GlobalValue::NotThreadLocal,
      global.getConstant() ? unsigned{ConstantSpace} : addressSpaceOf(type));
  return success();
}

llvm::Value *Translator::callBuiltin(StringRef mangledName, llvm::Type *result,
                                     ArrayRef<llvm::Value *> arguments) {
  const auto types = map_to_vector(arguments, [](llvm::Value *value) { return value->getType(); });
  auto *callee = cast<llvm::Function>(
      module.getOrInsertFunction(mangledName, llvm::FunctionType::get(result, types, false))
          .getCallee());
  callee->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  if (result->isVoidTy())
    callee->setConvergent();
  else
    callee->setDoesNotAccessMemory();
  llvm::CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

LogicalResult Translator::translate(Operation *scope) {
  symbols.clear();
  for (memref::GlobalOp global : collect<memref::GlobalOp>(scope))
    if (failed(declare(global)))
      return failure();
  const auto functions = collect<FunctionOpInterface>(scope);
  for (FunctionOpInterface function : functions) {
    for (Type type : function.getArgumentTypes())
      if (!isa<MemRefType>(type) && !tryScalarOf(type))
        return refuse(function, "an argument must be a number, a vector or a memref", type);
    if (function.getNumResults() <= (isKernel(function) ? 0 : 1))
      declare(function);
    else if (isKernel(function))
      return refuse(function, "a kernel cannot return a value; store it in a memref");
  }
  // A function with several results has no callers left, unless it has no body.
  for (FunctionOpInterface function : functions)
    if (!function.isExternal() && symbols.contains(function.getName()) &&
        failed(translateBody(function)))
      return failure();
  return success();
}

LogicalResult Translator::translateBody(FunctionOpInterface function) {
  auto *translated = cast<llvm::Function>(symbols[function.getName()]);
  builder.SetCurrentDebugLocation({});
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", translated));
  for (auto [argument, parameter] : zip(function.getArguments(), translated->args()))
    values[argument] = &parameter;
  if (failed(translateRegion(function.getFunctionBody())))
    return failure();
  return translateOperation(function.front().getTerminator());
}

LogicalResult Translator::translateOperation(Operation *op) {
  locate(op);
  const LlvmValues in = map_to_vector(op->getOperands(), [&](Value v) { return values.lookup(v); });
  const bool hasKnownTypes = all_of(op->getResultTypes(), [](Type type) {
    return isa<IndexType, MemRefType>(type) || tryScalarOf(type) || isRoutineResult(type);
  });
  for (auto family : {&Translator::translateArithmetic, &Translator::translateMemory,
                      &Translator::translateControl, &Translator::translateGpu}) {
    if (const auto out = hasKnownTypes ? (this->*family)(op, in) : std::nullopt) {
      for (auto [result, value] : zip(op->getResults(), *out))
        values[result] = value;
      return success();
    }
  }
  return refuse(op, "spvfit has no exact equivalent of this operation in SPIR-V");
}

std::optional<LlvmValues> Translator::translateRetryLoop(memref::GenericAtomicRMWOp op,
                                                         llvm::Value *pointer) {
  llvm::Type *type = typeOf(op.getType());
  llvm::Type *bits = builder.getIntNTy(type->getPrimitiveSizeInBits());
  llvm::LoadInst *first = builder.CreateLoad(bits, pointer);
  first->setAtomic(relaxed);
  auto *loop = llvm::BasicBlock::Create(builder.getContext(), "retry", first->getFunction());
  auto *after = llvm::BasicBlock::Create(builder.getContext(), "updated", first->getFunction());
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode *expected = builder.CreatePHI(bits, 2);
  expected->addIncoming(first, first->getParent());
  llvm::Value *old = values[op.getCurrentValue()] = builder.CreateBitCast(expected, type);

  Block &body = op.body().front();
  if (failed(translateRegion(op.body())))
    return std::nullopt;
  llvm::Value *outcome = builder.CreateAtomicCmpXchg(
      pointer, expected, builder.CreateBitCast(values[body.getTerminator()->getOperand(0)], bits),
      {}, relaxed, relaxed);
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, loop);
  builder.SetInsertPoint(after);
  return LlvmValues{old};
}

std::optional<LlvmValues> Translator::translateMemory(Operation *op, const LlvmValues &in) {
  if (isa<memref::CastOp>(op))
    return in;
  if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    return LlvmValues{symbols.lookup(global.getName())};
  if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    auto *array = llvm::ArrayType::get(typeOf(type.getElementType()), type.getNumElements());
    if (isa<memref::AllocaOp>(op))
      return LlvmValues{builder.CreateAlloca(array)};
    return LlvmValues{new llvm::GlobalVariable(
        module, array, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(array),
        "workgroup", nullptr, llvm::GlobalValue::NotThreadLocal, LocalSpace)};
  }
  if (!isa<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op))
    return std::nullopt;

  llvm::Type *cell = typeOf(getElementTypeOrSelf(op->getOperand(op->getNumOperands() - 2)));
  llvm::Value *pointer = builder.CreateInBoundsGEP(cell, in.end()[-2], in.back());
  if (auto loop = dyn_cast<memref::GenericAtomicRMWOp>(op))
    return translateRetryLoop(loop, pointer);
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op))
    return LlvmValues{
        builder.CreateAtomicRMW(atomicOperationOf(update.getKind()), pointer, in[0], {}, relaxed)};
  if (isa<memref::StoreOp>(op))
    return LlvmValues{builder.CreateStore(in[0], pointer)};
  llvm::LoadInst *load = builder.CreateLoad(cell, pointer);
  if (op->hasAttr(atomicLoadMark))
    load->setAtomic(relaxed);
  return LlvmValues{load};
}

} // namespace spvfit::mlirhost
