// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a program means. It also finds undefined behaviour, so that the reducer
// can tell a smaller failing program from a wrong one.

#include "Operations.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace spvfit::fuzz {
namespace {

constexpr unsigned maxSteps = 20000;

struct Undefined {};

void require(bool condition) {
  if (!condition)
    throw Undefined{};
}

APInt convert(const APInt &bits, Scalar from, Scalar to, bool isSigned) {
  if (!from.isFloat() && !to.isFloat())
    return isSigned ? bits.sextOrTrunc(to.width) : bits.zextOrTrunc(to.width);
  bool flag = false;
  if (!to.isFloat()) {
    APSInt whole(to.width, !isSigned);
    require(floatOf(bits, from).convertToInteger(whole, RoundingMode::TowardZero, &flag) !=
            APFloat::opInvalidOp);
    return whole;
  }
  APFloat result = floatOf(APInt(to.width, 0), to);
  if (from.isFloat()) {
    APFloat source = floatOf(bits, from);
    require(!source.isNaN());
    source.convert(result.getSemantics(), RoundingMode::NearestTiesToEven, &flag);
    return source.bitcastToAPInt();
  }
  const bool isExact =
      result.convertFromAPInt(bits, isSigned, RoundingMode::NearestTiesToEven) == APFloat::opOK;
  // The device, with its own rounding, may get to convert what fits in a word.
  require(isExact || to != Scalar::f32() ||
          (isSigned ? bits.getSignificantBits() > 33 : bits.getActiveBits() > 32));
  return result.bitcastToAPInt();
}

Value bitcast(const Value &value, Type to) {
  APInt whole(to.width() * to.lanes, 0);
  for (auto [lane, bits] : enumerate(value))
    whole.insertBits(bits, lane * bits.getBitWidth());
  return map_to_vector<4>(seq(to.lanes), [&](unsigned lane) {
    return whole.extractBits(to.width(), lane * to.width());
  });
}

bool hasLabel(const Statements &statements, unsigned label) {
  bool isFound = false;
  walk(statements, [&](const Statement &statement) {
    isFound |= statement.kind == Statement::Kind::Label && statement.number == label;
  });
  return isFound;
}

class Evaluator {
public:
  Evaluator(const Program &program, std::vector<Contents> &memory, unsigned invocation)
      : program(program), memory(memory), invocation(invocation) {}

  std::vector<Value> call(const Function &function, std::vector<Value> arguments) {
    for (Type type : ArrayRef(function.variables).drop_front(arguments.size()))
      arguments.emplace_back(type.lanes, APInt(type.width(), 0));
    std::swap(variables, arguments);
    while (run(function.body) == Statement::Kind::Goto)
      require(sought && hasLabel(function.body, *sought));
    std::swap(variables, arguments);
    std::vector<Value> results;
    results.reserve(function.results.size());
    for (unsigned result : function.results)
      results.push_back(arguments[result]);
    return results;
  }

private:
  /// The jump that ended a list of statements, if one did.
  using Exit = std::optional<Statement::Kind>;

  template <typename Visit>
  void forEachLane(unsigned number, unsigned fieldNumber, const Value &index, Visit visit) {
    const Region &region = program.regions[number];
    const Field &field = region.fields[fieldNumber];
    require(index[0].ult(region.count));
    const uint64_t record =
        (region.isSliced() ? invocation * region.slice : 0) + index[0].getZExtValue();
    const unsigned slot = slotBits(program.form, field.type.width());
    for (unsigned lane = 0; lane < field.type.lanes; ++lane)
      visit(memory[region.sharesWith.value_or(number)],
            record * region.strideBits + field.offsetBits + lane * slot, lane);
  }

  Value load(unsigned region, unsigned field, const Value &index) {
    const unsigned width = program.regions[region].fields[field].type.width();
    Value value;
    forEachLane(region, field, index, [&](Contents &contents, unsigned bit, unsigned) {
      require(contents.isDefined.extractBits(width, bit).isAllOnes());
      value.push_back(contents.bits.extractBits(width, bit));
    });
    return value;
  }

  void store(const Statement &access, const Value &index, const Value &value) {
    const unsigned width = value[0].getBitWidth();
    forEachLane(access.number, access.field, index,
                [&](Contents &contents, unsigned bit, unsigned lane) {
                  contents.bits.insertBits(value[lane], bit);
                  contents.isDefined.insertBits(
                      APInt::getLowBitsSet(slotBits(program.form, width), width), bit);
                });
  }

  static APInt apply(const Operation &operation, ArrayRef<APInt> operands, Scalar type) {
    require(operation.isDefinedFor(operands, type));
    return operation.meaning(operands, type);
  }

  std::vector<Value> valuesOf(const std::vector<Expression> &expressions) {
    std::vector<Value> values;
    values.reserve(expressions.size());
    for (const Expression &expression : expressions)
      values.push_back(valueOf(expression));
    return values;
  }

