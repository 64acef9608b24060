// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>

namespace spvfit::fuzz {
namespace {

using llvm::enumerate;
using Space = Region::Space;

constexpr Type word{Scalar::integer(32)};

std::string texts(ArrayRef<Name> names) {
  return llvm::join(llvm::map_range(names, [](const Name &name) { return name.text; }), " ");
}

/// As raw words, since the assembler reads no number above 64 bits.
std::string literal(const APInt &bits) {
  const APInt whole = bits.zext(llvm::alignTo(bits.getBitWidth(), 32));
  std::string text;
  for (unsigned first = 0; first < whole.getBitWidth(); first += 32)
    text += formatv(" !{0}", whole.extractBitsAsZExtValue(32, first));
  return text;
}

StringRef storageOf(const Region &region) {
  constexpr std::array names{"StorageBuffer", "StorageBuffer", "Workgroup", "Private",
                             "PushConstant"};
  return names[static_cast<size_t>(region.space)];
}

StringRef castName(Scalar from, Scalar to, bool isSigned) {
  if (from.isFloat() && to.isFloat())
    return "OpFConvert";
  if (from.isFloat())
    return isSigned ? "OpConvertFToS" : "OpConvertFToU";
  if (to.isFloat())
    return isSigned ? "OpConvertSToF" : "OpConvertUToF";
  return isSigned ? "OpSConvert" : "OpUConvert";
}

class SpirvWriter final : public Writer {
public:
  using Writer::Writer;

protected:
  /// A type or a constant, declared once.
  std::string declare(const std::string &text) {
    std::string &name = declared[text];
    if (name.empty()) {
      name = "%g" + std::to_string(declared.size());
      globals += name + " = " + text + "\n";
    }
    return name;
  }

  std::string spell(Type type) {
    if (type.lanes != 1)
      return declare(formatv("OpTypeVector {0} {1}", spell(type.element()), type.lanes));
    if (type.width() == 1)
      return declare("OpTypeBool");
    return declare(formatv(type.isFloat() ? "OpTypeFloat {0}" : "OpTypeInt {0} 0", type.width()));
  }

  std::string pointer(StringRef storage, const std::string &type) {
    return declare(formatv("OpTypePointer {0} {1}", storage, type));
  }

  std::string resultType(const Function &callee) {
    std::string members;
    for (unsigned result : callee.results)
      members += " " + spell(callee.variables[result]);
    return declare(members.empty() ? "OpTypeVoid" : "OpTypeStruct" + members);
  }

  Name op(Type type, StringRef opcode, const std::string &operands) {
    return define(type, formatv("{0} {1} {2}", opcode, spell(type), operands));
  }

  bool hasPhis() const override { return !program.isVariant; }
  std::string slot(unsigned variable) const {
    return formatv("%f{0}_{1}", functionNumber(), variable);
  }

  Name read(unsigned variable) override {
    return hasPhis() ? values[variable]
                     : op(function->variables[variable], "OpLoad", slot(variable));
  }

  void assign(unsigned variable, const Name &value) override {
    values[variable] = value;
    if (!hasPhis())
      line("OpStore " + slot(variable) + " " + value.text);
  }

  Names beginFunction() override {
    for (auto [variable, type] : enumerate(function->variables))
      if (!hasPhis())
        line(formatv("{0} = OpVariable {1} Function", slot(variable),
                     pointer("Function", spell(type))));
    id = op(word, "OpCompositeExtract", op({word.scalar, 3}, "OpLoad", "%ids").text + " 0");
    return llvm::map_to_vector<4>(ArrayRef(function->variables).take_front(function->numParameters),
                                  [&](Type type) { return fresh(type); });
  }

  std::string finishFunction(ArrayRef<Name> parameters, const std::string &body) override {
    std::string signature = "OpTypeFunction " + resultType(*function);
    std::string declarations;
    for (const Name &parameter : parameters) {
      signature += " " + spell(parameter.type);
      declarations += parameter.text + " = OpFunctionParameter " + spell(parameter.type) + "\n";
    }
    return formatv("%f{0} = OpFunction {1} None {2}\n{3}{4}OpFunctionEnd\n", functionNumber(),
                   resultType(*function), declare(signature), declarations, body);
  }

