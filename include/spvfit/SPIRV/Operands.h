// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The words of an instruction, after its type and its result.

#ifndef SPVFIT_SPIRV_OPERANDS_H
#define SPVFIT_SPIRV_OPERANDS_H

#include <algorithm>
#include <compare>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace spvfit::spirv {

/// A result id; the default is none.
struct Id {
  uint32_t value = 0;
  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id &) const = default;
};

/// One word of an instruction, which knows whether it names another.
struct Operand {
  Operand(Id id) : word(id.value), isId(true) {}
  Operand(uint32_t literal) : word(literal) {}
  Id id() const { return {word}; }
  auto operator<=>(const Operand &) const = default;

  uint32_t word;
  bool isId = false;
};

// NOLINTBEGIN(readability-identifier-naming): std::vector's names.
/// A part of std::vector. Most instructions have few operands, and those need no allocation.
class Operands {
public:
  using value_type = Operand;

  Operands() : many(nullptr) {}
  template <std::input_iterator Iterator> Operands(Iterator first, Iterator last) : Operands() {
    for (; first != last; ++first)
      push_back(*first);
  }
  Operands(std::initializer_list<Operand> list) : Operands(list.begin(), list.end()) {}
  Operands(size_t size, Operand value) : Operands() { resize(size, value); }
  Operands(const Operands &other) : Operands(other.begin(), other.end()) {}
  Operands(Operands &&other) noexcept : Operands() { take(other); }
  Operands &operator=(Operands other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~Operands() { release(); }

  const Operand *begin() const { return room > roomInPlace ? many : few; }
  const Operand *end() const { return begin() + count; }
  Operand *begin() { return room > roomInPlace ? many : few; }
  Operand *end() { return begin() + count; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }

  const Operand &operator[](size_t position) const { return begin()[position]; }
  const Operand &at(size_t position) const { return begin()[checked(position)]; }
  const Operand &front() const { return *begin(); }
  const Operand &back() const { return end()[-1]; }
  Operand &operator[](size_t position) { return begin()[position]; }
  Operand &at(size_t position) { return begin()[checked(position)]; }
  Operand &front() { return *begin(); }
  Operand &back() { return end()[-1]; }

  void reserve(size_t size) {
    if (size > room)
      grow(size);
  }
  void push_back(Operand operand) {
    reserve(size() + 1);
    begin()[count++] = operand;
  }
  void emplace_back(Operand operand) { push_back(operand); }
  void pop_back() { --count; }
  void clear() { count = 0; }
  void resize(size_t size, Operand value);
  void erase(const Operand *position);
  void insert(const Operand *position, std::initializer_list<Operand> more) {
    insert(position, more.begin(), more.end());
  }
  void insert(const Operand *position, Operand operand) { insert(position, {operand}); }
  template <std::input_iterator Iterator>
  void insert(const Operand *position, Iterator first, Iterator last) {
    insertAll(position, Operands(first, last));
  }

  bool operator==(const Operands &other) const { return std::ranges::equal(*this, other); }
  std::strong_ordering operator<=>(const Operands &other) const {
    return std::lexicographical_compare_three_way(begin(), end(), other.begin(), other.end());
  }

private:
  static constexpr uint32_t roomInPlace = 3;

  size_t checked(size_t position) const;
  void grow(size_t size);
  void insertAll(const Operand *position, const Operands &more);
  // NOLINTNEXTLINE(readability-make-member-function-const): it ends what the object owns.
  void release() {
    if (room > roomInPlace)
      ::operator delete(many);
  }
  /// Leaves `other` empty.
  void take(Operands &other) {
    count = std::exchange(other.count, 0);
    room = std::exchange(other.room, roomInPlace);
    std::memcpy(few, other.few, sizeof few);
  }

  uint32_t count = 0;
  uint32_t room = roomInPlace;
  union {
    Operand few[roomInPlace]; // NOLINT(modernize-avoid-c-arrays): it is raw storage.
    Operand *many;
  };
};
// NOLINTEND(readability-identifier-naming)

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_OPERANDS_H
