// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The word graph: a straight-line IR on words and flags that folds, shares
// equal nodes and tracks known bits as it is built.
//
// Both arms of a select run, so whoever builds a node keeps its shift amount
// below the word width and its divisor non-zero for every valid input.

#ifndef SPVFIT_CORE_GRAPH_H
#define SPVFIT_CORE_GRAPH_H

#include "spvfit/Core/Type.h"
#include <array>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace spvfit {

enum class Opcode : uint8_t {
  Constant,
  Input,
  Add,
  Sub,
  Mul,
  MulHigh, ///< The high word of the unsigned product.
  Carry,   ///< 1 if a + b wraps, else 0.
  Borrow,  ///< 1 if a - b wraps, else 0.
  UDiv,
  URem,
  SDiv,
  And, ///< And, Or and Xor take two words or two flags.
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Equal, ///< Equal, ULess and SLess give a flag.
  ULess,
  SLess,
  Select,
  BitCount,
  BitReverse,
  HighestBit, ///< The position of the highest one; all ones for zero.
  IntToFloat, ///< The f32 bits of a signed word of magnitude at most 2^24.
  FloatToInt, ///< f32 bits to a signed word, toward zero. Must be in range.
  /// These four estimate, in f32 bits. A device may get each wrong by `maxEstimateUlps`, and only
  /// zero and positive normal numbers may occur.
  WordToFloat,
  FloatAdd,
  FloatMul,
  FloatDiv,
  Call, ///< Runs a routine. Only Result nodes read it.
  Result,
  FloatSqrt, ///< An estimate like the four above, with twice the error.
  /// These three are IEEE 754's, on any f32 bits, and never fused or reordered. An inexact result
  /// may be either neighbour, and a subnormal may be flushed.
  RoundedAdd,
  RoundedMul,
  RoundEven,
  /// The device's conversions of f16, which round as it likes and may flush subnormals.
  PackHalves,  ///< Two f32s to the low and the high half of a word.
  UnpackHalf,  ///< A word, and a constant that is 1 for its high half.
  MultiplyAdd, ///< RoundedMul and then RoundedAdd, or the two fused.
  InverseSqrt, ///< Within 2 ULP on Vulkan, for a positive normal number.
};

/// Vulkan allows 2.5 for a division, OpenCL's embedded profile 3, and both 1 for the rest.
constexpr unsigned maxEstimateUlps = 3;

constexpr uint32_t lowMask(unsigned bits) { return bits >= 32 ? ~0U : (1U << bits) - 1; }

struct KnownBits {
  uint32_t zeros = 0;
  uint32_t ones = 0;
  /// How many of the top bits equal the sign bit, itself included.
  unsigned signBits = 1;
};

class Graph;
struct Routine;

/// A handle to a word or a flag.
class Node {
public:
  Node() = default;
  Node(Graph &graph, uint32_t id) : owner(&graph), index(id) {}

  explicit operator bool() const { return owner != nullptr; }
  Graph &graph() const { return *owner; }
  /// Operands have lower ids than their users.
  uint32_t id() const { return index; }
  bool isSame(Node other) const { return index == other.index; }

  Opcode opcode() const;
  bool is(Opcode expected) const { return opcode() == expected; }
  bool isFlag() const;
  /// 1 for a flag, else the word width.
  unsigned bits() const;
  unsigned numOperands() const;
  Node operand(unsigned position) const;
  /// A Constant's value, or a Result's position.
  uint32_t immediate() const;
  const Routine &routine() const;

  bool isConstant() const { return is(Opcode::Constant); }
  bool isConstant(uint32_t value) const { return isConstant() && immediate() == value; }
  KnownBits known() const;
  /// Unsigned bounds that follow from the known bits.
  uint32_t min() const { return known().ones; }
  uint32_t max() const { return ~known().zeros & lowMask(bits()); }

  /// A constant of this node's type.
  Node constant(uint32_t value) const;

private:
  Graph *owner = nullptr;
  uint32_t index = 0;
};

