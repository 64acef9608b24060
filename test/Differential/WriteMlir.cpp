// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer.h"

namespace spvfit::fuzz {
namespace {

using llvm::enumerate;

std::string spell(Type type) {
  return type.lanes == 1 ? type.scalar.name()
                         : formatv("vector<{0}x{1}>", type.lanes, type.scalar.name()).str();
}

std::string textOf(const Name &name) { return name.text; }
std::string typeOf(const Name &name) { return spell(name.type); }
std::string declared(const Name &name) { return name.text + ": " + spell(name.type); }

std::string literal(const APInt &bits, Scalar type) {
  if (type.width == 1)
    return bits.isOne() ? "true" : "false";
  return type.isFloat() ? "0x" + toString(bits, 16, false) : toString(bits, 10, true);
}

std::string arithName(StringRef operation) {
  const StringRef spelling = operationNamed(operation).spelling(Form::Mlir);
  return spelling.drop_front(StringRef("arith.").size()).str();
}

StringRef castName(Scalar from, Scalar to, bool isSigned) {
  if (from.isFloat() && to.isFloat())
    return from.width < to.width ? "extf" : "truncf";
  if (from.isFloat())
    return isSigned ? "fptosi" : "fptoui";
  if (to.isFloat())
    return isSigned ? "sitofp" : "uitofp";
  if (from.width > to.width)
    return "trunci";
  return isSigned ? "extsi" : "extui";
}

class MlirWriter final : public Writer {
public:
  using Writer::Writer;

protected:
  static std::string withTypes(ArrayRef<Name> names) {
    return names.empty() ? "" : list(names, textOf) + " : " + list(names, typeOf);
  }

  static unsigned lengthOf(const Region &region) {
    return region.initial.getBitWidth() / region.strideBits;
  }

  static std::string memref(const Region &region) {
    return formatv("memref<{0}x{1}{2}>", lengthOf(region), region.fields[0].type.scalar.name(),
                   region.space == Region::Space::Workgroup ? ", #gpu.address_space<workgroup>"
                                                            : "");
  }

  /// The names and types of the regions that pass the test.
  std::vector<std::pair<std::string, std::string>> memrefs(auto test) const {
    std::vector<std::pair<std::string, std::string>> found;
    for (auto [number, region] : enumerate(program.regions))
      if (test(region))
        found.emplace_back(formatv("%r{0}", number), memref(region));
    return found;
  }

  auto argumentsOf(const Function &callee, ArrayRef<Name> values) const {
    auto all = memrefs([&](const Region &) { return callee.usesMemory; });
    for (const Name &value : values)
      all.emplace_back(value.text, typeOf(value));
    all.emplace_back("%id", "index");
    return all;
  }

  static std::string resultTypes(const Function &callee) {
    return "(" +
           list(callee.results, [&](unsigned result) { return spell(callee.variables[result]); }) +
           ")";
  }

  Names beginFunction() override {
    if (isKernel())
      line("%id = gpu.global_id x");
    for (auto [number, region] : enumerate(program.regions))
      if (isKernel() && region.space == Region::Space::Private)
        line(formatv("%r{0} = memref.alloca() : {1}", number, memref(region)));
      else if (isKernel() && region.space == Region::Space::Constant)
        line(formatv("%r{0} = memref.get_global @r{0} : {1}", number, memref(region)));
    return llvm::map_to_vector<4>(ArrayRef(function->variables).take_front(function->numParameters),
                                  [&](Type type) { return fresh(type); });
  }

  std::string finishFunction(ArrayRef<Name> parameters, const std::string &body) override {
    auto declare = [](const auto &named) { return named.first + ": " + named.second; };
    if (!isKernel())
      return formatv("func.func private @f{0}({1}) -> {2} {{\n{3}}\n", functionNumber(),
                     list(argumentsOf(*function, parameters), declare), resultTypes(*function),
                     body);
    const auto shared =
        memrefs([](const Region &region) { return region.space == Region::Space::Workgroup; });
    return formatv("gpu.func @main({0}) workgroup({1}) kernel {{\n{2}}\n",
                   list(memrefs(std::mem_fn(&Region::isArgument)), declare), list(shared, declare),
                   body);
  }

  std::string finishModule(const std::string &functions) override {
    std::string text = "gpu.module @m {\n";
    for (auto [number, region] : enumerate(program.regions)) {
      const Scalar type = region.fields[0].type.scalar;
      if (region.space == Region::Space::Constant)
        text += formatv("memref.global \"private\" constant @r{0} : {1} = dense<[{2}]>\n", number,
                        memref(region), list(llvm::seq(lengthOf(region)), [&](unsigned element) {
                          return literal(
                              region.initial.extractBits(type.width, element * region.strideBits),
                              type);
                        }));
    }
    return text + functions + "}\n";
  }

