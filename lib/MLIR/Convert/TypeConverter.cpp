// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which legal types stand for each type, and which operations are legal.

#include "Core/Memory/Phases.h"
#include "Core/Memory/WordWrites.h"
#include "MLIR/Stages.h"
#include "Words.h"

namespace spvfit::mlirhost {
namespace {

Value objectOf(Value memref) {
  return isReinterpretation(memref.getDefiningOp()) ? memref.getDefiningOp()->getOperand(0)
                                                    : memref;
}

/// Whether every access to the object is in sight, and goes through this value.
bool isWhollySeen(Value object) {
  auto argument = dyn_cast<BlockArgument>(object);
  if (argument ? !isa<FunctionOpInterface>(argument.getOwner()->getParentOp())
               : isa<RegionBranchOpInterface, arith::SelectOp>(object.getDefiningOp()))
    return false;
  auto isAccess = [](Operation *user) { return accessedMemRef(user) != nullptr; };
  return all_of(object.getUsers(), [&](Operation *user) {
    return isAccess(user) || (isReinterpretation(user) && all_of(user->getUsers(), isAccess));
  });
}

Type scalarTypeOf(Value memref) { return getElementTypeOrSelf(getElementTypeOrSelf(memref)); }

/// Any region of an operation may run first, last, or after any other, as in a loop. All functions
/// start together, since calls are not followed.
void describeFlow(Operation *op, Phases &phases, function_ref<void(Operation *)> addAccess) {
  if (isa<gpu::BarrierOp>(op))
    phases.addBarrier();
  addAccess(op);
  if (op->getNumRegions() == 0)
    return;
  const Phases::Key between = Phases::keyOf(op);
  phases.addBranch(between);
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      phases.startBlock(between);
      if (block.isEntryBlock())
        phases.addBranch(Phases::keyOf(&block));
      phases.startBlock(Phases::keyOf(&block));
      for (Operation &inner : block)
        describeFlow(&inner, phases, addAccess);
      for (Block *next : block.getSuccessors())
        phases.addBranch(Phases::keyOf(next));
      if (block.hasNoSuccessors() && !isa<gpu::GPUFuncOp>(op))
        phases.addBranch(between);
    }
  phases.startBlock(between);
}

bool hasLegalTypes(Operation *op, const LegalTypeConverter &converter) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return converter.isLegal(function.getArgumentTypes()) &&
           converter.isLegal(function.getResultTypes());
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return converter.isLegal(global.getType());
  if (op->hasAttr(keptViewMark))
    return converter.isLegal(op->getOperandTypes());
  return all_of(op->getOperands(),
                [&](Value operand) {
                  return converter.isLegal(operand.getType()) || isKeptView(operand);
                }) &&
         converter.isLegal(op->getResultTypes()) &&
         all_of(op->getRegions(), [&](Region &region) { return converter.isLegal(&region); });
}

bool hasInstruction(Operation *op, const LegalTypeConverter &converter) {
  if (isReinterpretation(op) || isa<vector::LoadOp, vector::StoreOp, vector::ToElementsOp>(op))
    return false;
  // A position past the end is poison in MLIR, and undefined behaviour in SPIR-V.
  if (isa<vector::ExtractOp, vector::InsertOp>(op))
    return !op->getOperands().back().getType().isIndex();
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op)) {
    const LegalTypeConverter::Usage *usage = converter.usageOf(op);
    return usage == nullptr || usage->sharing == Sharing::Contended;
  }
  if (op->getNumResults() == 0)
    return true;
  const Type type = op->getResult(0).getType();
  if (isSubgroupOperation(op))
    return !isa<VectorType>(type) && keepsSubgroupLanes(op, converter.options.target);
  if (isa<vector::BitCastOp>(op)) // Booleans have no bits in SPIR-V.
    return scalarOf(type).width != 1 && scalarOf(op->getOperand(0).getType()).width != 1;
  if (isa<arith::MulUIExtendedOp>(op) && type.isInteger(hostWordBits))
    return true;
  const std::optional<spvfit::Operation> operation = decode(op);
  return !operation || decide(converter.options.target, *operation).kind == Action::Kind::Keep;
}

} // namespace

LegalTypeConverter::LegalTypeConverter(Operation *scope, Options options)
    : options(std::move(options)), scope(scope) {
  SmallVector<Operation *> accesses;
  scope->walk([&](Operation *op) {
    if (const Value memref = accessedMemRef(op))
      recordAccess(accesses.emplace_back(op), memref);
  });
  keepNeighboursInWords(accesses);

  Phases phases;
  describeFlow(scope, phases, [&](Operation *op) {
    if (const Usage *usage = usageOf(op);
        usage != nullptr && usage->storage == StorageClass::Workgroup)
      phases.addAccess(Phases::keyOf(usage), decodeAtomic(op).has_value());
  });
  for (Usage &usage : llvm::make_second_range(usages))
    phases.judge(Phases::keyOf(&usage), usage.census);

  // Conversions are tried last first.
  addConversion([this](Type type) -> Type {
    bool holdsOnlyLegal = !isa<IntegerType, FloatType, VectorType, BaseMemRefType>(type);
    type.walkImmediateSubElements([](Attribute) {},
                                  [&](Type inner) { holdsOnlyLegal &= isLegal(inner); });
    return holdsOnlyLegal ? type : Type();
  });
  // Only an operation of another dialect still has signed and unsigned integers.
  addConversion([this](Type type) -> std::optional<Type> {
    const Type plain = plainTypeOf(type);
    if (plain == type || !isa<IntegerType, VectorType>(type))
      return std::nullopt;
    return isLegal(plain) ? type : Type();
  });
  addConversion([this](MemRefType type) { return convertMemRef(type); });
  addConversion([this](Type type, SmallVectorImpl<Type> &parts) -> std::optional<LogicalResult> {
    if (!tryScalarOf(type))
      return std::nullopt;
    append_range(parts, partTypesOf(type, this->options.target));
    return success();
  });
}

