#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s
// Results are ones that every correct device rounds alike.
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { u16vec4 bits[]; };
struct Results { f16vec4 sum, product, rounded, scaled, whole, part; ivec4 exponent; vec4 wide; f16mat2 m; };
layout(binding = 1) buffer Out { Results results[]; };

f16vec4 moderate(u16vec4 noise) { return uint16BitsToFloat16(noise & 0x8fffus | 0x3800us); }

void main() {
  uint i = gl_GlobalInvocationID.x;
  f16vec4 a = moderate(bits[2 * i]), b = moderate(bits[2 * i + 1]);
  results[i].sum = a + b;
  results[i].product = a * b.x;
  results[i].rounded = max(floor(a * 8.0hf), -abs(b));
  ivec4 exponent;
  results[i].scaled = ldexp(frexp(a, exponent), ivec4(1, 2, -3, 4));
  results[i].exponent = exponent + ivec4(i16vec4(b * 16.0hf)) + ivec4(lessThan(a, b));
  results[i].part = modf(abs(a), results[i].whole);
  results[i].wide = vec4(a) + vec4(f16vec4(i8vec4(bits[i])));
  f16mat2 small = f16mat2(f16vec4(bits[i] & 7us));
  results[i].m = transpose(small) * small;
  results[i].m[i & 1][1] = dot(small[0], small[1]);
}
