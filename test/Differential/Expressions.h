// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random types and expressions. Each operand that could make an operation
// undefined is wrapped in a guard, which is an expression like any other.

#ifndef SPVFIT_TEST_DIFFERENTIAL_EXPRESSIONS_H
#define SPVFIT_TEST_DIFFERENTIAL_EXPRESSIONS_H

#include "Dice.h"
#include "Operations.h"

namespace spvfit::fuzz {

Expression variable(const Function &function, unsigned number);
Expression constant(Type type, const APInt &value);
Expression constant(Type type, uint64_t value);
Expression apply(llvm::StringRef name, std::vector<Expression> operands);
/// By value. It gives back an expression that has the type already.
Expression convert(Expression value, Scalar to, bool isSigned = false);

class ExpressionMaker {
public:
  /// Chooses the few types that the program mostly uses, so that values meet.
  ExpressionMaker(const Program &program, Dice &dice);

  Type anyType();
  Type integerType(unsigned lanes, unsigned leastWidth = 1);

  /// Of the variables of `function`.
  Expression make(Type type, unsigned depth);
  Expression below(unsigned bound, Type type, unsigned depth);
  /// A valid index of a record or a lane.
  Expression index(unsigned bound, unsigned depth);
  /// Any value, brought to the type by casts and shuffles.
  Expression adapt(Expression value, Type type);

  const Function *function = nullptr;

private:
  unsigned anyWidth();
  unsigned anyLanes();
  Scalar anyFormat();
  const Operation *anyOperation(Type operands, bool givesFlag);
  Expression anyConstant(Type type);
  Expression leaf(Type type);
  Expression load(Type type, unsigned depth);
  Expression floatOperand(Type type, bool mayBeZero, unsigned depth);
  Expression lanewise(Type type, unsigned depth);
  Expression divisor(const Operation &operation, Type type, unsigned depth);
  Expression bitcast(Type type, unsigned depth);
  Expression moveLanes(Type type, unsigned depth);
  Expression shuffle(Expression first, Expression second, unsigned lanes);
  Expression finite(Type type, unsigned lowestExponent, unsigned exponents, bool hasSign,
                    unsigned depth);
  Expression fromFloat(Type type, unsigned depth);
  Expression toFloat(Type type, unsigned depth);
  bool canComputeIn(Scalar format) const;

  const Program &program;
  Dice &dice;
  std::vector<unsigned> widths;
  std::vector<unsigned> lengths;
  std::vector<Scalar> formats;
};

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_EXPRESSIONS_H
