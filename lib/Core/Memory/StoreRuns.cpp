// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/StoreRuns.h"

#include <algorithm>
#include <utility>

namespace spvfit {
namespace {

/// A longer run saves nothing more.
constexpr size_t maxStores = 64;

/// The node as a variable part plus a constant.
std::pair<Node, uint32_t> splitConstant(Node node, unsigned depth = 6) {
  if (node.isConstant())
    return {node.constant(0), node.immediate()};
  if (depth == 0 || node.numOperands() != 2 || node.is(Opcode::Call))
    return {node, 0};
  const Node right = node.operand(1);
  if (node.is(Opcode::Add) || (node.is(Opcode::Or) && (node.operand(0).max() & right.max()) == 0)) {
    const auto [a, first] = splitConstant(node.operand(0), depth - 1);
    const auto [b, second] = splitConstant(right, depth - 1);
    return {a + b, first + second};
  }
  if ((node.is(Opcode::Mul) || node.is(Opcode::Shl)) && right.isConstant()) {
    const Node factor = node.is(Opcode::Mul) ? right : 1 << right;
    const auto [variable, constant] = splitConstant(node.operand(0), depth - 1);
    return {variable * factor, constant * factor.immediate()};
  }
  return {node, 0};
}

} // namespace

bool StoreRuns::add(const Address &address, unsigned bits) {
  // In bytes where possible, since a host may count neighbours in different units.
  const unsigned unit = std::min(address.unitBits, 8U);
  const auto [variable, constant] = splitConstant(address.index * (address.unitBits / unit));
  if (!stores.empty() && (!variable.isSame(base) || unit != unitBits || stores.size() == maxStores))
    return false;
  const int64_t start = int64_t{static_cast<int32_t>(constant)} * unit;
  const auto next = stores.lower_bound(start);
  if ((next != stores.end() && next->first < start + bits) ||
      (next != stores.begin() && std::prev(next)->second.end > start))
    return false;
  base = variable;
  unitBits = unit;
  stores.emplace(start, Store{stores.size(), start + bits});
  return true;
}

std::vector<std::vector<size_t>> StoreRuns::take() {
  std::vector<std::vector<size_t>> runs;
  int64_t end = 0;
  for (const auto &[start, store] : std::exchange(stores, {})) {
    if (runs.empty() || start != end)
      runs.emplace_back();
    runs.back().push_back(store.number);
    end = store.end;
  }
  return runs;
}

} // namespace spvfit
