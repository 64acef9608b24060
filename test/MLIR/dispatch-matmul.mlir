// A product with packed i4 weights that start within a byte, in a compiler's own dispatch.
// RUN: %check --dispatch
// PY: x, w = ints(8, 2, 5), ints(4, 3 + 5 * 8 + 5)
// PY: args = [np.int8(np.append(x, [0, 0])), nibbles(w), np.zeros((2, 8), np.int32), np.int32([5, 8, 3])]
// PY: want = {2: np.int32(x @ w[3:-5].reshape(5, 8))}
!Weights = memref<?x?xi4, strided<[?, 1], offset: ?>>
func.func @k() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %0 = "flow.constant"() {ordinal = 0} : () -> i32
  %1 = "flow.constant"() {ordinal = 1} : () -> i32
  %2 = "flow.constant"() {ordinal = 2} : () -> i32
  %depth = arith.index_castui %0 : i32 to index
  %width = arith.index_castui %1 : i32 to index
  %offset = arith.index_castui %2 : i32 to index
  %x = "flow.subspan"(%c0, %depth) {binding = 0} : (index, index) -> memref<2x?xi8>
  %w = "flow.subspan"(%offset, %depth, %width) {binding = 1} : (index, index, index) -> !Weights
  %out = "flow.subspan"(%c0) {binding = 2} : (index) -> memref<2x8xi32>
  %j = gpu.thread_id x
  scf.for %i = %c0 to %c2 step %c1 {
    %total = scf.for %k = %c0 to %depth step %c1 iter_args(%sum = %zero) -> i32 {
      %a = memref.load %x[%i, %k] : memref<2x?xi8>
      %b = memref.load %w[%k, %j] : !Weights
      %wideA = arith.extsi %a : i8 to i32
      %wideB = arith.extsi %b : i4 to i32
      %product = arith.muli %wideA, %wideB : i32
      %next = arith.addi %sum, %product : i32
      scf.yield %next : i32
    }
    memref.store %total, %out[%i, %j] : memref<2x8xi32>
  }
  return
}
