// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PointerAnalysis.h"

#include "Core/Memory/Phases.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"
#include "LLVM/ForVulkan/Specialize.h"
#include "LLVM/ForVulkan/Tables.h"
#include "LLVM/Types.h"
#include "LLVM/Warning.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned largestUnit = largestAlignmentBits / 8;

bool isDecoder(const Instruction &instruction) {
  return containsPointer(instruction.getType()) &&
         (isa<IntToPtrInst>(instruction) || instruction.mayReadFromMemory());
}

bool isEscape(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  if (isa<PtrToIntInst, PtrToAddrInst, CallInst>(user))
    return !offsetUnitOf(*user) && !takesRoots(*user);
  const unsigned addressOperand = isa<StoreInst>(user) ? 1 : 0;
  return accessedPointer(*user) != nullptr && use.getOperandNo() != addressOperand;
}

/// Visits `from`, then whatever is computed from it while `visit` returns true.
void forEachDerived(Value *from, const Function &function, function_ref<bool(Value *)> visit) {
  SmallVector<Value *> work{from};
  while (!work.empty()) {
    Value *value = work.pop_back_val();
    if (!visit(value))
      continue;
    for (User *user : value->users())
      if (auto *next = dyn_cast<Instruction>(user);
          next != nullptr && next->getFunction() == &function && containsPointer(next->getType()) &&
          !isDecoder(*next))
        work.push_back(next);
  }
}

bool mayDecodeTo(const Instruction &decoder, const Root &root) {
  if (!decoder.getType()->isPtrOrPtrVectorTy())
    return true;
  const unsigned space = decoder.getType()->getPointerAddressSpace();
  const unsigned rootSpace = root.object->getType()->getPointerAddressSpace();
  return space == rootSpace || space == GenericSpace || rootSpace == GenericSpace;
}

/// Moves constant factors of the index into the scale, where no wrap can hide in them.
OffsetSum::Term factorOut(OffsetSum::Term term, unsigned addressBits) {
  using namespace PatternMatch;
  for (;;) {
    Value *inner = nullptr;
    const APInt *factor = nullptr;
    const bool isShift =
        match(term.index, m_Shl(m_Value(inner), m_APInt(factor))) && factor->ult(32);
    if (!isShift &&
        !(match(term.index, m_Mul(m_Value(inner), m_APInt(factor))) && factor->isSignedIntN(32)))
      return term;
    const bool wrapsFarAway = std::min(addressBits, inner->getType()->getScalarSizeInBits()) >= 64;
    if (!wrapsFarAway && !cast<OverflowingBinaryOperator>(term.index)->hasNoSignedWrap())
      return term;
    term = {inner,
            isShift ? term.scale << factor->getZExtValue() : term.scale * factor->getSExtValue()};
  }
}

/// These keep the unit that their pointer operands have in common.
bool keepsUnit(const Value &value) {
  return value.getType()->isPointerTy() &&
         isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst, AddrSpaceCastInst>(value);
}

} // namespace

StorageClass storageClassOf(const Value &object) {
  const unsigned space = object.getType()->getPointerAddressSpace();
  if (space == LocalSpace)
    return StorageClass::Workgroup;
  const auto *argument = dyn_cast<Argument>(&object);
  if (argument != nullptr && isKernel(*argument->getParent()) && !argument->hasByValAttr())
    return space == PushConstantSpace ? StorageClass::PushConstant : StorageClass::Buffer;
  if (isTableBuffer(object))
    return StorageClass::Buffer;
  return space == PrivateSpace || isa<GlobalVariable, AllocaInst>(object) ? StorageClass::Private
                                                                          : StorageClass::Buffer;
}

bool mayOverlap(const Root &a, const Root &b) {
  auto isShared = [](const Root &root) {
    const auto *argument = dyn_cast<Argument>(root.object);
    return root.storageClass == StorageClass::Buffer && argument != nullptr &&
           !argument->hasNoAliasAttr();
  };
  return &a == &b || (isShared(a) && isShared(b));
}

