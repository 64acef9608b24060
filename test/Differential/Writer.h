// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a program as text. This class turns variables and statements into SSA
// values and blocks; a subclass for each form spells them.

#ifndef SPVFIT_TEST_DIFFERENTIAL_WRITER_H
#define SPVFIT_TEST_DIFFERENTIAL_WRITER_H

#include "Operations.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <deque>
#include <map>

namespace spvfit::fuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;

/// An SSA value.
struct Name {
  std::string text;
  Type type;
};
using Names = llvm::SmallVector<Name, 4>;

struct Block {
  std::string label;
  /// The variables that get new values here, and those values.
  std::vector<unsigned> carried;
  Names parameters;
  /// For each predecessor, its label and what it passes.
  std::vector<std::pair<std::string, Names>> incoming;
  std::string text;
};

struct Edge {
  std::string label;
  Names arguments;
};

class Writer {
public:
  explicit Writer(const Program &program) : program(program) {}
  virtual ~Writer() = default;
  std::string write();

protected:
  /// Called with the entry block open and `values` empty. Returns the parameters.
  virtual Names beginFunction() = 0;
  virtual std::string finishFunction(ArrayRef<Name> parameters, const std::string &body) = 0;
  virtual std::string finishModule(const std::string &functions) = 0;
  virtual std::string headerOf(const Block &block) = 0;

  /// Of anything but a variable.
  virtual Name compute(const Expression &expression, ArrayRef<Name> operands) = 0;
  /// A store, an atomic or a call. Returns its results.
  virtual Names perform(const Statement &statement, ArrayRef<Name> operands) = 0;

  virtual void jump(const Edge &edge) = 0;
  virtual void branch(const Name &condition, const Edge &taken, const Edge &otherwise) = 0;
  /// The last edge is the default's.
  virtual void choose(const Name &selector, const Value &keys, ArrayRef<Edge> edges) = 0;
  virtual void leave(ArrayRef<Name> results) = 0;
  /// Comes before the branch that opens a construct. Only a loop has a `next`.
  virtual void declareMerge(const Block & /*merge*/, const Block * /*next*/) {}
  /// Writes an if, a loop or a switch in some other way than as blocks, or returns false.
  virtual bool writeNested(const Statement &, const Name & /*operand*/) { return false; }

  virtual bool hasPhis() const { return true; }
  virtual Name read(unsigned variable) { return values[variable]; }
  virtual void assign(unsigned variable, const Name &value) { values[variable] = value; }

  Name fresh(Type type) { return {"%v" + std::to_string(++numNames), type}; }
  void line(const std::string &text) { current->text += "  " + text + "\n"; }
  Name define(Type type, const std::string &text);
  Name constant(Type type, uint64_t value);
  Name apply(StringRef operation, const Name &a, const Name &b);
  void writeAll(const Statements &statements);
  std::vector<unsigned> assignedIn(const Statement &statement) const;

  bool isKernel() const { return function == &program.functions.back(); }
  size_t functionNumber() const { return function - program.functions.data(); }
  const Field &fieldOf(const auto &access) const {
    return program.regions[access.number].fields[access.field];
  }
  static std::string list(const auto &range, auto spell) {
    return llvm::join(llvm::map_range(range, spell), ", ");
  }

  const Program &program;
  const Function *function = nullptr;
  Names values;

private:
  std::string writeFunction();
  Name valueOf(const Expression &expression);
  void write(const Statement &statement);
  void writeBranches(const Statement &statement, const Name &selector);
  void writeLoop(const Statement &loop, const Name &limit);
  void writeJump(const Statement &statement, const Name &condition);
  void returnResults();

  Block &newBlock(const std::vector<unsigned> &carried = {});
  Block &labelBlock(unsigned label);
  Edge edgeTo(Block &block);
  void enter(Block &block);

  std::deque<Block> blocks;
  std::vector<Block *> order;
  Block *current = nullptr;
  std::map<unsigned, Block *> labels;
  /// Where a break and a continue lead, for each open loop.
  std::vector<std::pair<Block *, Block *>> loops;
  unsigned numNames = 0;
};

std::string writeLlvm(const Program &program);
std::string writeMlir(const Program &program);
std::string writeSpirv(const Program &program);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_WRITER_H
