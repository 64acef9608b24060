// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The word graph as SMT terms: words are bit-vectors and flags are booleans.

#ifndef SPVFIT_TEST_PROOFS_ENCODER_H
#define SPVFIT_TEST_PROOFS_ENCODER_H

#include "Terms.h"
#include "spvfit/Core/Emitter.h"

#include <deque>
#include <optional>

namespace spvfit::proofs {

/// Something to prove. A counterexample shows the two values, if there are any.
struct Obligation {
  std::string failure;
  Term holds;
  std::optional<std::pair<Term, Term>> actualAndExpected = {};
};
using Obligations = std::vector<Obligation>;

/// An Emitter, so it reads exactly the nodes that a host would emit. Each that
/// SPIR-V leaves undefined for some operands adds an obligation.
class Encoder final : public Emitter<const Term *> {
public:
  Encoder(z3::context &context, Obligations &obligations)
      : context(context), obligations(obligations) {}

  void define(Node node, const Term &term) { bind(node, &terms.emplace_back(term)); }
  Term encode(Node node) { return *materialize(node); }

protected:
  const Term *emit(Node node, std::span<const Term *const> operands) override;

private:
  Term translate(Node node, const Terms &operands);
  Terms unroll(const Routine &routine, Terms arguments);
  Term validAmount(const Term &amount);
  Term validDivisor(const Term &divisor);

  z3::context &context;
  Obligations &obligations;
  std::deque<Term> terms;
  /// By the id of the Call.
  std::map<uint32_t, Terms> callResults;
};

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_ENCODER_H