  std::string headerOf(const Block &block) override {
    return "^" + block.label +
           (block.parameters.empty() ? "" : "(" + list(block.parameters, declared) + ")") + ":\n";
  }

  std::string asIndex(const Name &value) {
    return define({}, formatv("arith.index_castui {0} to index", withTypes(value))).text;
  }

  /// As "%r0[%v1] : memref<8xi4>", in its two parts.
  std::pair<std::string, std::string> address(const auto &access, const Name &record) {
    const Region &region = program.regions[access.number];
    auto number = [&](unsigned value) {
      return define({}, formatv("arith.constant {0} : index", value)).text;
    };
    auto combine = [&](StringRef operation, const std::string &a, const std::string &b) {
      return define({}, formatv("arith.{0} {1}, {2} : index", operation, a, b)).text;
    };
    std::string index = asIndex(record);
    index = combine("addi", index, number(fieldOf(access).offsetBits / region.strideBits));
    if (region.isSliced())
      index = combine("addi", combine("muli", "%id", number(region.slice)), index);
    const Type type = fieldOf(access).type;
    return {formatv("%r{0}[{1}]", access.number, index),
            memref(region) + (type.lanes == 1 ? "" : ", " + spell(type))};
  }

  Name lanewise(const Expression &expression, ArrayRef<Name> in) {
    StringRef spelling = expression.operation->spelling(Form::Mlir);
    const bool hasTwoResults = spelling.consume_front("#");
    const std::string text = formatv("{0} {1} : {2}", spelling, list(in, textOf), typeOf(in[0]));
    if (!hasTwoResults)
      return define(expression.type, text);
    return defineAll(
        {in[0].type, expression.type},
        text + (expression.operation->givesFlag() ? ", " + spell(expression.type) : ""))[1];
  }

  /// vector.bitcast takes only vectors, and arith.bitcast keeps the lanes.
  Name bitcast(Name value, Type type) {
    if (value.type.lanes == type.lanes)
      return define(type, formatv("arith.bitcast {0} to {1}", withTypes(value), spell(type)));
    auto vector = [](Type of) {
      return formatv("vector<{0}x{1}>", of.lanes, of.scalar.name()).str();
    };
    if (value.type.lanes == 1)
      value = define(value.type,
                     formatv("vector.broadcast {0} to {1}", withTypes(value), vector(value.type)));
    value = define(type, formatv("vector.bitcast {0} : {1} to {2}", value.text, vector(value.type),
                                 vector(type)));
    return type.lanes != 1 ? value
                           : define(type, formatv("vector.extract {0}[0] : {1} from {2}",
                                                  value.text, spell(type), vector(type)));
  }

  std::string laneIndex(const Expression &index, const Name &value) {
    return index.kind == Expression::Kind::Constant ? toString(index.constant[0], 10, false)
                                                    : asIndex(value);
  }

  Name compute(const Expression &expression, ArrayRef<Name> in) override {
    using enum Expression::Kind;
    const Type type = expression.type;
    const std::string result = spell(type);
    switch (expression.kind) {
    case Constant: {
      const std::string lanes =
          list(expression.constant, [&](const APInt &lane) { return literal(lane, type.scalar); });
      if (type.lanes != 1)
        return define(type, formatv("arith.constant dense<[{0}]> : {1}", lanes, result));
      return define(type, "arith.constant " + lanes + (type.width() == 1 ? "" : " : " + result));
    }
    case Invocation:
      return define(type, "arith.index_castui %id : index to i32");
    case Load: {
      const auto [place, types] = address(expression, in[0]);
      return define(
          type, formatv("{0}.load {1} : {2}", type.lanes == 1 ? "memref" : "vector", place, types));
    }
    case Select:
      return define(
          type, formatv("arith.select {0} : {1}, {2}", list(in, textOf), typeOf(in[0]), result));
    case Convert:
      return define(type, formatv("arith.{0} {1} to {2}",
                                  castName(in[0].type.scalar, type.scalar, expression.isSigned),
                                  withTypes(in[0]), result));
    case Bitcast:
      return bitcast(in[0], type);
    case Extract:
      return define(type, formatv("vector.extract {0}[{1}] : {2} from {3}", in[0].text,
                                  laneIndex(expression.operands[1], in[1]), result, typeOf(in[0])));
    case Insert:
      return define(type,
                    formatv("vector.insert {0}, {1}[{2}] : {3} into {4}", in[2].text, in[0].text,
                            laneIndex(expression.operands[1], in[1]), typeOf(in[2]), result));
    case Shuffle:
      return define(type, formatv("vector.shuffle {0} [{1}] : {2}", list(in, textOf),
                                  llvm::iterator_range(expression.picks), list(in, typeOf)));
    case Splat:
      return define(type, formatv("vector.broadcast {0} to {1}", withTypes(in[0]), result));
    case Reduce: {
      const StringRef name = expression.operation->name;
      return define(type, formatv("vector.reduction <{0}>, {1} into {2}",
                                  name.size() == 4 ? arithName(name) : name.str(), withTypes(in[0]),
                                  result));
    }
    default:
      return lanewise(expression, in);
    }
  }

