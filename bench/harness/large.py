# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Generates one large function of 64-bit arithmetic, in LLVM IR, MLIR and SPIR-V assembly."""

import random
from abc import ABC, abstractmethod

from .sources import frame_mlir

AMOUNTS = (7, 13, 29, 41)
NUM_INPUTS = 4


class Writer(ABC):
    """The function starts from %in0, %in1..., and stores one result."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.numbers = 0

    def fresh(self) -> str:
        self.numbers += 1
        return f"%v{self.numbers}"

    def define(self, instruction: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    @abstractmethod
    def binary(self, operation: str, a: str, b: str) -> str:
        """Takes LLVM's name of the operation."""

    def amount(self, bits: int) -> str:
        return f"%by{bits}"

    @abstractmethod
    def diamond(self, a: str, b: str, c: str) -> str:
        """`a < b ? a + c ^ b : a * b - c`, with branches."""

    def arm(self, taken: bool, a: str, b: str, c: str) -> str:
        if taken:
            return self.binary("xor", self.binary("add", a, c), b)
        return self.binary("sub", self.binary("mul", a, b), c)

    @abstractmethod
    def finish(self, result: str) -> str:
        """The whole module."""


class LlvmWriter(Writer):
    def binary(self, operation: str, a: str, b: str) -> str:
        return self.define(f"{operation} i64 {a}, {b}")

    def amount(self, bits: int) -> str:
        return str(bits)

    def diamond(self, a: str, b: str, c: str) -> str:
        less = self.define(f"icmp ult i64 {a}, {b}")
        yes, no, merge = self.fresh(), self.fresh(), self.fresh()
        self.lines.append(f"br i1 {less}, label {yes}, label {no}")
        incoming = []
        for label in yes, no:
            self.lines.append(f"{label[1:]}:")
            incoming.append(f"[{self.arm(label == yes, a, b, c)}, {label}]")
            self.lines.append(f"br label {merge}")
        self.lines.append(f"{merge[1:]}:")
        return self.define(f"phi i64 {', '.join(incoming)}")

    def finish(self, result: str) -> str:
        loads = [f"%at{n} = getelementptr i64, ptr addrspace(1) %data, i32 {n}\n"
                 f"%in{n} = load i64, ptr addrspace(1) %at{n}, align 8" for n in range(NUM_INPUTS)]
        return "\n".join([
            'target triple = "spir"', "define spir_kernel void @k(ptr addrspace(1) %data) {",
            *loads, *self.lines,
            f"store i64 {result}, ptr addrspace(1) %data, align 8", "ret void", "}\n"])


class MlirWriter(Writer):
    """With `for_upstream`, buffers and branches hold only i32, as upstream's pass requires."""

    NAMES = {"add": "addi", "sub": "subi", "mul": "muli", "xor": "xori", "lshr": "shrui"}

    def __init__(self, for_upstream: bool = False) -> None:
        super().__init__()
        self.edge = "i32" if for_upstream else "i64"

    def narrow(self, value: str) -> str:
        return value if self.edge == "i64" else self.define(f"arith.trunci {value} : i64 to i32")

    def widen(self, value: str) -> str:
        return value if self.edge == "i64" else self.define(f"arith.extsi {value} : i32 to i64")

    def binary(self, operation: str, a: str, b: str) -> str:
        return self.define(f"arith.{self.NAMES[operation]} {a}, {b} : i64")

    def diamond(self, a: str, b: str, c: str) -> str:
        less = self.define(f"arith.cmpi ult, {a}, {b} : i64")
        merged = self.define(f"scf.if {less} -> {self.edge} {{")
        for taken in True, False:
            value = self.narrow(self.arm(taken, a, b, c))
            self.lines += [f"scf.yield {value} : {self.edge}", "} else {" if taken else "}"]
        return self.widen(merged)

    def finish(self, result: str) -> str:
        memref = f"memref<{NUM_INPUTS}x{self.edge}>"
        start = [f"%by{bits} = arith.constant {bits} : i64" for bits in AMOUNTS]
        for n in range(NUM_INPUTS):
            load = f"memref.load %data[%c{n}] : {memref}"
            start.append(f"%in{n} = {load}" if self.edge == "i64" else
                         f"%word{n} = {load}\n%in{n} = arith.extsi %word{n} : i32 to i64")
        # The low word alone would leave some of the arithmetic dead.
        stored = self.narrow(self.binary("lshr", result, self.amount(13)))
        return frame_mlir("\n".join([f"// ARGUMENTS: %data: {memref}", *start, *self.lines,
                                     f"memref.store {stored}, %data[%c0] : {memref}"]))


