# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles each section of a test for plain Vulkan, and holds its SPIR-V to some counts.

usage: cost.py TEST SCRATCH NAME=COUNT|NAME=LEAST..MOST...

A name is an opcode, `loads` or `stores` (of buffers), `atomics`, or `work`. Work is all but memory
accesses, composite packing and the structure of the code. It counts once for each lane, and a
function counts at each call.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

FREE = re.compile(r"Op(Load|Store|(InBounds)?AccessChain|Variable|Composite\w+|VectorShuffle|"
                  r"CopyObject|Undef|Phi|Label|Branch|\w+Merge|Return\w*|Function\w*|(No)?Line)")
GLSL_START = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define BUFFER(n, type, name) layout(binding = n) buffer Buffer##n { type name[]; }
"""


def call(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def compile_section(source):
    if source.suffix == ".comp":
        source.write_text(GLSL_START + source.read_text())
        module = source.with_suffix(".spv")
        call("glslangValidator", "-V", "--target-env", "vulkan1.1", source, "-o", module)
        call("spirv-opt", "-O", module, "-o", module)
        source = module
    elif source.suffix == ".mlir":
        source.write_text(f"gpu.module @m {{\n{source.read_text()}}}\n")
    return call("spvfit", source, "--emit", "spvasm")


def count(assembly):
    instructions = [(result, opcode, operands.split()) for result, opcode, operands
                    in re.findall(r"^ *(?:(%\S+) = )?(Op\w+)(.*)", assembly, re.M)]
    definitions = {result: (opcode, operands) for result, opcode, operands in instructions}
    bodies, body = {}, []
    for result, opcode, operands in instructions:
        if opcode == "OpFunction":
            body = bodies[result] = []
        body.append((result, opcode, operands))

    def lanes(type_id):
        opcode, operands = definitions[type_id]
        if opcode == "OpTypeStruct":  # The two halves of a sum or a product.
            return lanes(operands[0])
        return int(operands[1]) if opcode == "OpTypeVector" else 1

    def in_buffer(pointer):
        return definitions[definitions[pointer][1][0]][1][0] == "StorageBuffer"

    def total(function):
        counts = Counter()
        for result, opcode, operands in bodies[function]:
            counts[opcode] += 1
            if opcode == "OpFunctionCall":
                counts += total(operands[1])
            elif opcode == "OpLoad":
                counts["loads"] += in_buffer(operands[1])
            elif opcode == "OpStore":
                counts["stores"] += in_buffer(operands[0])
            elif opcode.startswith("OpAtomic"):
                counts["atomics"] += 1
            elif not FREE.fullmatch(opcode):
                counts["work"] += lanes(operands[0]) if result else 1
        return counts

    return total(re.search(r"OpEntryPoint \w+ (%\S+)", assembly)[1])


def main(test, scratch, *bounds):
    shutil.rmtree(scratch, ignore_errors=True)
    call("split-file", test, scratch)
    faults = []
    for source in sorted(Path(scratch).iterdir()):
        counts = count(compile_section(source))
        print(source.name, dict(counts))
        for bound in bounds:
            name, least, most = re.fullmatch(r"(\w+)=(\d+)(?:\.\.(\d+))?", bound).groups()
            if not int(least) <= counts[name] <= int(most or least):
                faults.append(f"{source.name}: {name} is {counts[name]}, against {bound}")
    sys.exit("\n".join(faults) or None)


main(*sys.argv[1:])
