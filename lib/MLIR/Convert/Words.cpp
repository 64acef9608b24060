// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Words.h"
#include "Core/Float/SmallFloats.h"
#include "MLIR/Routines.h"
#include <mlir/Dialect/SPIRV/IR/SPIRVOps.h>

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

/// How far back a pattern looks for what is known of its operands' bits.
constexpr unsigned lookBackDepth = 8;

/// On `arith.select true, bits, f32`, which hands both forms of a small float to the next pattern,
/// and then folds away. It holds the format's exponent bits, negated if the f32 is not rounded.
constexpr StringLiteral wideMark = "spvfit.wide";

std::optional<APInt> constantBitsOf(Value value) {
  if (APInt integer; matchPattern(value, m_ConstantInt(&integer)))
    return integer;
  if (FloatAttr number; matchPattern(value, m_Constant(&number)))
    return number.getValue().bitcastToAPInt();
  return std::nullopt;
}

/// A float may be legal where the integer of its width is not, so its bits
/// travel through a pair of vectors that any target with the float has.
std::pair<VectorType, VectorType> carriersOf(Type number) {
  const Type word = IntegerType::get(number.getContext(), hostWordBits);
  const bool isWide = number.getIntOrFloatBitWidth() > hostWordBits;
  return {VectorType::get(isWide ? 2 : 4, number), VectorType::get(isWide ? 4 : 2, word)};
}

Values bitcastPadded(Builder &b, Values scalars, VectorType from, VectorType to) {
  scalars.resize(from.getNumElements(),
                 arith::ConstantOp::create(b, b.getZeroAttr(from.getElementType())));
  return splitParts(b, vector::BitCastOp::create(b, to, b.fromScalars(from, scalars)).getResult());
}

/// The vector, if `scalars` are all of its lanes in order.
Value wholeVectorOf(ValueRange scalars) {
  auto first = scalars.front().getDefiningOp<vector::ExtractOp>();
  if (!first || laneCount(first.getSource().getType()) != scalars.size())
    return {};
  for (auto [lane, scalar] : enumerate(scalars)) {
    auto extract = scalar.getDefiningOp<vector::ExtractOp>();
    if (!extract || extract.getSource() != first.getSource() ||
        extract.getStaticPosition() != ArrayRef(static_cast<int64_t>(lane)))
      return {};
  }
  return first.getSource();
}

} // namespace

Values splitParts(Builder &b, ValueRange parts) {
  Values scalars;
  for (Value part : parts) {
    if (!isa<VectorType>(part.getType()) || matchPattern(part, m_Constant()))
      append_range(scalars, b.scalarsOf(part));
    else if (auto joined = part.getDefiningOp<vector::FromElementsOp>())
      append_range(scalars, joined.getElements());
    else
      for (int64_t lane : llvm::seq(laneCount(part.getType())))
        scalars.push_back(vector::ExtractOp::create(b, part, lane));
  }
  return scalars;
}

Values joinParts(Builder &b, Type type, ValueRange scalars, const Target &target) {
  Values parts;
  for (Type part : partTypesOf(type, target)) {
    const ValueRange lanes = scalars.take_front(laneCount(part));
    scalars = scalars.drop_front(lanes.size());
    const Value whole = wholeVectorOf(lanes);
    parts.push_back(whole && whole.getType() == part ? whole : b.fromScalars(part, lanes));
  }
  return parts;
}

Values WordEmitter::materializeAll(const Nodes &nodes) {
  return map_to_vector(nodes, [&](Node node) { return materialize(node); });
}

Values WordEmitter::expand(const Routine &routine, ValueRange arguments) {
  auto runOnce = [&](ValueRange carried) {
    WordEmitter body(b, converter);
    for (auto [position, parameter] : enumerate(routine.parameters))
      body.bind(parameter, position < carried.size() ? carried[position] : arguments[position]);
    return body.materializeAll(routine.results);
  };
  if (routine.isGuarded) {
    const ValueRange otherwise = arguments.take_front(routine.results.size());
    const Value runs = b.compare(Predicate::ne, arguments.back(), b.constant(b.getI32Type(), 0));
    auto choice = scf::IfOp::create(b, otherwise.getTypes(), runs, /*withElseRegion=*/true);
    const OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(choice.thenBlock());
    scf::YieldOp::create(b, runOnce({}));
    b.setInsertionPointToStart(choice.elseBlock());
    scf::YieldOp::create(b, otherwise);
    return choice.getResults();
  }
  if (routine.trips == 1)
    return runOnce({});

  const Type word = b.getI32Type();
  auto loop = scf::ForOp::create(b, b.constant(word, 0), b.constant(word, routine.trips),
                                 b.constant(word, 1), arguments.take_front(routine.results.size()));
  const OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  scf::YieldOp::create(b, runOnce(loop.getRegionIterArgs()));
  return loop.getResults();
}

