// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads, stores and narrow atomics, at every address of a 4 GiB object.
//
// Only one bit of the memory is modelled, at a free position. All others are
// free at every step, as if neighbours never stopped writing them.

#include "Claim.h"
#include "Trace.h"
#include "spvfit/Core/Atomic.h"

namespace spvfit::proofs {
namespace {

constexpr unsigned positionBits = 40;
/// Cells that overlap the value all lie within 2^9 bits, so these tell their bits apart.
constexpr unsigned nearbyBits = 9;
constexpr uint64_t objectBits = uint64_t{8} << 32;

/// What the plan is told of an address.
struct Knowledge {
  const char *name;
  unsigned unitBits;
  unsigned alignmentBits = 1;
  KnownBits index = {};
};

constexpr std::array addressKinds{
    Knowledge{"any bit", 1},
    Knowledge{"any nibble", 4},
    Knowledge{"any byte", 8},
    Knowledge{"a byte promised to be even", 8, 16},
    Knowledge{"an odd byte", 8, 1, {0, 1}},
    Knowledge{"the third byte of a word", 8, 1, {1, 2}},
    Knowledge{"any word", 32},
    Knowledge{"any four words", 128},
};

Term scaledUp(const Term &index, unsigned bits) {
  return z3::shl(resized(index, positionBits), std::countr_zero(bits));
}

/// Bits [first, first + count) of the memory.
struct Range {
  Term end() const { return first + static_cast<int>(count); }
  /// In as many bits as the position has.
  Term has(const Term &position) const {
    return z3::ult(position - resized(first, widthOf(position)), count);
  }
  Term overlaps(const Range &other) const {
    const auto reach = static_cast<int>(count - 1);
    return z3::ult(first - other.first + reach, reach + static_cast<int>(other.count));
  }

  /// The bit of `contents` that lies at a position in the range.
  Term bitAt(const Term &contents, const Term &position) const {
    const auto offsetBits = static_cast<unsigned>(std::bit_width(count));
    const Term offset = resized(position, offsetBits) - resized(first, offsetBits);
    return isSet(z3::lshr(contents, resized(offset, count)), 0);
  }

  Term first;
  unsigned count;
};

struct Place {
  Place(Problem &problem, const Knowledge &knowledge, unsigned width)
      : address{problem.graph.input(knowledge.index), knowledge.unitBits, knowledge.alignmentBits},
        index(problem.variable("index", 32)), bits{scaledUp(index, knowledge.unitBits), width} {
    problem.bind(address.index, index);
    const auto [zeros, ones, signBits] = knowledge.index;
    problem.assume((index & static_cast<int>(zeros | ones)) == static_cast<int>(ones));
    problem.assume((bits.first & static_cast<int>(knowledge.alignmentBits - 1)) == 0);
    problem.assume(z3::ule(bits.end(), problem.context.bv_val(objectBits, positionBits)));
  }

