// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random targets, functions and statements.

#include "Regions.h"

using namespace llvm;

namespace spvfit::fuzz {
namespace {

using enum Statement::Kind;

void chooseTarget(Program &program, Dice &dice) {
  using enum Capability;
  const bool isSpirv = program.form == Form::Spirv;
  program.indexWidth = dice.pick({32, 64});
  if (!isSpirv && dice.percent(4)) {
    program.target = *Target::forEnvironment("opencl2.2");
    program.indexWidth = 64;
    return;
  }
  program.target =
      *Target::forEnvironment("vulkan1." + std::to_string(dice.between(isSpirv ? 1 : 0, 3)));
  program.device = dice.percent(50) ? "swiftshader" : "llvmpipe";
  if (program.device == "llvmpipe")
    for (Capability capability :
         {Int8, Int16, Int64, Float16, Int64Atomics, StorageBuffer8BitAccess,
          StorageBuffer16BitAccess, StoragePushConstant8, StoragePushConstant16})
      if (dice.percent(is_contained({Int8, Int16, Int64}, capability) ? 40 : 20))
        program.target.enable(capability);
}

class Generator {
public:
  Generator(Program &program, Dice &dice) : program(program), dice(dice), maker(program, dice) {}

  void run() {
    Function kernel;
    kernel.usesMemory = true;
    for (unsigned i = dice.between(3, 5); i > 0; --i)
      kernel.variables.push_back(maker.anyType());
    const std::vector<Home> homes = addRegions(program, kernel.variables, maker, dice);
    for (unsigned i = dice.pick({0, 0, 1, 1, 2}); i > 0; --i)
      program.functions.push_back(callee(kernel));

    begin(kernel);
    const Expression first = constant(Type::integer(32), 0);
    for (unsigned number = 0; number < homes.size(); ++number) {
      const Expression stored{.kind = Expression::Kind::Load,
                              .type = typeOf(homes[number]),
                              .operands = {first},
                              .number = homes[number].region,
                              .field = homes[number].field};
      kernel.body.push_back({Assign, {convert(stored, kernel.variables[number].scalar)}, {number}});
    }
    initializeMemory(kernel.body);
    fill(kernel, dice.between(4, 12));
    for (unsigned number = 0; number < homes.size(); ++number)
      kernel.body.push_back(store(homes[number], first,
                                  convert(variable(kernel, number), typeOf(homes[number]).scalar)));
    program.functions.push_back(kernel);
  }

private:
  Type typeOf(Home home) const { return program.regions[home.region].fields[home.field].type; }

  static Statement store(Home home, const Expression &index, const Expression &value) {
    return {.kind = Store, .operands = {index, value}, .number = home.region, .field = home.field};
  }

  void initializeMemory(Statements &body) {
    for (unsigned number = 0; number < program.regions.size(); ++number) {
      const Region &region = program.regions[number];
      if (region.space != Region::Space::Workgroup && region.space != Region::Space::Private)
        continue;
      for (unsigned record = 0; record < region.count; ++record)
        for (unsigned field = 0; field < region.fields.size(); ++field)
          body.push_back(store({number, field}, constant(Type::integer(32), record),
                               maker.make(region.fields[field].type, 0)));
    }
  }

  void begin(Function &next) {
    function = &next;
    maker.function = &next;
    numAssignable = next.variables.size();
  }

  Function callee(const Function &kernel) {
    Function result;
    result.numParameters = dice.between(1, 3);
    for (unsigned i = 0; i < result.numParameters; ++i)
      result.variables.push_back(dice.pick(kernel.variables));
    for (unsigned i = dice.between(1, 2); i > 0; --i)
      result.results.push_back(dice.below(result.numParameters));
    result.usesMemory = dice.percent(35);
    result.mayInline = dice.percent(30);
    begin(result);
    fill(result, dice.between(1, 4));
    return result;
  }

  unsigned addVariable(Type type) {
    function->variables.push_back(type);
    return function->variables.size() - 1;
  }

