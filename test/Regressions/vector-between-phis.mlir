// lavapipe 22.3 loses a vector that goes from phi to phi through an inner loop.
//
// RUN: spvfit run %s --on llvmpipe --capabilities Int8,Int64 --global 4 -a i128:1,-1,2,-2 -a zeros:16 | FileCheck %s
// CHECK: : 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1{{$}}
gpu.module @m {
  gpu.func @k(%in: memref<4xi128>, %out: memref<16xi8>) kernel {
    %id = gpu.global_id x
    %loaded = memref.load %in[%id] : memref<4xi128>
    %ones = arith.constant dense<1> : vector<4xi8>
    %none = arith.constant 0 : i8
    cf.br ^outer(%loaded, %ones, %none : i128, vector<4xi8>, i8)
  ^outer(%a: i128, %b: vector<4xi8>, %c: i8):
    cf.br ^inner(%a, %b, %c : i128, vector<4xi8>, i8)
  ^inner(%value: i128, %vector: vector<4xi8>, %trips: i8):
    %key = arith.constant 1 : i32
    cf.switch %key : i32, [default: ^done, 0: ^never, 1: ^count]
  ^never:
    %false = arith.constant false
    cf.cond_br %false, ^inner(%value, %vector, %trips : i128, vector<4xi8>, i8), ^done
  ^count:
    %one = arith.constant 1 : i8
    %next = arith.addi %trips, %one : i8
    %zero = arith.constant 0 : i16
    %low = arith.trunci %value : i128 to i16
    %isPositive = arith.cmpi sle, %zero, %low : i16
    %limit = arith.constant 4 : i8
    %isEarly = arith.cmpi ult, %next, %limit : i8
    %goesOn = arith.andi %isPositive, %isEarly : i1
    cf.cond_br %goesOn, ^outer(%value, %vector, %next : i128, vector<4xi8>, i8), ^done
  ^done:
    %c4 = arith.constant 4 : index
    %at = arith.muli %id, %c4 : index
    vector.store %vector, %out[%at] : memref<16xi8>, vector<4xi8>
    gpu.return
  }
}
