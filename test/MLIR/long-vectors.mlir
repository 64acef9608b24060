// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// RUN: %check --stock
// PY: a = np.float32(ints(5, 8, 3, 3))
// PY: args, want = [a], {0: a @ a + (a * a + a).transpose(0, 2, 1)}
gpu.module @m {
gpu.func @k(%a: memref<8x3x3xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %m = vector.load %a[%i, %c0, %c0] : memref<8x3x3xf32>, vector<3x3xf32>
  %f = vector.fma %m, %m, %m : vector<3x3xf32>
  %t = vector.transpose %f, [1, 0] : vector<3x3xf32> to vector<3x3xf32>
  %r = vector.contract {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>]}
      %m, %m, %t : vector<3x3xf32>, vector<3x3xf32> into vector<3x3xf32>
  vector.store %r, %a[%i, %c0, %c0] : memref<8x3x3xf32>, vector<3x3xf32>
  gpu.return
}
}
