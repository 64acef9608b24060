// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The recipes that are not an Op: bit fields, lanes and subgroups.

#include "Claim.h"
#include "Definitions.h"
#include "spvfit/Core/BitFields.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Subgroup.h"

#include <numeric>

namespace spvfit::proofs {
namespace {

/// A field at a free place in a free value.
struct Field {
  Field(Problem &problem, unsigned width)
      : base(problem.input("base", width)), offset(problem.input("offset", 32)),
        count(problem.input("count", 32)),
        isInside(z3::ule(offset.term, width) &&
                 z3::ule(count.term, constantLike(count.term, width) - offset.term)) {}

  Value base;
  Value offset;
  Value count;
  Term isInside;
};

void stateInsertField(Problem &problem, Signedness, unsigned width) {
  const auto [base, offset, count, isInside] = Field(problem, width);
  const Value field = problem.input("field", width);
  const Term moved = z3::shl(field.term, resized(offset.term, width));
  Terms bits;
  for (unsigned bit = 0; bit < width; ++bit)
    bits.push_back(z3::ite(z3::ule(offset.term, bit) && z3::ult(bit, offset.term + count.term),
                           bitsOf(moved, bit, 1), bitsOf(base.term, bit, 1)));
  const Integer result =
      insertField(base.words, field.words, offset.words.lowWord(), count.words.lowWord());
  problem.expectIf(isInside, problem.encode(result), joined(bits));
}

void stateExtractField(Problem &problem, Signedness sign, unsigned width) {
  const auto [base, offset, count, isInside] = Field(problem, width);
  const Term moved = z3::lshr(base.term, resized(offset.term, width));
  Terms bits;
  Term fill = problem.context.bv_val(0, 1);
  for (unsigned bit = 0; bit < width; ++bit) {
    bits.push_back(z3::ite(z3::ult(bit, count.term), bitsOf(moved, bit, 1), fill));
    if (sign == Signedness::Signed)
      fill = bits.back();
  }
  const Integer result =
      extractField(base.words, offset.words.lowWord(), count.words.lowWord(), sign);
  problem.expectIf(isInside, problem.encode(result), joined(bits));
}

void stateFindLowestOne(Problem &problem, Signedness, unsigned width) {
  const Value a = problem.input("a", width);
  problem.expect(problem.encode(findLowestOne(a.words)), highestOneIn(a.term & -a.term));
}

void stateFindHighestBit(Problem &problem, Signedness sign, unsigned width) {
  const Value a = problem.input("a", width);
  const Term signs =
      sign == Signedness::Signed ? z3::ashr(a.term, width - 1) : constantLike(a.term, 0);
  problem.expect(problem.encode(findHighestBit(a.words, sign)), highestOneIn(a.term ^ signs));
}

struct Vector {
  Vector(Problem &problem, const std::string &name, unsigned count, unsigned width,
         Signedness sign = Signedness::Unsigned) {
    for (unsigned i = 0; i < count; ++i) {
      const Value lane = problem.input(name + std::to_string(i), width, sign);
      lanes.push_back(lane.words);
      terms.push_back(lane.term);
    }
  }