  Names defineAll(ArrayRef<Type> types, const std::string &text) {
    const Names results = llvm::map_to_vector<4>(types, [&](Type type) { return fresh(type); });
    line((results.empty() ? "" : list(results, textOf) + " = ") + text);
    return results;
  }

  Names perform(const Statement &statement, ArrayRef<Name> in) override {
    if (statement.kind == Statement::Kind::Call) {
      const Function &callee = program.functions[statement.number];
      const auto arguments = argumentsOf(callee, in);
      return defineAll(
          llvm::map_to_vector(callee.results,
                              [&](unsigned result) { return callee.variables[result]; }),
          formatv("func.call @f{0}({1}) : ({2}) -> {3}", statement.number,
                  llvm::join(llvm::make_first_range(arguments), ", "),
                  llvm::join(llvm::make_second_range(arguments), ", "), resultTypes(callee)));
    }
    const auto [place, types] = address(statement, in[0]);
    if (statement.kind == Statement::Kind::Store)
      return defineAll({}, formatv("{0}.store {1}, {2} : {3}",
                                   in[1].type.lanes == 1 ? "memref" : "vector", in[1].text, place,
                                   types));
    // "addi" as in arith, but "minu" for its "minui".
    const std::string kind = arithName(statement.operation->name).substr(0, 4);
    return defineAll(in[1].type, formatv("memref.atomic_rmw {0} {1}, {2} : ({3}, {4}) -> {3}", kind,
                                         in[1].text, place, typeOf(in[1]), types));
  }

  static std::string to(const Edge &edge) {
    return "^" + edge.label + (edge.arguments.empty() ? "" : "(" + withTypes(edge.arguments) + ")");
  }

  void jump(const Edge &edge) override { line("cf.br " + to(edge)); }

  void branch(const Name &condition, const Edge &taken, const Edge &otherwise) override {
    line(formatv("cf.cond_br {0}, {1}, {2}", condition.text, to(taken), to(otherwise)));
  }

  void choose(const Name &selector, const Value &keys, ArrayRef<Edge> edges) override {
    // Only the generic form takes keys of more than 64 bits.
    Names operands{selector};
    append_range(operands, edges.back().arguments);
    for (const Edge &edge : edges.drop_back())
      append_range(operands, edge.arguments);
    const size_t each = edges.back().arguments.size();
    line(formatv("\"cf.switch\"({0})[^{1}, {2}] <{{case_operand_segments = array<i32: {3}>, "
                 "case_values = dense<[{4}]> : vector<{5}x{6}>, operandSegmentSizes = array<i32: "
                 "1, {7}, {8}>}> : ({9}) -> ()",
                 list(operands, textOf), edges.back().label,
                 list(edges.drop_back(), [](const Edge &edge) { return "^" + edge.label; }),
                 list(keys, [&](const APInt &) { return std::to_string(each); }),
                 list(keys, [&](const APInt &key) { return literal(key, selector.type.scalar); }),
                 keys.size(), typeOf(selector), each, each * keys.size(), list(operands, typeOf)));
  }

  void leave(ArrayRef<Name> results) override {
    line(isKernel() ? "gpu.return" : "return " + withTypes(results));
  }

  Names valuesOf(ArrayRef<unsigned> variables) {
    return llvm::map_to_vector<4>(variables, [&](unsigned variable) { return read(variable); });
  }

  Names renew(ArrayRef<unsigned> variables) {
    for (unsigned variable : variables)
      assign(variable, fresh(function->variables[variable]));
    return valuesOf(variables);
  }

  void writeRegion(const Statements &body, ArrayRef<unsigned> carried) {
    const Names before = values;
    writeAll(body);
    line("scf.yield " + withTypes(valuesOf(carried)));
    values = before;
  }

