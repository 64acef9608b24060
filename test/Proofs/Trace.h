// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A Memory that writes down what the shipped access plans ask of it.

#ifndef SPVFIT_TEST_PROOFS_TRACE_H
#define SPVFIT_TEST_PROOFS_TRACE_H

#include "Problem.h"
#include "spvfit/Core/Access.h"

namespace spvfit::proofs {

/// One indivisible access to one cell.
struct Step {
  Term index;
  /// A free term, on which later steps may depend.
  Term before;
  Term after;
  bool isAtomic;
};

Term updated(AtomicOp op, const Term &old, const Term &value);

class Trace final : public Memory {
public:
  Trace(Problem &problem, Storage storage) : Memory(storage), problem(problem) {}

  Integer load(Cell cell) override { return read(cell, false); }
  void store(Cell cell, const Integer &value) override { write(cell, value, false); }
  Integer atomicLoad(Cell cell) override { return read(cell, true); }
  void atomicStore(Cell cell, const Integer &value) override { write(cell, value, true); }
  Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) override;
  Integer compareExchange(Cell cell, const Integer &expected, const Integer &desired) override;
  /// One step: the tries that fail change nothing.
  Node retryUpdate(Cell cell, const std::function<Node(Node)> &update) override;

  std::vector<Step> steps;

private:
  Integer access(Cell cell, bool isAtomic, const std::function<Term(const Value &)> &change);
  Integer read(Cell cell, bool isAtomic);
  void write(Cell cell, const Integer &value, bool isAtomic);

  Problem &problem;
};

/// Makes one invocation's accesses.
using Writer = std::function<void(Memory &, const Address &, const Integer &value)>;

/// Invocations store values that start `strideBits` apart, from `firstBit`. With
/// a stride of 0 they all store one value in one place.
void stateRacingStores(Problem &problem, const Writer &writer, unsigned numWriters, unsigned width,
                       unsigned firstBit, unsigned strideBits);
/// Invocations update one value, each with its own operation.
void stateRacingUpdates(Problem &problem, const std::vector<std::pair<AtomicOp, Writer>> &writers,
                        unsigned width);

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_TRACE_H