  Lanes lanes;
  Terms terms;
};

void stateDotProduct(Problem &problem, Signedness sign, unsigned width) {
  constexpr unsigned count = 4;
  const unsigned total = std::max(width, problem.graph.wordBits());
  const Vector a(problem, "a", count, width, sign);
  const Vector b(problem, "b", count, width, sign);
  for (Signedness other : {sign, Signedness::Unsigned}) {
    Term sum = problem.context.bv_val(0, total);
    for (unsigned i = 0; i < count; ++i)
      sum = sum + resized(a.terms[i], total, sign) * resized(b.terms[i], total, other);
    problem.expect(problem.encode(dotProduct({a.lanes, sign}, {b.lanes, other}, total)), sum);
  }
}

void stateBitcast(Problem &problem, Signedness, unsigned width) {
  for (unsigned other : widths) {
    const unsigned total = std::lcm(width, other);
    if (total > 1024)
      continue;
    const Vector source(problem, "a", total / width, width);
    Terms lanes;
    for (const Integer &lane : bitcastLanes(source.lanes, other))
      lanes.push_back(problem.encode(lane));
    problem.expect(joined(lanes), joined(source.terms));
  }
}

void stateDynamicLanes(Problem &problem, Signedness, unsigned width) {
  constexpr int count = 5;
  const Vector source(problem, "a", count, width);
  const Value value = problem.input("value", width);
  const Value index = problem.input("index", 33);
  const Term extracted = problem.encode(extractLane(source.lanes, index.words));
  const Lanes inserted = insertLane(source.lanes, value.words, index.words);
  for (int i = 0; i < count; ++i) {
    problem.expectIf(index.term == i, extracted, source.terms[i]);
    problem.expectIf(z3::ult(index.term, count), problem.encode(inserted[i]),
                     z3::ite(index.term == i, value.term, source.terms[i]));
  }
}

void stateSwitch(Problem &problem, Signedness, unsigned width) {
  const Value selector = problem.input("selector", width);
  Lanes cases{selector.words.constant(0), selector.words.mask(0, width)};
  if (width > 1)
    cases.insert(cases.end(), {selector.words.constant(1), selector.words.mask(width - 1, 1)});
  const SwitchKeys plan = planSwitch(selector.words, cases);
  for (size_t i = 0; i < cases.size(); ++i)
    problem.expect(problem.encode(plan.selector) == problem.context.bv_val(plan.keys.at(i), 32),
                   selector.term == problem.encode(cases[i]));
}

Term combined(GroupOp op, const Terms &terms) {
  if (op == GroupOp::Add)
    return resized(exactSum(terms), widthOf(terms.front()));
  const bool isSigned = op == GroupOp::SMin || op == GroupOp::SMax;
  const bool isMinimum = op == GroupOp::SMin || op == GroupOp::UMin;
  Term result = terms.front();
  for (const Term &term : std::span(terms).subspan(1)) {
    const Term isBelow = isSigned ? term < result : z3::ult(term, result);
    result = z3::ite(isMinimum ? isBelow : !isBelow, term, result);
  }
  return result;
}

void stateSubgroup(Problem &problem, GroupOp op, unsigned size, unsigned width) {
  struct Round {
    GroupOp op;
    Node result;
    Nodes offers = {};
  };
  std::vector<Round> rounds;
  const Vector values(problem, "invocation ", size, width);
  Lanes results;
  for (const Integer &value : values.lanes) {
    size_t round = 0;
    results.push_back(reduceInSubgroup(op, value, [&](GroupOp wordOp, Node word) {
      if (round == rounds.size())
        rounds.push_back({wordOp, problem.graph.input()});
      rounds[round].offers.push_back(word);
      return rounds[round++].result;
    }));
  }
  for (const Round &round : rounds) {
    Terms offers;
    for (Node offer : round.offers)
      offers.push_back(problem.encode(offer));
    problem.bind(round.result, combined(round.op, offers));
  }
  const Term expected = combined(op, values.terms);
  for (const Integer &result : results)
    problem.expect(problem.encode(result), expected);
}

void stateSubgroupSum(Problem &problem, Signedness, unsigned width) {
  stateSubgroup(problem, GroupOp::Add, 256, width);
}

void stateSubgroupExtrema(Problem &problem, Signedness sign, unsigned width) {
  const bool isSigned = sign == Signedness::Signed;
  stateSubgroup(problem, isSigned ? GroupOp::SMin : GroupOp::UMin, 3, width);
  stateSubgroup(problem, isSigned ? GroupOp::SMax : GroupOp::UMax, 3, width);
}

} // namespace

void addRecipeClaims(Claims &claims) {
  auto add = [&](const char *row, void (*state)(Problem &, Signedness, unsigned), size_t numSigns,
                 const Strategy &strategy = bySat()) {
    for (unsigned width : widths)
      for (Signedness sign : std::span(bothSigns).first(numSigns))
        claims.push_back({row, width, numSigns == 1 ? "" : nameOf(sign), strategy,
                          [=](Problem &problem) { state(problem, sign, width); }});
  };
  add("insertField", stateInsertField, 1);
  add("extractField", stateExtractField, 2);
  add("findLowestOne", stateFindLowestOne, 1);
  add("findHighestBit", stateFindHighestBit, 2);
  add("dotProduct of 4 lanes", stateDotProduct, 2, {algebraAttempt, samplingAttempt});
  add("bitcastLanes", stateBitcast, 1);
  add("extractLane, insertLane of 5", stateDynamicLanes, 1);
  add("planSwitch on up to 4 cases", stateSwitch, 1);
  add("Subgroup sum of 256", stateSubgroupSum, 1, {algebraAttempt, samplingAttempt});
  add("Subgroup min, max of 3", stateSubgroupExtrema, 2);
}

} // namespace spvfit::proofs
