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
gpu.module @double {
gpu.func @k(%x: f64) kernel {
  // expected-error @+1 {{f64 needs the Float64 capability}}
  %y = arith.addf %x, %x : f64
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
