// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WaitingStores.h"
#include "CellMemory.h"

namespace spvfit::rewriter {

bool WaitingStores::maySeeStores(const Instruction &instruction) {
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
  // The host may bind one buffer to two bindings, unless either is Restrict.
  const Usage *usage = roots.usageOf(pointer);
  return usage == nullptr || roots.isAmbiguous(pointer) ||
         usage->mayOverlap(*waiting.front().place.root->usage);
}

void WaitingStores::prepareFor(const Instruction &instruction) {
  if (!waiting.empty() && maySeeStores(instruction))
    finish();
}

void WaitingStores::add(const Place &place, unsigned alignment, const Integer &value) {
  const Address address{place.position.lowWord(), place.unitBytes * 8};
  if ((!waiting.empty() && !place.descriptor.isSame(waiting.front().place.descriptor)) ||
      !runs.add(address, value.width())) {
    finish();
    runs.add(address, value.width());
  }
  waiting.push_back({current, place, alignment, value});
}

void WaitingStores::finish() {
  for (const std::vector<size_t> &run : runs.take()) {
    Lanes fields;
    for (size_t number : run)
      fields.push_back(waiting[number].value);
    const Store &first = waiting[run.front()];
    charge(*current);
    CellMemory memory(roots, words, output, first.place, first.alignment, /*isStore=*/true);
    store(memory, memory.address(), concatenate(fields));
    charge(*first.source);
  }
  waiting.clear();
}

} // namespace spvfit::rewriter
