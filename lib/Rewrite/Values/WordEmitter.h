// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes nodes of the word graph as SPIR-V.

#ifndef SPVFIT_LIB_REWRITE_VALUES_WORDEMITTER_H
#define SPVFIT_LIB_REWRITE_VALUES_WORDEMITTER_H

#include "Rewrite/Output.h"
#include "spvfit/Core/Emitter.h"

namespace spvfit::rewriter {

/// The functions that routines became, by name.
using Helpers = std::map<std::string, spirv::Function>;

class WordEmitter final : public Emitter<Id> {
public:
  WordEmitter(Graph &graph, Output &output, Helpers &helpers)
      : graph(graph), output(output), builder(output.builder), helpers(helpers) {}

  /// The node for an unsigned word, or for a boolean.
  Node input(Id word, KnownBits known = {});
  Node flagInput(Id flag);
  /// To and from the bits of an f32. There and back takes no instruction.
  Node floatInput(Id number) { return input(bitsOf(number)); }
  Id asFloat(Node node);
  Operands materializeAll(const Nodes &nodes);

  /// Says that a block which dominates this one computed the node as `id`.
  void reuse(Node node, Id id);
  /// Forgets what the last block computed, since it may not dominate the next.
  void startBlock();

  Graph &graph;

protected:
  Id emit(Node node, std::span<const Id> operands) override;

private:
  /// For an opcode that no specialization constant may have; otherwise none.
  Id emitInConstant(Node node, std::span<const Id> operands);
  Id secondOfPair(spv::Op opcode, const Operands &operands);
  Id floatType();
  /// Gives the bits of the result.
  Id computeFloat(spv::Op opcode, const Operands &operands);
  Id bitsOf(Id number);
  Id emitOnFloats(Node node, const Operands &operands);
  Id resultTypeOf(const Routine &routine);
  Id functionFor(const Routine &routine);
  Operands runRoutine(const Routine &routine, const Operands &arguments);
  Operands emitGuarded(const Routine &routine, const Operands &arguments,
                       spirv::Function &function);
  Operands emitLoop(const Routine &routine, Operands arguments, spirv::Function &function);

  Output &output;
  spirv::Builder &builder;
  Helpers &helpers;
  Nodes reused;
  /// By the word that holds their bits.
  IdMap<Id> floats;
  /// The results of calls among the globals, which are inlined.
  std::map<uint32_t, Operands> inlined;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_WORDEMITTER_H
