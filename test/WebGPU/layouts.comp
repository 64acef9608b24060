// Push constants, two views of one binding, layouts that WGSL cannot declare, and atomics beside
// plain data.
// RUN: %run %s
// RUN: FileCheck %s < %t.json
// CHECK: "pushConstants": {
// CHECK-NEXT: "group": 0,
// CHECK-NEXT: "binding": 5
// RUN: %refused spvfit --check --target-env webgpu %t.in.spv | FileCheck %s --check-prefix=MISFIT
// MISFIT-DAG: 'Words' shares its binding with another variable
// MISFIT-DAG: 'Spaced' has a layout that the target cannot declare
// MISFIT-DAG: 'Mixed' gets atomics, and holds more than single integers
// MISFIT-DAG: the target has no OpIAddCarry
// MISFIT-DAG: WebGPU has no push constants
// PY: spaced = np.zeros((7, 4), np.float32)
// PY: spaced[:3, 0], spaced[3:5, :2] = [1, 2, 3], [[1, 2], [3, 4]]
// PY: padded = np.float32([2, 0, 0, 0, 1, 2, 3, 5, 1, 2, 3, 4])
// PY: buffers = {0: np.arange(8, dtype=np.uint32), 1: spaced, 2: np.float32([0, 0, 1, 2]), 3: padded, 4: np.zeros((4, 4), np.uint32), 5: np.uint32([0, 0, 0, 0, 2**32 - 2])}
// PY: i = np.arange(4)
// PY: want = {2: np.concatenate([np.uint32([4]), np.int32([-6]).view(np.uint32), np.float32([2, 4]).view(np.uint32)]),
// PY:         4: np.uint32(np.stack([3 * i + 1, i % 3 + 1 + 2, i >= 2, 2 + 3 + 5 + 3 + 6 + 0 * i], 1))}
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 1, std140) uniform Spaced { float floats[3]; layout(row_major) mat2 matrix; };
layout(binding = 2) buffer Mixed { uint count; int least; vec2 doubled; };
layout(binding = 3) readonly buffer Padded { float first; vec3 second; float third; mat2 last; } padded;
layout(binding = 4) writeonly buffer Out { uvec4 results[]; };
layout(push_constant) uniform Pushed { layout(offset = 16) uint addend; };
shared struct { float unused; uint sum; } tally;

void main() {
  const uint i = gl_GlobalInvocationID.x;
  atomicAdd(count, 1);
  atomicAdd(least, -int(i));
  if (i == 0) {
    doubled *= 2;
    tally.unused = 1;
    tally.sum = 0;
  }
  barrier();
  atomicAdd(tally.sum, i);
  barrier();
  uint carry;
  uaddCarry(addend, i, carry);
  results[i] = uvec4(words[i] + pairs[i].y, floats[i % 3] + matrix[1][0], carry,
                     padded.first + padded.second.z + padded.third + padded.last[1][0] + tally.sum);
}
