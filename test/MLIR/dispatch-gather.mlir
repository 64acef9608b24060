// A gather of i64 in a compiler's own dispatch, with an addend in two push constants.
// RUN: %check --dispatch
// RUN: spvfit-dispatch-dialect %s | FileCheck %s
// PY: table, rows = ints(64, 3 + 5 * 8), ints(64, 4) % 5
// PY: args = [table, rows, np.zeros(2 + 4 * 8, np.int64), np.int32([5, 8, 4, 3, 2, -7, 9])]
// PY: want = {2: np.append([0, 0], table[3:].reshape(5, 8)[rows] + (10 * 2**32 - 7))}
!Matrix = memref<?x?xi64, strided<[?, 1], offset: ?>>
func.func @k() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : i64
  %0 = "flow.constant"() {ordinal = 0} : () -> i32
  %1 = "flow.constant"() {ordinal = 1} : () -> i32
  %2 = "flow.constant"() {ordinal = 2} : () -> i32
  %3 = "flow.constant"() {ordinal = 3} : () -> i32
  %4 = "flow.constant"() {ordinal = 4} : () -> i32
  %5 = "flow.constant"() {ordinal = 5} : () -> i32
  %6 = "flow.constant"() {ordinal = 6} : () -> i32
  // A hint on a legal type stays.
  // CHECK: "flow.assume"({{.*}}) : (i32) -> i32
  %hinted = "flow.assume"(%0) : (i32) -> i32
  %height = arith.index_castui %hinted : i32 to index
  %width = arith.index_castui %1 : i32 to index
  %count = arith.index_castui %2 : i32 to index
  %from = arith.index_castui %3 : i32 to index
  %to = arith.index_castui %4 : i32 to index
  %low = arith.extui %5 : i32 to i64
  %high = arith.extui %6 : i32 to i64
  %shifted = arith.shli %high, %c32 : i64
  %joined = arith.ori %low, %shifted : i64
  %addend = "flow.assume"(%joined) : (i64) -> i64
  %span = "flow.subspan"(%from, %height, %width) {binding = 0} : (index, index, index) -> !Matrix
  %table = memref.assume_alignment %span, 8 : !Matrix
  %list = "flow.subspan"(%c0, %count) {binding = 1} : (index, index) -> memref<?xi64>
  %rows = "flow.assume"(%list) : (memref<?xi64>) -> memref<?xi64>
  %out = "flow.subspan"(%to, %count, %width) {binding = 2} : (index, index, index) -> !Matrix
  %column = gpu.thread_id x
  %end = memref.dim %out, %c0 : !Matrix
  scf.for %i = %c0 to %end step %c1 {
    %wide = memref.load %rows[%i] : memref<?xi64>
    %row = arith.index_cast %wide : i64 to index
    %x = memref.load %table[%row, %column] : !Matrix
    %sum = arith.addi %x, %addend : i64
    memref.store %sum, %out[%i, %column] : !Matrix
  }
  return
}
