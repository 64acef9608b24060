// Math functions come out of the pass in a form that upstream's conversion takes.
// RUN: %check --stock
// RUN: %check --on llvmpipe
// PY: singles = np.float32([0.25, 1, 4, 16, 64, 2.0 ** -126, 2.0 ** 100, np.inf])
// PY: doubles = np.float64([1, 10, 100, 1e3, 1e5, 1e10, 1e15, 1e22])
// PY: args = [singles, np.zeros(8, np.float32), doubles, np.int32([0, 1, 2, 3, 4, 5, 6, 7])]
// PY: want = {0: np.log2(singles), 1: np.float32([0.5, 1, 2, 4, 8, 2.0 ** -63, 2.0 ** 50, np.inf]),
// PY:         2: np.float64([0, 1, 2, 3, 5, 10, 15, 22]) ** np.arange(8)}
gpu.module @m {
gpu.func @k(%singles: memref<8xf32>, %roots: memref<8xf32>, %doubles: memref<8xf64>,
            %exponents: memref<8xi32>)
    kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %singles[%i] : memref<8xf32>
  %bits = math.log2 %x : f32
  memref.store %bits, %singles[%i] : memref<8xf32>
  %root = math.sqrt %x : f32
  memref.store %root, %roots[%i] : memref<8xf32>
  %y = memref.load %doubles[%i] : memref<8xf64>
  %n = memref.load %exponents[%i] : memref<8xi32>
  %digits = math.log10 %y : f64
  %power = math.fpowi %digits, %n : f64, i32
  memref.store %power, %doubles[%i] : memref<8xf64>
  gpu.return
}
}
