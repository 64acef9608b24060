// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Allocations, and accesses to flat memrefs: from typed values to runs of
// bits, which the core then moves through the object's cells.

#include "Words.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"

#include <mlir/IR/IRMapping.h>

namespace spvfit::mlirhost {
namespace {

using Kind = arith::AtomicRMWKind;

using KindRow = std::pair<AtomicOp, Kind>;

/// MLIR has no subtraction.
constexpr auto atomicKinds = std::to_array<KindRow>({
    {AtomicOp::Exchange, Kind::assign},
    {AtomicOp::Add, Kind::addi},
    {AtomicOp::And, Kind::andi},
    {AtomicOp::Or, Kind::ori},
    {AtomicOp::Xor, Kind::xori},
    {AtomicOp::SMin, Kind::mins},
    {AtomicOp::SMax, Kind::maxs},
    {AtomicOp::UMin, Kind::minu},
    {AtomicOp::UMax, Kind::maxu},
});

/// The cells of one flat memref, from the one in which an access starts.
class Cells : public Memory {
public:
  Cells(const Rewrite &r, Value buffer, Sharing sharing, Integer base)
      : Memory({getElementTypeOrSelf(buffer).getIntOrFloatBitWidth(), sharing}), b(r.b),
        words(r.words), buffer(buffer), type(getElementTypeOrSelf(buffer)), base(std::move(base)) {}

  Integer load(Cell cell) override {
    return words.importScalar(memref::LoadOp::create(b, buffer, indexOf(cell)));
  }
  void store(Cell cell, const Integer &value) override {
    const Value stored = words.exportScalar(type, value);
    memref::StoreOp::create(b, stored, buffer, indexOf(cell));
  }
  /// memref has no atomic load. The mark lets a later stage make this one so.
  Integer atomicLoad(Cell cell) override {
    auto load = memref::LoadOp::create(b, buffer, indexOf(cell));
    load->setAttr(atomicLoadMark, b.getUnitAttr());
    return words.importScalar(load);
  }
  void atomicStore(Cell cell, const Integer &value) override {
    atomicUpdate(cell, AtomicOp::Exchange, value);
  }
  Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) override {
    if (op == AtomicOp::Sub)
      return atomicUpdate(cell, AtomicOp::Add, -value);
    const Kind kind = std::ranges::find(atomicKinds, op, &KindRow::first)->second;
    const Value operand = words.exportScalar(type, value);
    return words.importScalar(memref::AtomicRMWOp::create(b, kind, operand, buffer, indexOf(cell)));
  }
  Integer compareExchange(Cell cell, const Integer &expected, const Integer &desired) override {
    return retry(cell,
                 [&](const Integer &old) { return select(equal(old, expected), desired, old); });
  }
  Node retryUpdate(Cell cell, const std::function<Node(Node)> &update) override {
    return retry(cell, [&](const Integer &old) { return Integer(update(old.lowWord())); })
        .lowWord();
  }

  Integer retry(Cell cell, function_ref<Integer(const Integer &)> update) {
    auto loop = memref::GenericAtomicRMWOp::create(b, buffer, indexOf(cell));
    const size_t mark = words.emitter.mark();
    b.setInsertionPointToStart(&loop.body().front());
    const Integer next = update(words.importScalar(loop.getCurrentValue()));
    memref::AtomicYieldOp::create(b, words.exportScalar(type, next));
    words.emitter.rewind(mark);
    b.setInsertionPointAfter(loop);
    return words.importScalar(loop.getResult());
  }

private:
  Value indexOf(Cell cell) {
    const Integer index = base + resize(Integer(cell.index), base.width());
    return b.toIndex(words.exportScalar(b.getIntegerType(index.width()), index));
  }

  Builder &b;
  Words &words;
  Value buffer;
  Type type;
  Integer base;
};

/// An access of `op`, whose last operands are a flat memref and a position in it.
class Access {
public:
  explicit Access(const Rewrite &r)
      : r(r), buffer(r.operands.end()[-2].front()), position(r.operands.back().front()),
        element(getElementTypeOrSelf(r.op->getOperand(r.op->getNumOperands() - 2))),
        bits(storageBits(element, r.converter.options)) {
    if (const LegalTypeConverter::Usage *usage = r.converter.usageOf(r.op))
      sharing = usage->sharing;
  }