/// It is a spirv.func, as convert-gpu-to-spirv takes no func.func. That has one result, so the
/// words come back as an array.
Values WordEmitter::call(const Routine &routine, ValueRange arguments) {
  Operation *scope = converter.scope;
  if (!scope->hasTrait<OpTrait::SymbolTable>())
    return expand(routine, arguments);
  const std::string name = (routinePrefix + routine.name).str();
  const auto count = static_cast<int32_t>(routine.results.size());
  const Type words = spirv::ArrayType::get(b.getI32Type(), count);
  if (SymbolTable::lookupSymbolIn(scope, name) == nullptr) {
    const OpBuilder::InsertionGuard guard(b);
    const Location own = b.getLoc();
    b.setLoc(b.getUnknownLoc()); // It serves every operation that calls it.
    b.setInsertionPointToStart(&scope->getRegion(0).front());
    auto function = spirv::FuncOp::create(b, name, b.getFunctionType(arguments.getTypes(), words));
    function.setPrivate();
    b.setInsertionPointToStart(function.addEntryBlock());
    const Value results =
        spirv::CompositeConstructOp::create(b, words, expand(routine, function.getArguments()));
    spirv::ReturnValueOp::create(b, results);
    b.setLoc(own);
  }
  const Value all =
      spirv::FunctionCallOp::create(b, words, name, arguments, ArrayAttr(), ArrayAttr())
          .getResult(0);
  return map_to_vector(llvm::seq(count), [&](int32_t position) -> Value {
    return spirv::CompositeExtractOp::create(b, all, ArrayRef(position));
  });
}

/// On Vulkan some come from the spirv dialect: arith cannot forbid fusing, and convert-gpu-to-spirv
/// leaves the math dialect alone.
Value WordEmitter::emitOnFloats(Node node, ValueRange operands) {
  const Type word = b.getI32Type();
  const Type f32 = b.getF32Type();
  const auto pair = VectorType::get(2, f32);
  auto bitsOf = [&](Value number) { return b.make("arith.bitcast", number, word); };
  if (node.is(Opcode::IntToFloat) || node.is(Opcode::WordToFloat))
    return bitsOf(
        b.make(node.is(Opcode::IntToFloat) ? "arith.sitofp" : "arith.uitofp", operands, f32));
  if (node.is(Opcode::UnpackHalf))
    return bitsOf(vector::ExtractOp::create(b, b.make("spirv.GL.UnpackHalf2x16", operands[0], pair),
                                            int64_t{node.operand(1).immediate()}));

  const Values numbers = map_to_vector(operands, [&](Value bits) -> Value {
    if (const std::optional<APInt> constant = constantBitsOf(bits))
      return arith::ConstantOp::create(b, b.getF32FloatAttr(constant->bitsToFloat()));
    auto cast = bits.getDefiningOp<arith::BitcastOp>();
    return cast && cast.getIn().getType().isF32() ? cast.getIn()
                                                  : b.make("arith.bitcast", bits, f32);
  });
  if (node.is(Opcode::FloatToInt))
    return b.make("arith.fptosi", numbers, word);
  if (node.is(Opcode::PackHalves))
    return b.make("spirv.GL.PackHalf2x16", b.fromScalars(pair, numbers), word);

  struct Names {
    Opcode opcode;
    StringRef portable;
    StringRef onVulkan = portable;
  };
  constexpr auto names = std::to_array<Names>({
      {Opcode::FloatAdd, "arith.addf"},
      {Opcode::FloatMul, "arith.mulf"},
      {Opcode::FloatDiv, "arith.divf"},
      {Opcode::FloatSqrt, "math.sqrt", "spirv.GL.Sqrt"},
      {Opcode::InverseSqrt, "math.rsqrt", "spirv.GL.InverseSqrt"},
      {Opcode::MultiplyAdd, "math.fma", "spirv.GL.Fma"},
      {Opcode::RoundEven, "math.roundeven", "spirv.GL.RoundEven"},
      {Opcode::RoundedAdd, "arith.addf", "spirv.FAdd"},
      {Opcode::RoundedMul, "arith.mulf", "spirv.FMul"},
  });
  const Names &row = *std::ranges::find(names, node.opcode(), &Names::opcode);
  const bool isShader = !converter.options.target.traits().hasOpenCLBuiltins;
  const Value result = b.make(isShader ? row.onVulkan : row.portable, numbers, f32);
  if (isShader && (node.is(Opcode::RoundedAdd) || node.is(Opcode::RoundedMul)))
    result.getDefiningOp()->setAttr("no_contraction", b.getUnitAttr());
  return bitsOf(result);
}

