// Views with dynamic layouts through loops, branches, selects and a function's result.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: a, b = np.int16(ints(16, 8, 6)), np.int16(ints(16, 48))
// PY: args = [a, b, np.zeros((8, 4), np.int16)]
// PY: i = np.arange(8)
// PY: walked = a[i, i % 3 + 1]
// PY: chosen = np.where(i % 2, a[i, 1], b[i + 2])
// PY: want = {2: np.int16(np.stack([walked, chosen, np.where(i % 2, 6, 5), a[i, 5] + 7 * (i % 2)], 1))}
!row = memref<?xi16, strided<[?], offset: ?>>
gpu.module @m {
func.func private @rest(%row: !row) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %row, %c0 : !row
  %less = arith.subi %size, %c1 : index
  %rest = memref.subview %row[1] [%less] [1] : !row to !row
  return %rest : !row
}
gpu.func @k(%a: memref<8x6xi16>, %b: memref<48xi16>, %out: memref<8x4xi16>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %own = memref.subview %a[%i, 0] [1, 6] [1, 1] : memref<8x6xi16> to memref<6xi16, strided<[1], offset: ?>>
  %row = memref.cast %own : memref<6xi16, strided<[1], offset: ?>> to !row
  %trips = arith.remui %i, %c3 : index
  %walked = scf.for %t = %c0 to %trips step %c1 iter_args(%at = %row) -> !row {
    %next = func.call @rest(%at) : (!row) -> !row
    scf.yield %next : !row
  }
  %x = memref.load %walked[%c1] : !row
  memref.store %x, %out[%i, %c0] : memref<8x4xi16>

  %odd = arith.index_cast %i : index to i1
  %evens = memref.subview %b[%i] [5] [2] : memref<48xi16> to memref<5xi16, strided<[2], offset: ?>>
  %other = memref.cast %evens : memref<5xi16, strided<[2], offset: ?>> to !row
  %again = memref.cast %own : memref<6xi16, strided<[1], offset: ?>> to !row
  %chosen = scf.if %odd -> !row { scf.yield %again : !row } else { scf.yield %other : !row }
  %y = memref.load %chosen[%c1] : !row
  memref.store %y, %out[%i, %c1] : memref<8x4xi16>
  %selected = arith.select %odd, %again, %other : !row
  %size = memref.dim %selected, %c0 : !row
  %size16 = arith.index_cast %size : index to i16
  memref.store %size16, %out[%i, %c2] : memref<8x4xi16>

  // Two halves of one allocation of bytes change places.
  %bytes = memref.alloca() : memref<8xi8>
  %c4 = arith.constant 4 : index
  %front = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi16>
  %back = memref.view %bytes[%c4][] : memref<8xi8> to memref<2xi16>
  %last = memref.load %own[%c5] : memref<6xi16, strided<[1], offset: ?>>
  memref.store %last, %front[%c1] : memref<2xi16>
  %seven = arith.constant 7 : i16
  %result:3 = scf.while (%from = %front, %to = %back, %more = %odd)
      : (memref<2xi16>, memref<2xi16>, i1) -> (memref<2xi16>, memref<2xi16>, i1) {
    scf.condition(%more) %from, %to, %more : memref<2xi16>, memref<2xi16>, i1
  } do {
  ^bb0(%from: memref<2xi16>, %to: memref<2xi16>, %more: i1):
    %old = memref.load %from[%c1] : memref<2xi16>
    %new = arith.addi %old, %seven : i16
    memref.store %new, %to[%c1] : memref<2xi16>
    %false = arith.constant false
    scf.yield %to, %from, %false : memref<2xi16>, memref<2xi16>, i1
  }
  %z = memref.load %result#0[%c1] : memref<2xi16>
  memref.store %z, %out[%i, %c3] : memref<8x4xi16>
  gpu.return
}
}
