// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Problem.h"

#include <algorithm>
#include <utility>

namespace spvfit::proofs {

unsigned Problem::scaled(unsigned width) const {
  const unsigned wordBits = graph.wordBits();
  const unsigned inTop = width % 32;
  return width / 32 * wordBits + (inTop == 0 ? 0 : std::max(inTop * wordBits / 32, 1U));
}

Term Problem::hiddenVariable(const std::string &name, unsigned width) {
  const std::string unique = name + "." + std::to_string(variables.size());
  return variables.emplace_back(context.bv_const(unique.c_str(), width));
}

Term Problem::variable(const std::string &name, unsigned width) {
  return shown.emplace_back(name, hiddenVariable(name, width)).second;
}

Value Problem::input(const std::string &name, unsigned width, Signedness sign) {
  const Integer words = Integer::input(graph, width);
  const unsigned wordBits = graph.wordBits();
  Terms all;
  Terms clean;
  for (Node word : words.dirtyWords()) {
    const unsigned left = width - static_cast<unsigned>(all.size()) * wordBits;
    const unsigned count = std::min(left, wordBits);
    const unsigned signBits = sign == Signedness::Signed && left == count ? 1 : 0;
    Terms parts;
    if (count > signBits)
      parts.push_back(hiddenVariable(name, count - signBits));
    if (signBits != 0)
      parts.push_back(signs.emplace_back(hiddenVariable(name, 1)));
    clean.push_back(joined(parts));
    if (count < wordBits)
      parts.push_back(hiddenVariable(name, wordBits - count));
    bind(word, all.emplace_back(joined(parts)));
  }
  shown.emplace_back(name, joined(all));
  return {words, joined(clean)};
}

Value Problem::constant(unsigned width, uint64_t value) {
  return {Integer::constant(graph, width, value), context.bv_val(value, width)};
}

Term Problem::real(const char *name) {
  return shown.emplace_back(name, context.real_const(name)).second;
}

void Problem::hide(std::string_view prefix) {
  std::erase_if(shown, [&](const auto &entry) { return entry.first.starts_with(prefix); });
}

Term Problem::encode(const Integer &value) {
  Terms words;
  for (Node word : value.dirtyWords())
    words.push_back(encode(word));
  return resized(joined(words), value.width());
}

void Problem::require(const Term &condition, std::string failure) {
  obligations.push_back({std::move(failure), condition});
}

void Problem::expect(const Term &actual, const Term &expected, std::string failure) {
  obligations.push_back({std::move(failure), actual == expected, std::pair(actual, expected)});
}

void Problem::expectIf(const Term &condition, const Term &actual, const Term &expected) {
  expect(actual, expected);
  obligations.back().holds = !condition || obligations.back().holds;
}

Term Problem::assumed() {
  z3::expr_vector all(context);
  for (const Term &assumption : assumptions)
    all.push_back(assumption);
  return z3::mk_and(all);
}

Term Problem::violated() {
  if (obligations.empty() && casesRun == 0)
    fail("the claim has nothing to prove");
  z3::expr_vector failures(context);
  for (const Obligation &obligation : obligations)
    failures.push_back(!obligation.holds);
  return assumed() && z3::mk_or(failures);
}

Terms Problem::violatedBySigns() {
  Terms cases{violated()};
  for (const Term &sign : std::span(signs).first(signs.size() <= 2 ? signs.size() : 0))
    for (const Term &whole : std::exchange(cases, {}))
      for (int value : {0, 1}) {
        const Term fixed = constantLike(sign, value);
        cases.push_back(substituted(whole, sign, fixed) && sign == fixed);
      }
  return cases;
}

std::string Problem::describe(const z3::model &counterexample) const {
  auto show = [&](const Term &term) { return counterexample.eval(term, true).to_string(); };
  std::string text = "Z3 gave this counterexample, but does not confirm it";
  const auto broken = std::ranges::find_if(obligations, [&](const Obligation &obligation) {
    return counterexample.eval(obligation.holds, true).is_false();
  });
  if (broken != obligations.end()) {
    text = broken->failure;
    if (const auto &values = broken->actualAndExpected)
      text += ": " + show(values->first) + ", not " + show(values->second);
  }
  for (const auto &[name, term] : shown)
    text += "\n    " + name + " = " + show(term);
  return text;
}

} // namespace spvfit::proofs