Value WordEmitter::emit(Node node, std::span<const Value> operands) {
  const ArrayRef<Value> all(operands.data(), operands.size());
  const Value x = all.empty() ? Value() : all[0];
  const Value y = all.size() < 2 ? Value() : all[1];
  const Type word = b.getI32Type();
  auto compare = [&](Predicate predicate, Value left, Value right) {
    return arith::CmpIOp::create(b, predicate, left, right);
  };

  switch (node.opcode()) {
  case Opcode::Constant:
    return arith::ConstantOp::create(
        b, b.getIntegerAttr(b.getIntegerType(node.bits()), APInt(node.bits(), node.immediate())));
  case Opcode::MulHigh:
    return arith::MulUIExtendedOp::create(b, x, y).getHigh();
  case Opcode::Carry: // The graph mostly has the sum already.
    return b.resize(compare(Predicate::ult, materialize(node.operand(0) + node.operand(1)), x),
                    word);
  case Opcode::Borrow:
    return b.resize(compare(Predicate::ult, x, y), word);
  case Opcode::Equal:
    return compare(Predicate::eq, x, y);
  case Opcode::ULess:
    return compare(Predicate::ult, x, y);
  case Opcode::SLess:
    return compare(Predicate::slt, x, y);
  case Opcode::Select:
    return arith::SelectOp::create(b, x, y, all[2]);
  // Not from the math dialect, which convert-gpu-to-spirv leaves alone. OpenCL lacks
  // GLSL's instructions, so there the highest bit needs convert-math-to-spirv.
  case Opcode::BitCount:
    return b.make("spirv.BitCount", x, word);
  case Opcode::HighestBit:
    return !converter.options.target.traits().hasOpenCLBuiltins
               ? b.make("spirv.GL.FindUMsb", x, word)
               : arith::SubIOp::create(b, b.constant(word, hostWordBits - 1),
                                       b.make("math.ctlz", x, word));
  case Opcode::IntToFloat:
  case Opcode::FloatToInt:
  case Opcode::WordToFloat:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::RoundedAdd:
  case Opcode::RoundedMul:
  case Opcode::RoundEven:
  case Opcode::PackHalves:
  case Opcode::UnpackHalf:
  case Opcode::MultiplyAdd:
  case Opcode::InverseSqrt:
    return emitOnFloats(node, all);
  case Opcode::Call:
    return (callResults[node.id()] = call(node.routine(), all)).front();
  case Opcode::Result:
    return callResults[node.operand(0).id()][node.immediate()];
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::UDiv:
  case Opcode::URem:
  case Opcode::SDiv:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return createWordOperation(b, node.opcode(), x, y);
  case Opcode::BitReverse:
    return b.make("spirv.BitReverse", x, word);
  case Opcode::Input: // Bound when it was made.
    break;
  }
  return {};
}

Integer Words::constant(const APInt &value) {
  Nodes nodes;
  for (unsigned first = 0; first < value.getBitWidth(); first += hostWordBits)
    nodes.push_back(graph.word(
        value.extractBitsAsZExtValue(std::min(hostWordBits, value.getBitWidth() - first), first)));
  return {value.getBitWidth(), nodes};
}

Node Words::input(Value value, KnownBits known) {
  const Node node = value.getType().isInteger(1) ? graph.flagInput() : graph.input(known);
  if (!node.isConstant())
    emitter.bind(node, value);
  return node;
}

/// A loop's counter keeps the alignment that its start and its step share, and stays below its end.
KnownBits Words::knownBitsOf(Value value, unsigned depth) {
  scf::ForOp loop = scf::getForInductionVarOwner(value);
  if (!loop || value != loop.getInductionVar() || depth == 0) // It also owns what it carries.
    return {lowMask(hostWordBits) & ~lowMask(scalarOf(value.getType()).width)};
  auto zerosOf = [&](Value bound) {
    return std::countr_one(lowWordOf(bound, depth - 1).known().zeros);
  };
  uint32_t zeros = lowMask(std::min(zerosOf(loop.getLowerBound()), zerosOf(loop.getStep())));
  const uint32_t end = lowWordOf(loop.getUpperBound(), depth - 1).max();
  if (value.getType().isInteger(hostWordBits) && end - 1 < INT32_MAX &&
      lowWordOf(loop.getLowerBound(), depth - 1).max() <= INT32_MAX)
    zeros |= ~lowMask(std::bit_width(end - 1));
  return {zeros};
}

Value Words::resolve(Value value) {
  // Asking the rewriter is slow, and it never replaces what is legal.
  Operation *definition = value.getDefiningOp();
  return definition != nullptr && isWordArithmetic(definition) ? value
                                                               : rewriter.getRemappedValue(value);
}

