// What SPIR-V's constructs can do and WGSL's cannot.
// RUN: %run %s
// PY: def model(i):
// PY:     x = 0
// PY:     for trip in range(6):
// PY:         key = (i + trip) % 5
// PY:         if key == 3: continue
// PY:         if key == 4 and trip > 2: return x + 1000
// PY:         x += {0: 11, 1: 10, 2: 0, 4: 100}[key] + 2
// PY:     n = 0
// PY:     while True:
// PY:         n += 1
// PY:         x += 0 if n % 2 else n
// PY:         if n >= i: return x
// PY: buffers = {0: np.zeros(8, np.uint32), 1: np.uint32([3])}
// PY: want = {0: np.uint32([model(i) + 3 * ((i + 1) % 8) for i in range(8)])}
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 1) buffer Trips { uint trips; };
shared uint cells[8];

uint model(uint i) {
  uint x = 0;
  for (uint trip = 0; trip < 6; ++trip) {
    switch ((i + trip) % 5) {
    case 0: x += 1;
    case 1: x += 10; break;
    case 2: break;
    case 3: continue;
    default:
      if (trip > 2) return x + 1000;
      x += 100;
    }
    x += 2;
  }
  uint n = 0;
  do {
    if (++n % 2 == 1) continue;
    x += n;
  } while (n < i);
  return x;
}

void exchange(inout uint total) {
  for (uint trip = 0; ; ++trip) {
    if (trip == trips) return;
    cells[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
    memoryBarrierShared();
    barrier();
    total += cells[(gl_LocalInvocationIndex + 1) % 8];
    barrier();
  }
}

void main() {
  uint total = model(gl_GlobalInvocationID.x);
  exchange(total);
  results[gl_GlobalInvocationID.x] = total;
  if (total == 0) trips = 0;
}
