// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function's blocks as a tree of statements.

#ifndef SPVFIT_LIB_WGSL_STATEMENTS_H
#define SPVFIT_LIB_WGSL_STATEMENTS_H

#include "Rewrite/Memory/Origins.h"

namespace spvfit::wgsl {

using namespace rewriter;

struct Statement;
using Statements = std::vector<Statement>;

/// A phi that goes up by one for as long as it is below a bound.
struct Counter {
  Id phi;
  Id first;
  /// If there is none, the bound is `constantBound`.
  Id bound;
  uint32_t constantBound = 0;
  bool isSigned = false;
  /// Values of the last trip, each with the phi that still has it after the loop.
  std::map<Id, Id> finalValues = {};
};

/// Constructs go by the labels of SPIR-V's blocks.
struct Statement {
  enum class Kind : uint8_t {
    Compute,  ///< An instruction that is no terminator.
    Copy,     ///< Gives the phis of the block `label` their values from the block `other`.
    If,       ///< Two bodies.
    Switch,   ///< A body for each of `heads`. `label` follows it.
    Loop,     ///< The body and the continuing part, which starts at `other`. `label` follows it.
    Break,    ///< To `label`.
    Continue, ///< To `label`.
    Return,   ///< `label` is the function.
    Text,
  };

  Kind kind;
  /// For If, Switch and Return, the terminator. If it is null, `text` is the operand.
  const Instruction *instruction = nullptr;
  Id label = {};
  Id other = {};
  std::vector<Statements> bodies = {};
  std::vector<std::string> heads = {};
  std::string text = {};
  /// An If that ends a continuing part, where WGSL spells it `break if`.
  bool endsLoop = false;
  /// A Loop that is written with `for`.
  std::optional<Counter> counter = {};
};

inline bool isExit(const Statement &statement) {
  using enum Statement::Kind;
  return statement.kind == Break || statement.kind == Continue || statement.kind == Return;
}

template <typename Visit> void forEachStatement(const Statements &statements, Visit visit) {
  for (const Statement &statement : statements) {
    visit(statement);
    for (const Statements &body : statement.bodies)
      forEachStatement(body, visit);
  }
}

/// A Break may leave a loop from within a switch, which WGSL's cannot.
Result<Statements> toStatements(const spirv::Function &function);

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_STATEMENTS_H
