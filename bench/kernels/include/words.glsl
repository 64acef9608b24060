// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// 64-bit arithmetic for the direct versions, on two words with the low one in x.
#define Wide uvec2

// Drivers differ in whether a carry is cheaper from its own instruction or from a comparison.
#ifdef COMPARE
Wide add(Wide a, Wide b) {
  uint low = a.x + b.x;
  return Wide(low, a.y + b.y + uint(low < b.x));
}
Wide subtract(Wide a, Wide b) { return Wide(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }
#else
Wide add(Wide a, Wide b) {
  uint carry;
  uint low = uaddCarry(a.x, b.x, carry);
  return Wide(low, a.y + b.y + carry);
}
Wide subtract(Wide a, Wide b) {
  uint borrow;
  uint low = usubBorrow(a.x, b.x, borrow);
  return Wide(low, a.y - b.y - borrow);
}
#endif

// Selects, because glslang may turn && and || into branches.
bool atLeast(Wide a, Wide b) { return mix(a.y > b.y, a.x >= b.x, a.y == b.y); }
Wide choose(bool condition, Wide a, Wide b) { return mix(b, a, bvec2(condition)); }

Wide product(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return Wide(low, high);
}
Wide multiply(Wide a, uint b) {
  Wide low = product(a.x, b);
  return Wide(low.x, low.y + a.y * b);
}
Wide multiply(Wide a, Wide b) {
  Wide low = multiply(a, b.x);
  return Wide(low.x, low.y + a.x * b.y);
}
// A product of words, plus two more words, never overflows.
uvec4 fullProduct(Wide a, Wide b) {
  Wide first = product(a.x, b.x);
  Wide second = add(product(a.y, b.x), Wide(first.y, 0));
  Wide third = add(product(a.x, b.y), Wide(second.x, 0));
  return uvec4(first.x, third.x, add(add(product(a.y, b.y), Wide(second.y, 0)), Wide(third.y, 0)));
}

// The upper or the lower word of a shifted pair, for amounts of 0 to 31.
uint funnelLeft(uint high, uint low, uint n) { return high << n | low >> 1 >> (n ^ 31); }
uint funnelRight(uint high, uint low, uint n) { return low >> n | high << 1 << (n ^ 31); }

// For constants from 1 to 31.
#define SHIFT_RIGHT(a, n) Wide(a.x >> n | a.y << (32 - n), a.y >> n)

// For amounts of 0 to 63.
Wide shiftRight(Wide a, uint n) {
  uint high = a.y >> (n & 31);
  return choose(n > 31, Wide(high, 0), Wide(funnelRight(a.y, a.x, n & 31), high));
}
