// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Access plans and atomics, run on a simulated memory in which a neighbour
// changes the other bits between any two accesses.

#include "TestSupport.h"
#include "spvfit/Core/Atomic.h"
#include "spvfit/Core/Recipes.h"
#include "spvfit/Core/Target.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

constexpr unsigned memoryBits = 1024;

class SimulatedMemory final : public Memory {
public:
  /// The access under test owns bits [first, first + count).
  SimulatedMemory(Storage storage, unsigned first, unsigned count, Sampler &sampler)
      : Memory(storage), bits(sampler.uniform(memoryBits)), others(bits),
        owned(APInt::getBitsSet(memoryBits, first, first + count)), first(first), count(count),
        sampler(sampler) {}

  Integer load(Cell cell) override {
    expectNoRace(cell);
    return input(read(cell));
  }
  void store(Cell cell, const Integer &value) override {
    expectNoRace(cell);
    write(cell, evaluate(value));
  }
  Integer atomicLoad(Cell cell) override { return input(read(cell)); }
  void atomicStore(Cell cell, const Integer &value) override { write(cell, evaluate(value)); }
  Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) override {
    ++atomicUpdates;
    const APInt old = read(cell);
    write(cell, apply(op, old, evaluate(value)));
    return input(old);
  }
  Integer compareExchange(Cell cell, const Integer &expected, const Integer &desired) override {
    const APInt old = read(cell);
    write(cell, old == evaluate(expected) ? evaluate(desired) : old);
    return input(old);
  }
  Node retryUpdate(Cell cell, const std::function<Node(Node)> &update) override {
    const Node old = input(read(cell)).lowWord();
    write(cell, evaluate(Integer(update(old))));
    return old;
  }

  static APInt apply(AtomicOp op, const APInt &a, const APInt &b) {
    using namespace llvm::APIntOps;
    const std::array results{b,     a + b,      a - b,      a & b,      a | b,
                             a ^ b, smin(a, b), smax(a, b), umin(a, b), umax(a, b)};
    return results[static_cast<size_t>(op)];
  }

  /// An address of the owned bits whose low `knownBits` the graph can see.
  Address address(unsigned unitBits, unsigned knownBits, unsigned alignmentBits) {
    const uint32_t index = first / unitBits;
    const Node node = graph.input({~index & lowMask(knownBits), index & lowMask(knownBits)});
    interpreter.assign(node, index);
    return {node, unitBits, alignmentBits};
  }

  Integer input(const APInt &value) {
    Integer result = Integer::input(graph, value.getBitWidth());
    assign(interpreter, result, value, sampler);
    return result;
  }

  APInt evaluate(const Integer &value) {
    const std::optional<APInt> result = valueOf(interpreter, value);
    EXPECT_TRUE(result) << "undefined value";
    return result.value_or(APInt(value.width(), 0));
  }

  APInt ownValue() const { return bits.extractBits(count, first); }
  bool othersAreIntact() const { return (bits & ~owned) == (others & ~owned); }

  unsigned atomicUpdates = 0;

private:
  unsigned positionOf(Cell cell) {
    EXPECT_NE(storage.cellSizes & cell.bits, 0U);
    const unsigned position = evaluate(Integer(cell.index)).getZExtValue() * cell.bits;
    EXPECT_TRUE(position < first + count && first < position + cell.bits) << "out of bounds";
    return position % memoryBits;
  }

  void expectNoRace(Cell cell) {
    if (storage.sharing == Sharing::Contended)
      EXPECT_TRUE(owned.extractBits(cell.bits, positionOf(cell)).isAllOnes());
  }

  APInt read(Cell cell) {
    if (storage.sharing == Sharing::Contended) {
      EXPECT_TRUE(othersAreIntact());
      others = sampler.uniform(memoryBits);
      bits = (bits & owned) | (others & ~owned);
    }
    return bits.extractBits(cell.bits, positionOf(cell));
  }

  void write(Cell cell, const APInt &value) { bits.insertBits(value, positionOf(cell)); }

  Graph graph;
  Interpreter interpreter;
  APInt bits;
  APInt others;
  APInt owned;
  unsigned first;
  unsigned count;
  Sampler &sampler;
};

Storage randomStorage(Sampler &sampler) {
  return {32 | (sampler.below(32) << 3), static_cast<Sharing>(sampler.below(2))};
}

TEST(Access, AnySizeAtAnyAlignment) {
  Sampler sampler;
  for (unsigned round = 0; round < 40000 && !HasFailure(); ++round) {
    const unsigned unit = 1U << sampler.below(8);
    const unsigned first = sampler.below(512 / unit) * unit;
    const unsigned count = (1 + sampler.below(40)) * (sampler.below(2) != 0 ? 8 : 1);
    const unsigned alignment = std::gcd(first, 1U << sampler.below(8));
    SCOPED_TRACE(std::to_string(count) + " bits at " + std::to_string(first));
    SimulatedMemory memory(randomStorage(sampler), first, count, sampler);
    const Address address = memory.address(unit, sampler.below(2) * sampler.below(8), alignment);

    EXPECT_EQ(show(memory.evaluate(load(memory, address, count))), show(memory.ownValue()));
    const APInt value = sampler.uniform(count);
    store(memory, address, memory.input(value));
    EXPECT_EQ(show(memory.ownValue()), show(value));
    EXPECT_TRUE(memory.othersAreIntact());
  }
}

