// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads and stores of any size and alignment, on memory that can only be
// accessed in aligned cells of a few sizes.

#ifndef SPVFIT_CORE_ACCESS_H
#define SPVFIT_CORE_ACCESS_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

/// A place in a memory object: bit `index * unitBits` from its start.
struct Address {
  Node index;
  /// A power of two. Hosts keep it as large as they can: an index of words
  /// needs no shift to address words.
  unsigned unitBits = 8;
  /// A power of two that the source promises to divide the bit position.
  unsigned alignmentBits = 1;
};

/// `index / perCell`, for a power of two, in the form that lets a driver merge accesses.
Node cellOfElement(Node index, unsigned perCell);

/// The place `bytes` further on.
Address advanced(const Address &address, uint64_t bytes);

/// Element `index` of the object seen as an array of `bits`-bit elements.
struct Cell {
  unsigned bits;
  Node index;
};

enum class Sharing : uint8_t {
  /// No other invocation writes the object.
  Exclusive,
  /// Others may write the rest of a word at any time, so every access to a
  /// part of one is atomic.
  Contended,
};

struct Storage {
  /// The cell sizes, in bits: powers of two, or-ed together. Without the word
  /// size, every access must be made of whole, aligned cells.
  unsigned cellSizes;
  Sharing sharing;
};

/// The cells that an access touches. Laid side by side they form a frame, in
/// which the value starts at bit `shift`.
struct AccessPlan {
  struct Step {
    Cell cell;
    unsigned frameOffset;
    /// The value may cover only a part of the cell, which is then a word.
    bool isPartial;
  };
  std::vector<Step> steps;
  Node shift;
};

/// Never touches a cell that holds no bit of the value.
AccessPlan planAccess(const Storage &storage, const Address &address, unsigned bits);

/// The atomic read-modify-write operations that devices have on words.
enum class AtomicOp : uint8_t { Exchange, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax };

/// One memory object, as a host gives the core access to it. The calls emit
/// code in program order.
class Memory {
public:
  explicit Memory(Storage storage) : storage(storage) {}
  virtual ~Memory() = default;

  virtual Integer load(Cell cell) = 0;
  virtual void store(Cell cell, const Integer &value) = 0;

  virtual Integer atomicLoad(Cell cell) = 0;
  virtual void atomicStore(Cell cell, const Integer &value) = 0;
  /// This and the next two return what the cell held.
  virtual Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) = 0;
  virtual Integer compareExchange(Cell cell, const Integer &expected, const Integer &desired) = 0;
  /// Loops until a compare-exchange has replaced a word by `update` of it.
  virtual Node retryUpdate(Cell cell, const std::function<Node(Node)> &update) = 0;

  const Storage storage;
};

Integer load(Memory &memory, const Address &address, unsigned bits);

/// Changes only the value's own bits.
void store(Memory &memory, const Address &address, const Integer &value);

} // namespace spvfit

#endif // SPVFIT_CORE_ACCESS_H
