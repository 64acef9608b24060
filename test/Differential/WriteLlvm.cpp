// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Regions.h"
#include "Writer.h"

namespace spvfit::fuzz {
namespace {

using llvm::enumerate;

std::string spell(Type type) {
  std::string element = type.scalar.name();
  if (type.scalar == Scalar::f32() || type.scalar == Scalar::f64())
    element = type.width() == 32 ? "float" : "double";
  else if (type.isFloat())
    element = type.scalar == Scalar::f16() ? "half" : "bfloat";
  return type.lanes == 1 ? element : formatv("<{0} x {1}>", type.lanes, element).str();
}

std::string typed(const Name &name) { return spell(name.type) + " " + name.text; }

std::string literal(const APInt &value) { return toString(value, 10, /*Signed=*/true); }

int addressSpaceOf(const Region &region) {
  constexpr std::array spaces{1, 1, 3, 0, 2};
  return spaces[static_cast<size_t>(region.space)];
}

std::string pointerTo(const Region &region) {
  return formatv("ptr addrspace({0})", addressSpaceOf(region));
}

StringRef castName(Scalar from, Scalar to, bool isSigned) {
  if (from.isFloat() && to.isFloat())
    return from.width < to.width ? "fpext" : "fptrunc";
  if (from.isFloat())
    return isSigned ? "fptosi" : "fptoui";
  if (to.isFloat())
    return isSigned ? "sitofp" : "uitofp";
  if (from.width > to.width)
    return "trunc";
  return isSigned ? "sext" : "zext";
}

class LlvmWriter final : public Writer {
public:
  using Writer::Writer;

protected:
  Type sizeType() const { return Type::integer(program.indexWidth); }

  static std::string resultType(const Function &callee) {
    const std::string types =
        list(callee.results, [&](unsigned result) { return spell(callee.variables[result]); });
    if (callee.results.empty())
      return "void";
    return callee.results.size() == 1 ? types : "{ " + types + " }";
  }

  bool hasTable() const { return llvm::any_of(program.regions, std::mem_fn(&Region::isInTable)); }
  std::string tablePointer() const { return pointerTo({program.tableSpace}); }

  /// An invocation's table has a row for each record, with a column for each address space.
  std::string tableType() const {
    return formatv(
        "[{0} x [{1} x {{ i8, ptr, ptr addrspace(1), ptr addrspace(2), ptr addrspace(3) }]]",
        program.regions.size(), maxRecords);
  }

  std::string tableSlot(unsigned number, const Name &index) {

    return tablePointer() + " " +
           define({}, formatv("getelementptr {0}, {1} %table, i32 0, i32 {2}, {3}, i32 {4}",
                              tableType(), tablePointer(), number, typed(index),
                              1 + addressSpaceOf(program.regions[number])))
               .text;
  }

  /// A constant region has a table of its own, in an initializer.
  bool hasOwnTable(const Region &region) const {
    return region.isInTable && region.space == Region::Space::Constant && program.isVariant;
  }

  void fillTable() {
    line(program.tableSpace == Region::Space::Private
             ? "%table = alloca " + tableType()
             : formatv("%table = getelementptr {0}, {1} @tables, {2} %id", tableType(),
                       tablePointer(), spell(sizeType()))
                   .str());
    for (auto [number, region] : enumerate(program.regions))
      for (unsigned record = 0; region.isInTable && record < region.count; ++record) {
        const Name index = constant(Type::integer(32), record);
        std::string pointer = recordAddress(number, index);
        if (program.hasIntegerTable)
          pointer =
              typed(define(sizeType(), formatv("ptrtoint {0} to {1}", pointer, spell(sizeType()))));
        line("store " + pointer + ", " + tableSlot(number, index));
      }
  }

  /// The kernel takes its buffers, and a callee every region or none.
  std::vector<std::string> pointersFor(const Function &callee) const {
    std::vector<std::string> pointers;
    for (auto [number, region] : enumerate(program.regions))
      if (&callee == &program.functions.back() ? region.isArgument() : callee.usesMemory)
        pointers.push_back(formatv("{0} %r{1}", pointerTo(region), number));
    if (&callee != &program.functions.back() && callee.usesMemory && hasTable())
      pointers.push_back(tablePointer() + " %table");

    return pointers;
  }

  Names beginFunction() override {
    line(formatv("%id = call spir_func {0} @_Z13get_global_idj(i32 0)", spell(sizeType())));
    for (auto [number, region] : enumerate(program.regions))
      if (isKernel() && region.space == Region::Space::Private)
        line(formatv("%r{0} = alloca [{1} x i8], align 16", number,
                     region.initial.getBitWidth() / 8));
      else if (isKernel() && !region.isArgument())
        line(formatv("%r{0} = getelementptr i8, {1} @r{0}, i32 0", number, pointerTo(region)));
    if (isKernel() && hasTable())
      fillTable();
    return llvm::map_to_vector<4>(ArrayRef(function->variables).take_front(function->numParameters),
                                  [&](Type type) { return fresh(type); });
  }

