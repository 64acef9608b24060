// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Atomic.h"

#include "Core/Target/Capabilities.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

Integer combine(AtomicOp op, const Integer &old, const Integer &value) {
  switch (op) {
  case AtomicOp::Exchange:
    break;
  case AtomicOp::Add:
    return old + value;
  case AtomicOp::Sub:
    return old - value;
  case AtomicOp::And:
    return old & value;
  case AtomicOp::Or:
    return old | value;
  case AtomicOp::Xor:
    return old ^ value;
  case AtomicOp::SMin:
    return minimum(old, value, Signedness::Signed);
  case AtomicOp::SMax:
    return maximum(old, value, Signedness::Signed);
  case AtomicOp::UMin:
    return minimum(old, value);
  case AtomicOp::UMax:
    return maximum(old, value);
  }
  return value;
}

bool isBitwise(AtomicOp op) {
  return op == AtomicOp::And || op == AtomicOp::Or || op == AtomicOp::Xor;
}

/// A value within the one cell that atomics can reach it through.
struct Field {
  Field(const Memory &memory, Address address, unsigned bits) : bits(bits) {
    address.alignmentBits = std::max(address.alignmentBits, bits);
    const unsigned cellBits = std::max(bits, address.index.bits());
    const AccessPlan plan = planAccess({cellBits, memory.storage.sharing}, address, bits);
    cell = plan.steps.front().cell;
    shift = plan.shift;
  }

  bool fillsCell() const { return bits == cell.bits; }
  Integer readFrom(const Integer &whole) const { return resize(shiftRight(whole, shift), bits); }
  Integer inPlace(const Integer &value) const { return shiftLeft(resize(value, cell.bits), shift); }

  unsigned bits;
  Cell cell;
  Node shift;
};

using Update = std::function<Integer(const Integer &old)>;

Integer updateAlone(Memory &memory, const Address &address, unsigned bits, const Update &update) {
  Integer old = load(memory, address, bits);
  store(memory, address, update(old));
  return old;
}

Integer updateByRetry(Memory &memory, const Field &field, const Update &update) {
  const Node seen = memory.retryUpdate(field.cell, [&](Node word) {
    const Integer old = field.readFrom(Integer(word));
    const Integer next = update(old);
    return field.fillsCell() ? next.lowWord() : word ^ field.inPlace(old ^ next).lowWord();
  });
  return field.readFrom(Integer(seen));
}

bool isExclusive(const Memory &memory) { return memory.storage.sharing == Sharing::Exclusive; }

} // namespace

Integer atomicLoad(Memory &memory, const Address &address, unsigned bits) {
  if (isExclusive(memory))
    return load(memory, address, bits);
  const Field field(memory, address, bits);
  return field.readFrom(memory.atomicLoad(field.cell));
}

void atomicStore(Memory &memory, const Address &address, const Integer &value) {
  const Field field(memory, address, value.width());
  if (field.fillsCell() && !isExclusive(memory))
    memory.atomicStore(field.cell, value);
  else // A plain masked store would show a third value for a moment.
    atomicUpdate(memory, address, AtomicOp::Exchange, value);
}

Integer atomicUpdate(Memory &memory, const Address &address, AtomicOp op, const Integer &value) {
  const Update update = [&](const Integer &old) { return combine(op, old, value); };
  if (isExclusive(memory))
    return updateAlone(memory, address, value.width(), update);
  const Field field(memory, address, value.width());
  if (field.fillsCell())
    return memory.atomicUpdate(field.cell, op, value);
  if (!isBitwise(op))
    return updateByRetry(memory, field, update);
  const Integer operand = op == AtomicOp::And ? ~field.inPlace(~value) : field.inPlace(value);
  return field.readFrom(memory.atomicUpdate(field.cell, op, operand));
}

Integer compareExchange(Memory &memory, const Address &address, const Integer &expected,
                        const Integer &desired) {
  const Update update = [&](const Integer &old) {
    return select(equal(old, expected), desired, old);
  };
  if (isExclusive(memory))
    return updateAlone(memory, address, desired.width(), update);
  const Field field(memory, address, desired.width());
  if (field.fillsCell())
    return memory.compareExchange(field.cell, expected, desired);
  return updateByRetry(memory, field, update);
}

Integer atomicModify(Memory &memory, const Address &address, unsigned bits, const Update &update) {
  if (isExclusive(memory))
    return updateAlone(memory, address, bits, update);
  return updateByRetry(memory, Field(memory, address, bits), update);
}

void splitAtomicUpdate(Memory &memory, const Address &address, AtomicOp op, const Integer &value) {
  const unsigned wordBits = address.index.bits();
  const Address aligned{address.index, address.unitBits, value.width()};
  const AccessPlan plan = planAccess({wordBits, Sharing::Contended}, aligned, value.width());
  const Nodes words = (op == AtomicOp::Sub ? -value : value).dirtyWords();
  Node carried = address.index.constant(0);
  for (size_t i = 0; i < words.size(); ++i) {
    const Cell cell = plan.steps[i].cell;
    if (isBitwise(op)) {
      memory.atomicUpdate(cell, op, Integer(words[i]));
      continue;
    }
    // Whoever makes a word wrap passes the carry on.
    const Node addend = words[i] + carried;
    const Node old = memory.atomicUpdate(cell, AtomicOp::Add, Integer(addend)).lowWord();
    carried = carry(words[i], carried) | carry(old, addend);
  }
}

void AccessCensus::object(const char *reason) {
  if (objection == nullptr)
    objection = reason;
}

void AccessCensus::addUpdate(AtomicOp op, unsigned bits, bool isRelaxed, bool isResultUsed) {
  const std::pair thisKind(op == AtomicOp::Sub ? AtomicOp::Add : op, bits);
  if (thisKind.first != AtomicOp::Add && !isBitwise(op))
    object("only add, sub, and, or and xor can be split into words");
  if (isResultUsed)
    object("the result of an atomic on this memory is used");
  if (!isRelaxed)
    object("an atomic on this memory is not relaxed");
  hasSeveralKinds |= kind && *kind != thisKind;
  if (hasSeveralKinds)
    object("atomics of different kinds update this memory");
  kind = thisKind;
}

void AccessCensus::addOtherAccess() {
  object("the kernel also loads, stores or compare-exchanges this memory");
}

Status AccessCensus::checkSplit(const Target &target, unsigned bits, StorageClass storage,
                                bool isUpdate) const {
  if (objection == nullptr && isUpdate)
    return Success{};
  const bool hasOtherHalf =
      target.has(Capability::BufferInt64Atomics) || target.has(Capability::WorkgroupInt64Atomics);
  std::string lack = "the target lacks ";
  lack += capabilityName(hasOtherHalf ? capabilityForAtomics(storage) : Capability::Int64Atomics);
  if (bits > 64)
    lack = "no device has atomics this wide";
  else if (target.hasAtomic(storage, bits))
    lack = "Int64Atomics cannot reach this memory, which is also accessed as other types";
  return Diagnostic{lack + ", and 32-bit atomics would not be exact: " +
                    (objection != nullptr ? objection : "it is no update")};
}

std::optional<Diagnostic> AccessCensus::warnOfOverlap(const std::string &name,
                                                      const AccessCensus &other,
                                                      const std::string &otherName) const {
  if (!other.kind || (other.kind == kind && !other.hasSeveralKinds))
    return std::nullopt;
  return Diagnostic{"the atomics on " + name + " are split into words, and " + otherName +
                        " gets another kind of update, so the two must not be the same memory",
                    {},
                    /*isWarning=*/true};
}

} // namespace spvfit
