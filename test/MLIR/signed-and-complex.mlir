// Signed, unsigned and complex types have the bytes of the plain ones.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: a, z = np.uint8(ints(8, 8)), ints(6, 8) + 1j * ints(6, 8)
// PY: args = [a, np.zeros(8, np.int64), z, np.zeros((8, 2), np.complex64), np.zeros((8, 2), np.float16), np.int64([-5])]
// PY: product = z * np.array([1 + 2j, 3 - 1j])[np.arange(8) % 2] + (0.5 - 1j)
// PY: want = {1: np.int64(a) * -5 + np.array([200, 3])[np.arange(8) % 2], 3: np.complex64(np.stack([product, np.full(8, 2 + 4j)], 1)), 4: np.float16(np.stack([z.real, -z.imag], 1))}
gpu.module @m {
memref.global "private" constant @offsets : memref<2xui8> = dense<[200, 3]>
memref.global "private" constant @factors : memref<2xcomplex<f64>> = dense<[(1.0, 2.0), (3.0, -1.0)]>
memref.global "private" constant @same : memref<8xcomplex<f32>> = dense<(2.0, 4.0)>
gpu.func @k(%a: memref<8xui8>, %scaled: memref<8xsi64>, %z: memref<8xcomplex<f64>>,
            %out: memref<8x2xcomplex<f32>>, %halves: memref<8xcomplex<f16>>, %scale: si64)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %parity = arith.andi %i, %c1 : index
  %u = memref.load %a[%i] : memref<8xui8>
  %byte = builtin.unrealized_conversion_cast %u : ui8 to i8
  %wide = arith.extui %byte : i8 to i64
  %factor = builtin.unrealized_conversion_cast %scale : si64 to i64
  %offsets = memref.get_global @offsets : memref<2xui8>
  %entry = memref.load %offsets[%parity] : memref<2xui8>
  %position = index.castu %entry : ui8 to index
  %offset = arith.index_castui %position : index to i64
  %0 = arith.muli %wide, %factor : i64
  %1 = arith.addi %0, %offset : i64
  %signed = builtin.unrealized_conversion_cast %1 : i64 to si64
  memref.store %signed, %scaled[%i] : memref<8xsi64>

  %x = memref.load %z[%i] : memref<8xcomplex<f64>>
  %factors = memref.get_global @factors : memref<2xcomplex<f64>>
  %y = memref.load %factors[%parity] : memref<2xcomplex<f64>>
  %start = complex.constant [0.5, -1.0] : complex<f64>
  %sum = scf.for %t = %c0 to %c1 step %c1 iter_args(%so_far = %start) -> complex<f64> {
    %product = complex.mul %x, %y : complex<f64>
    %next = complex.add %so_far, %product : complex<f64>
    scf.yield %next : complex<f64>
  }
  %re = complex.re %sum : complex<f64>
  %im = complex.im %sum : complex<f64>
  %re32 = arith.truncf %re : f64 to f32
  %im32 = arith.truncf %im : f64 to f32
  %single = complex.create %re32, %im32 : complex<f32>
  %bits = complex.bitcast %single : complex<f32> to i64
  %back = complex.bitcast %bits : i64 to complex<f32>
  memref.store %back, %out[%i, %c0] : memref<8x2xcomplex<f32>>
  %same = memref.get_global @same : memref<8xcomplex<f32>>
  %one = memref.load %same[%i] : memref<8xcomplex<f32>>
  memref.store %one, %out[%i, %c1] : memref<8x2xcomplex<f32>>

  %mirrored = complex.conj %x : complex<f64>
  %a64 = complex.re %mirrored : complex<f64>
  %b64 = complex.im %mirrored : complex<f64>
  %a16 = arith.truncf %a64 : f64 to f16
  %b16 = arith.truncf %b64 : f64 to f16
  %half = complex.create %a16, %b16 : complex<f16>
  memref.store %half, %halves[%i] : memref<8xcomplex<f16>>
  gpu.return
}
}