  Address address;
  Term index;
  Range bits;
};

Range cellOf(const Step &step) {
  return {scaledUp(step.index, widthOf(step.before)), widthOf(step.before)};
}

/// Follows the bit at `position` through the steps, and returns what it ends as.
Term follow(Problem &problem, const Trace &trace, const Range &own, const Term &position,
            Term bit) {
  for (const Step &step : trace.steps) {
    const Range cell = cellOf(step);
    problem.require(cell.overlaps(own), "a cell holds no bit of the value");
    if (trace.storage.sharing == Sharing::Exclusive)
      problem.require(problem.context.bool_val(!step.isAtomic), "private memory has no atomics");
    else if (!step.isAtomic)
      problem.require(own.has(resized(cell.first, nearbyBits)) &&
                          own.has(resized(cell.end() - 1, nearbyBits)),
                      "a plain access races with a neighbour");
    problem.assume(!cell.has(position) || cell.bitAt(step.before, position) == bit);
    const Term next = z3::ite(cell.has(position), cell.bitAt(step.after, position), bit);
    problem.require(own.has(position) || next == bit, "a neighbour's bit changes");
    bit = next;
  }
  return bit;
}

void stateAccess(Problem &problem, bool isStore, Storage storage, const Knowledge &knowledge,
                 unsigned width) {
  const Place place(problem, knowledge, width);
  Trace trace(problem, storage);
  const Term position = problem.variable("position", nearbyBits);
  const Term before = problem.variable("bit", 1) == 1;
  Value value = problem.input("value", width);
  if (isStore)
    store(trace, place.address, value.words);
  else
    value.term = problem.encode(load(trace, place.address, width));
  const Term after = follow(problem, trace, place.bits, position, before);
  problem.expectIf(place.bits.has(position), after, place.bits.bitAt(value.term, position));
  if (!isStore)
    problem.require(after == before, "a load changes the memory");
}

/// Runs one atomic, and returns what it says the memory held, if it does.
using Atomic = std::function<std::optional<Integer>(Memory &, const Address &)>;

void expectAtomic(Problem &problem, const Place &place, const Atomic &atomic,
                  const std::function<Term(const Term &old)> &change) {
  Trace trace(problem, {32, Sharing::Contended});
  const std::optional<Integer> seen = atomic(trace, place.address);
  const bool isIndivisible = trace.steps.size() == 1 && trace.steps.front().isAtomic;
  problem.require(problem.context.bool_val(isIndivisible), "the atomic is not one atomic step");
  if (!isIndivisible)
    return;
  const Step &step = trace.steps.front();
  problem.require(cellOf(step).has(place.bits.first), "the atomic is on another word");
  const unsigned width = place.bits.count;
  const Term shift = resized(bitsOf(place.bits.first, 0, 5), 32);
  auto field = [&](const Term &word) { return bitsOf(z3::lshr(word, shift), 0, width); };
  const Term mask = z3::shl(problem.context.bv_val(lowMask(width), 32), shift);
  problem.expect(step.after & ~mask, step.before & ~mask);
  problem.expect(field(step.after), change(field(step.before)));
  if (seen)
    problem.expect(problem.encode(*seen), field(step.before));
}

void stateUpdate(Problem &problem, AtomicOp op, unsigned width) {
  const Place place(problem, {"", std::min(width, 8U), width}, width);
  const Value value = problem.input("value", width);
  expectAtomic(
      problem, place,
      [&](Memory &memory, const Address &at) { return atomicUpdate(memory, at, op, value.words); },
      [&](const Term &old) { return updated(op, old, value.term); });
}

void stateOtherAtomics(Problem &problem, unsigned width) {
  const Place place(problem, {"", std::min(width, 8U), width}, width);
  const Value value = problem.input("value", width);
  const Value guess = problem.input("guess", width);
  expectAtomic(
      problem, place,
      [&](Memory &memory, const Address &at) { return atomicLoad(memory, at, width); },
      std::identity());
  expectAtomic(
      problem, place,
      [&](Memory &memory, const Address &at) {
        atomicStore(memory, at, value.words);
        return std::nullopt;
      },
      [&](const Term &) { return value.term; });
  expectAtomic(
      problem, place,
      [&](Memory &memory, const Address &at) {
        return compareExchange(memory, at, guess.words, value.words);
      },
      [&](const Term &old) { return z3::ite(old == guess.term, value.term, old); });
}

void addAccesses(Claims &claims, bool isStore, unsigned width) {
  constexpr std::array storages{std::pair("shared words", Storage{32, Sharing::Contended}),
                                std::pair("private words", Storage{32, Sharing::Exclusive}),
                                std::pair("shared cells of 8 to 128 bits",
                                          Storage{8 | 16 | 32 | 64 | 128, Sharing::Contended})};
  for (const auto &[name, storage] : storages)
    for (const Knowledge &knowledge : addressKinds)
      // Only values narrower than a byte are packed.
      if (knowledge.unitBits >= 8 || (width < 8 && knowledge.unitBits <= width))
        claims.push_back({isStore ? "store" : "load", width,
                          std::string(name) + ", " + knowledge.name, bySat(),
                          [=](Problem &p) { stateAccess(p, isStore, storage, knowledge, width); }});
}

} // namespace

void addAccessClaims(Claims &claims) {
  for (unsigned width : widths) {
    addAccesses(claims, false, width);
    addAccesses(claims, true, width);
    if (width > 32 || !std::has_single_bit(width))
      continue;
    for (unsigned op = 0; op <= static_cast<unsigned>(AtomicOp::UMax); ++op)
      claims.push_back({"Atomics in a word", width, "update " + std::to_string(op), bySat(),
                        [=](Problem &p) { stateUpdate(p, static_cast<AtomicOp>(op), width); }});
    claims.push_back({"Atomics in a word", width, "load, store and compare-exchange", bySat(),
                      [=](Problem &p) { stateOtherAtomics(p, width); }});
  }
}

} // namespace spvfit::proofs
