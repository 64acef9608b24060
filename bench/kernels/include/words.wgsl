// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// 64-bit arithmetic for the direct versions in WGSL, on two words with the low one in x.
alias Wide = vec2u;

fn add(a: Wide, b: Wide) -> Wide {
  let low = a.x + b.x;
  return Wide(low, a.y + b.y + u32(low < b.x));
}
fn subtract(a: Wide, b: Wide) -> Wide { return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
fn atLeast(a: Wide, b: Wide) -> bool { return select((a.y > b.y), (a.x >= b.x), a.y == b.y); }

// WGSL has no high product, so this multiplies halves.
fn product(a: u32, b: u32) -> Wide {
  let first = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  let second = (a & 0xffff) * (b >> 16) + (first & 0xffff);
  return Wide(a * b, (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16));
}
fn multiply(a: Wide, b: Wide) -> Wide {
  let low = product(a.x, b.x);
  return Wide(low.x, low.y + a.y * b.x + a.x * b.y);
}
fn highProduct(a: Wide, b: Wide) -> Wide {
  let second = add(product(a.y, b.x), Wide(product(a.x, b.x).y, 0));
  let third = add(product(a.x, b.y), Wide(second.x, 0));
  return add(add(product(a.y, b.y), Wide(second.y, 0)), Wide(third.y, 0));
}

// For amounts of 1 to 31.
fn shiftDown(a: Wide, n: u32) -> Wide { return Wide((a.x >> n) | (a.y << (32 - n)), a.y >> n); }
// For amounts of 0 to 63. WGSL's own shifts take theirs modulo 32.
fn shiftRight(a: Wide, n: u32) -> Wide {
  let high = a.y >> n;
  return select(Wide((a.x >> n) | ((a.y << 1) << ~n), high), Wide(high, 0), n > 31);
}
