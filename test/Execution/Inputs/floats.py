# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints LLVM IR that applies the exactly rounded operations to one float type.

    floats.py half|bfloat|float|double LANES
"""

import sys

element, lanes = sys.argv[1], int(sys.argv[2])
bits = {"float": 32, "double": 64}.get(element, 16)
lines = []
results = 0


def shaped(scalar):
    return f"<{lanes} x {scalar}>"


def let(text):
    lines.append(f"%v{len(lines)} = {text}")
    return f"%v{len(lines) - 1}"


def call(name, *operands):
    return let(f"call {T} @llvm.{name}(" + ", ".join(f"{T} {x}" for x in operands) + ")")


def keep(value, scalar=element):
    global results
    kind = shaped(scalar)
    if scalar[0] != "i":  # Devices differ in the bits of a NaN.
        is_nan = let(f"call {B} @llvm.is.fpclass({kind} {value}, i32 3)")
        value = let(f"select {B} {is_nan}, {kind} splat ({scalar} 7.0), {kind} {value}")
    at = let(f"getelementptr [{16 * lanes} x i8], ptr addrspace(1) %out, i64 %id")
    at = let(f"getelementptr i8, ptr addrspace(1) {at}, i64 {results * 64 * 16 * lanes}")
    lines.append(f"store {kind} {value}, ptr addrspace(1) {at}, align 8")
    results += 1


def operand(position):
    """Any bits, and a number that no f32 operation on two of them flushes or overflows."""
    at = let(f"getelementptr [{lanes} x i{bits}], ptr addrspace(1) %in, i64 %id")
    at = let(f"getelementptr i8, ptr addrspace(1) {at}, i64 {position * 8192}")
    raw = let(f"load {N}, ptr addrspace(1) {at}, align 2")
    tame = raw
    if element != "half":
        tame = let(f"and {N} {raw}, splat (i{bits} {~(0x7C << (bits - 8))})")
        tame = let(f"or {N} {tame}, splat (i{bits} {0x40 << (bits - 8)})")
    return let(f"bitcast {N} {raw} to {T}"), let(f"bitcast {N} {tame} to {T}")


T, N, B = shaped(element), shaped(f"i{bits}"), shaped("i1")
(raw_a, a), (raw_b, b) = operand(0), operand(1)
for op in "fadd", "fsub", "fmul":
    keep(let(f"{op} {T} {a}, {b}"))
keep(let(f"fsub {T} " + let(f"fmul {T} {a}, {a}") + f", {b}"))
# lavapipe 22.3 neither truncates nor rounds a double above 2^24.
for name in ["floor", "ceil"] + ["trunc", "round", "roundeven"] * (bits < 64):
    keep(call(name, a))
for name in "minimum", "maximum":
    keep(call(name, a, b))
for predicate in "oeq one olt oge ord ueq une ule ugt uno".split():
    keep(let(f"sext {B} " + let(f"fcmp {predicate} {T} {a}, {b}") + f" to {shaped('i8')}"), "i8")

keep(let(f"fneg {T} {a}"))
keep(call("fabs", a))
keep(call("copysign", raw_a, raw_b))
for name in "fptosi.sat", "fptoui.sat":
    for scalar in "i8", "i32", "i64":
        keep(let(f"call {shaped(scalar)} @llvm.{name}({T} {raw_a})"), scalar)
integer = let(f"bitcast {T} {raw_b} to {N}")
if bits == 16:
    keep(let(f"fpext {T} {raw_a} to {shaped('float')}"), "float")
    keep(let(f"sitofp {N} {integer} to {T}"))
elif element == "float":
    for small in "half", "bfloat":
        keep(let(f"fptrunc {T} {raw_a} to {shaped(small)}"), small)
else:
    keep(let(f"sitofp {N} {integer} to {T}"))
    keep(let(f"uitofp {N} {integer} to {T}"))
if bits > 16:
    pair = f"{{ {T}, {shaped('i32')} }}"
    keep(let(f"extractvalue {pair} " + let(f"call {pair} @llvm.frexp({T} {raw_a})") + ", 0"))
    power = let(f"sext {shaped('i9')} " + let(f"trunc {N} {integer} to {shaped('i9')}")
                + f" to {shaped('i32')}")
    keep(let(f"call {T} @llvm.ldexp({T} {raw_a}, {shaped('i32')} {power})"))
total = let(f"call {element} @llvm.vector.reduce.fadd({element} 1.0, {T} {a})")
keep(let(f"insertelement {T} {b}, {element} {total}, i32 0"))

print('target triple = "spir64-unknown-unknown"')
print("declare spir_func i64 @_Z13get_global_idj(i32)")
print("define spir_kernel void @floats(ptr addrspace(1) %in, ptr addrspace(1) %out) {")
print("  %id = call spir_func i64 @_Z13get_global_idj(i32 0)")
print("".join(f"  {line}\n" for line in lines) + "  ret void\n}")
