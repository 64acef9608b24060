// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Operands.h"

#include <memory>
#include <span>
#include <stdexcept>

namespace spvfit::spirv {

size_t Operands::checked(size_t position) const {
  if (position >= count)
    throw std::out_of_range("Operands::at");
  return position;
}

void Operands::grow(size_t size) {
  size = std::max(size, size_t{room} * 2);
  auto *larger = static_cast<Operand *>(::operator new(size * sizeof(Operand)));
  std::ranges::uninitialized_copy(*this, std::span(larger, size));
  release();
  many = larger;
  room = static_cast<uint32_t>(size);
}

void Operands::resize(size_t size, Operand value) {
  reserve(size);
  if (size > count)
    std::fill(end(), begin() + size, value);
  count = static_cast<uint32_t>(size);
}

void Operands::erase(const Operand *position) {
  Operand *gap = begin() + (position - begin());
  std::copy(gap + 1, end(), gap);
  pop_back();
}

void Operands::insertAll(const Operand *position, const Operands &more) {
  const ptrdiff_t before = position - begin();
  for (Operand operand : more)
    push_back(operand);
  std::rotate(begin() + before, end() - more.size(), end());
}

} // namespace spvfit::spirv
