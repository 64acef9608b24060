// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Roots.h"
#include "Core/Memory/WordWrites.h"
#include "Rewrite/Capabilities.h"
#include "Rewrite/WebGpu/Layout.h"
#include "SPIRV/Atomics.h"
#include "WorkgroupMemory.h"

#include <algorithm>
#include <bit>

namespace spvfit::rewriter {
namespace {

/// On the variable, or on each member, as glslang has it.
bool isRestrict(const Input &input, Id variable, const Type &block) {
  bool isOnMembers = !block.members.empty();
  for (uint32_t i = 0; i < block.members.size(); ++i)
    isOnMembers = isOnMembers && input.decoration(block.id, spv::DecorationRestrict, i);
  return isOnMembers || input.decoration(variable, spv::DecorationRestrict);
}

/// Of an instruction that has a pointer among its operands. One that spvfit does not know may.
bool mayAccessMemory(const Input &input, const Instruction &instruction) {
  constexpr std::array passers{spv::OpPhi,
                               spv::OpSelect,
                               spv::OpCopyObject,
                               spv::OpFunctionCall,
                               spv::OpReturnValue,
                               spv::OpArrayLength,
                               newer::OpUntypedArrayLengthKHR,
                               spv::OpVariable,
                               spv::OpBitcast,
                               spv::OpConvertPtrToU,
                               spv::OpPtrEqual,
                               spv::OpPtrNotEqual,
                               spv::OpPtrDiff,
                               spv::OpCompositeConstruct,
                               spv::OpCompositeInsert};
  const spv::Op opcode = instruction.opcode;
  return std::ranges::count(passers, opcode) == 0 && !isAccessChain(opcode) &&
         !isReplication(opcode) &&
         !(isExtended(opcode) && input.instructionSet(instruction).starts_with("NonSemantic."));
}

void followControl(const Input &input, const Instruction &instruction, Phases &phases) {
  switch (instruction.opcode) {
  case spv::OpControlBarrier:
    if (input.constant(idAt(instruction, 0)) == spv::ScopeWorkgroup)
      phases.addBarrier();
    break;
  case spv::OpFunctionCall:
    phases.addCall(wordAt(instruction, 0));
    break;
  case spv::OpReturn:
  case spv::OpReturnValue:
    phases.addReturn();
    break;
  case spv::OpBranch:
  case spv::OpBranchConditional:
  case spv::OpSwitch:
    for (Operand operand : instruction.operands)
      if (operand.isId && !input.isValue(operand.id()))
        phases.addBranch(operand.word);
    break;
  default:
    break;
  }
}

/// These have atomics only by a feature, and a fragment's helper invocations get no result from
/// one.
bool isGraphicsStage(const Instruction &entryPoint) {
  return wordAt(entryPoint, 0) <= spv::ExecutionModelFragment;
}

} // namespace

Roots::Roots(const Input &input, const Target &target, TypeMap &types, Output &output)
    : origins(input), misshapen(variablesThatNeedWords(input, target, origins)), input(input),
      target(target), types(types), output(output) {
  for (const Instruction &global : input.module.globals)
    if (isVariable(global.opcode))
      addRoot(global);
  for (Id variable : chooseWhatToPack(input, target, origins))
    roots.emplace(
        variable,
        Root{.variable = variable,
             .storage = spv::StorageClassWorkgroup,
             .kind = StorageClass::Workgroup,
             .block = &input.pointeeOf(variable),
             .descriptors = nullptr,
             .usage = &(usages[{~1U, variable.value}] = {"", StorageClass::Workgroup, true}),
             .isFlat = true,
             .isPacked = true});
  for (const spirv::Function &function : input.module.functions)
    countFunction(function);
  for (auto &[key, usage] : usages)
    phases.judge(Phases::keyOf(&usage), usage.census);
  keepNeighboursInWords();
}

void Roots::addRoot(const Instruction &variable) {
  const Id id = variable.result;

  const Type &pointee = input.pointeeOf(id);
  const Type &block = pointee.isArray() ? input.type(pointee.element) : pointee;
  const bool isOldBuffer = input.decoration(block.id, spv::DecorationBufferBlock).has_value();
  if (!isOldBuffer && !input.decoration(block.id, spv::DecorationBlock))
    return;

  const spv::StorageClass storage = input.typeOf(id).storage;
  StorageClass kind = StorageClass::Buffer;
  if (storage == spv::StorageClassUniform && !isOldBuffer)
    kind = StorageClass::Uniform;
  else if (storage == spv::StorageClassPushConstant)
    kind = StorageClass::PushConstant;
  else if (storage == spv::StorageClassWorkgroup)
    kind = StorageClass::Workgroup;
  else if (storage != spv::StorageClassStorageBuffer && storage != spv::StorageClassUniform &&
           storage != spv::StorageClassShaderRecordBufferKHR)
    return;

  // Workgroup blocks all overlap, so having no binding they rightly share a key.
  const std::pair key(input.decoration(id, spv::DecorationDescriptorSet).value_or(~0U),
                      input.decoration(id, spv::DecorationBinding).value_or(storage));
  const std::string name =
      "set " + std::to_string(key.first) + ", binding " + std::to_string(key.second);
  Usage &usage = usages.try_emplace(key, Usage{name, kind, true}).first->second;
  usage.isRestrict &= isRestrict(input, id, block);
  lacksStorage |= types.lacksStorage(block, kind);
  const bool lacksBytes =
      isOldBuffer && (cellSizes(storage, kind) & 8) == 0 &&
      input.contains(block, [](const Type &number) { return number.scalar.width == 8; });
  roots.emplace(id,
                Root{id, storage, kind, &block, pointee.isArray() ? &pointee : nullptr, &usage,
                     lacksBytes || misshapen.contains(id) || types.needsFlattening(block, kind)});
}

void Roots::keepNeighboursInWords() {
  std::set<const Usage *> writeWords;
  for (const auto &[variable, root] : roots)
    if (root.isFlat &&
        writesWholeWord(cellSizes(root.storage, root.kind), root.usage->narrowestStore, false))
      writeWords.insert(root.usage);
  if (writesWholeWord(cellSizes(spv::StorageClassPhysicalStorageBuffer, StorageClass::Buffer),
                      addressed.narrowestStore, false))
    writeWords.insert(&addressed);
  auto isExposed = [&](const Usage &usage) {
    return usage.narrowestStore < hostWordBits &&
           std::ranges::any_of(
               writeWords, [&](const Usage *writer) { return usage.mayOverlap(*writer); });
  };
  for (auto &[variable, root] : roots)
    root.isFlat |= root.usage->isKeptInWords = isExposed(*root.usage);
  types.keepsAddressedInWords = addressed.isKeptInWords = isExposed(addressed);
}

Storage Roots::storageOf(const Root *root, Id function, bool isStore) const {
  const Usage &usage = root != nullptr ? *root->usage : addressed;
  const unsigned sizes =
      root != nullptr ? cellSizes(root->storage, root->kind)
                      : cellSizes(spv::StorageClassPhysicalStorageBuffer, StorageClass::Buffer);
  // A plain load gives the right bits even while a neighbour changes, so it is atomic only where
  // that is sure to work.
  const std::set<size_t> &entries = origins.entryPointsOf(function);
  const bool loadsAtomically =
      (target.hasDeviceScope || usage.kind == StorageClass::Workgroup) &&
      std::ranges::any_of(entries, [&](size_t entry) { return usage.writers.contains(entry); }) &&
      std::ranges::none_of(
          entries, [&](size_t entry) { return isGraphicsStage(input.module.entryPoints[entry]); });
  return {usage.isKeptInWords ? withoutNarrowCells(sizes) : sizes,
          isStore || loadsAtomically ? Sharing::Contended : Sharing::Exclusive};
}

std::vector<Usage *> Roots::usagesOf(Id pointer) {
  if (input.typeOf(pointer).isAddress())
    return {&addressed};
  std::vector<Usage *> found;
  for (Id variable : origins.of(pointer))
    if (const auto root = roots.find(variable); root != roots.end())
      found.push_back(root->second.usage);
  return found;
}

const Usage *Roots::usageOf(Id pointer) const {
  if (input.typeOf(pointer).isAddress())
    return &addressed;
  const std::set<Id> &sources = origins.of(pointer);
  const auto root = sources.empty() ? roots.end() : roots.find(*sources.begin());
  return root == roots.end() ? nullptr : root->second.usage;
}

std::vector<const Usage *> Roots::allUsages() const {
  std::vector<const Usage *> all{&addressed};
  for (const auto &[key, usage] : usages)
    all.push_back(&usage);
  return all;
}

void Roots::noteWrite(Id pointer, const Type &type, Id function) {
  const std::set<size_t> &entries = origins.entryPointsOf(function);
  for (Usage *usage : usagesOf(pointer)) {
    usage->isWritten = true;
    usage->writers.insert(entries.begin(), entries.end());
    usage->narrowestStore = std::min(usage->narrowestStore, input.narrowestBits(type));
  }
}

void Roots::noteAccess(Usage &usage, bool isUpdate) {
  if (usage.kind == StorageClass::Workgroup)
    phases.addAccess(Phases::keyOf(&usage), isUpdate);
  else if (!isUpdate)
    usage.census.addOtherAccess();
}

void Roots::noteUntypedUse(Id pointer, const Type &pointee) {
  if (input.typeOf(pointer).isAddress())
    lacksStorage |= types.lacksStorage(pointee, StorageClass::Buffer);
  for (Id variable : origins.of(pointer))
    if (const auto found = roots.find(variable); found != roots.end()) {
      Root &root = found->second;
      root.hasUntypedPointers = true;
      root.isFlat |= types.needsFlattening(pointee, root.kind);
      lacksStorage |= types.lacksStorage(pointee, root.kind);
    }
}

void Roots::countAtomic(const Instruction &atomic, Id function) {
  const Id pointer = idAt(atomic, 0);
  noteWrite(pointer, input.accessedBy(atomic), function);
  const unsigned bits = input.accessedBy(atomic).scalar.width;
  const bool isRelaxed =
      (input.constant(idAt(atomic, 2)).value_or(spirv::orderings) & spirv::orderings) == 0;
  for (Usage *usage : usagesOf(pointer)) {
    const std::optional<AtomicOp> op = decodeAtomic(atomic.opcode);
    if (op)
      usage->census.addUpdate(*op, bits, isRelaxed, input.isUsed(atomic.result));
    noteAccess(*usage, op.has_value());
  }
  if (!lackedBy(input, target, atomic))
    return;
  for (Id variable : origins.of(pointer))
    if (const auto root = roots.find(variable); root != roots.end())
      root->second.isFlat = true;
}

void Roots::countAccess(const Instruction &instruction, Id function) {
  const spv::Op opcode = instruction.opcode;
  const bool isUntyped = instruction.type && input.type(instruction.type).isUntyped;
  forEachTypedUse(input, instruction, [&](Id pointer, const Type &pointee) {
    if (isUntyped || input.typeOf(pointer).isUntyped)
      noteUntypedUse(pointer, pointee);
  });
  if (isAtomic(opcode)) {
    countAtomic(instruction, function);
    return;
  }
  if (!mayAccessMemory(input, instruction))
    return;
  const bool isPlain =
      opcode == spv::OpLoad || opcode == spv::OpStore || opcode == spv::OpCopyMemory;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    const Operand operand = instruction.operands[i];
    if (!operand.isId || !input.isValue(operand.id()) || (opcode == spv::OpStore && i != 0) ||
        !input.typeOf(operand.id()).is(spv::OpTypePointer))
      continue;
    if (!isPlain && (!instruction.type || !positionOfStride(opcode)))
      noteWrite(operand.id(), input.pointeeOf(operand.id()), function);
    else if (isPlain && opcode != spv::OpLoad && i == 0)
      noteWrite(operand.id(), input.accessedBy(instruction), function);
    for (Usage *usage : usagesOf(operand.id()))
      noteAccess(*usage, /*isUpdate=*/false);
  }
}

void Roots::countFunction(const spirv::Function &function) {
  phases.startFunction(function.id().value);
  for (const spirv::Block &block : function.blocks) {
    phases.startBlock(block.label.value);
    for (const Instruction &instruction : block.instructions) {
      countAccess(instruction, function.id());
      followControl(input, instruction, phases);
    }
  }
}

Root *Roots::flatRootOf(Id pointer) {
  for (Id variable : origins.of(pointer))
    if (const auto root = roots.find(variable); root != roots.end() && root->second.isFlat)
      return &root->second;
  return nullptr;
}

bool Roots::isStranded(Id pointer, const Type &pointee) const {
  const spv::StorageClass storage = input.typeOf(pointer).storage;
  const bool isUniform = storage == spv::StorageClassUniform;
  return (isUniform || storage == spv::StorageClassStorageBuffer) &&
         origins.hasNoVariable(pointer) &&
         types.needsFlattening(pointee, isUniform ? StorageClass::Uniform : StorageClass::Buffer);
}

} // namespace spvfit::rewriter
