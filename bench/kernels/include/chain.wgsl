// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Applies advance() to a 64-bit value many times over.
#include "words.wgsl"
@group(0) @binding(0) var<storage> pairs: array<Wide>;
@group(0) @binding(1) var<storage, read_write> results: array<Wide>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn k(@builtin(global_invocation_id) id: vec3u) {
  var x = pairs[2 * id.x];
  let y = pairs[2 * id.x + 1];
  for (var n = 0; n < STEPS; n++) {
    x = advance(x, y);
  }
  results[id.x] = x;
}