OffsetSum offsetOf(const GetElementPtrInst &gep) {
  const DataLayout &layout = gep.getDataLayout();
  const unsigned addressBits = layout.getIndexSizeInBits(gep.getAddressSpace());
  // A 32-bit address may wrap on purpose, which only a count of bytes follows.
  const bool mayWrap = addressBits < 64 && !gep.hasNoUnsignedSignedWrap();

  OffsetSum sum{{}, 0, 1};
  for (auto step = gep_type_begin(gep); step != gep_type_end(gep); ++step) {
    Value *index = step.getOperand();
    if (StructType *structure = step.getStructTypeOrNull()) {
      const uint64_t field = cast<Constant>(index)->getUniqueInteger().getZExtValue();
      sum.constant += layout.getStructLayout(structure)->getElementOffset(field);
    } else if (const auto *known = dyn_cast<ConstantInt>(index)) {
      sum.constant += known->getValue().sextOrTrunc(addressBits).getSExtValue() *
                      step.getSequentialElementStride(layout).getFixedValue();
    } else {
      const OffsetSum::Term term{index, step.getSequentialElementStride(layout)};
      sum.terms.push_back(mayWrap ? term : factorOut(term, addressBits));
    }
  }
  uint64_t unit = MinAlign(mayWrap ? 1 : largestUnit, sum.constant);
  for (const OffsetSum::Term &term : sum.terms)
    unit = MinAlign(unit, term.scale);
  sum.unit = unit;
  return sum;
}

Value *accessedPointer(Instruction &instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction.getOperand(0);
  return getLoadStorePointerOperand(&instruction);
}

unsigned accessBits(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSizeInBits(access.getAccessType());
}

unsigned accessAlignmentBits(const Instruction &access) {
  const Align alignment = TypeSwitch<const Instruction *, Align>(&access)
                              .Case<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(
                                  [](const auto *typed) { return typed->getAlign(); });
  return std::min<uint64_t>(alignment.value() * 8, largestAlignmentBits);
}

PointerAnalysis::PointerAnalysis(Function &function, ArrayRef<GlobalVariable *> storedGlobals) {
  SetVector<Value *> objects = findObjectsAndDecoders(function);
  if (!allDecoders.empty())
    objects.insert_range(storedGlobals);
  for (Value *object : objects) {
    Root &root = *allRoots.emplace_back(std::make_unique<Root>());
    root.object = object;
    root.storageClass = storageClassOf(*object);
    root.escapes = is_contained(storedGlobals, object);
    spread(root, object, function);
    for (Instruction *decoder : allDecoders)
      if (root.escapes && mayDecodeTo(*decoder, root))
        spread(root, decoder, function);
  }
  for (Instruction *decoder : allDecoders)
    forEachDerived(decoder, function,
                   [&](Value *pointer) { return decoded.insert(pointer).second; });
  findAccesses(function);
  findUnits(function);
}

SetVector<Value *> PointerAnalysis::findObjectsAndDecoders(Function &function) {
  SetVector<Value *> objects;
  for (Argument &argument : function.args())
    if (argument.getType()->isPointerTy())
      objects.insert(&argument);
  for (Instruction &instruction : instructions(function)) {
    if (isa<AllocaInst>(instruction))
      objects.insert(&instruction);
    if (isDecoder(instruction))
      allDecoders.push_back(&instruction);
    objects.insert_range(make_filter_range(instruction.operand_values(), IsaPred<GlobalVariable>));
  }
  return objects;
}

void PointerAnalysis::spread(Root &root, Value *from, const Function &function) {
  forEachDerived(from, function, [&](Value *pointer) {
    SmallVector<Root *, 1> &roots = pointees[pointer];
    if (!roots.empty() && roots.back() == &root)
      return false;
    roots.push_back(&root);
    root.escapes |= any_of(pointer->uses(), [&](const Use &use) {
      const auto *user = dyn_cast<Instruction>(use.getUser());
      return user != nullptr && user->getFunction() == &function && isEscape(use);
    });
    return true;
  });
}