  LogicalResult load() {
    const unsigned count = laneCount(r.resultType());
    if (isDirect()) {
      Values scalars;
      for (unsigned lane = 0; lane < count; ++lane)
        scalars.push_back(memref::LoadOp::create(r.b, buffer, positionOf(lane)));
      return r.finish(joinParts(r.b, r.resultType(), scalars, r.target));
    }
    auto [cells, address] = locate();
    Lanes lanes = bitcastLanes(std::array{spvfit::load(cells, address, count * bits)}, bits);
    for (Integer &lane : lanes)
      lane = resize(lane, scalarOf(element).width);
    return r.finishWithLanes(lanes);
  }

  LogicalResult store() {
    if (isDirect()) {
      for (auto [lane, scalar] : enumerate(splitParts(r.b, r.operands.front())))
        memref::StoreOp::create(r.b, scalar, buffer, positionOf(lane));
      return r.finish();
    }
    // The core can sum bytes two to a word, if it sees the whole sums.
    constexpr unsigned sumLookBackDepth = 16;
    const bool hasBytes = scalarOf(r.op->getOperand(0).getType()).width == 8;
    Lanes lanes = r.lanesOf(0, hasBytes ? sumLookBackDepth : wordLookBackDepth);
    for (Integer &lane : lanes)
      lane = resize(lane, bits);
    auto [cells, address] = locate();
    spvfit::store(cells, address, concatenate(lanes));
    return r.finish();
  }

  LogicalResult update(AtomicOp op) {
    const Integer value = r.lanesOf(0).front();
    auto [cells, address] = locate();
    if (sharing == Sharing::Exclusive || bits <= cells.storage.cellSizes)
      return r.finishWithLanes({atomicUpdate(cells, address, op, value)});
    splitAtomicUpdate(cells, address, op, value);
    return r.finishWithLanes({value.constant(0)}); // Nothing reads it.
  }

  LogicalResult update(Block &body) {
    auto [cells, address] = locate();
    const unsigned width = scalarOf(element).width;
    auto apply = [&](const Integer &old) {
      return resize(runBody(body, resize(old, width)), bits);
    };
    // checkAtomic has seen to it that a wide value in contended memory is one cell.
    const Integer old = sharing == Sharing::Contended && bits > hostWordBits
                            ? cells.retry({bits, address.index}, apply)
                            : atomicModify(cells, address, bits, apply);
    return r.finishWithLanes({resize(old, width)});
  }

private:
  bool isDirect() const { return getElementTypeOrSelf(buffer) == element; }

  Value integerPosition() const {
    if (auto cast = position.getDefiningOp<arith::IndexCastOp>())
      return r.rewriter.getRemappedValue(cast.getIn());
    return r.b.make("arith.index_cast", position,
                    r.b.getIntegerType(r.converter.options.addressWidth()));
  }

  Value positionOf(int64_t lane) const {
    if (lane == 0)
      return position;
    const Value first = integerPosition();
    return r.b.toIndex(arith::AddIOp::create(r.b, first, r.b.constant(first.getType(), lane)));
  }

  /// The core's addresses are one word, so they count from the access's first cell.
  std::pair<Cells, Address> locate() const {
    const unsigned cellBits = getElementTypeOrSelf(buffer).getIntOrFloatBitWidth();
    const unsigned perCell = std::max(cellBits / bits, 1U);
    const Integer index = r.words.importScalar(integerPosition());
    const Integer cell = index.width() == hostWordBits
                             ? Integer(cellOfElement(index.lowWord(), perCell))
                             : shiftRight(index, r.words.graph.word(std::countr_zero(perCell)));
    const Integer base = cell * index.constant(std::max(bits / cellBits, 1U));
    return {Cells(r, buffer, sharing, base), Address{index.lowWord() & (perCell - 1), bits}};
  }

  /// The copy of the body is converted in its turn.
  Integer runBody(Block &body, const Integer &old) const {
    IRMapping copies;
    copies.map(body.getArgument(0),
               r.b.reinterpret(element, r.words.exportLanes(element, std::array{old})).front());
    for (Operation &op : body.without_terminator())
      r.b.clone(op, copies);
    const Value next = copies.lookupOrDefault(body.getTerminator()->getOperand(0));
    return r.words.importLanes(element, r.b.reinterpret(partTypesOf(element, r.target), next))
        .front();
  }

