// Scattered, compressed, expanded, masked and transposed accesses, and an outer product.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: a, i, j = ints(64, 8 * 5).reshape(8, 5), np.arange(8)[:, None], np.arange(5)
// PY: on = (i >> j % 3) & 1 == 1
// PY: packed, spread = np.zeros((8, 5), np.int64), np.full((8, 5), 7)
// PY: for r in range(8): packed[r, :on[r].sum()] = a[r, on[r]]
// PY: for r in range(8): spread[r, on[r]] = a[r, :on[r].sum()]
// PY: args = [a, np.zeros((8, 5), np.int16), packed * 0, np.zeros((8, 5, 2), np.int64)]
// PY: want = {1: np.where(on, a, 0).astype(np.int16)[:, ::-1], 2: packed,
// PY:         3: spread[:, :, None] * np.where(on, a, 7)[:, None, :2]}
gpu.module @m {
gpu.func @k(%a: memref<8x5xi64>, %scattered: memref<8x5xi16>, %packed: memref<8x5xi64>,
            %products: memref<8x5x2xi64>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %sevens = arith.constant dense<7> : vector<5xi64>
  %places = arith.constant dense<[4, 3, 2, 1, 0]> : vector<5xi64>
  %tag = arith.index_cast %i : index to i3
  %one = vector.broadcast %tag : i3 to vector<1xi3>
  %bits = vector.bitcast %one : vector<1xi3> to vector<3xi1>
  %on = vector.shuffle %bits, %bits [0, 1, 2, 0, 1] : vector<3xi1>, vector<3xi1>

  %row = vector.maskedload %a[%i, %c0], %on, %sevens
      : memref<8x5xi64>, vector<5xi1>, vector<5xi64> into vector<5xi64>
  %shorts = arith.trunci %row : vector<5xi64> to vector<5xi16>
  vector.scatter %scattered[%i, %c0] [%places], %on, %shorts
      : memref<8x5xi16>, vector<5xi64>, vector<5xi1>, vector<5xi16>
  vector.compressstore %packed[%i, %c0], %on, %row : memref<8x5xi64>, vector<5xi1>, vector<5xi64>
  %spread = vector.expandload %a[%i, %c0], %on, %sevens
      : memref<8x5xi64>, vector<5xi1>, vector<5xi64> into vector<5xi64>

  %two = vector.extract_strided_slice %row {offsets = [0], sizes = [2], strides = [1]}
      : vector<5xi64> to vector<2xi64>
  %outer = vector.outerproduct %two, %spread : vector<2xi64>, vector<5xi64>
  vector.transfer_write %outer, %products[%i, %c0, %c0]
      {permutation_map = affine_map<(r, x, y) -> (y, x)>} : vector<2x5xi64>, memref<8x5x2xi64>
  gpu.return
}
}
