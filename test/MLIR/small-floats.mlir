// Scaled 4-bit floats, an 8-bit format without -0, a fused outer product, a sum of halves in a loop,
// and doubles.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// RUN: %check --stock
// PY: codes, scales = np.int64([1, 15, 7, 8, 2, 11, 5, 6]), np.uint8([127, 130, 2, 200, 252, 126, 90, 128])
// PY: values = np.array([0, .5, 1, 1.5, 2, 3, 4, 6, -0., -.5, -1, -1.5, -2, -3, -4, -6])[codes]
// PY: halves = np.float16(1 + ints(10, 8) / 1024)
// PY: doubles = ints(60, 8) / 3
// PY: args = [nibbles(codes), scales, np.zeros(8, np.float32), np.zeros(8, np.uint8), halves, doubles]
// PY: total = fused = np.float16(halves.astype(float) ** 2 - halves)
// PY: for _ in range(40): total = total + halves
// PY: want = {0: nibbles(codes ^ 8), 2: np.float32(values * 2.0 ** (scales - 127.0)),
// PY:         3: np.uint8([0x38, 0xD4, 0x54, 0, 0x40, 0xC4, 0x4C, 0x50]), 4: total,
// PY:         5: np.floor(np.sqrt(abs(doubles)) * 0.1) / doubles}
gpu.module @m {
gpu.func @k(%codes: memref<8xf4E2M1FN>, %scales: memref<8xf8E8M0FNU>, %wide: memref<8xf32>,
            %bytes: memref<8xf8E4M3FNUZ>, %halves: memref<8xf16>, %doubles: memref<8xf64>)
    kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
  %i = gpu.thread_id x
  %code = memref.load %codes[%i] : memref<8xf4E2M1FN>
  %scale = memref.load %scales[%i] : memref<8xf8E8M0FNU>
  %scaled = arith.scaling_extf %code, %scale : f4E2M1FN, f8E8M0FNU to f32
  memref.store %scaled, %wide[%i] : memref<8xf32>
  %back = arith.scaling_truncf %scaled, %scale : f32, f8E8M0FNU to f4E2M1FN
  %negated = arith.negf %back : f4E2M1FN
  memref.store %negated, %codes[%i] : memref<8xf4E2M1FN>
  %byte = arith.extf %code : f4E2M1FN to f8E4M3FNUZ
  memref.store %byte, %bytes[%i] : memref<8xf8E4M3FNUZ>

  %half = memref.load %halves[%i] : memref<8xf16>
  %minus = arith.negf %half : f16
  %factors = vector.broadcast %half : f16 to vector<2xf16>
  %addends = vector.broadcast %minus : f16 to vector<2x2xf16>
  %product = vector.outerproduct %factors, %factors, %addends : vector<2xf16>, vector<2xf16>
  %fused = vector.extract %product[1, 0] : f16 from vector<2x2xf16>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %total = scf.for %trip = %c0 to %c40 step %c1 iter_args(%sum = %fused) -> f16 {
    %next = arith.addf %sum, %half : f16
    scf.yield %next : f16
  }
  memref.store %total, %halves[%i] : memref<8xf16>

  %double = memref.load %doubles[%i] : memref<8xf64>
  %size = math.absf %double : f64
  %root = math.sqrt %size : f64
  %tenth = arith.constant 0.1 : f64
  %part = arith.mulf %root, %tenth : f64
  %whole = math.floor %part : f64
  %quotient = arith.divf %whole, %double : f64
  memref.store %quotient, %doubles[%i] : memref<8xf64>
  gpu.return
}
}
