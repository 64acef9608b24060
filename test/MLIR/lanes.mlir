// Lanes moved through bitcasts, slices, scans, masks, a byte view and a transposing read.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// RUN: %check --stock
// PY: a, i = ints(64, 8, 6), np.arange(8)[:, None]
// PY: t = a.reshape(8, 2, 3).transpose(0, 2, 1).reshape(8, 6)
// PY: swapped = (t.view(np.uint8) << 4 | t.view(np.uint8) >> 4).view(np.int64)
// PY: r = np.concatenate([swapped[:, :3], swapped[:, 1:4].cumsum(1)], 1)
// PY: r[:, 0] = np.where(np.arange(6) < i, a, 2**63 - 1).min(1)
// PY: r[1], r[2] = a[1], t[2]
// PY: args, want = [a], {0: r}
gpu.module @m {
gpu.func @k(%a: memref<8x6xi64>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i64
  %v = vector.load %a[%i, %c0] : memref<8x6xi64>, vector<6xi64>
  %bytes = memref.alloca() : memref<56xi8>
  %row = memref.view %bytes[%c8][] : memref<56xi8> to memref<6xi64>
  vector.store %v, %row[%c0] : memref<6xi64>, vector<6xi64>
  %tile = memref.expand_shape %row [[0, 1]] output_shape [2, 3] : memref<6xi64> into memref<2x3xi64>
  %turned = vector.transfer_read %tile[%c0, %c0], %zero
      {permutation_map = affine_map<(r, c) -> (c, r)>} : memref<2x3xi64>, vector<3x2xi64>
  %t = vector.shape_cast %turned : vector<3x2xi64> to vector<6xi64>

  %nibbles = vector.bitcast %t : vector<6xi64> to vector<96xi4>
  %low, %high = vector.deinterleave %nibbles : vector<96xi4> -> vector<48xi4>
  %mixed = vector.interleave %high, %low : vector<48xi4> -> vector<96xi4>
  %swapped = vector.bitcast %mixed : vector<96xi4> to vector<6xi64>
  %part = vector.extract_strided_slice %swapped {offsets = [1], sizes = [3], strides = [1]}
      : vector<6xi64> to vector<3xi64>
  %start = arith.constant dense<0> : vector<i64>
  %sums, %last = vector.scan <add>, %part, %start {inclusive = true, reduction_dim = 0}
      : vector<3xi64>, vector<i64>
  %joined = vector.insert_strided_slice %sums, %swapped {offsets = [3], strides = [1]}
      : vector<3xi64> into vector<6xi64>
  %mask = vector.create_mask %i : vector<6xi1>
  %least = vector.mask %mask { vector.reduction <minsi>, %v : vector<6xi64> into i64 }
      : vector<6xi1> -> i64
  %all = vector.insert %least, %joined[0] : i64 into vector<6xi64>

  %r = scf.index_switch %i -> vector<6xi64>
  case 1 { scf.yield %v : vector<6xi64> }
  case 2 { scf.yield %t : vector<6xi64> }
  default { scf.yield %all : vector<6xi64> }
  vector.store %r, %a[%i, %c0] : memref<8x6xi64>, vector<6xi64>
  gpu.return
}
}
