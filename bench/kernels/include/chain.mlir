// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Applies a step, which makes %next from %x and %y, many times over. Upstream's emulation converts
// neither a kernel's arguments nor a loop's, so both hold words.
// ARGUMENTS: %pairs: memref<?xvector<4xi32>>, %results: memref<?xvector<2xi32>>
%pair = memref.load %pairs[%i] : memref<?xvector<4xi32>>
%start0 = vector.extract %pair[0] : i32 from vector<4xi32>
%start1 = vector.extract %pair[1] : i32 from vector<4xi32>
%y0 = vector.extract %pair[2] : i32 from vector<4xi32>
%y1 = vector.extract %pair[3] : i32 from vector<4xi32>
%y_low = arith.extui %y0 : i32 to i64
%y_top = arith.extui %y1 : i32 to i64
%y_high = arith.shli %y_top, %word_bits : i64
%y = arith.ori %y_high, %y_low : i64
%steps = arith.constant $STEPS : index
%end:2 = scf.for %n = %c0 to %steps step %c1 iter_args(%x0 = %start0, %x1 = %start1) -> (i32, i32) {
  %x_low = arith.extui %x0 : i32 to i64
  %x_top = arith.extui %x1 : i32 to i64
  %x_high = arith.shli %x_top, %word_bits : i64
  %x = arith.ori %x_high, %x_low : i64
$STEP
  %next_top = arith.shrui %next, %word_bits : i64
  %next0 = arith.trunci %next : i64 to i32
  %next1 = arith.trunci %next_top : i64 to i32
  scf.yield %next0, %next1 : i32, i32
}
%result = vector.from_elements %end#0, %end#1 : vector<2xi32>
memref.store %result, %results[%i] : memref<?xvector<2xi32>>
