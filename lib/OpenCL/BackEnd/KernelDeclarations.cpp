// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KernelDeclarations.h"

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Legalize/Initializer.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

struct Handle {
  StringRef name;
  spv::Op opcode;
  spv::Capability capability;
  unsigned numParameters = 0;
};

constexpr unsigned imageParameters = 7;
constexpr auto handles = std::to_array<Handle>({
    {"spirv.Image", spv::OpTypeImage, spv::CapabilityImageBasic, imageParameters},
    {"spirv.SignedImage", spv::OpTypeImage, spv::CapabilityImageBasic, imageParameters},
    {"spirv.SampledImage", spv::OpTypeSampledImage, spv::CapabilityImageBasic, imageParameters},
    {"spirv.Sampler", spv::OpTypeSampler, spv::CapabilityKernel},
    {"spirv.Event", spv::OpTypeEvent, spv::CapabilityKernel},
    {"spirv.DeviceEvent", spv::OpTypeDeviceEvent, spv::CapabilityDeviceEnqueue},
    {"spirv.Queue", spv::OpTypeQueue, spv::CapabilityDeviceEnqueue},
    {"spirv.ReserveId", spv::OpTypeReserveId, spv::CapabilityPipes},
    {"spirv.Pipe", spv::OpTypePipe, spv::CapabilityPipes, 1},
});

const Handle *findHandle(const TargetExtType &type) {
  const auto *found = std::ranges::find(handles, type.getName(), &Handle::name);
  return found != handles.end() && found->numParameters == type.getNumIntParameters() ? found
                                                                                      : nullptr;
}

/// An instruction has at most 65,535 words.
constexpr uint64_t maxConstituents = maxInitializedBytes / 4;

bool canBeDeclared(const Type *type) {
  if (!type->isArrayTy())
    return !type->isStructTy();
  return type->getArrayNumElements() != 0 && canBeDeclared(type->getArrayElementType());
}

bool hasLongArray(const Type *type) {
  return type->isArrayTy() && (type->getArrayNumElements() > maxConstituents ||
                               hasLongArray(type->getArrayElementType()));
}

ArrayType *cellsFor(uint64_t bytes, uint64_t cellBytes, LLVMContext &context) {
  return ArrayType::get(IntegerType::get(context, cellBytes * 8),
                        std::max<uint64_t>(llvm::divideCeil(bytes, cellBytes), 1));
}

} // namespace

std::optional<spv::StorageClass> storageOf(unsigned addressSpace) {
  switch (addressSpace) {
  case PrivateSpace:
    return spv::StorageClassFunction;
  case GlobalSpace:
    return spv::StorageClassCrossWorkgroup;
  case ConstantSpace:
    return spv::StorageClassUniformConstant;
  case LocalSpace:
    return spv::StorageClassWorkgroup;
  case GenericSpace:
    return spv::StorageClassGeneric;
  default:
    return std::nullopt;
  }
}

Type *objectTypeFor(Type *type, const DataLayout &layout) {
  if (canBeDeclared(type))
    return type;
  constexpr uint64_t longestCell = 64;
  const uint64_t bytes = layout.getTypeAllocSize(type);
  const uint64_t cellBytes = MinAlign(layout.getABITypeAlign(type).value(), longestCell);
  if (cellBytes <= 4)
    return cellsFor(bytes, cellBytes, type->getContext());
  return ArrayType::get(withLanes(Type::getInt32Ty(type->getContext()), cellBytes / 4),
                        std::max<uint64_t>(bytes / cellBytes, 1));
}

bool isKnownHandle(const Type *type) {
  return type->isTargetExtTy() && findHandle(*cast<TargetExtType>(type)) != nullptr;
}

Id KernelDeclarations::pointerTo(Type *pointee, const Type *pointer) {
  const spv::StorageClass storage =
      storageOf(pointer->getPointerAddressSpace()).value_or(spv::StorageClassMax);
  if (storage == spv::StorageClassGeneric)
    builder.requireCapability(spv::CapabilityGenericPointer);
  return builder.pointerType(storage, type(pointee));
}

Id KernelDeclarations::declareHandle(const TargetExtType &handle) {
  const Handle &row = *findHandle(handle);
  builder.requireCapability(row.capability);
  const ArrayRef<unsigned> parameters = handle.int_params();
  if (row.opcode == spv::OpTypeSampledImage)
    return builder.declare(row.opcode, {},
                           {type(TargetExtType::get(handle.getContext(), "spirv.Image",
                                                    handle.type_params(), parameters))});
  spirv::Operands operands(parameters.begin(), parameters.end());
  if (row.opcode == spv::OpTypeImage) {
    if (parameters.front() == spv::Dim1D)
      builder.requireCapability(spv::CapabilitySampled1D);
    if (parameters.front() == spv::DimBuffer)
      builder.requireCapability(spv::CapabilitySampledBuffer);
    if (parameters.back() == spv::AccessQualifierReadWrite)
      builder.requireCapability(spv::CapabilityImageReadWrite);
    operands.insert(operands.begin(), type(Type::getVoidTy(handle.getContext())));
  }
  return builder.declare(row.opcode, {}, operands);
}

