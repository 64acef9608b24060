// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Division by float estimates, for every way in which a device may round.
//
// The solver takes each estimate, and the rest before it, for unknown words. It shows what each
// round reads and leaves, and what the results are, modulo 2^64. Exact fractions then follow the
// graph's float nodes, and bound how many divisors are left after each round. No round takes too
// many, so nothing has wrapped.

#include "Claim.h"
#include "spvfit/Core/Recipes.h"

#include <gmpxx.h>

#include <bit>
#include <stdexcept>

namespace spvfit::proofs {
namespace {

using Fraction = mpq_class;

Fraction twoTo(unsigned exponent) { return {mpz_class(1) << exponent}; }

/// A float node is between `least` and `most` times above / below. An integer that is absent is 1.
struct Approximation {
  Nodes above;
  Nodes below;
  Fraction least = 1;
  Fraction most = 1;
};

Nodes product(const Nodes &a, const Nodes &b) {
  if (!a.empty() && !b.empty())
    throw std::logic_error("an estimate multiplies two variables");
  return a.empty() ? b : a;
}

Approximation beforeRounding(Opcode opcode, const Approximation &a, const Approximation &b) {
  if (opcode == Opcode::FloatMul)
    return {product(a.above, b.above), product(a.below, b.below), a.least * b.least,
            a.most * b.most};
  if (opcode == Opcode::FloatDiv)
    return {product(a.above, b.below), product(a.below, b.above), a.least / b.most,
            a.most / b.least};
  if (opcode != Opcode::FloatAdd || a.above.size() != 1 || b.above.size() != 1 ||
      !a.below.empty() || !b.below.empty())
    throw std::logic_error("an estimate has a node that is not understood");
  return {{b.above[0], a.above[0]},
          {},
          std::min<Fraction>(a.least / twoTo(32), b.least),
          std::max<Fraction>(a.most / twoTo(32), b.most)};
}

/// Every value that is not zero lies between 2^-81 and 2^65, so an ULP is at most 2^-23 of it.
Approximation approximationOf(Node node, unsigned ulps) {
  if (node.isConstant()) {
    const Fraction value(std::bit_cast<float>(node.immediate()));
    return {{}, {}, value, value};
  }
  Approximation result = node.is(Opcode::WordToFloat)
                             ? Approximation{{node.operand(0)}, {}}
                             : beforeRounding(node.opcode(), approximationOf(node.operand(0), ulps),
                                              approximationOf(node.operand(1), ulps));
  result.least *= 1 - ulps / twoTo(23);
  result.most *= 1 + ulps / twoTo(23);
  return result;
}

Nodes estimatesIn(Graph &graph) {
  Nodes estimates;
  for (uint32_t id = 0; id < graph.size(); ++id)
    if (const Node node(graph, id); node.is(Opcode::FloatToInt))
      estimates.push_back(node);
  return estimates;
}

struct Round {
  /// The estimate counts in units of 2^shift, and does not read the rest's lowest `unread` bits.
  unsigned shift;
  unsigned unread;
};
constexpr std::array rounds{Round{33, 33}, Round{16, 0}, Round{0, 0}, Round{0, 0}};

} // namespace

void stateDivisionByEstimates(Problem &problem, unsigned divisorWidth, unsigned ulps) {
  const Value a = problem.input("a", 64);
  const Value b = problem.input("b", divisorWidth);
  const Term divisor = resized(b.term, 64);
  const Division division = divide(a.words, resize(b.words, 64), Signedness::Unsigned);
  const Nodes estimates = estimatesIn(problem.graph);
  if (estimates.size() != rounds.size())
    throw std::logic_error("the recipe has another number of rounds");
  auto valueOf = [&](const Nodes &words) { return resized(problem.encode(Integer(words)), 64); };
  auto require = [&](bool holds, const char *failure) {
    problem.require(problem.context.bool_val(holds), failure);
  };

  Value rest = a;
  Term taken = constantLike(a.term, 0);
  Fraction divisorsLeft = twoTo(64); // Always more than there are.
  for (size_t i = 0; i < rounds.size(); ++i) {
    const auto [shift, unread] = rounds[i];
    const Approximation estimate = approximationOf(estimates[i].operand(0), ulps);
    problem.expect(valueOf(estimate.above), z3::lshr(rest.term, static_cast<int>(unread)),
                   "a round does not read the rest");
    problem.expect(valueOf(estimate.below), divisor, "a round does not read the divisor");

    const Fraction scale = twoTo(shift) / twoTo(unread);
    require(estimate.most * scale <= 1, "an estimate may be too high");
    // The last two are added in one word.
    const unsigned bits = shift == 0 ? 30 : 31;
    require(divisorsLeft <= twoTo(shift + bits), "an estimate may be out of range");
    divisorsLeft = divisorsLeft * (1 - estimate.least * scale) + twoTo(shift) + twoTo(unread) - 1;

    const Term word = resized(problem.variable("estimate", bits), 32);
    problem.bind(estimates[i], word);
    const Term part = z3::shl(resized(word, 64), static_cast<int>(shift));
    taken = taken + part;

    // The graph shares equal nodes, so these are the recipe's own, or the next round fails.
    rest.words =
        rest.words - shiftLeft(resize(Integer(estimates[i]), 64), problem.graph.word(shift)) *
                         resize(b.words, 64);
    problem.expect(problem.encode(rest.words), rest.term - part * divisor,
                   "a round leaves a wrong rest");
    for (Node left : rest.words.dirtyWords())
      if (!left.is(Opcode::Input))
        problem.bind(left, problem.variable("rest", 32));
    rest.term = problem.encode(rest.words);
  }
  require(divisorsLeft <= 2, "one correction may be too few");

  const Term isDone = z3::ult(rest.term, divisor);
  problem.expect(problem.encode(division.quotient), taken + oneIf(!isDone, 64));
  // A remainder is below the divisor, so it has no more bits.
  auto narrowed = [&](const Term &term) { return resized(resized(term, divisorWidth), 64); };
  problem.expect(problem.encode(division.remainder),
                 z3::ite(isDone, narrowed(rest.term), narrowed(rest.term - divisor)));
}

void addEstimateClaims(Claims &claims) {
  for (unsigned divisorWidth : {32, 64})
    claims.push_back(
        {"Div, Rem by float estimates",
         64,
         "by " + std::to_string(divisorWidth) + " bits",
         {algebraAttempt},
         [=](Problem &p) { stateDivisionByEstimates(p, divisorWidth, maxEstimateUlps); }});
}

} // namespace spvfit::proofs
