// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Access.h"

#include "spvfit/Core/Recipes.h"

#include <algorithm>
#include <bit>

namespace spvfit {
namespace {

constexpr unsigned largestCell = 1024;

/// The bit position is `residue` more than a multiple of `modulus`.
struct Alignment {
  unsigned modulus;
  unsigned residue;
};

Alignment alignmentOf(const Address &address) {
  const KnownBits known = address.index.known();
  const uint64_t derived = uint64_t{address.unitBits} << std::countr_one(known.zeros | known.ones);
  if (address.alignmentBits > derived)
    return {std::min(address.alignmentBits, largestCell), 0};
  const auto modulus = static_cast<unsigned>(std::min<uint64_t>(derived, largestCell));
  return {modulus, known.ones * address.unitBits % modulus};
}

/// The cell `ahead` cells after the one in which the access starts.
Cell cellAt(const Address &address, unsigned bits, unsigned ahead) {
  const Node first = address.unitBits >= bits
                         ? address.index * (address.unitBits / bits)
                         : cellOfElement(address.index, bits / address.unitBits);
  return {bits, first + ahead};
}

/// The largest cell that starts `done` bits into the access and ends within it.
unsigned largestFit(const Storage &storage, Alignment alignment, unsigned done, unsigned bits) {
  for (unsigned size = alignment.modulus; size > 0; size /= 2)
    if ((storage.cellSizes & size) != 0 && (alignment.residue + done) % size == 0 &&
        done + size <= bits)
      return size;
  return 0;
}

Node shiftInWord(const Address &address, Alignment alignment) {
  const unsigned wordBits = address.index.bits();
  if (alignment.modulus != address.unitBits)
    return (address.index * address.unitBits & (wordBits - alignment.modulus)) | alignment.residue;
  // The first mask only finds the source of the low bits. GPUs apply the second for nothing.
  const uint32_t mask = wordBits / address.unitBits - 1;
  const Node inWord = address.index & mask;
  const bool isMasked = inWord.is(Opcode::And) && inWord.operand(1).isConstant(mask);
  return (isMasked ? inWord.operand(0) : inWord) * address.unitBits & (wordBits - 1);
}

/// For an access whose place in its first word is known only at run time.
AccessPlan planFloating(const Address &address, Alignment alignment, unsigned bits) {
  const unsigned wordBits = address.index.bits();
  const unsigned minShift = alignment.residue;
  const unsigned maxShift = wordBits - alignment.modulus + alignment.residue;
  const Node shift = shiftInWord(address, alignment);

  AccessPlan plan{{}, shift};
  for (unsigned offset = 0; offset < maxShift + bits; offset += wordBits) {
    Cell cell = cellAt(address, wordBits, offset / wordBits);
    // The last word may hold nothing, and may then be out of bounds. Taking the
    // word of the value's last bit in its place is harmless.
    if (offset >= minShift + bits)
      cell.index = cellAt(address, wordBits, 0).index + (shift + (bits - 1)) / wordBits;
    plan.steps.push_back({cell, offset, offset < maxShift || offset + wordBits > minShift + bits});
  }
  return plan;
}

unsigned frameBits(const AccessPlan &plan, unsigned wordBits) {
  const AccessPlan::Step &last = plan.steps.back();
  return divideCeil(last.frameOffset + last.cell.bits, wordBits) * wordBits;
}

void storePartial(Memory &memory, Cell cell, const Integer &value, const Integer &mask) {
  if (memory.storage.sharing == Sharing::Exclusive) {
    memory.store(cell, (memory.load(cell) & ~mask) | value);
    return;
  }
  // Unlike one exclusive-or, this leaves racing stores of one value right.
  if (!equal(value, mask).isConstant(1))
    memory.atomicUpdate(cell, AtomicOp::And, ~mask);
  if (!isZero(value).isConstant(1))
    memory.atomicUpdate(cell, AtomicOp::Or, value);
}

} // namespace

Node cellOfElement(Node index, unsigned perCell) {
  // A row and a place within it divide apart. Once a driver has unrolled the loop over the
  // places, it sees their cells side by side.
  if (index.is(Opcode::Add) && (index.operand(0).max() & index.operand(1).max()) == 0)
    return index.operand(0) / perCell + index.operand(1) / perCell;
  return index / perCell;
}

Address advanced(const Address &address, uint64_t bytes) {
  const uint64_t bits = bytes * 8;
  auto shared = [&](unsigned power) { return 1U << std::countr_zero(bits | power); };
  const unsigned unitBits = shared(address.unitBits);
  return {address.index * (address.unitBits / unitBits) + static_cast<uint32_t>(bits / unitBits),
          unitBits, shared(address.alignmentBits)};
}

AccessPlan planAccess(const Storage &storage, const Address &address, unsigned bits) {
  const unsigned wordBits = address.index.bits();
  const Alignment alignment = alignmentOf(address);
  const bool isPlaced = alignment.modulus >= wordBits;
  const unsigned shift = isPlaced ? alignment.residue % wordBits : 0;

  AccessPlan plan{{}, address.index.constant(shift)};
  for (unsigned done = 0; done < bits;) {
    if (const unsigned size = largestFit(storage, alignment, done, bits)) {
      const unsigned ahead = (alignment.residue % size + done) / size;
      plan.steps.push_back({cellAt(address, size, ahead), shift + done, false});
      done += size;
    } else if (isPlaced) {
      // The word takes over from any narrow cells already planned within it.
      const unsigned word = (shift + done) / wordBits;
      while (!plan.steps.empty() && plan.steps.back().frameOffset >= word * wordBits)
        plan.steps.pop_back();
      plan.steps.push_back({cellAt(address, wordBits, word), word * wordBits, true});
      done = (word + 1) * wordBits - shift;
    } else {
      return planFloating(address, alignment, bits);
    }
  }
  return plan;
}

Integer load(Memory &memory, const Address &address, unsigned bits) {
  const AccessPlan plan = planAccess(memory.storage, address, bits);
  Lanes frame;
  if (const unsigned gap = plan.steps.front().frameOffset)
    frame.push_back(Integer::constant(address.index.graph(), gap, 0));
  for (const AccessPlan::Step &step : plan.steps) {
    const bool mayRace = step.isPartial && memory.storage.sharing == Sharing::Contended;
    frame.push_back(mayRace ? memory.atomicLoad(step.cell) : memory.load(step.cell));
  }
  const Integer whole = concatenate(frame);
  if (plan.shift.isConstant())
    return extractBits(whole, plan.shift.immediate(), bits);
  return resize(shiftRight(whole, plan.shift), bits);
}

void store(Memory &memory, const Address &address, const Integer &value) {
  const AccessPlan plan = planAccess(memory.storage, address, value.width());
  const unsigned width = frameBits(plan, address.index.bits());
  const Integer frame = shiftLeft(resize(value, width), plan.shift);
  const Integer mask = shiftLeft(frame.mask(0, value.width()), plan.shift);
  for (const auto &[cell, offset, isPartial] : plan.steps) {
    const Integer part = extractBits(frame, offset, cell.bits);
    if (isPartial)
      storePartial(memory, cell, part, extractBits(mask, offset, cell.bits));
    else
      memory.store(cell, part);
  }
}

} // namespace spvfit
