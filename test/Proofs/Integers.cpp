// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Integers.h"

#include <algorithm>

namespace spvfit::proofs {
namespace {

constexpr unsigned stepResourceLimit = 200'000;
constexpr unsigned finalResourceLimit = 20'000'000;

void addTerm(Polynomial &polynomial, const Monomial &monomial, const Number &coefficient) {
  const Number &sum = polynomial[monomial] += coefficient;
  if (sum == 0)
    polynomial.erase(monomial);
}

std::pair<Number, Number> productBounds(const std::pair<Number, Number> &a,
                                        const std::pair<Number, Number> &b) {
  return std::minmax<Number>(
      {a.first * b.first, a.first * b.second, a.second * b.first, a.second * b.second});
}

/// The polynomial as 2^bits * first + second. The second is the same for all
/// polynomials that are equal modulo 2^bits.
std::pair<Polynomial, Polynomial> splitAt(const Polynomial &polynomial, unsigned bits) {
  std::pair<Polynomial, Polynomial> parts;
  for (const auto &[monomial, coefficient] : polynomial) {
    const Number bias = monomial.empty() ? Number(0) : Number(powerOfTwo(bits - 1) - 1);
    const Number whole = (coefficient + bias) >> bits;
    addTerm(parts.first, monomial, whole);
    addTerm(parts.second, monomial, coefficient - (whole << bits));
  }
  return parts;
}

/// The exponent of a power of two, at most `limit`, that divides every value.
unsigned trailingZeros(const Polynomial &polynomial, unsigned limit) {
  for (const auto &[monomial, coefficient] : polynomial)
    limit = std::min<unsigned>(limit, mpz_scan1(coefficient.get_mpz_t(), 0));
  return limit;
}

/// The least n for which the bounds lie in [-2^n, 2^n). Any longer shift gives the same.
unsigned signedBits(const Quantity &a) {
  const Number reach = std::max<Number>(a.most, -1 - a.least);
  return reach <= 0 ? 0 : static_cast<unsigned>(mpz_sizeinbase(reach.get_mpz_t(), 2));
}

/// a / divisor, if that divides every coefficient.
std::optional<Quantity> exactQuotient(const Quantity &a, const Number &divisor) {
  Polynomial quotient;
  for (const auto &[monomial, coefficient] : a.polynomial) {
    if (coefficient % divisor != 0)
      return std::nullopt;
    quotient[monomial] = coefficient / divisor;
  }
  return Quantity(quotient, a.least / divisor, a.most / divisor);
}

} // namespace

Quantity::Quantity(const Number &value) : least(value), most(value) {
  addTerm(polynomial, {}, value);
}

Quantity::Quantity(Polynomial polynomial, Number least, Number most)
    : polynomial(std::move(polynomial)), least(std::move(least)), most(std::move(most)) {}

Quantity Quantity::within(const Number &low, const Number &high) const {
  const Quantity result(polynomial, std::max(least, low), std::min(most, high));
  return result.isConstant() ? Quantity(result.least) : result;
}

Quantity operator+(const Quantity &a, const Quantity &b) {
  Polynomial sum = a.polynomial;
  for (const auto &[monomial, coefficient] : b.polynomial)
    addTerm(sum, monomial, coefficient);
  return {sum, a.least + b.least, a.most + b.most};
}

Quantity operator-(const Quantity &a, const Quantity &b) { return a + b * -1; }

Quantity operator*(const Quantity &a, const Quantity &b) {
  Polynomial product;
  for (const auto &[left, x] : a.polynomial)
    for (const auto &[right, y] : b.polynomial) {
      Monomial merged;
      std::ranges::merge(left, right, std::back_inserter(merged));
      addTerm(product, merged, x * y);
    }
  const auto [least, most] = productBounds({a.least, a.most}, {b.least, b.most});
  return {product, least, most};
}

Integers::Integers(z3::context &context)
    : context(context), facts(context), linear(context, z3::solver::simple()) {
  linear.set("rlimit", stepResourceLimit);
}

Quantity Integers::bounded(const Polynomial &polynomial) const {
  Quantity result(polynomial, 0, 0);
  for (const auto &[monomial, coefficient] : polynomial) {
    std::pair range(coefficient, coefficient);
    for (unsigned factor : monomial)
      range = productBounds(range, bounds[factor]);
    result.least += range.first;
    result.most += range.second;
  }
  return result;
}

Quantity Integers::tightened(const Quantity &a) const {
  return bounded(a.polynomial).within(a.least, a.most);
}

Term Integers::termOf(const Polynomial &polynomial) {
  z3::expr_vector summands(context);
  summands.push_back(context.real_val(0));
  for (const auto &[monomial, coefficient] : polynomial) {
    if (!monomial.empty() && !variables.contains(monomial)) {
      const std::string name = "m" + std::to_string(variables.size());
      variables.emplace(monomial, context.real_const(name.c_str()));
      stateBounds(bounded({{monomial, 1}}));
    }
    const Term factor = context.real_val(coefficient.get_str().c_str());
    summands.push_back(monomial.empty() ? factor : factor * variables.at(monomial));
  }
  return z3::sum(summands);
}

void Integers::state(const Term &fact, bool isLinear) {
  facts.push_back(fact);
  if (isLinear)
    linear.add(fact);
}

void Integers::stateBounds(const Quantity &a) {
  const Term term = termOf(a.polynomial);
  state(context.real_val(a.least.get_str().c_str()) <= term &&
        term <= context.real_val(a.most.get_str().c_str()));
}

bool Integers::isPossibleLinearly(const Term &condition) {
  linear.push();
  linear.add(condition);
  const bool isPossible = linear.check() != z3::unsat;
  linear.pop();
  return isPossible;
}

bool Integers::isPossible(const Term &condition) {
  z3::solver solver(context, z3::solver::simple());
  solver.set("rlimit", finalResourceLimit);
  solver.add(facts);
  solver.add(condition);
  return solver.check() != z3::unsat;
}

Quantity Integers::unknown(const Number &least, const Number &most) {
  if (least == most)
    return least;
  bounds.emplace_back(least, most);
  return bounded({{{static_cast<unsigned>(bounds.size() - 1)}, 1}});
}

Term Integers::isAtMost(const Quantity &a, const Quantity &b) {
  const Quantity excess = tightened(a - b);
  if (excess.most <= 0 || excess.least > 0)
    return context.bool_val(excess.most <= 0);
  // Every value is the constant plus a multiple of the other coefficients' divisor.
  Number step = 0;
  for (const auto &[monomial, coefficient] : excess.polynomial)
    step = monomial.empty() ? step : gcd(step, coefficient);
  Polynomial reduced = excess.polynomial;
  for (auto &[monomial, coefficient] : reduced)
    mpz_cdiv_q(coefficient.get_mpz_t(), coefficient.get_mpz_t(), step.get_mpz_t());
  const Term term = termOf(reduced);
  state(term <= 0 || term >= 1, false);
  return term <= 0;
}

Term Integers::isZero(const Quantity &a) { return (isAtMost(a, 0) && isAtMost(0, a)).simplify(); }

Term Integers::isEqual(const Quantity &a, const Quantity &b, unsigned bits) {
  const Polynomial rest = splitAt((a - b).polynomial, bits).second;
  if (rest.empty())
    return context.bool_val(true);
  Term equal = isZero(a - b);
  state(z3::implies(isZero(bounded(rest)), equal), false);
  return equal;
}

Quantity Integers::choose(const Term &condition, const Quantity &a, const Quantity &b) {
  if (const Term simple = condition.simplify(); simple.is_true() || simple.is_false())
    return simple.is_true() ? a : b;
  const Quantity bit = unknown(0, 1);
  state(termOf(bit.polynomial) == z3::ite(condition, context.real_val(1), context.real_val(0)),
        false);
  return (b + multiply(bit, a - b)).within(std::min(a.least, b.least), std::max(a.most, b.most));
}

Quantity Integers::multiply(const Quantity &a, const Quantity &b) {
  Quantity product = a * b;
  if (a.isConstant() || b.isConstant())
    return product;
  stateBounds(product);
  if (a.isBit() || b.isBit()) {
    const auto &[bit, other] = a.isBit() ? std::tie(a, b) : std::tie(b, a);
    state(termOf(product.polynomial) ==
              z3::ite(isAtMost(bit, 0), context.real_val(0), termOf(other.polynomial)),
          false);
  }
  return product;
}

std::pair<Quantity, Quantity> Integers::divide(const Quantity &a, const Quantity &b) {
  auto [found, isNew] = quotients.try_emplace({a.polynomial, b.polynomial});
  Quantity &quotient = found->second;
  if (isNew)
    quotient = unknown(0, a.most / std::max(b.least, Number(1)));
  Quantity rest = (a - quotient * b).within(0, a.most);
  if (b.least > 0)
    rest = rest.within(0, b.most - 1);
  stateBounds(rest);
  state(z3::ite(isAtMost(b, 0), isZero(quotient), isAtMost(rest + 1, b)), false);
  remainders.insert(remainders.end(), {rest, 0 - rest});
  return {quotient, rest};
}

/// One unknown serves all quantities that have this rest. So a sum and its
/// carry share one, and it cancels when the words are put together.
Quantity Integers::shiftRestDown(const Polynomial &rest, unsigned bits) {
  const Quantity whole = bounded(rest);
  if (const unsigned size = signedBits(whole); size < bits)
    return shiftDown(whole, size);
  for (unsigned low = bits - 1; low > 0; --low) {
    const auto [above, below] = splitAt(rest, low);
    const Quantity dropped = bounded(below);
    if (!above.empty() && dropped.least >= 0 && dropped.most < powerOfTwo(low))
      return shiftDown(bounded(above), bits - low);
  }
  auto [found, isNew] = shifted.try_emplace({rest, bits});
  if (isNew) {
    found->second = unknown(whole.least >> bits, whole.most >> bits);
    stateBounds({(whole - found->second * powerOfTwo(bits)).polynomial, 0, powerOfTwo(bits) - 1});
  }
  return found->second;
}

Quantity Integers::shiftDown(const Quantity &a, unsigned bits) {
  if (bits == 0)
    return a;
  const Quantity tight = tightened(a);
  Number least = tight.least >> bits;
  Number most = tight.most >> bits;
  if (least == most)
    return least;
  if (const unsigned size = signedBits(tight); size < bits)
    return shiftDown(tight, size);
  if (tight.most == tight.least + 1)
    return tight - tight.least + least;
  if (auto found = shifted.find({a.polynomial, bits}); found != shifted.end())
    return found->second.within(least, most);

  // Finding the sums that cannot wrap as they come keeps the last question small.
  if (most == least + 1) {
    const Term beyond = termOf((a - Number(most << bits)).polynomial);
    if (!isPossibleLinearly(beyond >= 0))
      return shifted[{a.polynomial, bits}] = least;
    if (!isPossibleLinearly(beyond <= -1))
      return shifted[{a.polynomial, bits}] = most;
  }
  const auto [whole, rest] = splitAt(a.polynomial, bits);
  const Quantity result = (bounded(whole) + shiftRestDown(rest, bits)).within(least, most);
  stateBounds(result);
  if (result.most == result.least + 1)
    isAtMost(result, result.least); // States that it is one or the other.
  return shifted[{a.polynomial, bits}] = result;
}

/// Bounds alone do not show that a word, less a multiple of its quotient, is small.
Quantity Integers::asSmallRemainder(const Quantity &a) {
  constexpr int limit = 1 << 16;
  const Quantity tight = tightened(a);
  if (tight.least > -limit || tight.most < limit || a.polynomial.size() > 12)
    return a;
  const Term value = termOf(a.polynomial);
  if (isPossibleLinearly(value <= -1) || isPossibleLinearly(value >= limit))
    return a;
  int most = 0;
  for (int step = limit / 2; step != 0; step /= 2)
    most += isPossibleLinearly(value >= most + step) ? step : 0;
  const Quantity small = a.within(0, most);
  stateBounds(small);
  return small;
}

Quantity Integers::wrap(Quantity a, unsigned bits) {
  const auto same = std::ranges::find_if(remainders, [&](const Quantity &remainder) {
    return splitAt((a - remainder).polynomial, bits).second.empty();
  });
  if (same != remainders.end())
    a = *same;
  if (seeksRemainders)
    a = asSmallRemainder(a);
  return tightened((a - shiftDown(a, bits) * powerOfTwo(bits)).within(0, powerOfTwo(bits) - 1));
}

Quantity Integers::applyMask(const Quantity &a, const Number &mask) {
  Quantity result;
  for (Number left = mask; left != 0;) {
    const auto first = static_cast<unsigned>(mpz_scan1(left.get_mpz_t(), 0));
    const auto end = static_cast<unsigned>(mpz_scan0(left.get_mpz_t(), first));
    const Quantity run = shiftDown(a, first) - shiftDown(a, end) * powerOfTwo(end - first);
    result = result + run.within(0, powerOfTwo(end - first) - 1) * powerOfTwo(first);
    left = left >> end << end;
  }
  return tightened(result).within(0, a.most);
}

Quantity Integers::intersect(const Quantity &a, const Quantity &b, unsigned bits) {
  const Number ones = powerOfTwo(bits) - 1;
  if (a.isBit() && b.isBit() && !isPossibleLinearly(termOf((a + b).polynomial) >= 2))
    return 0;
  if (a.isConstant() || b.isConstant())
    return b.isConstant() ? applyMask(a, b.least) : applyMask(b, a.least);
  for (const auto &[x, y] : {std::tie(a, b), std::tie(b, a)}) {
    if (y.most < powerOfTwo(trailingZeros(x.polynomial, bits)))
      return 0;
    if (const std::optional<Quantity> allOrNone = exactQuotient(x, ones))
      return multiply(*allOrNone, y);
  }

  // Enough to tell when an or, or an exclusive or, is zero.
  auto [found, isNew] = intersections.try_emplace(std::minmax(a.polynomial, b.polynomial));
  Quantity &common = found->second;
  if (isNew) {
    common = unknown(0, std::min(a.most, b.most));
    state(termOf((a - common).polynomial) >= 0 && termOf((b - common).polynomial) >= 0);
    state(z3::implies(isZero(a - b), isZero(a - common)), false);
  }
  return common;
}

} // namespace spvfit::proofs
