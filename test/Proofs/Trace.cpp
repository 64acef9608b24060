// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Trace.h"

namespace spvfit::proofs {

Term updated(AtomicOp op, const Term &old, const Term &value) {
  // clang-format off
  switch (op) {
  case AtomicOp::Exchange: break;
  case AtomicOp::Add: return old + value;
  case AtomicOp::Sub: return old - value;
  case AtomicOp::And: return old & value;
  case AtomicOp::Or: return old | value;
  case AtomicOp::Xor: return old ^ value;
  case AtomicOp::SMin: return z3::ite(value < old, value, old);
  case AtomicOp::SMax: return z3::ite(value > old, value, old);
  case AtomicOp::UMin: return z3::ite(z3::ult(value, old), value, old);
  case AtomicOp::UMax: return z3::ite(z3::ugt(value, old), value, old);
  }
  // clang-format on
  return value;
}

Integer Trace::access(Cell cell, bool isAtomic, const std::function<Term(const Value &)> &change) {
  if ((storage.cellSizes & cell.bits) == 0)
    problem.fail("the memory has no cells of this size");
  const Value old = problem.input("cell " + std::to_string(steps.size()), cell.bits);
  steps.push_back({problem.encode(cell.index), old.term, change(old), isAtomic});
  return old.words;
}

Integer Trace::read(Cell cell, bool isAtomic) {
  return access(cell, isAtomic, [](const Value &old) { return old.term; });
}

void Trace::write(Cell cell, const Integer &value, bool isAtomic) {
  access(cell, isAtomic, [&](const Value &) { return problem.encode(value); });
}

Integer Trace::atomicUpdate(Cell cell, AtomicOp op, const Integer &value) {
  return access(cell, true,
                [&](const Value &old) { return updated(op, old.term, problem.encode(value)); });
}

Integer Trace::compareExchange(Cell cell, const Integer &expected, const Integer &desired) {
  return access(cell, true, [&](const Value &old) {
    const Term matches = old.term == problem.encode(expected);
    return z3::ite(matches, problem.encode(desired), old.term);
  });
}

Node Trace::retryUpdate(Cell cell, const std::function<Node(Node)> &update) {
  auto change = [&](const Value &old) { return problem.encode(update(old.words.lowWord())); };
  return access(cell, true, change).lowWord();
}

} // namespace spvfit::proofs