using Nodes = std::vector<Node>;

/// The optional instructions that recipes may use.
struct GraphTraits {
  bool hasBitReverse = true;
  bool hasFloats = true;
  bool hasHalfPacking = false;
  Floats floats = Floats::Exact;
  /// Without these, a graph has no MulHigh, or no Carry and Borrow.
  bool hasMulHigh = true;
  bool hasCarry = true;
};

class Graph {
public:
  /// The word width is 4, 8, 16 or 32. Hosts use 32; with smaller words a test
  /// can try every input. A bit position must fit in one word, and recipes on
  /// floats need 32.
  explicit Graph(unsigned wordBits = 32, GraphTraits traits = {});
  ~Graph();
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;

  unsigned wordBits() const { return width; }
  uint32_t wordMask() const { return lowMask(width); }
  uint32_t size() const { return static_cast<uint32_t>(entries.size()); }

  // The constructor fixes these two. Nodes and routines are shared, so they must not change later.
  /// OpenCL has no such instruction; without it, recipes use shifts.
  bool hasBitReverse;
  /// Small words and SPIR-V's specialization constants have none; then division uses integers.
  bool hasFloats;
  GraphTraits traits() const {
    return {hasBitReverse, hasFloats, hasHalfPacking && hasFloats, floats, hasMulHigh, hasCarry};
  }

  Node word(uint32_t value);
  Node flag(bool value);
  Node input(KnownBits known = {});
  Node flagInput();

  /// Returns the simplest known equivalent of the operation.
  Node create(Opcode opcode, Node a, Node b = {}, Node c = {});

  using RoutineBody = std::function<Nodes(const Nodes &parameters)>;

  /// Runs `body` out of line. A name stands for one body, which is built once,
  /// in a graph of its own, and must not capture nodes.
  Nodes call(const std::string &name, const Nodes &arguments, const RoutineBody &body) {
    return repeat(name, 1, arguments, body);
  }

  /// The loop primitive: as `call`, but runs `body` `trips` times, and each
  /// trip's results are the leading parameters of the next.
  Nodes repeat(const std::string &name, unsigned trips, const Nodes &arguments,
               const RoutineBody &body);
  /// The branch, for rare cases: as `call` if the flag is set. Otherwise the results are the
  /// leading arguments. The body must be defined for any arguments all the same.
  Nodes callIf(Node flag, const std::string &name, Nodes arguments, const RoutineBody &body);

private:
  friend class Node;

  static constexpr uint32_t noNode = ~0U;
  struct Entry {
    Opcode opcode;
    bool isFlag;
    uint16_t numOperands;
    uint32_t firstOperand;
    uint32_t immediate;
    KnownBits known;
    /// A short list of the nodes whose newest operand is this one.
    uint32_t firstUser = noNode;
    uint32_t nextUser = noNode;
  };
  /// A place in the table, which is open-addressed.
  struct Slot {
    uint32_t hash = 0;
    uint32_t id = noNode;
  };

  /// Holds the id of the node with this opcode, immediate and operands, or `noNode` where it would
  /// go. Most nodes hang on their newest operand, which is still in the cache; the table has the
  /// rest.
  uint32_t &placeOf(Opcode opcode, bool isFlag, uint32_t immediate, std::span<const Node> operands);
  void growTable();
  Node append(Opcode opcode, bool isFlag, std::span<const Node> operands, uint32_t immediate,
              KnownBits known);
  Node constant(uint32_t value, bool isFlag);
  uint32_t defineRoutine(const std::string &name, unsigned trips, size_t numParameters,
                         const RoutineBody &body);
  Nodes appendCall(uint32_t index, const Nodes &arguments);

