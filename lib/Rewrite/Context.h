// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the parts of the rewriter share. Each part derives from Context, and does one job.

#ifndef SPVFIT_LIB_REWRITE_CONTEXT_H
#define SPVFIT_LIB_REWRITE_CONTEXT_H

#include "Memory/Places.h"
#include "Values/ValueMap.h"
#include "spvfit/Core/TypePlan.h"
#include "spvfit/Rewrite/Rewrite.h"

namespace spvfit::rewriter {

/// The state of one module's rewriting.
struct Job {
  Job(Input &input, const Target &target) : input(input), target(target) {}

  Input &input;
  const Target &target;
  Output output{input};
  Helpers helpers;
  TypeMap types{input, target, output};
  Roots roots{input, target, types, output};
  /// Of the instruction that is being visited.
  Location location;
  Rewritten result;
};

/// A word graph, and the values in it. Specialization constants have one, and functions another.
struct Scope {
  Scope(Job &job, GraphTraits traits)
      : job(job), graph(hostWordBits, traits), words(graph, job.output, job.helpers),
        values(job.input, job.types, words, job.output),
        places(job.input, job.types, job.roots, values, words) {}

  Job &job;
  Graph graph;
  WordEmitter words;
  ValueMap values;
  Places places;
};

class Context {
public:
  explicit Context(Scope &scope)
      : scope(scope), job(scope.job), input(job.input), target(job.target), output(job.output),
        builder(output.builder), types(job.types), roots(job.roots), graph(scope.graph),
        words(scope.words), values(scope.values), places(scope.places) {}

protected:
  /// False for an instruction that can be copied as it is.
  bool isAffected(const Instruction &instruction);
  /// Appends an instruction that only passes values on, with their new types.
  Status retype(Instruction instruction);
  /// A value of one of the input's types, for an instruction that is made up.
  Id temporary(Id type);
  Diagnostic refuse(const Instruction &instruction, const std::string &reason);
  void warn(std::string message) {
    job.result.warnings.push_back({std::move(message), job.location, true});
  }

  std::vector<Id> valueOperands(const Instruction &instruction) const;
  /// The result type, or the members of a struct of results.
  std::vector<const Type *> resultTypes(const Instruction &instruction) const;
  /// Those of the results and the operands.
  std::vector<Shape> shapesOf(const Instruction &instruction) const;

  Scope &scope;
  Job &job;
  Input &input;
  const Target &target;
  Output &output;
  spirv::Builder &builder;
  TypeMap &types;
  Roots &roots;
  Graph &graph;
  WordEmitter &words;
  ValueMap &values;
  Places &places;

private:
  Id typeOfValue(Id value, Id oldType);
  void dropStaleDecorations(Id value, const Type &type);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_CONTEXT_H
