# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints LLVM IR that applies every integer operation to one type.

    operations.py WIDTH LANES [GROUP...]

LANES is 0 for a scalar. Each group of operations is one kernel.
"""

import sys

width, lanes = int(sys.argv[1]), int(sys.argv[2])
count = max(lanes, 1)


def shaped(element):
    return f"<{lanes} x {element}>" if lanes else element


T = shaped(f"i{width}")
B = shaped("i1")


def constant(value):
    value %= 1 << width
    return f"splat (i{width} {value})" if lanes else str(value)


class Kernel:
    def __init__(self):
        self.lines = []
        self.offset = 0
        stride = (width * count + 7) // 8
        for position, name in enumerate("abc"):
            at = self.let(f"getelementptr [{stride} x i8], ptr addrspace(1) %in, i64 %id")
            at = self.let(f"getelementptr i8, ptr addrspace(1) {at}, i64 {position * 64 * stride}")
            # Through whole bytes: a load of other sizes needs zeros in the spare bits.
            value = self.let(f"load i{stride * 8}, ptr addrspace(1) {at}, align 1") \
                if stride <= 128 and width * count % 8 else None
            if value:
                value = self.let(f"trunc i{stride * 8} {value} to i{width * count}")
                self.lines.append(f"%{name} = bitcast i{width * count} {value} to {T}")
            else:
                self.lines.append(f"%{name} = load {T}, ptr addrspace(1) {at}, align 1")

    def let(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def call(self, name, *operands, result=T, extra=""):
        return self.let(f"call {result} @llvm.{name}("
                        + ", ".join(f"{T} {operand}" for operand in operands) + extra + ")")

    def keep(self, value, element=f"i{width}", length=lanes):
        """Stores a result, in whole words for each lane."""
        def of(scalar):
            return f"<{length} x {scalar}>" if length else scalar
        bits = {"float": 32, "half": 16}.get(element) or int(element[1:])
        whole = -(-bits // 32) * 32
        if element[0] != "i":
            value = self.let(f"bitcast {of(element)} {value} to {of(f'i{bits}')}")
        if whole != bits:
            value = self.let(f"zext {of(f'i{bits}')} {value} to {of(f'i{whole}')}")
        size = whole // 8 * max(length, 1)
        at = self.let(f"getelementptr [{size} x i8], ptr addrspace(1) %out, i64 %id")
        at = self.let(f"getelementptr i8, ptr addrspace(1) {at}, i64 {self.offset}")
        self.lines.append(f"store {of(f'i{whole}')} {value}, ptr addrspace(1) {at}, align 4")
        self.offset += 64 * size

    def replace(self, value, bad, good):
        is_bad = self.let(f"icmp eq {T} {value}, {constant(bad)}")
        return self.let(f"select {B} {is_bad}, {T} {constant(good)}, {T} {value}")


def arithmetic(k):
    for op in "add sub mul and or xor".split():
        k.keep(k.let(f"{op} {T} %a, %b"))
    # The sum leaves dirty bits, which the next operation must not see.
    dirty = k.let(f"add {T} %a, %c")
    for predicate in "eq ne ult ule ugt uge slt sle sgt sge".split():
        k.keep(k.let(f"icmp {predicate} {T} {dirty}, %b"), "i1")
    for name in "umin umax smin smax".split():
        k.keep(k.call(name, dirty, "%b"))
    for name in "ucmp scmp".split():
        k.keep(k.call(name, dirty, "%b", result=shaped("i8")), "i8")
    k.keep(k.call("abs", dirty, extra=", i1 false"))


def overflow(k):
    for name in "uadd.sat sadd.sat usub.sat ssub.sat".split():
        k.keep(k.call(name, "%a", "%b"))
    pair = f"{{ {T}, {B} }}"
    small = k.let(f"ashr {T} %b, {constant(width - width // 4 - 1)}")
    for name in "uadd sadd usub ssub umul smul".split():
        both = k.call(f"{name}.with.overflow", "%a", small if "mul" in name else "%b", result=pair)
        k.keep(k.let(f"extractvalue {pair} {both}, 0"))
        k.keep(k.let(f"extractvalue {pair} {both}, 1"), "i1")


def amount(k):
    mask = (1 << width.bit_length()) - 1
    return k.call("umin", k.let(f"and {T} %c, {constant(mask)}"), constant(width - 1))


def bits(k):
    by = amount(k)
    for op in "shl lshr ashr".split():
        k.keep(k.let(f"{op} {T} %a, {by}"))
        k.keep(k.let(f"{op} {T} %a, {constant(width // 3)}"))
    for name in "ushl.sat sshl.sat".split():
        k.keep(k.call(name, "%a", by))
    for name in "fshl fshr".split():
        k.keep(k.call(name, "%a", "%b", "%c"))
    for name in "ctlz cttz".split():
        k.keep(k.call(name, "%a", extra=", i1 false"))
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (width % 16 == 0):
        k.keep(k.call(name, "%a"))


def division(k):
    divisor = k.replace(k.let(f"ashr {T} %b, {amount(k)}"), 0, 1)
    dividend = k.replace("%a", 1 << (width - 1), 0)
    for op in "udiv urem".split():
        k.keep(k.let(f"{op} {T} %a, {divisor}"))
    for op in "sdiv srem".split():
        k.keep(k.let(f"{op} {T} {dividend}, {divisor}"))
    for op, by in [("udiv", 7), ("urem", 10), ("sdiv", -3), ("udiv", 0x123456789ABCDEF01)]:
        if by % (1 << width):
            k.keep(k.let(f"{op} {T} {dividend}, {constant(by)}"))


def conversion(k):
    for other in {1, 8, 24, 32, 64, 100} - {width}:
        for op in ["trunc"] if other < width else ["zext", "sext"]:
            k.keep(k.let(f"{op} {T} %a to {shaped(f'i{other}')}"), f"i{other}")
    scaled = k.let(f"ashr {T} %a, {amount(k)}")
    # A conversion that the device does itself has the device's rounding.
    if width in (32, 64):
        scaled = k.let(f"and {T} {scaled}, {constant(0xFFFFFF << 5)}")
    if width > 127:
        scaled = k.let(f"lshr {T} {scaled}, {constant(width - 126)}")
    F = shaped("float")
    for op in "uitofp sitofp".split():
        if width <= 128:  # LLVM cannot do wider ones on the CPU.
            k.keep(k.let(f"{op} {T} {scaled} to {shaped('half')}"), "half")
        number = k.let(f"{op} {T} {scaled} to {F}")
        k.keep(number, "float")
    small, large = (k.let(f"fmul {F} {number}, " + (f"splat (float {by})" if lanes else by))
                    for by in ("0.25", "2.0"))
    k.keep(k.let(f"fptosi {F} {small} to {T}"))
    k.keep(k.let(f"fptoui {F} " + k.let(f"call {F} @llvm.fabs({F} {small})") + f" to {T}"))
    if width <= 128:
        for name in "fptosi.sat fptoui.sat".split():
            k.keep(k.let(f"call {T} @llvm.{name}({F} {large})"))


def vector(k):
    element = f"i{width}"
    index = k.let(f"urem i64 {k.let('mul i64 %id, 37')}, {lanes}")
    lane = k.let(f"extractelement {T} %a, i64 {index}")
    k.keep(lane, length=0)
    k.keep(k.let(f"insertelement {T} %b, {element} {lane}, i64 {index}"))
    k.keep(k.let(f"insertelement {T} %b, {element} {lane}, i8 0"))
    picks = ", ".join(f"i32 {(7 * i + 1) % (2 * lanes)}" for i in range(5))
    k.keep(k.let(f"shufflevector {T} %a, {T} %b, <5 x i32> <{picks}>"), length=5)
    is_odd = k.let("trunc i64 %id to i1")
    k.keep(k.let(f"select i1 {is_odd}, {T} %a, {T} %b"))
    for name in "add mul and or xor umin umax smin smax".split():
        k.keep(k.call(f"vector.reduce.{name}", "%a", result=element), length=0)
    k.keep(k.let(f"bitcast {T} %c to <{width} x i{lanes}>"), f"i{lanes}", width)


groups = {group.__name__: group for group in (arithmetic, overflow, bits, division, conversion)}
if lanes:
    groups["vector"] = vector
print('target triple = "spir64-unknown-unknown"')
print("declare spir_func i64 @_Z13get_global_idj(i32)")
for name in sys.argv[3:] or groups:
    kernel = Kernel()
    groups[name](kernel)
    print(f"define spir_kernel void @{name}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{")
    print("  %id = call spir_func i64 @_Z13get_global_idj(i32 0)")
    print("".join(f"  {line}\n" for line in kernel.lines) + "  ret void\n}")