  /// A block of an array, for each invocation, of an array of records. Returns its decorations.
  std::string declareRegion(size_t number, const Region &region) {
    const std::string name = "%r" + std::to_string(number);
    std::string members;
    std::string layout;
    for (auto [position, field] : enumerate(region.fields)) {
      members += " " + spell(field.type);
      layout += formatv("OpMemberDecorate {0}_record {1} Offset {2}\n", name, position,
                        field.offsetBits / 8);
    }
    const std::string slice = constant(word, region.slice).text;
    const std::string rows = constant(word, region.isSliced() ? invocations : 1).text;
    std::string ballast;
    if (region.ballast != 0)
      ballast = declare(formatv("OpTypeArray {0} {1}", spell(Type::integer(8)),
                                constant(word, region.ballast).text));
    globals += formatv(
        "{0}_record = OpTypeStruct{1}\n{0}_slice = OpTypeArray {0}_record {2}\n{0}_rows = {3}\n"
        "{0}_block = OpTypeStruct {0}_rows {4}\n",
        name, members, slice,
        region.isArgument() ? "OpTypeRuntimeArray " + name + "_slice"
                            : "OpTypeArray " + name + "_slice " + rows,
        ballast);
    const std::string type = pointer(storageOf(region), name + "_block");
    globals += formatv("{0} = OpVariable {1} {2}\n", name, type, storageOf(region));
    if (region.space == Space::Workgroup || region.space == Space::Private)
      return "";
    layout += formatv("OpDecorate {0}_slice ArrayStride {1}\nOpDecorate {0}_rows ArrayStride {2}\n"
                      "OpMemberDecorate {0}_block 0 Offset 0\nOpDecorate {0}_block Block\n",
                      name, region.strideBits / 8, region.slice * region.strideBits / 8);
    if (region.isArgument())
      layout +=
          formatv("OpDecorate {0} DescriptorSet 0\nOpDecorate {0} Binding {1}\n", name, number);
    return layout;
  }

  std::string finishModule(const std::string &functions) override {
    std::string decorations = "OpDecorate %ids BuiltIn GlobalInvocationId\n";
    std::string interface = "%ids";
    const std::string idsType = pointer("Input", spell({word.scalar, 3}));
    globals += "%ids = OpVariable " + idsType + " Input\n";
    for (auto [number, region] : enumerate(program.regions)) {
      decorations += declareRegion(number, region);
      if (program.target.environment().spirvMinor >= 4)
        interface += " %r" + std::to_string(number);
    }
    std::string text;
    for (const char *capability : {"Shader", "Int8", "Int16", "Int64", "Int64Atomics", "Float16",
                                   "Float64", "StorageBuffer8BitAccess", "StorageBuffer16BitAccess",
                                   "StoragePushConstant8", "StoragePushConstant16"})
      text += formatv("OpCapability {0}\n", capability);
    if (program.hasExtendedTypes)
      text += "OpCapability ArbitraryPrecisionIntegersINTEL\nOpCapability !5425 ; LongVectorEXT\n"
              "OpExtension \"SPV_INTEL_arbitrary_precision_integers\"\nOpExtension "
              "\"SPV_EXT_long_vector\"\n";
    text +=
        formatv("OpExtension \"SPV_KHR_8bit_storage\"\n%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %f{0} \"main\" {1}\n"
                "OpExecutionMode %f{0} LocalSize {2} 1 1\n",
                program.functions.size() - 1, interface, program.workgroupSize);
    return text + decorations + globals + functions;
  }

  std::string headerOf(const Block &block) override {
    std::string text = "%" + block.label + " = OpLabel\n";
    for (auto [position, parameter] : enumerate(block.parameters)) {
      text += "  " + parameter.text + " = OpPhi " + spell(parameter.type);
      for (const auto &[label, arguments] : block.incoming)
        text += " " + arguments[position].text + " %" + label;
      text += "\n";
    }
    return text;
  }

  std::string address(const auto &access, const Name &index) {
    const Region &region = program.regions[access.number];
    const Name zero = constant(word, 0);
    const Names path{zero, region.isSliced() ? id : zero, index, constant(word, access.field)};
    return define({}, formatv("OpAccessChain {0} %r{1} {2}",
                              pointer(storageOf(region), spell(fieldOf(access).type)),
                              access.number, texts(path)))
        .text;
  }

  Name constantOf(Type type, const Value &lanes) {
    if (type.lanes != 1) {
      const auto members = llvm::map_to_vector(
          lanes, [&](const APInt &lane) { return constantOf(type.element(), {lane}); });
      return {declare("OpConstantComposite " + spell(type) + " " + texts(members)), type};
    }
    if (type.width() == 1)
      return {declare((lanes[0].isOne() ? "OpConstantTrue " : "OpConstantFalse ") + spell(type)),
              type};
    return {declare("OpConstant " + spell(type) + literal(lanes[0])), type};
  }

  Name splat(const Name &value, unsigned lanes) {
    return value.type.lanes == lanes
               ? value
               : op({value.type.scalar, lanes}, "OpCompositeConstruct", texts(Names(lanes, value)));
  }

  Name convert(const Name &value, Type type, bool isSigned) {
    if (value.type.width() == 1) {
      const APInt one = isSigned ? APInt::getAllOnes(type.width()) : APInt(type.width(), 1);
      return op(type, "OpSelect",
                texts({value, constantOf(type, Value(type.lanes, one)), constant(type, 0)}));
    }
    if (type.width() != 1)
      return op(type, castName(value.type.scalar, type.scalar, isSigned), value.text);
    const Name one = constant(value.type, 1);
    return apply("eq", apply("and", value, one), one);
  }