  void fill(Function &target, unsigned size) {
    budget = size;
    const bool hasGotos =
        program.form == Form::Llvm || (program.form == Form::Mlir && program.isVariant);
    numLabels = hasGotos && size > 3 && dice.percent(35) ? dice.between(1, 3) : 0;
    if (numLabels != 0)
      jumpsTaken = addVariable(Type::integer(8));
    Statements body;
    while (budget > 0)
      addStatement(body, 0, false);

    std::vector<Statements *> lists;
    for (unsigned label = 0; label < numLabels; ++label) {
      lists = {&body};
      walk(body, [&](Statement &statement) {
        for (Statements &inner : statement.bodies)
          lists.push_back(&inner);
      });
      Statements &list = *dice.pick(lists);
      auto at = list.begin() + dice.below(list.size() + 1);
      if (at != list.end() && at->kind == Goto) // Not between a goto and its count.
        ++at;
      list.insert(at, {.kind = Label, .number = label});
    }
    append_range(target.body, body);
  }

  Expression condition() {
    if (dice.percent(15))
      return apply("ult", {{Expression::Kind::Invocation, Type::integer(32)},
                           constant(Type::integer(32), dice.below(invocations))});
    return maker.make(Type::integer(1), dice.between(1, 2));
  }

  Statements block(unsigned depth, bool isInLoop) {
    Statements body;
    for (unsigned i = dice.between(1, 3); i > 0 && (budget > 0 || body.empty()); --i)
      addStatement(body, depth + 1, isInLoop);
    return body;
  }

  Statement loop(unsigned depth) {
    const Type type = maker.integerType(1, 4);
    const Expression limit = maker.below(4, type, 1);
    const std::vector counters{addVariable(type), addVariable(type)};
    return {.kind = Loop,
            .operands = {limit},
            .variables = counters,
            .bodies = {block(depth, true)},
            .isVariant = dice.percent(40)};
  }

  /// The keys differ in two bits, which may lie in any two words.
  Statement choice(unsigned depth, bool isInLoop) {
    const Type type = maker.integerType(1, 2);
    const unsigned low = dice.below(type.width() - 1);
    const std::array bits{
        APInt::getOneBitSet(type.width(), low),
        APInt::getOneBitSet(type.width(), dice.between(low + 1, type.width() - 1))};
    const APInt base = dice.constant(type.width());
    const Expression varying =
        apply("and", {maker.make(type, 1), constant(type, bits[0] | bits[1])});
    Statement result{Switch, {apply("xor", {varying, constant(type, base)})}};
    result.keys = {base ^ bits[1], base, base ^ bits[0]};
    result.keys.truncate(dice.between(1, 3));
    result.isVariant = dice.percent(30);
    while (result.bodies.size() <= result.keys.size())
      result.bodies.push_back(block(depth + 1, isInLoop));
    return result;
  }

  void addJump(Statements &body, bool isInLoop) {
    if (numLabels != 0 && dice.percent(70)) {
      // Only the first few may be taken, so that the program ends.
      const Expression taken = variable(*function, jumpsTaken);
      const Expression limit = constant(taken.type, 4);
      body.push_back({Assign,
                      {apply("umin", {apply("add", {taken, constant(taken.type, 1)}), limit})},
                      {jumpsTaken}});
      body.push_back({.kind = Goto,
                      .operands = {apply("and", {condition(), apply("ult", {taken, limit})})},
                      .number = dice.below(numLabels)});
    } else if (isInLoop && dice.percent(80)) {
      body.push_back({dice.pick({Break, Continue}), {condition()}});
    } else if (!function->results.empty() || dice.percent(15)) {
      body.push_back({Return, {condition()}});
    }
  }