  std::string finishFunction(ArrayRef<Name> parameters, const std::string &body) override {
    std::vector<std::string> all = pointersFor(*function);
    append_range(all, map_range(parameters, typed));
    const std::string head = isKernel() ? "spir_kernel void @main"
                                        : formatv("internal spir_func {0} @f{1}",
                                                  resultType(*function), functionNumber())
                                              .str();
    return "\ndefine " + head + "(" + llvm::join(all, ", ") +
           (function->mayInline ? ") {\n" : ") noinline {\n") + body + "}\n";
  }

  std::string finishModule(const std::string &functions) override {
    std::string text =
        formatv("target triple = \"spir{0}-unknown-unknown\"\n"
                "declare spir_func {1} @_Z13get_global_idj(i32) nounwind willreturn memory(none)\n",
                program.indexWidth == 64 ? "64" : "", spell(sizeType()));
    for (auto [number, region] : enumerate(program.regions)) {
      const unsigned size = region.initial.getBitWidth() / 8;
      const std::string bytes = list(llvm::seq(size), [&](unsigned byte) {
        return "i8 " + literal(region.initial.extractBits(8, 8 * byte));
      });
      if (region.space == Region::Space::Constant)
        text += formatv("@r{0} = internal addrspace(2) constant [{1} x i8] [{2}], align 16\n",
                        number, size, bytes);
      if (region.space == Region::Space::Workgroup)
        text += formatv("@r{0} = internal addrspace(3) global [{1} x i8] undef, align 16\n", number,
                        size);
      if (hasOwnTable(region))
        text += formatv(
            "@table{0} = internal addrspace(2) constant [{1} x ptr addrspace(2)] [{2}, ptr "
            "addrspace(2) null]\n",
            number, region.count + 1, list(llvm::seq(region.count), [&](unsigned record) {
              return formatv("ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @r{0}, i32 {1})",
                             number, record * region.strideBits / 8)
                  .str();
            }));
    }
    if (hasTable() && program.tableSpace == Region::Space::Workgroup)
      text += formatv("@tables = internal addrspace(3) global [{0} x {1}] undef\n", invocations,
                      tableType());
    return text + functions;
  }

  std::string headerOf(const Block &block) override {
    std::string text = block.label + ":\n";
    for (auto [position, parameter] : enumerate(block.parameters))
      text += formatv("  {0} = phi {1} {2}\n", parameter.text, spell(parameter.type),
                      list(block.incoming, [&](const auto &edge) {
                        return "[ " + edge.second[position].text + ", %" + edge.first + " ]";
                      }));
    return text;
  }

  /// Pointers come with their type.
  std::string step(const Region &region, const std::string &pointer, unsigned bits,
                   const std::string &count) {
    return pointerTo(region) + " " +
           define({},
                  formatv("getelementptr inbounds [{0} x i8], {1}, {2}", bits / 8, pointer, count))
               .text;
  }

  std::string recordAddress(unsigned number, const Name &index) {
    const Region &region = program.regions[number];
    std::string pointer = formatv("{0} %r{1}", pointerTo(region), number);
    if (region.isSliced())
      pointer = step(region, pointer, region.slice * region.strideBits, typed({"%id", sizeType()}));
    return step(region, pointer, region.strideBits, typed(index));
  }

  std::string loadRecordAddress(unsigned number, const Name &index) {
    const Region &region = program.regions[number];
    const std::string type = pointerTo(region);
    Name loaded;
    if (hasOwnTable(region)) {
      const Name slot =
          define({}, formatv("getelementptr {0}, {0} @table{1}, {2}", type, number, typed(index)));
      loaded = define({}, formatv("load {0}, {0} {1}", type, slot.text));
    } else if (program.hasIntegerTable) {
      const Name bits =
          define(sizeType(), "load " + spell(sizeType()) + ", " + tableSlot(number, index));
      loaded = define({}, "inttoptr " + typed(bits) + " to " + type);
    } else {
      loaded = define({}, "load " + type + ", " + tableSlot(number, index));
    }
    return type + " " + loaded.text;
  }

  std::string address(const auto &access, const Name &index) {
    const Region &region = program.regions[access.number];
    return step(region,
                region.isInTable ? loadRecordAddress(access.number, index)
                                 : recordAddress(access.number, index),
                8, "i32 " + std::to_string(fieldOf(access).offsetBits / 8));
  }

  std::string alignment(const auto &access) const {
    return ", align " +
           std::to_string(alignmentOf(program.regions[access.number], fieldOf(access)));
  }

  Name lanewise(const Expression &expression, ArrayRef<Name> in) {
    StringRef spelling = expression.operation->spelling(Form::Llvm);
    const Type type = expression.type;
    if (spelling.consume_front("#")) {
      const std::string pair = "{ " + spell(in[0].type) + ", " + spell(type) + " }";
      const Name both =
          define({}, formatv("call {0} @llvm.{1}({2})", pair, spelling, list(in, typed)));
      return define(type, formatv("extractvalue {0} {1}, 1", pair, both.text));
    }
    if (spelling.consume_front("@"))
      return define(type,
                    formatv("call {0} @llvm.{1}({2}{3})", spell(type), spelling, list(in, typed),
                            llvm::is_contained<StringRef>({"abs", "ctlz", "cttz"}, spelling)
                                ? ", i1 false"
                                : ""));
    return define(type, formatv("{0} {1} {2}", spelling, spell(in[0].type),
                                list(in, [](const Name &name) { return name.text; })));
  }

