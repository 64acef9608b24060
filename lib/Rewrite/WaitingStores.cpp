// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A store to part of a word waits for its neighbours, until something could see it.

#include "Rewriter.h"

namespace spvfit::rewriter {

bool Rewriter::maySeeStores(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const bool computes = (opcode >= spv::OpVectorExtractDynamic && opcode <= spv::OpTranspose) ||
                        (opcode >= spv::OpConvertFToU && opcode <= spv::OpBitCount);
  if (computes || isAccessChain(opcode) || opcode == spv::OpLine)
    return false;
  if (opcode != spv::OpLoad && opcode != spv::OpStore)
    return true;
  const Id pointer = idAt(instruction, 0);
  const spv::StorageClass storage = input.typeOf(pointer).storage;
  if (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
      storage == spv::StorageClassInput)
    return false;
  if (instruction.operands.size() > (opcode == spv::OpLoad ? 1 : 2))
    return true;
  if (opcode == spv::OpStore)
    return roots.flatRootOf(pointer) != waiting.front().place.root;
  // Two buffers overlap only if they say so.
  const Usage *usage = roots.usageOf(pointer);
  return usage == nullptr || usage == &roots.addressed || usage->isWritten ||
         roots.isAmbiguous(pointer) ||
         input.decoration(waiting.front().place.root->variable, spv::DecorationAliased);
}

void Rewriter::storeSoon(const Place &place, unsigned alignment, const Integer &value) {
  const Address address{place.position.lowWord(), place.unitBytes * 8};
  if ((!waiting.empty() && !place.descriptor.isSame(waiting.front().place.descriptor)) ||
      !runs.add(address, value.width())) {
    finishStores();
    runs.add(address, value.width());
  }
  waiting.push_back({current, place, alignment, value});
}

void Rewriter::finishStores() {
  for (const std::vector<size_t> &run : runs.take()) {
    Lanes fields;
    for (size_t number : run)
      fields.push_back(waiting[number].value);
    const WaitingStore &first = waiting[run.front()];
    chargeTo(*current);
    CellMemory memory(cells, first.place, first.alignment, {});
    store(memory, memory.address(), concatenate(fields));
    chargeTo(*first.source);
  }
  waiting.clear();
}

} // namespace spvfit::rewriter
