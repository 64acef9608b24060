// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sums of bytes, two to a word, as in a blur or a blend.
//
// The pair of x and y is x + (y << half). Sums, differences and common factors pass
// through that, whatever wraps, so one operation on pairs does the work of two.
// Only the last x must be known to fit its half, so that y is intact above it.

#include "PairedLanes.h"

#include <utility>

namespace spvfit {
namespace {

using enum Opcode;

/// Bounds the search, and the depth of its recursion.
constexpr size_t maxPairs = 200;

/// (source >> shift) & mask, where a negative shift goes left.
struct Field {
  Node source;
  int shift;
  uint32_t mask;
};

Field fieldOf(Node node) {
  if ((!node.is(And) && !node.is(LShr) && !node.is(Shl)) || !node.operand(1).isConstant())
    return {node, 0, lowMask(node.bits())};
  const auto [source, shift, mask] = fieldOf(node.operand(0));
  const uint32_t right = node.operand(1).immediate();
  if (node.is(And))
    return {source, shift, mask & right};
  if (right >= node.bits())
    return {node, 0, lowMask(node.bits())};
  if (node.is(LShr))
    return {source, shift + static_cast<int>(right), mask >> right};
  return {source, shift - static_cast<int>(right), mask << right & lowMask(node.bits())};
}

class Pairing {
public:
  explicit Pairing(unsigned half) : half(half) {}

  struct Pair {
    Node node;
    /// In operations, against computing the two alone.
    int saving;
  };

  Pair of(Node x, Node y) {
    const std::pair key(x.id(), y.id());
    if (const auto found = known.find(key); found != known.end())
      return found->second;
    Pair &best = known[key] = {x + (y << half), x.isConstant() && y.isConstant() ? 0 : -2};
    if (const Node fields = ofFields(fieldOf(x), fieldOf(y)))
      return best = {fields, 1};
    if (x.opcode() != y.opcode() || known.size() > maxPairs)
      return best;

    auto consider = [&](Pair a, Pair b) {
      if (const int saving = a.saving + b.saving + 1; saving > best.saving)
        best = {x.graph().create(x.opcode(), a.node, b.node), saving};
    };
    auto operands = [&](unsigned inX, unsigned inY) { return of(x.operand(inX), y.operand(inY)); };
    for (unsigned inX : {0U, 1U})
      for (unsigned inY : {0U, 1U}) {
        const bool isInOrder = inX == 0 && inY == 0;
        if ((x.is(Add) && inX == 0) || (x.is(Sub) && isInOrder)) {
          const Pair first = operands(inX, inY);
          consider(first, operands(1 - inX, 1 - inY));
        } else if ((x.is(Mul) || (x.is(Shl) && isInOrder)) &&
                   x.operand(1 - inX).isSame(y.operand(1 - inY))) {
          consider(operands(inX, inY), {x.operand(1 - inX), 0});
        }
      }
    return best;
  }

private:
  /// Like fields of one word, half a word apart.
  Node ofFields(const Field &x, const Field &y) const {
    if (!x.source.isSame(y.source) || y.shift != x.shift + static_cast<int>(half) ||
        x.mask != y.mask || x.mask == 0 || x.mask > lowMask(half))
      return {};
    return (x.shift >= 0 ? x.source >> x.shift : x.source << -x.shift) & (x.mask | x.mask << half);
  }

  unsigned half;
  std::map<std::pair<uint32_t, uint32_t>, Pair> known;
};

} // namespace

Node computeInPairs(std::span<const Integer> fields) {
  const unsigned quarter = fields.front().graph().wordBits() / 4;
  const unsigned half = 2 * quarter;
  const uint32_t wanted = lowMask(quarter);
  if (fields.size() < 4)
    return {};
  std::array<Field, 4> lanes{};
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (fields[i].width() != quarter)
      return {};
    const Field &lane = lanes[i] = fieldOf(fields[i].dirtyWords().front());
    const Node sum = lane.source;
    if (!(sum.is(Add) || sum.is(Sub) || sum.is(Mul)) || sum.max() > lowMask(half) ||
        lane.shift != lanes.front().shift || lane.shift < 0 ||
        std::cmp_greater(lane.shift, quarter) || (lane.mask & wanted) != wanted)
      return {};
  }

  Pairing pairing(half);
  const Pairing::Pair even = pairing.of(lanes[0].source, lanes[2].source);
  const Pairing::Pair odd = pairing.of(lanes[1].source, lanes[3].source);
  if (even.saving + odd.saving <= 0)
    return {};
  const uint32_t both = wanted | wanted << half;
  const int shift = lanes.front().shift;
  return (even.node >> shift & both) | (odd.node << (quarter - shift) & both << quarter);
}

} // namespace spvfit
