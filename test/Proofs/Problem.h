// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One question for a solver: a graph, free inputs, assumptions and obligations.

#ifndef SPVFIT_TEST_PROOFS_PROBLEM_H
#define SPVFIT_TEST_PROOFS_PROBLEM_H

#include "Encoder.h"

namespace spvfit::proofs {

/// A value as the recipes see it, and as a definition does.
struct Value {
  Integer words;
  Term term;
};

class Problem {
public:
  explicit Problem(unsigned wordBits, GraphTraits traits = {})
      : graph(wordBits, traits), encoder(context, obligations) {}

  /// The width that fills these words as `width` fills words of 32 bits: with
  /// 4-bit words, 31 becomes 3, 33 becomes 5 and 128 becomes 16.
  unsigned scaled(unsigned width) const;

  /// A free term that is not in the graph.
  Term variable(const std::string &name, unsigned width);
  /// A free value, whose spare high bits are free too. The signedness does not
  /// restrict it: it only says that the sign is worth splitting cases on.
  Value input(const std::string &name, unsigned width, Signedness sign = Signedness::Unsigned);
  Value constant(unsigned width, uint64_t value);
  /// A free real number, for lemmas.
  Term real(const char *name);
  /// Counterexamples leave out the terms whose names start like this.
  void hide(std::string_view prefix);

  Term encode(Node node) { return encoder.encode(node); }
  /// Leaves out the spare bits.
  Term encode(const Integer &value);
  /// Makes a node that is not yet encoded stand for `term`.
  void bind(Node node, const Term &term) { encoder.define(node, term); }

  void assume(const Term &condition) { assumptions.push_back(condition); }
  void require(const Term &condition, std::string failure);
  void fail(std::string failure) { require(context.bool_val(false), std::move(failure)); }
  void expect(const Term &actual, const Term &expected,
              std::string failure = "the result is wrong");
  void expectIf(const Term &condition, const Term &actual, const Term &expected);

  Term assumed();
  /// Satisfied by the counterexamples, and by nothing else.
  Term violated();
  /// The same for each value of the signs, if they are few: a magnitude is far
  /// simpler once the sign is fixed.
  Terms violatedBySigns();
  std::string describe(const z3::model &counterexample) const;

  z3::context context;
  Graph graph;
  /// Every free term, and those of them that are sign bits.
  Terms variables;
  Terms signs;
  /// For a claim that runs its cases itself, and calls `fail` for the wrong ones.
  uint64_t casesRun = 0;

private:
  Term hiddenVariable(const std::string &name, unsigned width);

  Obligations obligations;
  Encoder encoder;
  Terms assumptions;
  std::vector<std::pair<std::string, Term>> shown;
};

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_PROBLEM_H
