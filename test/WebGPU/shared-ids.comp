// Two constants with one id, as GLSL has when a workgroup's size is also named. WGSL allows one.
// RUN: %run %s
// PY: constants = {0: 4}
// PY: buffers = {0: np.zeros(5, np.uint32)}
// PY: want = {0: np.uint32([44, 44, 44, 44, 0])}
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const int named = 32;
layout(binding = 0) buffer Out { uint results[]; };

void main() { results[gl_LocalInvocationIndex] = 10 * named + gl_WorkGroupSize.x; }
