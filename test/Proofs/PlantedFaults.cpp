// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Recipes with the faults that legalizers have shipped. They go through the same
// definitions and solvers as the real ones, to show that a proof can fail.

#include "Claim.h"
#include "Definitions.h"
#include "Trace.h"
#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit::proofs {
namespace {

using Operands = std::span<const Integer>;
using Results = std::vector<Integer>;

/// At amount 0 the crossing bits move by a whole word.
Results shiftAcrossInOneStep(const Operation &, Operands in) {
  const Nodes &a = in[0].dirtyWords();
  const Node shift = in[1].lowWord() & 31;
  const Node isShort = below(in[1].lowWord(), 32);
  const Node high = a[1] << shift | a[0] >> (32 - shift);
  return {Integer({select(isShort, a[0] << shift, 0), select(isShort, high, a[0] << shift)})};
}

Results convertThroughDouble(const Operation &operation, Operands in) {
  const Integer wide = integerToFloat(in[0], operation.signedness, Scalar::f64());
  return {convertFloat(wide, Scalar::f64(), operation.result)};
}

Results compareZeroExtended(const Operation &, Operands in) {
  return {Integer::fromFlag(lessSigned(in[0].lowWord(), in[1].lowWord()))};
}

Results compareDirty(const Operation &, Operands in) {
  return {Integer::fromFlag(below(in[0].dirtyWords()[0], in[1].dirtyWords()[0]))};
}

/// Adding the carry can itself carry.
Results addWithOneCarry(const Operation &, Operands in) {
  Nodes words;
  Node carried = in[0].graph().word(0);
  for (unsigned i = 0; i < in[0].numWords(); ++i) {
    words.push_back(in[0].dirtyWords()[i] + in[1].dirtyWords()[i] + carried);
    carried = carry(in[0].dirtyWords()[i], in[1].dirtyWords()[i]);
  }
  return {Integer(words)};
}

Results multiplyAlmostAlways(const Operation &, Operands in) {
  const Node isRare = equal(in[0], in[0].mask(63, 1));
  return {in[0] * in[1] + resize(Integer::fromFlag(isRare), in[0].width())};
}

/// The middle column's carries never reach the high half.
Results multiplyHighWithoutCarries(const Operation &, Operands in) {
  const Nodes &a = in[0].dirtyWords();
  const Nodes &b = in[1].dirtyWords();
  const Node zero = a[0].constant(0);
  return {Integer({a[1] * b[1], mulHigh(a[1], b[1])}) + Integer({mulHigh(a[0], b[1]), zero}) +
          Integer({mulHigh(a[1], b[0]), zero})};
}

/// Both arms of the select run.
Results divideBehindSelect(const Operation &operation, Operands in) {
  const Nodes &b = in[1].dirtyWords();
  const Nodes quotient = lower(operation, in).front().dirtyWords();
  return {Integer({quotient[0], select(equal(b[1], 0), in[0].dirtyWords()[1] / b[0], 0)})};
}

Claim faulty(const char *name, const Operation &operation, const Recipe &recipe,
             const Strategy &strategy = {satAttempt}) {
  return {std::string("Planted: ") + name, 0, "", strategy, [=](Problem &problem) {
            Operation scaled = operation;
            scaled.operand.width = problem.scaled(operation.operand.width);
            std::vector operands{problem.input("a", scaled.operand.width)};
            if (operation.op != Op::IntToFloat)
              operands.push_back(problem.input("b", scaled.operand.width));
            if (operation.op == Op::ShiftLeft) // So that the counterexample is 0 itself.
              problem.assume(z3::ult(operands.back().term, 32));
            expectRecipe(problem, scaled, operands, recipe);
          }};
}

// Each of these is right for a writer that is alone.

void storeWithoutAtomics(Memory &memory, const Address &address, const Integer &value) {
  const AccessPlan plan = planAccess(memory.storage, address, value.width());
  const Cell cell = plan.steps.front().cell;
  const Node old = memory.load(cell).lowWord();
  memory.store(cell, Integer((old & ~(255 << plan.shift)) | value.lowWord() << plan.shift));
}

void storeByExclusiveOr(Memory &memory, const Address &address, const Integer &value) {
  const AccessPlan plan = planAccess(memory.storage, address, value.width());
  const Integer change = load(memory, address, value.width()) ^ value;
  memory.atomicUpdate(plan.steps.front().cell, AtomicOp::Xor,
                      Integer(change.lowWord() << plan.shift));
}

void addWithCarryFromLoad(Memory &memory, const Address &address, const Integer &value) {
  const Cell low{32, address.index / 4};
  const Nodes &words = value.dirtyWords();
  const Node carried = carry(memory.atomicLoad(low).lowWord(), words[0]);
  memory.atomicUpdate(low, AtomicOp::Add, Integer(words[0]));
  memory.atomicUpdate({32, low.index + 1}, AtomicOp::Add, Integer(words[1] + carried));
}

} // namespace

Claims plantedFaults() {
  constexpr Signedness isSigned = Signedness::Signed;
  constexpr Scalar i8 = Scalar::integer(8);
  constexpr Scalar i64 = Scalar::integer(64);
  // Algebra gives no counterexample. It must leave these to the next attempt.
  const Strategy algebraThenSat{algebraAttempt, satAttempt};
  return {
      faulty("a shift that breaks at amount 0", {Op::ShiftLeft, {}, i64}, shiftAcrossInOneStep),
      faulty("a conversion that rounds twice", {Op::IntToFloat, {}, i64, Scalar::f32()},
             convertThroughDouble),
      faulty("no sign extension before a compare", {Op::Less, isSigned, i8}, compareZeroExtended),
      faulty("a lost carry", {Op::Add, {}, Scalar::integer(96)}, addWithOneCarry, algebraThenSat),
      faulty("a compare that sees dirty bits", {Op::Less, {}, i8}, compareDirty, algebraThenSat),
      faulty("a product that is wrong for one operand", {Op::Mul, {}, i64}, multiplyAlmostAlways,
             {algebraAttempt, samplingAttempt}),
      faulty("a lost carry in a product", {Op::MulHigh, {}, i64}, multiplyHighWithoutCarries,
             {algebraAttempt, samplingAttempt}),
      faulty("a zero divisor in the arm not chosen", {Op::Div, {}, i64}, divideBehindSelect,
             {smallWordAttempt}),
      {"Planted: division on a device whose floats are 4 ULP off",
       0,
       "",
       {algebraAttempt, samplingAttempt},
       [](Problem &p) { stateDivisionByEstimates(p, 64, maxEstimateUlps + 1); }},
      {"Planted: a masked store without atomics",
       0,
       "",
       {satAttempt},
       [](Problem &p) { stateRacingStores(p, storeWithoutAtomics, 2, 8, 0, 8); }},
      {"Planted: a store by exclusive or",
       0,
       "",
       {satAttempt},
       [](Problem &p) { stateRacingStores(p, storeByExclusiveOr, 2, 8, 0, 0); }},
      {"Planted: a split sum that takes its carry from a load", 0, "", algebraThenSat,
       [](Problem &p) { stateRacingUpdates(p, {2, {AtomicOp::Add, addWithCarryFromLoad}}, 64); }},
  };
}

} // namespace spvfit::proofs