  /// Opens an operation whose results are the carried variables; they get them after its regions.
  Names open(ArrayRef<unsigned> carried, const std::string &text) {
    return defineAll(llvm::map_to_vector(
                         carried, [&](unsigned variable) { return function->variables[variable]; }),
                     text);
  }

  /// A switch is a chain of ifs, unless its keys fit an index. MLIR 22 takes a case of
  /// 2^63 - 1, its hash table's mark for an empty place, for a duplicate.
  Names writeChoice(const Statement &statement, const Name &selector, ArrayRef<unsigned> carried,
                    size_t first) {
    const std::string types = list(valuesOf(carried), typeOf);
    if (statement.kind == Statement::Kind::Switch &&
        selector.type.width() < std::min(program.indexWidth, 63U)) {
      const Names results = open(carried, "scf.index_switch " + asIndex(selector) +
                                              (types.empty() ? "" : " -> " + types));
      for (auto [position, body] : enumerate(statement.bodies)) {
        line(position == statement.keys.size()
                 ? "default {"
                 : "case " + toString(statement.keys[position], 10, false) + " {");
        writeRegion(body, carried);
        line("}");
      }
      return results;
    }
    const Name condition = statement.keys.empty()
                               ? selector
                               : apply("eq", selector,
                                       compute({.kind = Expression::Kind::Constant,
                                                .type = selector.type,
                                                .constant = {statement.keys[first]}},
                                               {}));
    const Names results = open(carried, "scf.if " + condition.text +
                                            (types.empty() ? "" : " -> (" + types + ")") + " {");
    writeRegion(statement.bodies[first], carried);
    line("} else {");
    if (first + 2 == statement.bodies.size())
      writeRegion(statement.bodies.back(), carried);
    else
      line("scf.yield " + withTypes(writeChoice(statement, selector, carried, first + 1)));
    line("}");
    return results;
  }

  Names writeScfLoop(const Statement &loop, const Name &limit, ArrayRef<unsigned> carried) {
    const unsigned counter = loop.variables[0];
    const Name zero = constant(limit.type, 0);
    const Name one = constant(limit.type, 1);
    assign(counter, zero);
    assign(loop.variables[1], limit);
    const Names initial = valuesOf(carried);
    const std::string types = "(" + list(initial, typeOf) + ")";
    const std::string starts = list(llvm::zip(renew(carried), initial), [](const auto &pair) {
      return std::get<0>(pair).text + " = " + std::get<1>(pair).text;
    });
    Names results;
    if (loop.isVariant) {
      results = open(carried, "scf.while (" + starts + ") : " + types + " -> " + types + " {");
    } else {
      // Some count in eights, so that the counter has known bits that nothing else shares.
      const bool isLong = typeOf(limit) == "i32" && counter % 2 == 0;
      const Name step = isLong ? constant(limit.type, 8) : one;
      const Name end = isLong ? apply("mul", limit, step) : limit;
      const Name position = fresh(limit.type);
      results =
          open(carried, formatv("scf.for {0} = {1} to {2} step {3} iter_args({4}) -> {5} : {6} {{",
                                position.text, zero.text, end.text, step.text, starts, types,
                                typeOf(limit)));
      assign(counter, isLong ? apply("udiv", position, step) : position);
    }
    writeAll(loop.bodies[0]);
    assign(counter, apply("add", read(counter), one));
    if (loop.isVariant) {
      const Name goesOn = apply("ult", read(counter), limit);
      line(formatv("scf.condition({0}) {1}", goesOn.text, withTypes(valuesOf(carried))));
      line("} do { ^again(" + list(renew(carried), declared) + "):");
    }
    line("scf.yield " + withTypes(valuesOf(carried)));
    line("}");
    return results;
  }

  bool writeNested(const Statement &statement, const Name &operand) override {
    if (program.isVariant)
      return false;
    const std::vector<unsigned> carried = assignedIn(statement);
    // scf has no falling through, so a body takes copies of those after it.
    Statement whole = statement;
    if (whole.kind == Statement::Kind::Switch && whole.isVariant)
      for (size_t position = whole.keys.size(); position-- > 0;)
        llvm::append_range(whole.bodies[position], whole.bodies[position + 1]);
    const Names results = whole.kind == Statement::Kind::Loop
                              ? writeScfLoop(whole, operand, carried)
                              : writeChoice(whole, operand, carried, 0);
    for (auto [variable, result] : zip(carried, results))
      assign(variable, result);
    return true;
  }
};

} // namespace

std::string writeMlir(const Program &program) { return MlirWriter(program).write(); }

} // namespace spvfit::fuzz
