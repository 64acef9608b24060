# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes small files, each past one limit, and checks that spvfit refuses each within 1 GiB.

    past_limits.py FOLDER      prints the CPU time and the peak memory of each refusal
"""

import os
import resource
import subprocess
import sys
from pathlib import Path


def chain(count, line):
    return "\n".join(line.format(last=n, next=n + 1) for n in range(count))


def llvm(body, before=""):
    return f"{before}\ndefine spir_kernel void @k(ptr addrspace(1) %p) {{\n{body}\nret void\n}}\n"


def mlir(element, body, before=""):
    return f"""gpu.module @m {{\n{before}\ngpu.func @k(%p: memref<{element}>) kernel {{
%v0 = memref.load %p[] : memref<{element}>\n{body}\ngpu.return\n}}\n}}\n"""


def spirv(types, body=""):
    return f"""OpCapability Shader
OpCapability ArbitraryPrecisionIntegersINTEL
OpCapability !5425
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %k "k"
OpExecutionMode %k LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
{types}
%k = OpFunction %void None %signature
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


HUGE, HUGE_MLIR = "<1024 x i1024>", "vector<1024xi1024>"
WIDTH, LANES = "wider than the limit of 1024 bits", "lanes is past the limit of 1024"
GROWTH, DEPTH = "grow past the limit of 2000000", "nested past the limit of 255"
MEMBERS, BRACKETS = "past the limit of 65535 members", "brackets are nested past the limit of 512"
CASES = {
    "width.ll": (WIDTH, llvm("%v = load i8388607, ptr addrspace(1) %p")),
    "width.mlir": (WIDTH, mlir("i8388607", "")),
    "width.spvasm": (WIDTH, spirv("%t = OpTypeInt 4000000000 0")),
    "lanes.ll": (LANES, llvm("%v = load <1000000000 x i8>, ptr addrspace(1) %p")),
    "lanes.mlir": (LANES, mlir("vector<30000x30000xi8>", "")),
    "lanes.spvasm": (LANES, spirv("%i = OpTypeInt 32 0\n%t = OpTypeVector %i 4000000000")),
    "products.ll": (GROWTH, llvm(
        f"%v0 = load {HUGE}, ptr addrspace(1) %p\n"
        + chain(100, f"%v{{next}} = mul {HUGE} %v{{last}}, %v0")
        + f"\nstore {HUGE} %v100, ptr addrspace(1) %p")),
    "products.mlir": (GROWTH, mlir(
        HUGE_MLIR, chain(100, f"%v{{next}} = arith.muli %v{{last}}, %v0 : {HUGE_MLIR}"))),
    "products.spvasm": (GROWTH, spirv(
        "%i = OpTypeInt 1024 0\n%t = OpTypeVector %i 1024\n%v0 = OpUndef %t",
        chain(100, "%v{next} = OpIMul %t %v{last} %v0"))),
    "calls.ll": (GROWTH, llvm(
        "call void @f60(ptr addrspace(1) %p)",
        "define void @f0(ptr addrspace(1) %p) {\n"
        "store ptr addrspace(1) %p, ptr addrspace(1) %p\nret void\n}\n"
        + chain(60, "define void @f{next}(ptr addrspace(1) %p) {{\n"
                + 2 * "call void @f{last}(ptr addrspace(1) %p)\n" + "ret void\n}}"))),
    "calls.mlir": (GROWTH, mlir(
        "i64", "%r = func.call @f60(%v0) : (i64) -> i64",
        "func.func @f0(%x: i64) -> i64 { return %x : i64 }\n"
        + chain(60, "func.func @f{next}(%x: i64) -> i64 {{\n%y = call @f{last}(%x) : (i64) -> i64\n"
                "%z = call @f{last}(%y) : (i64) -> i64\nreturn %z : i64\n}}"))),
    "regions.mlir": ("nest regions past the limit of 512", mlir(
        "i1", "", "func.func @f0(%p: memref<i1>, %c: i1) { return }\n"
        + chain(3, "func.func @f{next}(%p: memref<i1>, %c: i1) {{\n" + "scf.if %c {{\n" * 200
                + "func.call @f{last}(%p, %c) : (memref<i1>, i1) -> ()\n" + "}}\n" * 200
                + "return\n}}"))),
    "initializer.mlir": ("past the limit of 262128 bytes", mlir(
        "i8", "", "memref.global constant @g : memref<536875008xi8> = dense<1>")),
    "variable.mlir": ("past the limit of 16777216 bytes", mlir(
        "i8", "", "memref.global constant @g : memref<536875008xi8> = dense<0>")),
    "depth.ll": (DEPTH, llvm("%a = alloca %t2000", "%t0 = type { i8 }\n"
                             + chain(2000, "%t{next} = type {{ %t{last} }}"))),
    "depth.spvasm": (DEPTH, spirv("%t0 = OpTypeInt 32 0\n%one = OpConstant %t0 1\n"
                                  + chain(100000, "%t{next} = OpTypeArray %t{last} %one"))),
    "members.ll": (MEMBERS, llvm("%v = load %t60, ptr addrspace(1) %p", "%t0 = type {}\n"
                                 + chain(60, "%t{next} = type {{ %t{last}, %t{last} }}"))),
    "members.spvasm": (MEMBERS, spirv("%t0 = OpTypeInt 32 0\n"
                                      + chain(60, "%t{next} = OpTypeStruct %t{last} %t{last}"))),
    "brackets.ll": (BRACKETS, llvm("%a = alloca " + "[1 x " * 100000 + "i8" + "]" * 100000)),
    "brackets.mlir": (BRACKETS, mlir("i1", "scf.if %v0 {\n" * 100000 + "}\n" * 100000)),
    "brackets.cl": ("bracket nesting level exceeded",
                    "kernel void k(global int *p) { *p = " + "(" * 9999 + "1" + ")" * 9999 + ";}"),
    "loops.cl": ("loops are nested past the limit of 200",
                 "kernel void k(global volatile int *p) {" + "while (*p) " * 201 + "p[1] = 1; }"),
    "variable.cl": ("past the limit", "kernel void k(global int *p) {\n"
                    "int a[100000000];\na[p[0]] = 1;\np[1] = a[p[2]];\n}"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


failures = 0
for name, (phrase, text) in CASES.items():
    path = Path(sys.argv[1], name)
    path.write_text(text)
    child = subprocess.Popen(["spvfit", path, "-O0", "-o", os.devnull], stderr=subprocess.PIPE,
                             text=True, preexec_fn=cap_memory)
    message = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> 10} MiB")
    if os.waitstatus_to_exitcode(status) != 1 or phrase not in message or name not in message:
        print(f"  status {status}, expected '{phrase}': {message[:300]}")
        failures += 1
sys.exit(failures)