  const Rewrite &r;
  Value buffer;
  Value position;
  Type element;
  unsigned bits;
  Sharing sharing = Sharing::Contended;
};

LogicalResult convertReinterpretation(const Rewrite &r) {
  Values parts(r.operands.front());
  for (ValueRange more : r.operands.drop_front())
    append_range(parts, more);
  if (isa<MemRefType>(r.resultType())) {
    auto type = r.converter.convertType<MemRefType>(r.resultType());
    // Two static sizes may differ, where a view is smaller than its object.
    for (MemRefType step : {cast<MemRefType>(type.clone(ShapedType::kDynamic)), type})
      if (parts.front().getType() != step && parts.front().getType() != type)
        parts.front() = memref::CastOp::create(r.b, step, parts.front());
  }
  if (r.op->getNumResults() == 1)
    return r.finish(parts);
  r.rewriter.replaceOp(r.op, parts);
  return success();
}

bool isWiderThanCells(Operation *atomic, const LegalTypeConverter &converter) {
  auto cells = converter.convertType<MemRefType>(accessedMemRef(atomic).getType());
  return storageBits(atomic->getResult(0).getType(), converter.options) >
         cells.getElementTypeBitWidth();
}

bool isFlatAccess(Operation *op) {
  if (!isa<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp, memref::AtomicRMWOp,
           memref::GenericAtomicRMWOp>(op) ||
      op->getNumOperands() < 2)
    return false;
  auto type = dyn_cast<MemRefType>(op->getOperand(op->getNumOperands() - 2).getType());
  return type && type.getLayout().isIdentity() && type.getElementType().isIntOrFloat();
}

} // namespace

Value accessedMemRef(Operation *op) {
  return isFlatAccess(op) ? op->getOperand(op->getNumOperands() - 2) : Value();
}

std::optional<AtomicOp> decodeAtomic(Operation *op) {
  auto update = dyn_cast<memref::AtomicRMWOp>(op);
  if (!update)
    return std::nullopt;
  const auto *row = std::ranges::find(atomicKinds, update.getKind(), &KindRow::second);
  return row != atomicKinds.end() ? std::optional(row->first) : std::nullopt;
}

LogicalResult checkAtomic(Operation *op, const LegalTypeConverter &converter) {
  const LegalTypeConverter::Usage *usage = converter.usageOf(op);
  if (!isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op) || usage == nullptr ||
      usage->sharing == Sharing::Exclusive)
    return success();
  const unsigned bits = storageBits(op->getResult(0).getType(), converter.options);
  const Status splits = usage->census.checkSplit(converter.options.target, bits, usage->storage,
                                                 decodeAtomic(op).has_value());
  if (splits || !isWiderThanCells(op, converter))
    return success();
  return refuse(op, splits.error().message);
}

void warnOfOverlaps(Operation *scope, const LegalTypeConverter &converter) {
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope)) {
    llvm::MapVector<const LegalTypeConverter::Usage *, Operation *> firstUpdates;
    for (memref::AtomicRMWOp update : collect<memref::AtomicRMWOp>(function))
      if (const auto *usage = converter.usageOf(update); usage != nullptr &&
                                                         usage->storage == StorageClass::Buffer &&
                                                         usage->sharing == Sharing::Contended)
        firstUpdates.insert({usage, update});
    for (const auto &[usage, update] : firstUpdates)
      for (const auto *other : llvm::make_first_range(firstUpdates))
        if (const auto warning =
                usage->census.warnOfOverlap("this memref", other->census, "another");
            warning && isWiderThanCells(update, converter)) {
          emitWarning(update->getLoc(), warning->message);
          break;
        }
  }
}

LogicalResult convertMemoryOperation(const Rewrite &r) {
  if (isReinterpretation(r.op))
    return convertReinterpretation(r);
  if (isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp, arith::SelectOp, ub::PoisonOp>(
          r.op) &&
      isa<MemRefType>(r.resultType())) {
    const Values operands = map_to_vector(r.operands, [](ValueRange one) { return one.front(); });
    return r.finish(
        Values(r.b.cloneAs(r.op, operands, r.converter.convertType(r.resultType()))->getResults()));
  }
  if (!isFlatAccess(r.op))
    return failure();
  Access access(r);
  if (const std::optional<AtomicOp> op = decodeAtomic(r.op))
    return access.update(*op);
  if (auto loop = dyn_cast<memref::GenericAtomicRMWOp>(r.op))
    return access.update(loop.body().front());
  if (isa<memref::AtomicRMWOp>(r.op))
    return failure();
  return r.op->getNumResults() == 0 ? access.store() : access.load();
}

} // namespace spvfit::mlirhost
