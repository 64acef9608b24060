#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s
// RUN: %compare %s --optimize
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { u64vec2 operands[]; };
layout(binding = 1) buffer Out { uint64_t results[]; };

#define MIX(U, S, BITS)                                                                            \
  uint64_t mix##BITS(U a, U b) {                                                                   \
    U amount = b & U(BITS - 1), divisor = (b >> (a & U(BITS - 1)) >> 1) | U(2);                    \
    S low = min(S(a), S(b)), high = max(S(a), S(b));                                               \
    U parts[] = {a + b, a - b, a * b, a / divisor, a % divisor, U(S(a) / S(divisor)),              \
                 U(S(a >> 1) % S(divisor)), U(-S(a)), ~a ^ (a | b) & b, a << amount, a >> amount,       \
                 U(S(a) >> amount), U(abs(S(a))), U(sign(S(a))), min(a, b), max(a, b),             \
                 U(clamp(S(a * b), low, high)), clamp(a + b, min(a, b), max(a, b)),                \
                 U(a < b), U(S(a) >= S(b)), U(a != b), U(S(float(int16_t(a) >> 9) * 0.75))};       \
    uint64_t hash = uint64_t(int64_t(S(a)));                                                       \
    for (int i = 0; i < parts.length(); ++i)                                                       \
      hash = hash * 0x100000001b3ul + parts[i];                                                    \
    return hash;                                                                                   \
  }
MIX(uint8_t, int8_t, 8)
MIX(uint16_t, int16_t, 16)
MIX(uint64_t, int64_t, 64)

void main() {
  uint i = gl_GlobalInvocationID.x;
  u64vec2 v = operands[i];
  results[8 * i] = mix8(uint8_t(v.x), uint8_t(v.y));
  results[8 * i + 1] = mix16(uint16_t(v.x), uint16_t(v.y));
  results[8 * i + 2] = mix64(v.x, v.y);
  u16vec4 halves = unpack16(v.x).wzyx;
  halves[i & 3] += uint16_t(unpack8(uint(v.y))[i >> 2 & 3]);
  results[8 * i + 3] = pack64(mix(halves, halves * halves, lessThan(halves, unpack16(v.y))));
  switch (uint(uint8_t(v.x) >> 6)) {
  case 1: v = v.yx;
  case 2: v <<= uint8_t(3); break;
  default: v = ~v;
  }
  results[8 * i + 4] = v.x - v.y;
}