void LegalTypeConverter::recordAccess(Operation *access, Value memref) {
  const Value object = objectOf(memref);
  const void *key = object.getAsOpaquePointer();
  if (auto global = object.getDefiningOp<memref::GetGlobalOp>())
    key = global.getNameAttr().getAsOpaquePointer();
  auto [entry, isNew] = usages.try_emplace(key);
  Usage &usage = entry->second;
  objectOfAccess[access] = key;
  usage.storage = storageClassOf(object.getType());

  const bool isShared = storageClassOf(object.getType()) != StorageClass::Private &&
                        (storageClassOf(object.getType()) == StorageClass::Workgroup ||
                         !object.getDefiningOp<memref::AllocaOp>());
  const bool isHidden = (isNew || key != object.getAsOpaquePointer()) && !isWhollySeen(object);
  if (isShared && (isHidden || !isa<memref::LoadOp, vector::LoadOp>(access)))
    usage.sharing = Sharing::Contended;

  const Type scalar = scalarTypeOf(memref);
  const unsigned bits = storageBits(scalar, options);
  if (const std::optional<AtomicOp> op = decodeAtomic(access); op && !isHidden)
    usage.census.addUpdate(*op, bits, /*isRelaxed=*/true, !access->use_empty());
  else if (isHidden || usage.storage != StorageClass::Workgroup)
    usage.census.addOtherAccess();

  const Type objectScalar = withoutIndex(scalarTypeOf(object), options);
  const bool isAtomic = isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(access);
  if (objectScalar != scalar || (isAtomic && !options.target.hasAtomic(usage.storage, bits)))
    keptInWords.insert_range(std::array{scalar, objectScalar});
}

/// See WordWrites.h. Any two of a kernel's memrefs may be one buffer.
void LegalTypeConverter::keepNeighboursInWords(ArrayRef<Operation *> accesses) {
  SmallVector<Type> narrow;
  bool hasWordWrites = false;
  for (Operation *access : accesses) {
    const Usage &usage = *usageOf(access);
    const Type scalar = scalarTypeOf(accessedMemRef(access));
    const unsigned bits = storageBits(scalar, options);
    if (isa<memref::LoadOp, vector::LoadOp>(access) || usage.sharing == Sharing::Exclusive ||
        usage.storage != StorageClass::Buffer || bits >= hostWordBits)
      continue;
    narrow.push_back(scalar);
    hasWordWrites |=
        writesWholeWord(cellTypeOf(scalar).getIntOrFloatBitWidth(), bits, /*isAtomic=*/false);
  }
  if (hasWordWrites)
    keptInWords.insert_range(narrow);
}

const LegalTypeConverter::Usage *LegalTypeConverter::usageOf(Operation *access) const {
  const auto found = usages.find(objectOfAccess.lookup(access));
  return found != usages.end() ? &found->second : nullptr;
}

Type LegalTypeConverter::cellTypeOf(Type element) const {
  const unsigned bits = storageBits(element, options);
  MLIRContext *context = element.getContext();
  if (!keptInWords.contains(element) && options.target.hasStorage(StorageClass::Buffer, bits)) {
    if (scalarOf(element).width == bits && options.target.hasScalar(scalarOf(element)))
      return element;
    if (options.target.hasScalar(Scalar::integer(bits)) &&
        !keptInWords.contains(IntegerType::get(context, bits)))
      return IntegerType::get(context, bits);
  }
  return IntegerType::get(context, hostWordBits);
}

Type LegalTypeConverter::convertMemRef(MemRefType type) const {
  const Type element = withoutIndex(type.getElementType(), options);
  if (!tryScalarOf(element))
    return {};
  const Type cell = cellTypeOf(getElementTypeOrSelf(element));
  int64_t size = ShapedType::kDynamic;
  if (type.hasStaticShape() && type.getLayout().isIdentity()) {
    const int64_t bits =
        type.getNumElements() * paddedLaneCount(element, options) * storageBits(element, options);
    size = std::max<int64_t>(llvm::divideCeil(bits, cell.getIntOrFloatBitWidth()), 1);
  }
  // MLIR's SPIR-V conversion does not read the gpu dialect's address spaces.
  Attribute space = type.getMemorySpace();
  if (isa_and_present<gpu::AddressSpaceAttr>(space))
    space = memorySpaceFor(type.getContext(), storageClassOf(type), options.target);
  return MemRefType::get(size, cell, AffineMap(), space);
}

void populateLegality(const LegalTypeConverter &converter, ConversionTarget &target) {
  target.markUnknownOpDynamicallyLegal([&converter](Operation *op) {
    return isWordArithmetic(op) || (hasLegalTypes(op, converter) && hasInstruction(op, converter));
  });
}

} // namespace spvfit::mlirhost
