// RUN: %opt %s --pass-pipeline='builtin.module(spvfit-legalize)' --allow-unregistered-dialect \
// RUN:   --split-input-file --verify-diagnostics
// RUN: %refused spvfit %s | FileCheck %s
// CHECK: refusals.mlir:[[@LINE+4]]:3: error: cannot compile 'other.use' on 'i64'
gpu.module @unknown {
gpu.func @k(%x: i64) kernel {
  // expected-error @+1 {{spvfit does not know this operation}}
  "other.use"(%x) : (i64) -> ()
  gpu.return
}
}

// -----
gpu.module @large_index {
gpu.func @k() kernel {
  // expected-error @+1 {{5000000000 does not fit a 32-bit index}}
  %c = arith.constant 5000000000 : index
  gpu.return
}
}

// -----

gpu.module @wide_atomic {
gpu.func @k(%m: memref<i64>, %x: i64) kernel {
  // expected-error @+1 {{the target lacks Int64Atomics}}
  %y = memref.atomic_rmw maxs %x, %m[] : (i64, memref<i64>) -> i64
  gpu.return
}
}

// -----
gpu.module @carried_allocation {
gpu.func @k(%first: memref<i32>, %n: index) kernel {
  %r = scf.for %i = %n to %n step %n iter_args(%old = %first) -> memref<i32> {
    // expected-error @+1 {{a later trip of the loop uses it}}
    %new = memref.alloc() : memref<i32>
    memref.copy %old, %new : memref<i32> to memref<i32>
    scf.yield %new : memref<i32>
  }
  gpu.return
}
}

// -----
gpu.module @carried_view {
gpu.func @k(%first: memref<1xi32>, %again: i1) kernel {
  cf.br ^loop(%first : memref<1xi32>)
^loop(%old: memref<1xi32>):
  // expected-error @+1 {{a later trip of the loop uses it}}
  %new = memref.alloca() : memref<2xi32>
  %view = memref.subview %new[0] [1] [1] : memref<2xi32> to memref<1xi32>
  memref.copy %old, %view : memref<1xi32> to memref<1xi32>
  cf.cond_br %again, ^loop(%view : memref<1xi32>), ^done
^done:
  gpu.return
}
}

// -----
gpu.module @regrouping_read {
gpu.func @k(%m: memref<8xi8>, %i: index, %padding: i8) kernel {
  // expected-error @+1 {{not made of the memref's elements}}
  %v = vector.transfer_read %m[%i], %padding : memref<8xi8>, vector<2xi32>
  gpu.return
}
}

// -----
gpu.module @regrouping_write {
gpu.func @k(%m: memref<8xvector<3xi8>>, %i: index, %v: vector<6xi8>) kernel {
  // expected-error @+1 {{not made of the memref's elements}}
  vector.transfer_write %v, %m[%i] : vector<6xi8>, memref<8xvector<3xi8>>
  gpu.return
}
}

// -----
gpu.module @constant_memref {
gpu.func @k() kernel {
  // expected-error @+1 {{write it as a memref.global}}
  %m = arith.constant dense<[1, 2]> : memref<2xi32>
  gpu.return
}
}

// -----
gpu.module @recursion {
func.func @f() {
  // expected-error @+1 {{SPIR-V has no recursion}}
  call @f() : () -> ()
  return
}
}
