// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An integer of any width as a list of words, and the ways to move its bits.

#ifndef SPVFIT_CORE_INTEGER_H
#define SPVFIT_CORE_INTEGER_H

#include "spvfit/Core/Graph.h"
#include "spvfit/Core/Type.h"

namespace spvfit {

enum class Signedness : uint8_t { Unsigned, Signed };

/// An f16 or a bf16 as the f32 that it is computed in.
struct WideFloat {
  Node bits;
  /// Of the small format.
  uint8_t exponentBits = 0;
  /// False if the f32 has more precision than that format.
  bool isRounded = true;
};

/// Little-endian words. The bits of the top word above `width` are arbitrary
/// ("dirty"). A recipe that can see them asks for `extendedWords`, which costs
/// nothing when the graph already knows that they are clean.
///
/// Floats travel through the core as the Integer of their bits.
class Integer {
public:
  Integer() = default;
  Integer(unsigned width, Nodes words) : bitWidth(width), parts(std::move(words)) {}
  /// As wide as its words.
  explicit Integer(Nodes words);
  explicit Integer(Node word) : Integer(Nodes{word}) {}

  static Integer input(Graph &graph, unsigned width);
  static Integer constant(Graph &graph, unsigned width, uint64_t value);
  /// Ones in bits [first, first + count).
  static Integer mask(Graph &graph, unsigned width, unsigned first, unsigned count);
  static Integer fromFlag(Node flag);

  Graph &graph() const { return parts.front().graph(); }
  unsigned width() const { return bitWidth; }
  unsigned numWords() const { return static_cast<unsigned>(parts.size()); }
  const Nodes &dirtyWords() const { return parts; }
  /// With the top word zero- or sign-extended.
  Nodes extendedWords(Signedness signedness = Signedness::Unsigned) const;
  /// The lowest word of the zero-extended value.
  Node lowWord() const { return extendedWords().front(); }

  /// A constant of this width.
  Integer constant(uint64_t value) const { return constant(graph(), bitWidth, value); }
  Integer mask(unsigned first, unsigned count) const {
    return mask(graph(), bitWidth, first, count);
  }

  bool isConstant() const;
  /// The value is known to be the extension of this many low bits; at least 1.
  unsigned significantBits(Signedness signedness) const;

  /// A flag.
  Node bit(unsigned position) const;
  /// A word of copies of the sign bit.
  Node signWord() const;

  /// The same number, where a recipe has it as an f32 too. Whatever makes new words drops it, and
  /// hosts emit only the form that something reads.
  WideFloat wide;

private:
  unsigned bitWidth = 0;
  Nodes parts;
};

using Lanes = std::vector<Integer>;

/// Truncates or extends.
Integer resize(const Integer &value, unsigned width, Signedness signedness = Signedness::Unsigned);

/// Bits [first, first + count), which must lie inside the value.
Integer extractBits(const Integer &value, unsigned first, unsigned count);

/// Packs the fields without padding, the first in the lowest bits.
Integer concatenate(std::span<const Integer> fields);

} // namespace spvfit

#endif // SPVFIT_CORE_INTEGER_H