Node Words::readOpaque(Value value, unsigned depth) {
  Operation *definition = value.getDefiningOp();
  if (depth != 0 && isa_and_present<arith::TruncIOp, arith::ExtUIOp, arith::ExtSIOp>(definition)) {
    const Value source = definition->getOperand(0);
    if (source.getType().isInteger(32) ||
        (source.getType().isInteger(64) && target.has(Capability::Int64))) {
      const Node node = lowWordOf(source, depth - 1);
      noteRebuilt(value, node);
      return node;
    }
  }
  return input(b.resize(value, b.getI32Type()), knownBitsOf(value, depth));
}

void Words::noteRebuilt(Value value, Node node) {
  if (!node.isConstant() && value.getType().isInteger(hostWordBits))
    emitter.bind(node, value);
}

Integer Words::importScalar(Value scalar) {
  const Type type = scalar.getType();
  const Type word = b.getI32Type();
  const unsigned width = type.getIntOrFloatBitWidth();
  if (const std::optional<APInt> bits = constantBitsOf(scalar))
    return constant(*bits);
  if (width == 1)
    return Integer::fromFlag(input(scalar));
  if (type.isF32())
    return Integer(input(arith::BitcastOp::create(b, word, scalar)));
  if (isa<FloatType>(type)) {
    const auto [numbers, words] = carriersOf(type);
    Nodes nodes;
    for (Value part : bitcastPadded(b, {scalar}, numbers, words))
      nodes.push_back(input(part));
    return resize(Integer(nodes), width);
  }
  Nodes nodes{lowWordOf(scalar, width < hostWordBits ? 0 : lookBackDepth)};
  if (width > hostWordBits)
    nodes.push_back(
        input(b.resize(arith::ShRUIOp::create(b, scalar, b.constant(type, hostWordBits)), word)));
  return {width, nodes};
}

Value Words::exportScalar(Type type, const Integer &bits) {
  if (bits.width() == 1)
    return emitter.materialize(bits.bit(0));
  const Values parts = emitter.materializeAll(bits.dirtyWords());
  if (type.isF32())
    return arith::BitcastOp::create(b, type, parts.front());
  if (isa<FloatType>(type)) {
    const auto [numbers, words] = carriersOf(type);
    return bitcastPadded(b, parts, words, numbers).front();
  }
  const Value low = b.resize(parts.front(), type);
  if (parts.size() == 1)
    return low;
  return arith::OrIOp::create(
      b, low,
      arith::ShLIOp::create(b, b.resize(parts.back(), type), b.constant(type, hostWordBits)));
}

Integer Words::importWithWide(Scalar scalar, arith::SelectOp both, unsigned depth) {
  Integer lane(scalar.width, {lowWordOf(both.getTrueValue(), depth)});
  const int64_t code = both->getAttrOfType<IntegerAttr>(wideMark).getInt();
  lane.wide = {lowWordOf(both.getFalseValue(), 0), static_cast<uint8_t>(std::abs(code)), code > 0};
  return lane;
}

Value Words::exportWithWide(const Integer &lane) {
  const Values forms =
      emitter.materializeAll({graph.flag(true), lane.dirtyWords().front(), lane.wide.bits});
  auto both = arith::SelectOp::create(b, forms[0], forms[1], forms[2]);
  both->setAttr(wideMark,
                b.getI32IntegerAttr((lane.wide.isRounded ? 1 : -1) * lane.wide.exponentBits));
  return both;
}

Lanes Words::importLanes(Type type, ValueRange parts, unsigned depth) {
  const Scalar scalar = scalarOf(type);
  Lanes lanes;
  if (target.hasScalar(scalar)) {
    for (Value lane : splitParts(b, parts))
      lanes.push_back(importScalar(lane));
    return lanes;
  }
  const size_t wordsPerLane = parts.size() / laneCount(type);
  for (; !parts.empty(); parts = parts.drop_front(wordsPerLane)) {
    if (auto both = parts.front().getDefiningOp<arith::SelectOp>();
        both && both->hasAttr(wideMark)) {
      lanes.push_back(importWithWide(scalar, both, depth));
      continue;
    }
    Nodes nodes;
    for (Value word : parts.take_front(wordsPerLane))
      nodes.push_back(lowWordOf(word, depth));
    lanes.emplace_back(scalar.width, nodes);
  }
  return lanes;
}

Values Words::exportLanes(Type type, std::span<const Integer> lanes) {
  Values scalars;
  for (const Integer &lane : lanes) {
    if (target.hasScalar(scalarOf(type)))
      scalars.push_back(exportScalar(getElementTypeOrSelf(type), lane));
    else if (hasWide(lane, scalarOf(type)))
      scalars.push_back(exportWithWide(lane));
    else
      append_range(scalars, emitter.materializeAll(lane.dirtyWords()));
  }
  return joinParts(b, type, scalars, target);
}

} // namespace spvfit::mlirhost