  unsigned width;
  bool hasHalfPacking;
  Floats floats;
  bool hasMulHigh;
  bool hasCarry;
  std::vector<Entry> entries;
  std::vector<uint32_t> operandIds;
  std::vector<Slot> table;
  /// At least the number of its slots that are taken.
  size_t numTaken = 0;
  std::vector<std::unique_ptr<Routine>> routines;
  /// From a routine's index and its arguments' ids to the results.
  std::map<std::vector<uint32_t>, Nodes> calls;
};

/// A function from words to words that hosts emit once for each name.
struct Routine {
  Routine(std::string name, unsigned trips, unsigned wordBits, GraphTraits traits = {})
      : name(std::move(name)), trips(trips), graph(wordBits, traits) {}

  std::string name;
  unsigned trips;
  Graph graph;
  Nodes parameters;
  Nodes results;
  /// If the last parameter is zero, nothing runs and the results are the leading parameters.
  bool isGuarded = false;
};

inline Opcode Node::opcode() const { return owner->entries[index].opcode; }
inline bool Node::isFlag() const { return owner->entries[index].isFlag; }
inline unsigned Node::bits() const { return isFlag() ? 1 : owner->width; }
inline unsigned Node::numOperands() const { return owner->entries[index].numOperands; }
inline Node Node::operand(unsigned position) const {
  return {*owner, owner->operandIds[owner->entries[index].firstOperand + position]};
}
inline uint32_t Node::immediate() const { return owner->entries[index].immediate; }
inline const Routine &Node::routine() const { return *owner->routines[immediate()]; }
inline KnownBits Node::known() const { return owner->entries[index].known; }
inline Node Node::constant(uint32_t value) const { return owner->constant(value, isFlag()); }

#define SPVFIT_BINARY_NODE(function, opcode)                                                       \
  inline Node function(Node a, Node b) { return a.graph().create(Opcode::opcode, a, b); }          \
  inline Node function(Node a, uint32_t b) { return function(a, a.constant(b)); }                  \
  inline Node function(uint32_t a, Node b) { return function(b.constant(a), b); }
SPVFIT_BINARY_NODE(operator+, Add)
SPVFIT_BINARY_NODE(operator-, Sub)
SPVFIT_BINARY_NODE(operator*, Mul)
SPVFIT_BINARY_NODE(operator/, UDiv)
SPVFIT_BINARY_NODE(operator%, URem)
SPVFIT_BINARY_NODE(operator&, And)
SPVFIT_BINARY_NODE(operator|, Or)
SPVFIT_BINARY_NODE(operator^, Xor)
SPVFIT_BINARY_NODE(operator<<, Shl)
SPVFIT_BINARY_NODE(operator>>, LShr)
SPVFIT_BINARY_NODE(shiftRightSigned, AShr)
SPVFIT_BINARY_NODE(mulHigh, MulHigh)
SPVFIT_BINARY_NODE(carry, Carry)
SPVFIT_BINARY_NODE(borrow, Borrow)
SPVFIT_BINARY_NODE(equal, Equal)
SPVFIT_BINARY_NODE(below, ULess)
SPVFIT_BINARY_NODE(lessSigned, SLess)
#undef SPVFIT_BINARY_NODE

/// Inverts a word or a flag.
inline Node operator~(Node a) { return a ^ ~0U; }
inline Node nonZero(Node a) { return ~equal(a, 0); }
inline Node highestBit(Node a) { return a.graph().create(Opcode::HighestBit, a); }
inline Node bitCount(Node a) { return a.graph().create(Opcode::BitCount, a); }

inline Node select(Node flag, Node a, Node b) {
  return flag.graph().create(Opcode::Select, flag, a, b);
}
inline Node select(Node flag, Node a, uint32_t b) { return select(flag, a, a.constant(b)); }
inline Node select(Node flag, uint32_t a, Node b) { return select(flag, b.constant(a), b); }
inline Node select(Node flag, uint32_t a, uint32_t b) {
  return select(flag, flag.graph().word(a), b);
}

} // namespace spvfit

#endif // SPVFIT_CORE_GRAPH_H
