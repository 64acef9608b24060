// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Long division by 16-bit digits (Knuth's algorithm D), for the direct versions.

// Divides rest:digit by a divisor whose top bit is set, and leaves the remainder in rest.
uint divideDigit(inout uint rest, uint digit, uint divisor) {
  uint top = divisor >> 16;
  uint guess = rest / top;
  uint have = (rest - guess * top) << 16 | digit;
  uint need = guess * (divisor & 0xffff);
  guess -= mix(0u, mix(1u, 2u, need - have > divisor), need > have);
  rest = (rest << 16 | digit) - guess * divisor;
  return guess;
}

// The divisor's top bit is set, and it is above the high word.
uint divideWords(uint high, uint low, uint divisor) {
  uint upper = divideDigit(high, low >> 16, divisor);
  return upper << 16 | divideDigit(high, low & 0xffff, divisor);
}
