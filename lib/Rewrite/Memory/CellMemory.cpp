// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CellMemory.h"

#include "SPIRV/Atomics.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit::rewriter {
namespace {

constexpr uint32_t availableMask = spv::MemoryAccessMakePointerAvailableMask;
constexpr uint32_t visibleMask = spv::MemoryAccessMakePointerVisibleMask;
constexpr uint32_t alignedMask = spv::MemoryAccessAlignedMask;

spv::Scope widestScope(const spirv::Module &module, const Root *root) {
  if (root != nullptr && root->kind == StorageClass::Workgroup)
    return spv::ScopeWorkgroup;
  // Under Vulkan's memory model the Device scope is an optional feature.
  const bool hasDeviceScope = wordAt(module.memoryModel.at(0), 1) != spv::MemoryModelVulkan ||
                              declares(module, spv::CapabilityVulkanMemoryModelDeviceScope);
  return hasDeviceScope ? spv::ScopeDevice : spv::ScopeQueueFamily;
}

} // namespace

AccessOperands AccessOperands::take(std::span<const Operand> &operands) {
  auto next = [&](bool isPresent) {
    if (!isPresent || operands.empty())
      return 0U;
    const uint32_t word = operands.front().word;
    operands = operands.subspan(1);
    return word;
  };
  AccessOperands taken;
  taken.mask = next(true);
  taken.alignment = next((taken.mask & alignedMask) != 0);
  taken.availableScope = {next((taken.mask & availableMask) != 0)};
  taken.visibleScope = {next((taken.mask & visibleMask) != 0)};
  return taken;
}

Operands AccessOperands::encode(bool isStore, uint32_t alignedTo) const {
  const uint32_t kept = mask & ~alignedMask & ~(isStore ? visibleMask : availableMask);
  if (kept == 0 && alignedTo == 0)
    return {};
  Operands encoded{alignedTo != 0 ? kept | alignedMask : kept};
  if (alignedTo != 0)
    encoded.emplace_back(alignedTo);
  if (const Id scope = isStore ? availableScope : visibleScope)
    encoded.emplace_back(scope);
  return encoded;
}

CellMemory::CellMemory(Roots &roots, WordEmitter &words, Output &output, const Place &place,
                       unsigned alignment, bool isStore, const AccessOperands &operands)
    : Memory(roots.storageOf(place.root, output.function, isStore)), roots(roots), words(words),
      output(output), builder(output.builder), place(place), operands(operands),
      start{place.position.lowWord(), place.unitBytes * 8, alignment * 8} {
  if (place.root != nullptr)
    return;
  // Behind an address, the memory starts at the word that holds the place.
  start.index = start.index & (3 & ~(alignment - 1));
  this->place.position =
      Integer({place.position.lowWord() ^ start.index, place.position.dirtyWords()[1]});
}

Id CellMemory::pointerTo(Cell cell, Id type) {
  const unsigned bytes = cell.bits / 8;
  if (place.root == nullptr) {
    const Integer address = place.position + resize(Integer(cell.index * bytes), 64);
    const Id halves = output.construct(builder.vectorType(builder.wordType(), 2),
                                       words.materializeAll(address.dirtyWords()));
    if (output.module.minorVersion < 5)
      builder.requireExtension("SPV_KHR_physical_storage_buffer");
    return output.compute(spv::OpBitcast,
                          builder.pointerType(spv::StorageClassPhysicalStorageBuffer, type),
                          {halves});
  }

  Root &root = *place.root;
  Operands chain{roots.view(root, type, bytes)};
  if (root.descriptors != nullptr)
    chain.emplace_back(words.materialize(place.descriptor));
  if (!root.isPacked)
    chain.emplace_back(builder.word(0));
  const Node index = cell.index - root.firstByte / bytes;
  for (Node part : root.kind == StorageClass::Uniform ? Nodes{index / 4, index % 4} : Nodes{index})
    chain.emplace_back(words.materialize(part));
  const Id pointer =
      output.compute(spv::OpAccessChain, builder.pointerType(root.storage, type), chain);
  if (place.isNonUniform)
    builder.decorate(pointer, spv::DecorationNonUniform);
  return pointer;
}

Id CellMemory::cellType(Cell cell) {
  return roots.cellType(place.root != nullptr ? place.root->storage
                                              : spv::StorageClassPhysicalStorageBuffer,
                        cell.bits);
}

Operands CellMemory::withAccessOperands(Operands leading, Cell cell, bool isStore) const {
  const Operands optional = operands.encode(isStore, place.root == nullptr ? cell.bits / 8 : 0);
  leading.insert(leading.end(), optional.begin(), optional.end());
  return leading;
}

/// An index into an array of push constants must be the same in every invocation.
Integer CellMemory::loadEveryWord(Node index) {
  const uint32_t first = place.root->firstByte / 4;
  Integer chosen = load({32, index.constant(first)});
  for (uint32_t word = first + 1; word < roots.numWords(*place.root); ++word)
    chosen = select(equal(index, word), load({32, index.constant(word)}), chosen);
  return chosen;
}

Integer CellMemory::load(Cell cell) {
  if (place.mayDiverge && place.root != nullptr && place.root->kind == StorageClass::PushConstant &&
      !cell.index.isConstant())
    return loadEveryWord(cell.index);
  const Id type = cellType(cell);
  Id loaded =
      output.perform(spv::OpLoad, type, withAccessOperands({pointerTo(cell, type)}, cell, false));
  if ((operands.mask & ~alignedMask) == 0 && (place.root == nullptr || !place.root->isVolatile))
    output.allowRemoval(loaded);
  if (cell.bits < 32)
    loaded = output.compute(spv::OpUConvert, builder.wordType(), {loaded});
  if (cell.bits <= 32)
    return {cell.bits, {words.input(loaded, {~lowMask(cell.bits), 0})}};
  Nodes lanes;
  for (uint32_t lane = 0; lane < cell.bits / 32; ++lane)
    lanes.push_back(words.input(output.extract(builder.wordType(), loaded, lane)));
  return Integer(lanes);
}

void CellMemory::store(Cell cell, const Integer &value) {
  const Id type = cellType(cell);
  Id stored = words.materialize(value.dirtyWords().front());
  if (cell.bits < 32)
    stored = output.compute(spv::OpUConvert, type, {stored});
  if (cell.bits > 32)
    stored = output.construct(type, words.materializeAll(value.dirtyWords()));
  output.perform(spv::OpStore, {}, withAccessOperands({pointerTo(cell, type), stored}, cell, true));
}

Id CellMemory::performAtomic(spv::Op opcode, Cell cell, Operands values) {
  if (!scope) {
    const spv::Scope widest = widestScope(output.module, place.root);
    output.hasAddedDeviceScope |= widest == spv::ScopeDevice;
    scope = builder.word(widest);
    semantics = builder.word(spv::MemorySemanticsMaskNone);
  }
  values.insert(values.begin(), {pointerTo(cell, builder.wordType()), scope, semantics});
  return output.perform(opcode, builder.wordType(), values);
}

Integer CellMemory::atomicLoad(Cell cell) {
  return Integer(words.input(performAtomic(spv::OpAtomicLoad, cell, {})));
}

Integer CellMemory::atomicUpdate(Cell cell, AtomicOp op, const Integer &value) {
  return Integer(
      words.input(performAtomic(spirv::opcodeOf(op), cell, {words.materialize(value.lowWord())})));
}

} // namespace spvfit::rewriter