Id KernelDeclarations::declareType(Type *declared) {
  if (declared->isPointerTy())
    return pointerTo(Type::getInt8Ty(declared->getContext()), declared);
  if (const auto *handle = dyn_cast<TargetExtType>(declared))
    return declareHandle(*handle);
  if (laneCount(declared) > 4)
    builder.requireCapability(spv::CapabilityVector16);
  return Declarations::declareType(declared);
}

Id KernelDeclarations::declareConstant(Constant &value) {
  auto compute = [&](spv::Op opcode, Id type, spirv::Operands operands) {
    operands.insert(operands.begin(), opcode);
    return builder.declare(spv::OpSpecConstantOp, type, operands);
  };
  if (value.getType()->isTargetExtTy() && value.getType()->getTargetExtName() != "spirv.Event")
    return builder.declare(spv::OpUndef, type(value.getType()), {});
  // Legalization writes an address as `ptrtoint` of a variable, perhaps cast, plus an offset.
  auto *expression = dyn_cast<ConstantExpr>(&value);
  if (expression == nullptr)
    return Declarations::declareConstant(value);
  Constant *first = expression->getOperand(0);
  if (expression->getOpcode() == Instruction::Add)
    return compute(spv::OpIAdd, type(value.getType()),
                   {constant(*first), constant(*expression->getOperand(1))});
  const auto *global = cast<GlobalVariable>(first->stripPointerCasts());
  Id address = symbol(*global);
  if (first->getType()->getPointerAddressSpace() == GenericSpace &&
      global->getAddressSpace() != ConstantSpace)
    address = compute(spv::OpPtrCastToGeneric, pointerTo(objectTypes.at(global), first->getType()),
                      {address});
  return compute(spv::OpConvertPtrToU, type(value.getType()), {address});
}

Id KernelDeclarations::symbol(const GlobalValue &value) {
  Id &id = symbols[&value];
  if (!id) {
    id = builder.module.newId();
    builder.name(id, value.getName());
  }
  return id;
}

void KernelDeclarations::link(const GlobalValue &value) {
  if (value.hasLocalLinkage())
    return;
  builder.requireCapability(spv::CapabilityLinkage);
  spirv::Operands operands;
  spirv::appendString(operands, value.getName());
  operands.emplace_back(value.isDeclaration() ? spv::LinkageTypeImport : spv::LinkageTypeExport);
  builder.decorate(symbol(value), spv::DecorationLinkageAttributes, operands);
}

Status KernelDeclarations::declarePointees(Constant &initializer) {
  if (auto *global = dyn_cast<GlobalVariable>(&initializer))
    return declareGlobal(*global);
  for (Value *operand : initializer.operand_values())
    if (Status status = declarePointees(*cast<Constant>(operand)); !status)
      return status;
  return Success{};
}

Status KernelDeclarations::declareGlobal(GlobalVariable &global) {
  auto refusal = [&](const std::string &reason) {
    return Diagnostic{"cannot compile the variable '" + global.getName().str() + "': " + reason,
                      locationOf(global)};
  };
  if (const auto [known, isNew] = objectTypes.try_emplace(&global); !isNew)
    return known->second != nullptr
               ? Status(Success{})
               : refusal("its initializer leads back to its own address, which SPIR-V cannot say; "
                         "store indices instead");
  const std::optional<spv::StorageClass> storage = storageOf(global.getAddressSpace());
  if (!storage || storage == spv::StorageClassGeneric || storage == spv::StorageClassFunction ||
      !global.getValueType()->isSized())
    return refusal("it must have a size, and lie in global, constant or local memory");

  const DataLayout &layout = global.getDataLayout();
  Type *object = objectTypeFor(global.getValueType(), layout);
  Constant *initial = global.hasInitializer() && storage != spv::StorageClassWorkgroup
                          ? global.getInitializer()
                          : nullptr;
  if (initial != nullptr && (initial->isNullValue() || isa<UndefValue>(initial))) {
    initial = Constant::getNullValue(object);
  } else if (initial != nullptr && (object != initial->getType() || hasLongArray(object))) {
    ArrayType *words = cellsFor(layout.getTypeAllocSize(object), 4, global.getContext());
    if (hasLongArray(words) || initial->needsRelocation())
      return refusal("its initializer is past SPIR-V's limit of " +
                     std::to_string(maxInitializedBytes) + " bytes; pass it as a buffer");
    const Result<Constant *> flat = flattenWithAddresses(*initial, words, layout);
    if (!flat)
      return refusal(flat.error().message);
    object = words;
    initial = *flat;
  }
  if (initial != nullptr)
    if (Status status = declarePointees(*initial); !status)
      return status;

  spirv::Operands operands{*storage};
  if (initial != nullptr)
    operands.emplace_back(constant(*initial));
  const Id pointer = pointerTo(object, global.getType());
  builder.module.globals.push_back({spv::OpVariable, pointer, symbol(global), operands});
  builder.decorate(symbol(global), spv::DecorationAlignment,
                   {static_cast<uint32_t>(global.getPointerAlignment(layout).value())});
  if (global.isConstant())
    builder.decorate(symbol(global), spv::DecorationConstant);
  if (storage != spv::StorageClassWorkgroup)
    link(global);
  objectTypes[&global] = object;
  return Success{};
}

spirv::Operands KernelDeclarations::interface() const {
  spirv::Operands variables;
  for (const auto &[builtin, id] : builtins)
    variables.emplace_back(id);
  return variables;
}

} // namespace spvfit
