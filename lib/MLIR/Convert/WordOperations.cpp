// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordOperations.h"

namespace spvfit::mlirhost {
namespace {

struct Row {
  Opcode opcode;
  TypeID operation;
  Value (*create)(Builder &, Value, Value);
};

template <typename OpTy> Row rowOf(Opcode opcode) {
  return {opcode, TypeID::get<OpTy>(),
          [](Builder &b, Value x, Value y) -> Value { return OpTy::create(b, x, y); }};
}

ArrayRef<Row> rows() {
  static const std::array all{
      rowOf<arith::AddIOp>(Opcode::Add),   rowOf<arith::SubIOp>(Opcode::Sub),
      rowOf<arith::MulIOp>(Opcode::Mul),   rowOf<arith::AndIOp>(Opcode::And),
      rowOf<arith::OrIOp>(Opcode::Or),     rowOf<arith::XOrIOp>(Opcode::Xor),
      rowOf<arith::ShLIOp>(Opcode::Shl),   rowOf<arith::ShRUIOp>(Opcode::LShr),
      rowOf<arith::ShRSIOp>(Opcode::AShr), rowOf<arith::DivUIOp>(Opcode::UDiv),
      rowOf<arith::RemUIOp>(Opcode::URem), rowOf<arith::DivSIOp>(Opcode::SDiv)};
  return all;
}

const Row *findRow(Operation *op) {
  const ArrayRef<Row> all = rows();
  const Row *row = std::ranges::find(all, op->getName().getTypeID(), &Row::operation);
  return row != all.end() ? row : nullptr;
}

} // namespace

Value createWordOperation(Builder &b, Opcode opcode, Value x, Value y) {
  return std::ranges::find(rows().begin(), rows().end(), opcode, &Row::opcode)->create(b, x, y);
}

bool isWordArithmetic(Operation *op) {
  if (auto carry = dyn_cast<arith::ExtUIOp>(op))
    return carry.getIn().getType().isSignlessInteger(1) &&
           carry.getType().isSignlessInteger(hostWordBits);
  return (findRow(op) != nullptr ||
          isa<arith::ConstantOp, arith::CmpIOp, arith::MulUIExtendedOp>(op)) &&
         (op->getNumOperands() == 0 ? op->getResult(0) : op->getOperand(0))
             .getType()
             .isSignlessInteger(hostWordBits);
}

Node WordReader::rebuild(Operation *definition, unsigned depth) {
  const Row *row = findRow(definition);
  if (row == nullptr || row->opcode == Opcode::SDiv)
    return {};
  const Type type = definition->getResult(0).getType();
  const bool isWide = (type.isIndex() ? indexWidth : type.getIntOrFloatBitWidth()) > hostWordBits;
  const bool isShift = is_contained({Opcode::Shl, Opcode::LShr, Opcode::AShr}, row->opcode);
  const bool isDivision = row->opcode == Opcode::UDiv || row->opcode == Opcode::URem;
  // The low word of a wide quotient depends on the high word too.
  if (isWide && (isShift || isDivision) && row->opcode != Opcode::Shl)
    return {};
  const Node right = lowWordOf(definition->getOperand(1), depth - 1);
  if ((isShift && right.max() >= hostWordBits) || (isDivision && right.min() == 0))
    return {};
  return graph.create(row->opcode, lowWordOf(definition->getOperand(0), depth - 1), right);
}

Node WordReader::lowWordOf(Value value, unsigned depth) {
  value = resolve(value);
  if (const Node known = nodes.lookup(value))
    return known;
  if (APInt bits; matchPattern(value, m_ConstantInt(&bits)))
    return graph.word(bits.zextOrTrunc(hostWordBits).getZExtValue());
  Operation *definition = value.getDefiningOp();
  Node node = definition != nullptr && depth != 0 ? rebuild(definition, depth) : Node();
  if (node)
    noteRebuilt(value, node);
  else
    node = readOpaque(value, depth);
  return nodes[value] = node;
}

} // namespace spvfit::mlirhost