class SpirvWriter(Writer):
    NAMES = {"add": "OpIAdd", "sub": "OpISub", "mul": "OpIMul", "xor": "OpBitwiseXor",
             "lshr": "OpShiftRightLogical"}
    START = """OpCapability Shader
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %k "k"
OpExecutionMode %k LocalSize 1 1 1
OpDecorate %longs ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 0
%long = OpTypeInt 64 0
%longs = OpTypeRuntimeArray %long
%block = OpTypeStruct %longs
%block_pointer = OpTypePointer StorageBuffer %block
%long_pointer = OpTypePointer StorageBuffer %long
%data = OpVariable %block_pointer StorageBuffer"""

    def binary(self, operation: str, a: str, b: str) -> str:
        return self.define(f"{self.NAMES[operation]} %long {a} {b}")

    def diamond(self, a: str, b: str, c: str) -> str:
        less = self.define(f"OpULessThan %bool {a} {b}")
        yes, no, merge = self.fresh(), self.fresh(), self.fresh()
        self.lines += [f"OpSelectionMerge {merge} None", f"OpBranchConditional {less} {yes} {no}"]
        incoming = []
        for label in yes, no:
            self.lines.append(f"{label} = OpLabel")
            incoming += [self.arm(label == yes, a, b, c), label]
            self.lines.append(f"OpBranch {merge}")
        self.lines.append(f"{merge} = OpLabel")
        return self.define(f"OpPhi %long {' '.join(incoming)}")

    def finish(self, result: str) -> str:
        constants = [f"%by{bits} = OpConstant %int {bits}" for bits in AMOUNTS]
        constants += [f"%c{n} = OpConstant %int {n}" for n in range(NUM_INPUTS)]
        loads = [f"%at{n} = OpAccessChain %long_pointer %data %c0 %c{n}\n"
                 f"%in{n} = OpLoad %long %at{n}" for n in range(NUM_INPUTS)]
        return "\n".join([
            self.START, *constants, "%k = OpFunction %void None %signature", "%entry = OpLabel",
            *loads, *self.lines, f"OpStore %at0 {result}", "OpReturn", "OpFunctionEnd\n"])


def generate(writer: Writer, instructions: int, branchy: bool) -> str:
    """Counts as in LLVM IR. Each value is read by the next, so none is dead."""
    choose = random.Random(0).choice
    inputs = [f"%in{n}" for n in range(NUM_INPUTS)]
    values = inputs.copy()
    kinds = [["add", "sub"], ["mul"], ["xor", "lshr"]]
    kind = kinds[0]
    while instructions > 0:
        # Two operations of one kind in a row could cancel, and the whole function fold away.
        kind = choose([other for other in kinds if other is not kind])
        last, earlier = values[-1], values[-8:-1] + inputs
        if branchy and len(values) % 5 == 0:
            values.append(writer.diamond(last, choose(earlier), choose(earlier)))
            instructions -= 9
        elif (operation := choose(kind)) == "lshr":
            shifted = writer.binary("lshr", last, writer.amount(choose(AMOUNTS)))
            values.append(writer.binary("xor", shifted, choose(earlier)))
            instructions -= 2
        else:
            values.append(writer.binary(operation, last, choose(earlier)))
            instructions -= 1
    return writer.finish(values[-1])