static void countAccess(Instruction &access, Root &root, Phases &phases) {
  root.accesses.push_back(&access);
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  const std::optional<AtomicOp> op = update != nullptr ? decodeAtomic(*update) : std::nullopt;
  if (op)
    root.census.addUpdate(*op, accessBits(access), !isStrongerThanMonotonic(update->getOrdering()),
                          !update->use_empty());
  if (root.storageClass == StorageClass::Workgroup)
    phases.addAccess(Phases::keyOf(&root), op.has_value());
  else if (!op)
    root.census.addOtherAccess();
}

void PointerAnalysis::findAccesses(Function &function) {
  Phases phases;
  for (BasicBlock &block : function) {
    phases.startBlock(Phases::keyOf(&block));
    for (Instruction &instruction : block) {
      if (deviceCallOf(instruction) == DeviceCall::Barrier)
        phases.addBarrier();
      if (takesRoots(instruction))
        for (const Value *argument : instruction.operand_values())
          for (Root *root : rootsOf(argument))
            root->calls.push_back(cast<CallInst>(&instruction));
      for (Root *root : rootsAccessedBy(instruction))
        countAccess(instruction, *root, phases);
    }
    for (BasicBlock *next : successors(&block))
      phases.addBranch(Phases::keyOf(next));
  }
  for (Root &root : roots())
    phases.judge(Phases::keyOf(&root), root.census);
}

void PointerAnalysis::warnOfOverlaps(const Root &split, const Instruction &atomic) {
  auto nameOf = [](const Root &root) {
    return root.object->hasName() ? "'" + root.object->getName().str() + "'"
                                  : std::string("a buffer");
  };
  if (!warnedOf.insert(&split).second)
    return;
  for (const Root &other : roots())
    if (const auto warning = split.census.warnOfOverlap(nameOf(split), other.census, nameOf(other));
        warning && mayOverlap(split, other) && (&other == &split || !warnedOf.contains(&other)))
      atomic.getContext().diagnose(Warning(warning->message, locationOf(atomic)));
}

ArrayRef<Root *> PointerAnalysis::rootsOf(const Value *pointer) const {
  const auto found = pointees.find(pointer);
  return found == pointees.end() ? ArrayRef<Root *>() : found->second;
}

SmallVector<Root *, 1> PointerAnalysis::rootsAccessedBy(Instruction &access) const {
  SmallVector<Root *, 1> roots(rootsOf(accessedPointer(access)));
  auto isConstant = [](const Root *root) {
    const auto *variable = dyn_cast<GlobalVariable>(root->object);
    return variable != nullptr && variable->isConstant();
  };
  if (!isa<LoadInst>(access) && !all_of(roots, isConstant))
    erase_if(roots, isConstant);
  return roots;
}

unsigned PointerAnalysis::unitOf(const Value *pointer) const {
  if (keepsUnit(*pointer))
    return units.lookup_or(pointer, largestUnit);
  return pointer->getType()->isPointerTy() && isa<Argument, Constant, AllocaInst>(pointer)
             ? largestUnit
             : 1;
}

void PointerAnalysis::findUnits(Function &function) {
  // Units start at their largest and only shrink, so that loops settle.
  SmallVector<Instruction *> work(make_pointer_range(instructions(function)));
  while (!work.empty()) {
    Instruction *instruction = work.pop_back_val();
    if (!keepsUnit(*instruction))
      continue;
    const auto *gep = dyn_cast<GetElementPtrInst>(instruction);
    unsigned unit = gep != nullptr ? offsetOf(*gep).unit : largestUnit;
    for (const Value *operand : instruction->operand_values())
      if (operand->getType()->isPointerTy())
        unit = std::min(unit, unitOf(operand));
    if (unit == unitOf(instruction))
      continue;
    units[instruction] = unit;
    for (User *user : instruction->users())
      work.push_back(cast<Instruction>(user));
  }
}

} // namespace spvfit