  std::optional<Statement> access() {
    const unsigned number = dice.below(program.regions.size());
    const Region &region = program.regions[number];
    if (!function->usesMemory || region.space == Region::Space::Constant)
      return std::nullopt;
    const Home home{number, dice.below(region.fields.size())};
    const Type type = typeOf(home);
    Statement result = store(home, maker.index(region.count, 1), maker.make(type, 2));
    const bool mayBeAtomic =
        region.space != Region::Space::Private && type.lanes == 1 && !type.isFloat() &&
        (type.width() == 32 ||
         (program.form != Form::Spirv && (type.width() == 8 || type.width() == 16))) &&
        alignmentOf(region, region.fields[home.field]) * 8 >= type.width();
    if (region.space == Region::Space::Counters) {
      // LLVM turns an update by a constant into a load or an exchange, which cannot be split.
      const Expression id = convert({Expression::Kind::Invocation, Type::integer(32)}, type.scalar);
      result.operands[1] = apply("xor", {result.operands[1], id});
      result.kind = Atomic;
      result.operation = region.update;
    } else if (mayBeAtomic && dice.percent(40)) {
      result.kind = Atomic;
      result.operation = &operationNamed(dice.pick({"add", "and", "or", "xor", "umin", "smax"}));
      result.variables = {addVariable(type)};
    }
    return result;
  }

  std::optional<Statement> call() {
    if (program.functions.empty())
      return std::nullopt;
    Statement result{.kind = Call, .number = dice.below(program.functions.size())};
    const Function &callee = program.functions[result.number];
    if (callee.usesMemory && !function->usesMemory)
      return std::nullopt;
    for (unsigned i = 0; i < callee.numParameters; ++i)
      result.operands.push_back(maker.make(callee.variables[i], 1));
    for (unsigned returned : callee.results) {
      const Type type = callee.variables[returned];
      const unsigned same = find(function->variables, type) - function->variables.begin();
      result.variables.push_back(same < numAssignable ? same : addVariable(type));
    }
    return result;
  }

  /// Mostly mixes the old value in, so that earlier work stays visible.
  Statement assignment() {
    const unsigned number = dice.below(numAssignable);
    const Type type = function->variables[number];
    Expression value = maker.make(type, dice.between(1, 3));
    if (!type.isFloat() && dice.percent(55))
      value = apply(type.width() == 1 || dice.percent(50) ? "xor" : "add",
                    {variable(*function, number), value});
    return {Assign, {value}, {number}};
  }

  void addStatement(Statements &body, unsigned depth, bool isInLoop) {
    --budget;
    const unsigned roll = dice.below(100);
    const bool mayNest = depth < 3 && budget > 0;
    const bool mayJump = program.form != Form::Mlir || program.isVariant;
    std::optional<Statement> next;
    if (roll < 10 && mayNest)
      next = {If,
              {condition()},
              {},
              {block(depth, isInLoop), dice.percent(60) ? block(depth, isInLoop) : Statements()}};
    else if (roll < 21 && mayNest)
      next = loop(depth);
    else if (roll < 26 && mayNest)
      next = choice(depth, isInLoop);
    else if (roll >= 80)
      next = access();
    else if (roll >= 68)
      next = call();
    if (roll >= 45 && roll < 68 && mayJump && (isInLoop || numLabels != 0 || roll < 50))
      addJump(body, isInLoop);
    body.push_back(next ? *next : assignment());
  }

  Program &program;
  Dice &dice;
  ExpressionMaker maker;
  Function *function = nullptr;
  /// Later variables are counters, or take one result.
  unsigned numAssignable = 0;
  int budget = 0;
  unsigned numLabels = 0;
  unsigned jumpsTaken = 0;
};

} // namespace

Program generate(Form form, uint64_t seed, const std::string &webGpuDevice) {
  Dice dice(seed * 3 + static_cast<unsigned>(form));
  Program program{form, {}, {}};
  chooseTarget(program, dice);
  if (!webGpuDevice.empty()) {
    program.target = *Target::forEnvironment("webgpu");
    if (webGpuDevice.ends_with("-f16"))
      program.target.enable(Capability::Float16);
    program.device = webGpuDevice;
  }
  program.optimize = form == Form::Llvm && dice.percent(85);
  program.isVariant = dice.percent(45);
  program.hasExtendedTypes = form == Form::Spirv && dice.percent(20);
  Generator(program, dice).run();
  return program;
}

} // namespace spvfit::fuzz