  Name compute(const Expression &expression, ArrayRef<Name> in) override {
    using enum Expression::Kind;
    const Type type = expression.type;
    const std::string result = spell(type);
    switch (expression.kind) {
    case Constant:
      if (type.isFloat())
        return {"zeroinitializer", type};
      if (type.lanes == 1)
        return {literal(expression.constant[0]), type};
      return {
          "<" +
              list(expression.constant,
                   [&](const APInt &lane) { return type.scalar.name() + " " + literal(lane); }) +
              ">",
          type};
    case Invocation:
      return program.indexWidth == 32 ? Name{"%id", type} : define(type, "trunc i64 %id to i32");
    case Load:
      return define(type,
                    "load " + result + ", " + address(expression, in[0]) + alignment(expression));
    case Select:
      return define(type, "select " + list(in, typed));
    case Convert:
      return define(type, formatv("{0} {1} to {2}",
                                  castName(in[0].type.scalar, type.scalar, expression.isSigned),
                                  typed(in[0]), result));
    case Bitcast:
      return define(type, formatv("bitcast {0} to {1}", typed(in[0]), result));
    case Extract:
      return define(type, "extractelement " + list(in, typed));
    case Insert:
      return define(type, "insertelement " + list(std::array{in[0], in[2], in[1]}, typed));
    case Shuffle:
      return define(type, formatv("shufflevector {0}, <{1} x i32> <{2}>", list(in, typed),
                                  type.lanes, list(expression.picks, [](unsigned pick) {
                                    return "i32 " + std::to_string(pick);
                                  })));
    case Splat: {
      const Name first =
          define(type, formatv("insertelement {0} poison, {1}, i32 0", result, typed(in[0])));
      return define(type, formatv("shufflevector {0}, {1} poison, <{2} x i32> zeroinitializer",
                                  typed(first), result, type.lanes));
    }
    case Reduce:
      return define(type, formatv("call {0} @llvm.vector.reduce.{1}({2})", result,
                                  expression.operation->name, typed(in[0])));
    default:
      return lanewise(expression, in);
    }
  }

  Names call(const Statement &statement, ArrayRef<Name> in) {
    const Function &callee = program.functions[statement.number];
    std::vector<std::string> arguments = pointersFor(callee);
    append_range(arguments, map_range(in, typed));
    const Name whole = define(callee.variables[callee.results[0]],
                              formatv("call spir_func {0} @f{1}({2})", resultType(callee),
                                      statement.number, llvm::join(arguments, ", ")));
    if (callee.results.size() == 1)
      return {whole};
    Names results;
    for (auto [position, result] : enumerate(callee.results))
      results.push_back(
          define(callee.variables[result],
                 formatv("extractvalue {0} {1}, {2}", resultType(callee), whole.text, position)));
    return results;
  }

  Names perform(const Statement &statement, ArrayRef<Name> in) override {
    if (statement.kind == Statement::Kind::Call)
      return call(statement, in);
    const std::string pointer = address(statement, in[0]);
    if (statement.kind == Statement::Kind::Store) {
      line("store " + typed(in[1]) + ", " + pointer + alignment(statement));
      return {};
    }
    return {
        define(in[1].type, formatv("atomicrmw {0} {1}, {2} monotonic",
                                   statement.operation->name.ltrim('s'), pointer, typed(in[1])))};
  }

  void jump(const Edge &edge) override { line("br label %" + edge.label); }

  void branch(const Name &condition, const Edge &taken, const Edge &otherwise) override {
    line(formatv("br {0}, label %{1}, label %{2}", typed(condition), taken.label, otherwise.label));
  }

  void choose(const Name &selector, const Value &keys, ArrayRef<Edge> edges) override {
    std::string cases;
    for (auto [key, edge] : zip(keys, edges))
      cases += formatv("{0} {1}, label %{2} ", spell(selector.type), literal(key), edge.label);
    line(formatv("switch {0}, label %{1} [ {2}]", typed(selector), edges.back().label, cases));
  }

  void leave(ArrayRef<Name> results) override {
    const std::string type = resultType(*function);
    std::string whole = results.size() == 1 ? results[0].text : "";
    for (unsigned position = 0; results.size() > 1 && position < results.size(); ++position)
      whole =
          define({}, formatv("insertvalue {0} {1}, {2}, {3}", type,
                             position == 0 ? "poison" : whole, typed(results[position]), position))
              .text;
    line("ret " + type + " " + whole);
  }
};

} // namespace

std::string writeLlvm(const Program &program) { return LlvmWriter(program).write(); }

} // namespace spvfit::fuzz
