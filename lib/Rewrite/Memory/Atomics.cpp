// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Atomics.h"

#include "CellMemory.h"
#include "Rewrite/Capabilities.h"
#include "Rewrite/Values/Decode.h"

namespace spvfit::rewriter {

void Atomics::warnOfOverlaps(const Usage &usage) {
  if (!warnedOf.insert(&usage).second)
    return;
  for (const Usage *other : roots.allUsages())
    if (const auto warning = usage.census.warnOfOverlap(usage.name, other->census, other->name);
        warning && usage.kind != StorageClass::Workgroup && usage.mayOverlap(*other) &&
        !warnedOf.contains(other))
      warn(warning->message);
}

Status Atomics::split(const Instruction &atomic) {
  const Id pointer = idAt(atomic, 0);
  const Usage *usage = roots.usageOf(pointer);
  const std::optional<AtomicOp> op = decodeAtomic(atomic.opcode);
  const unsigned width = input.accessedBy(atomic).scalar.width;
  AccessCensus census = usage != nullptr ? usage->census : AccessCensus();
  if (usage == nullptr)
    census.object("its variable cannot become an array of words");
  if (const Status splits =
          census.checkSplit(target, width, memoryOf(input, pointer), op.has_value());
      !splits || !op || usage == nullptr)
    return refuse(atomic, splits.error().message);
  warnOfOverlaps(*usage);

  const Integer value = atomic.operands.size() > 3 ? resize(values.scalarOf(idAt(atomic, 3)), width)
                                                   : Integer::constant(graph, width, 1);
  CellMemory memory(roots, words, output, places.placeOf(pointer), 8, /*isStore=*/true);
  memory.scope = idAt(atomic, 1);
  memory.semantics = idAt(atomic, 2);
  splitAtomicUpdate(memory, memory.address(), *op, value);
  values.define(atomic.result, {value.constant(0)}); // Only a name can refer to it.
  return Success{};
}

/// For a variable that can have no view of signed words.
void Atomics::performOnWord(Instruction atomic, Id pointer) {
  const size_t firstValue = atomic.opcode == spv::OpAtomicCompareExchange ? 4 : 3;
  atomic.operands[0] = pointer;
  for (size_t i = firstValue; i < atomic.operands.size(); ++i)
    atomic.operands[i] = words.materialize(values.scalarOf(idAt(atomic, i)).lowWord());
  const Id old =
      output.perform(atomic.opcode, atomic.type ? builder.wordType() : Id(), atomic.operands);
  if (old)
    values.define(atomic.result, {Integer(words.input(old))});
}

Status Atomics::visit(const Instruction &atomic) {
  const Id pointer = idAt(atomic, 0);
  const Type &type = input.accessedBy(atomic);
  const unsigned width = type.scalar.width;
  if (lackedBy(input, target, atomic))
    return split(atomic);
  if (!types.changes(type) && !places.isFlat(pointer))
    return retype(atomic);
  if (types.changes(type) || width < 32 || type.lanes != 0)
    return refuse(atomic,
                  "the target has no atomics of this type, and words cannot stand in for it");

  // The device has this atomic, and only needs a view of the right type.
  const Place place = places.placeOf(pointer);
  CellMemory memory(roots, words, output, place, width / 8, /*isStore=*/true);
  const Cell cell =
      planAccess({width, Sharing::Contended}, memory.address(), width).steps.front().cell;
  if (!target.traits().hasAliasedBindings && type.scalar.isFloat())
    return refuse(atomic, "the target has atomics only on integers");
  if (place.stored.isPacked || !target.traits().hasAliasedBindings) {
    performOnWord(atomic, memory.pointerTo(cell, builder.wordType()));
    return Success{};
  }
  Instruction mapped = atomic;
  mapped.operands[0] = memory.pointerTo(cell, types.typeFor(type));
  return retype(mapped);
}

} // namespace spvfit::rewriter