  Value valueOf(const Expression &expression) {
    using enum Expression::Kind;
    std::vector<Value> in = valuesOf(expression.operands);
    const Scalar from = in.empty() ? Scalar() : expression.operands[0].type.scalar;
    auto eachLane = [&](auto body) { return map_to_vector<4>(seq(expression.type.lanes), body); };
    auto chosenLane = [&]() -> APInt & {
      require(in[1][0].ult(in[0].size()));
      return in[0][in[1][0].getZExtValue()];
    };
    switch (expression.kind) {
    case Constant:
      return expression.constant;
    case Variable:
      return variables[expression.number];
    case Invocation:
      return {APInt(32, invocation)};
    case Load:
      return load(expression.number, expression.field, in[0]);
    case Lanewise:
      return eachLane([&](unsigned lane) {
        return apply(*expression.operation,
                     map_to_vector(in, [&](const Value &value) { return value[lane]; }), from);
      });
    case Select:
      return eachLane(
          [&](unsigned lane) { return in[in[0][lane % in[0].size()].isOne() ? 1 : 2][lane]; });
    case Convert:
      return eachLane([&](unsigned lane) {
        return convert(in[0][lane], from, expression.type.scalar, expression.isSigned);
      });
    case Bitcast:
      return bitcast(in[0], expression.type);
    case Extract:
      return {chosenLane()};
    case Insert:
      chosenLane() = in[2][0];
      return in[0];
    case Shuffle:
      in[0].append(in[1]);
      return eachLane([&](unsigned lane) { return in[0][expression.picks[lane]]; });
    case Splat:
      return Value(expression.type.lanes, in[0][0]);
    case Reduce:
      for (const APInt &lane : drop_begin(in[0]))
        in[0][0] = apply(*expression.operation, {in[0][0], lane}, from);
      return {in[0][0]};
    }
    llvm_unreachable("every kind returns");
  }

  Exit runLoop(const Statement &loop, const Value &limit) {
    auto counter = [&]() -> APInt & { return variables[loop.variables[0]][0]; };
    if (!sought) {
      // scf.for compares with a sign.
      require(limit[0].isNonNegative());
      counter() = 0;
      variables[loop.variables[1]] = limit;
    }
    for (bool isForced = sought || loop.isVariant;
         isForced || counter().ult(variables[loop.variables[1]][0]); isForced = false) {
      require(++steps < maxSteps);
      const Exit exit = run(loop.bodies[0]);
      if (exit == Statement::Kind::Break)
        break;
      if (exit && exit != Statement::Kind::Continue)
        return exit;
      ++counter();
    }
    return std::nullopt;
  }

  Exit runFrom(const Statement &branch, size_t chosen) {
    const bool fallsThrough = branch.kind == Statement::Kind::Switch && branch.isVariant;
    Exit exit = run(branch.bodies[chosen]);
    while (!exit && fallsThrough && ++chosen < branch.bodies.size())
      exit = run(branch.bodies[chosen]);
    return exit;
  }

  /// After a goto, statements are skipped up to the label, wherever it lies.
  Exit seek(const Statement &statement, unsigned label) {
    if (statement.kind == Statement::Kind::Label && statement.number == label)
      sought.reset();
    for (auto [position, body] : enumerate(statement.bodies))
      if (hasLabel(body, label))
        return statement.kind == Statement::Kind::Loop ? runLoop(statement, {})
                                                       : runFrom(statement, position);
    return std::nullopt;
  }

  Exit run(const Statement &statement) {
    using enum Statement::Kind;
    require(++steps < maxSteps);
    const std::vector<Value> in = valuesOf(statement.operands);
    switch (statement.kind) {
    case Assign:
      variables[statement.variables[0]] = in[0];
      break;
    case Store:
      store(statement, in[0], in[1]);
      break;
    case Atomic: {
      const Value old = load(statement.number, statement.field, in[0]);
      store(statement, in[0], {statement.operation->meaning({old[0], in[1][0]}, {})});
      for (unsigned variable : statement.variables)
        variables[variable] = old;
      break;
    }
    case Call:
      for (auto [variable, result] :
           zip(statement.variables, call(program.functions[statement.number], in)))
        variables[variable] = result;
      break;
    case If:
      return runFrom(statement, in[0][0].isOne() ? 0 : 1);
    case Loop:
      return runLoop(statement, in[0]);
    case Switch:
      return runFrom(statement, find(statement.keys, in[0][0]) - statement.keys.begin());
    case Label:
      break;
    default:
      if (in[0][0].isZero())
        break;
      if (statement.kind == Goto)
        sought = statement.number;
      return statement.kind;
    }
    return std::nullopt;
  }

  Exit run(const Statements &statements) {
    for (const Statement &statement : statements)
      if (const Exit exit = sought ? seek(statement, *sought) : run(statement))
        return exit;
    return std::nullopt;
  }

  const Program &program;
  std::vector<Contents> &memory;
  unsigned invocation;
  std::vector<Value> variables;
  std::optional<unsigned> sought;
  unsigned steps = 0;
};

} // namespace

std::optional<std::vector<Contents>> evaluate(const Program &program) {
  std::vector<Contents> memory;
  memory.reserve(program.regions.size());
  for (const Region &region : program.regions)
    memory.push_back({region.initial, APInt::getAllOnes(region.initial.getBitWidth())});
  try {
    for (unsigned invocation = 0; invocation < invocations; ++invocation) {
      for (auto [region, contents] : zip(program.regions, memory))
        if (region.space == Region::Space::Workgroup || region.space == Region::Space::Private)
          contents.isDefined.clearAllBits();
      Evaluator(program, memory, invocation).call(program.functions.back(), {});
    }
  } catch (const Undefined &) {
    return std::nullopt;
  }
  return memory;
}

} // namespace spvfit::fuzz
