// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns nodes into a host's values: each at most once in a scope, and only if
// something asks for it.

#ifndef SPVFIT_CORE_EMITTER_H
#define SPVFIT_CORE_EMITTER_H

#include "spvfit/Core/Graph.h"

namespace spvfit {

/// `Value` is a small handle whose default value converts to false.
template <typename Value> class Emitter {
public:
  virtual ~Emitter() = default;

  /// Gives an input its value, for good.
  void bind(Node input, Value value) { slot(input) = value; }

  /// Emits whatever `root` needs that is not yet available.
  Value materialize(Node root) {
    if (const Value value = slot(root))
      return value;
    Nodes stack{root};
    std::vector<Value> operands;
    while (!stack.empty()) {
      const Node node = stack.back();
      if (slot(node)) {
        stack.pop_back();
        continue;
      }
      operands.clear();
      const size_t depth = stack.size();
      for (unsigned i = 0; i < node.numOperands(); ++i) {
        operands.push_back(slot(node.operand(i)));
        if (!operands.back()) {
          stack.push_back(node.operand(i));
          break;
        }
      }
      if (stack.size() == depth) {
        const Value value = emit(node, operands);
        slot(node) = value;
        emitted.push_back(node.id());
      }
    }
    return slot(root);
  }

  /// Hosts take a mark on entering a block and rewind to it on leaving the
  /// code that the block dominates, so that no value is used out of its reach.
  size_t mark() const { return emitted.size(); }
  void rewind(size_t mark) {
    for (; emitted.size() > mark; emitted.pop_back())
      values[emitted.back()] = Value();
  }

protected:
  virtual Value emit(Node node, std::span<const Value> operands) = 0;

private:
  Value &slot(Node node) {
    if (node.id() >= values.size())
      values.resize(node.graph().size());
    return values[node.id()];
  }

  std::vector<Value> values;
  std::vector<uint32_t> emitted;
};

} // namespace spvfit

#endif // SPVFIT_CORE_EMITTER_H