TEST(Access, WholeWordsAndExclusiveMemoryNeedNoAtomics) {
  Sampler sampler;
  SimulatedMemory words({32, Sharing::Contended}, 64, 96, sampler);
  store(words, words.address(8, 0, 32), words.input(sampler.uniform(96)));
  EXPECT_EQ(words.atomicUpdates, 0U);
  SimulatedMemory exclusive({32, Sharing::Exclusive}, 8, 8, sampler);
  store(exclusive, exclusive.address(8, 0, 8), exclusive.input(sampler.uniform(8)));
  EXPECT_EQ(exclusive.atomicUpdates, 0U);
}

TEST(Access, WideAlignedAccessesUseWideCells) {
  Graph graph;
  const Storage storage{32 | 64 | 128, Sharing::Contended};
  EXPECT_EQ(planAccess(storage, {graph.input(), 128}, 512).steps.size(), 4U);
  EXPECT_EQ(planAccess(storage, {graph.input(), 128}, 96).steps.size(), 2U);
}

TEST(Atomic, NarrowOperationsLeaveNeighboursAlone) {
  Sampler sampler;
  for (unsigned round = 0; round < 20000 && !HasFailure(); ++round) {
    const unsigned count = 1U << sampler.below(6);
    SimulatedMemory memory(randomStorage(sampler), sampler.below(32) * count, count, sampler);
    const Address address = memory.address(count, sampler.below(2) * sampler.below(8), count);
    const auto op = static_cast<AtomicOp>(sampler.below(10));
    const APInt value = sampler.integer(count);

    const APInt before = memory.ownValue();
    EXPECT_EQ(memory.evaluate(atomicUpdate(memory, address, op, memory.input(value))), before);
    const APInt updated = SimulatedMemory::apply(op, before, value);
    EXPECT_EQ(memory.evaluate(atomicLoad(memory, address, count)), updated);

    const APInt guess = updated ^ sampler.below(2);
    const Integer seen = compareExchange(memory, address, memory.input(guess), memory.input(value));
    EXPECT_EQ(memory.evaluate(seen), updated);
    EXPECT_EQ(memory.ownValue(), guess == updated ? value : updated);

    atomicStore(memory, address, memory.input(before));
    EXPECT_EQ(memory.ownValue(), before);

    auto multiply = [&](const Integer &old) { return old * memory.input(value); };
    EXPECT_EQ(memory.evaluate(atomicModify(memory, address, count, multiply)), before);
    EXPECT_EQ(memory.ownValue(), before * value);
    EXPECT_TRUE(memory.othersAreIntact());
  }
}

TEST(Atomic, WideUpdatesSplitExactly) {
  Sampler sampler;
  for (unsigned count : {64, 128})
    for (AtomicOp op : {AtomicOp::Add, AtomicOp::Sub, AtomicOp::And, AtomicOp::Or, AtomicOp::Xor})
      for (unsigned round = 0; round < 300; ++round) {
        SimulatedMemory memory({32, Sharing::Contended}, 256, count, sampler);
        const APInt value = sampler.integer(count);
        const APInt expected = SimulatedMemory::apply(op, memory.ownValue(), value);
        splitAtomicUpdate(memory, memory.address(8, 0, count), op, memory.input(value));
        ASSERT_EQ(memory.ownValue(), expected);
      }
}

TEST(Atomic, TheCensusAllowsOnlyOneUnobservedCommutingKind) {
  auto allowsAfterAnAdd = [](const std::function<void(AccessCensus &)> &another) {
    AccessCensus census;
    census.addUpdate(AtomicOp::Add, 64, true, false);
    another(census);
    return static_cast<bool>(census.checkSplit(Target(), 64));
  };
  EXPECT_TRUE(allowsAfterAnAdd([](auto &c) { c.addUpdate(AtomicOp::Sub, 64, true, false); }));
  EXPECT_FALSE(allowsAfterAnAdd([](auto &c) { c.addUpdate(AtomicOp::Xor, 64, true, false); }));
  EXPECT_FALSE(allowsAfterAnAdd([](auto &c) { c.addUpdate(AtomicOp::Add, 32, true, false); }));
  EXPECT_FALSE(allowsAfterAnAdd([](auto &c) { c.addUpdate(AtomicOp::Add, 64, false, false); }));
  EXPECT_FALSE(allowsAfterAnAdd([](auto &c) { c.addUpdate(AtomicOp::Add, 64, true, true); }));
  EXPECT_FALSE(allowsAfterAnAdd([](auto &c) { c.addOtherAccess(); }));
}

TEST(Atomic, ARefusedSplitNamesWhatIsMissing) {
  AccessCensus census;
  EXPECT_TRUE(census.checkSplit(Target(), 64));
  census.object("why");
  EXPECT_EQ(census.checkSplit(Target(), 64).error().message,
            "the target lacks Int64Atomics, and 32-bit atomics would not be exact: why");
  EXPECT_TRUE(census.checkSplit(Target(), 128).error().message.starts_with("no device"));
  EXPECT_TRUE(census.checkSplit(Target().enable(Capability::Int64Atomics), 64)
                  .error()
                  .message.starts_with("Int64Atomics cannot reach"));
}

} // namespace
} // namespace spvfit::testing