  Name lanewise(const Expression &expression, ArrayRef<Name> in) {
    const Type type = expression.type;
    StringRef spelling = expression.operation->spelling(Form::Spirv);
    if (in[0].type.width() == 1)
      spelling = llvm::StringSwitch<StringRef>(expression.operation->name)
                     .Case("and", "OpLogicalAnd")
                     .Case("or", "OpLogicalOr")
                     .Default("OpLogicalNotEqual");
    if (spelling.consume_front("@"))
      return op(type, "OpExtInst", formatv("%glsl {0} {1}", spelling, texts(in)));
    if (!spelling.consume_front("#"))
      return op(type, spelling, texts(in));
    const Name both =
        define({}, formatv("{0} {1} {2}", spelling,
                           declare(formatv("OpTypeStruct {0} {0}", spell(type))), texts(in)));
    return op(type, "OpCompositeExtract", both.text + " 1");
  }

  Name accessLane(const Expression &expression, ArrayRef<Name> in) {
    const bool isInsert = in.size() == 3;
    const Expression &lane = expression.operands[1];
    if (lane.kind != Expression::Kind::Constant)
      return isInsert ? op(expression.type, "OpVectorInsertDynamic", texts({in[0], in[2], in[1]}))
                      : op(expression.type, "OpVectorExtractDynamic", texts(in));
    const std::string place = in[0].text + " " + toString(lane.constant[0], 10, false);
    return isInsert ? op(expression.type, "OpCompositeInsert", in[2].text + " " + place)
                    : op(expression.type, "OpCompositeExtract", place);
  }

  Name compute(const Expression &expression, ArrayRef<Name> in) override {
    using enum Expression::Kind;
    const Type type = expression.type;
    switch (expression.kind) {
    case Constant:
      return constantOf(type, expression.constant);
    case Invocation:
      return id;
    case Load:
      return op(type, "OpLoad", address(expression, in[0]));
    case Select:
      return op(
          type, "OpSelect",
          texts({program.target.environment().spirvMinor < 4 ? splat(in[0], type.lanes) : in[0],
                 in[1], in[2]}));
    case Convert:
      return convert(in[0], type, expression.isSigned);
    case Bitcast:
      return op(type, "OpBitcast", in[0].text);
    case Extract:
    case Insert:
      return accessLane(expression, in);
    case Shuffle:
      return op(type, "OpVectorShuffle",
                formatv("{0} {1:$[ ]}", texts(in), llvm::iterator_range(expression.picks)));
    case Splat:
      return splat(in[0], type.lanes);
    default:
      return lanewise(expression, in);
    }
  }

  Names perform(const Statement &statement, ArrayRef<Name> in) override {
    if (statement.kind == Statement::Kind::Call) {
      const Function &callee = program.functions[statement.number];
      const Name whole = define({}, formatv("OpFunctionCall {0} %f{1} {2}", resultType(callee),
                                            statement.number, texts(in)));
      Names results;
      for (auto [position, result] : enumerate(callee.results))
        results.push_back(op(callee.variables[result], "OpCompositeExtract",
                             formatv("{0} {1}", whole.text, position)));
      return results;
    }
    const std::string place = address(statement, in[0]);
    if (statement.kind == Statement::Kind::Store) {
      line("OpStore " + place + " " + in[1].text);
      return {};
    }
    StringRef kind = statement.operation->spelling(Form::Spirv);
    for (const char *prefix : {"@", "Op", "Bitwise"})
      kind.consume_front(prefix);
    const Names deviceScopeAndRelaxed{constant(word, 1), constant(word, 0)};
    return {op(in[1].type, "OpAtomic" + kind.str(),
               place + " " + texts(deviceScopeAndRelaxed) + " " + in[1].text)};
  }

  void declareMerge(const Block &merge, const Block *next) override {
    line(next == nullptr ? "OpSelectionMerge %" + merge.label + " None"
                         : "OpLoopMerge %" + merge.label + " %" + next->label + " None");
  }

  void jump(const Edge &edge) override { line("OpBranch %" + edge.label); }

  void branch(const Name &condition, const Edge &taken, const Edge &otherwise) override {
    line(
        formatv("OpBranchConditional {0} %{1} %{2}", condition.text, taken.label, otherwise.label));
  }

  void choose(const Name &selector, const Value &keys, ArrayRef<Edge> edges) override {
    std::string text = "OpSwitch " + selector.text + " %" + edges.back().label;
    for (auto [key, edge] : zip(keys, edges))
      text += literal(key) + " %" + edge.label;
    line(text);
  }

  void leave(ArrayRef<Name> results) override {
    line(results.empty()
             ? "OpReturn"
             : "OpReturnValue " + define({}, "OpCompositeConstruct " + resultType(*function) + " " +
                                                 texts(results))
                                      .text);
  }

  llvm::StringMap<std::string> declared;
  std::string globals;
  Name id;
};

} // namespace

std::string writeSpirv(const Program &program) { return SpirvWriter(program).write(); }

} // namespace spvfit::fuzz
