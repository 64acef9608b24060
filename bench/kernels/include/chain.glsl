// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Applies advance() to a 64-bit value many times over. Wide is uint64_t, or two words.
INPUT(0, Wide, pairs);
OUTPUT(1, Wide, results);

void main() {
  uint i = gl_GlobalInvocationID.x;
  Wide x = pairs[2 * i], y = pairs[2 * i + 1];
  for (int n = 0; n < STEPS; ++n)
    x = advance(x, y);
  results[i] = x;
}
