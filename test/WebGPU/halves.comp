// The device's own f16, which stays rounded where the source says `precise`.
// REQUIRES: mesa
// RUN: %run %s
// RUN: spvfit %t.in.spv --target-env webgpu --capabilities Float16 -o %t.spv 2>&1 | FileCheck %s
// CHECK: warning: the module casts between f16 and words, which wgpu 27 cannot load; leave out Float16
// PY: devices, groups = ["dawn-f16", "dawn", "wgpu"], 16
// PY: a, b = np.float16(1 + rng.random((2, 64, 4)))
// PY: rest, kept = (a + np.float16(1024)) - np.float16(1024), np.uint16(rng.integers(0, 2**16, (64, 4)))
// PY: buffers = {0: a, 1: b, 2: np.zeros((64, 5, 4), np.float16), 3: kept}
// PY: rows = [((a * b - a) + rest) * mask for mask in np.tri(4, dtype=np.float16)]
// PY: want = {2: np.stack([*rows, a * np.float16(3) * np.float16(7)], 1), 3: kept[:, ::-1]}
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer A { f16vec4 as[]; };
layout(binding = 1) readonly buffer B { f16vec4 bs[]; };
layout(binding = 2) buffer Out { f16vec4 results[][5]; };
layout(binding = 3) buffer Moved { f16vec4 moved[]; };

#define COMPUTE(row, type, lanes) { \
    type a = as[i].lanes, b = bs[i].lanes; \
    precise type result = (a * b - a) + ((a + 1024.0hf) - 1024.0hf); \
    results[i][row].lanes = result; \
  }

void main() {
  const uint i = gl_GlobalInvocationID.x;
  COMPUTE(0, float16_t, x)
  COMPUTE(1, f16vec2, xy)
  COMPUTE(2, f16vec3, xyz)
  COMPUTE(3, f16vec4, xyzw)
  precise f16mat2 product = f16mat2(as[i]) * 3.0hf * 7.0hf;
  results[i][4] = f16vec4(product);
  moved[i] = moved[i].wzyx;
}
