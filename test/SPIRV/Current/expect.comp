#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s --env vulkan1.3 --no-swiftshader
#extension GL_EXT_expect_assume : require
layout(binding = 0) readonly buffer In { uint64_t values[]; };
layout(binding = 1) buffer Out { uint64_t results[][4]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t v = values[i];
  assumeEXT((v | 1ul << 40) != 0);
  results[i][0] = expectEXT(v, 7ul) + 1;
  results[i][1] = pack64(expectEXT(unpack16(v), u16vec4(0)).wzyx);
  results[i][2] = expectEXT(int8_t(v), int8_t(1));
  if (expectEXT(v > 1ul << 63, false))
    results[i][3] = expectEXT(uint(v), 0);
}
