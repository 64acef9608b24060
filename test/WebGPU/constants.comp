// What WGSL would make an error of if it were a constant expression, and overrides.
// RUN: %run %s
// PY: constants = {0: 4, 1: -7, 2: 0, 3: 1}
// PY: buffers = {0: np.zeros(10, np.uint32), 1: np.float32([np.nan, 1 + 2**-12])}
// PY: want = {0: np.uint32([2**32 - 7, 5, 0x7F800000, 0xFF800000, 1, 0x7F7FFFFF, 6, 12, 0, 2**32 - 14])}
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int offset = 1;
layout(constant_id = 2) const uint divisor = 1;
layout(constant_id = 3) const bool isOn = false;
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 1) buffer In { float nan; float nearOne; };
shared uint cells[gl_WorkGroupSize.x * 2];
float limits[3] = {1.0 / 0.0, -1.0 / 0.0, 3.4028235e38};

void main() {
  const uint i = gl_LocalInvocationIndex;
  cells[i + gl_WorkGroupSize.x] = 3 * i;
  barrier();
  if (i != 0)
    return;
  results[0] = offset;
  results[1] = divisor != 0 ? results[0] / divisor : 5;
  results[2] = floatBitsToUint(limits[i]);
  results[3] = floatBitsToUint(limits[i + 1]);
  results[4] = uint(isnan(nan) && isOn);
  results[5] = floatBitsToUint(limits[i + 2]);
  results[6] = cells[6];
  results[7] = gl_WorkGroupSize.x * 3;
  // Fused, or with its terms reordered, this would not be zero.
  precise float rest = (nearOne * nearOne - (1 + exp2(-11.0))) + ((nearOne + 1e8) - 1e8);
  results[8] = floatBitsToUint(rest);
  results[9] = offset << 1;
  if (results[1] == 99)
    results[1] = results[2] / 0 + (results[3] << 40);
}
