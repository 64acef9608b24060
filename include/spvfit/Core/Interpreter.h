// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The meaning of the word graph. Constant folding uses the same definitions.

#ifndef SPVFIT_CORE_INTERPRETER_H
#define SPVFIT_CORE_INTERPRETER_H

#include "spvfit/Core/Graph.h"

#include <optional>
#include <unordered_map>

namespace spvfit {

/// Empty where SPIR-V leaves the result undefined: an oversized shift, a zero
/// divisor, a conversion out of range, or anything computed from one.
using MaybeWord = std::optional<uint32_t>;

MaybeWord evaluate(Opcode opcode, unsigned wordBits, std::array<uint32_t, 3> operands);

/// Evaluates one node, so that a test can put in the errors that a device may make.
using Evaluator = std::function<MaybeWord(Opcode, std::array<uint32_t, 3>)>;

std::vector<MaybeWord> evaluate(const Routine &routine, std::vector<uint32_t> arguments,
                                const Evaluator &device = {});

/// Runs a graph on one assignment of its inputs.
class Interpreter {
public:
  Interpreter() = default;
  explicit Interpreter(Evaluator device) : device(std::move(device)) {}

  void assign(Node input, uint32_t value);
  MaybeWord valueOf(Node node);

private:
  MaybeWord compute(Node node);

  Evaluator device;
  std::unordered_map<uint32_t, uint32_t> inputs;
  /// Indexed by id; nodes are evaluated in order, as far as needed.
  std::vector<MaybeWord> values;
  std::unordered_map<uint32_t, std::vector<MaybeWord>> callResults;
};

} // namespace spvfit

#endif // SPVFIT_CORE_INTERPRETER_H
