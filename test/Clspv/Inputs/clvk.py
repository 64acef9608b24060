# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A small OpenCL host that uses spvfit-clspv as clvk does, from the reflection alone.

The module is read from spirv-dis's text, and each dispatch goes to spvfit-runner on SwiftShader.
"""

import collections
import itertools
import re
import shlex
import struct
import subprocess
import sys
from pathlib import Path

import cbor2
import numpy as np

folder = Path(sys.argv[1])
DEVICE_FLAGS = ("-cl-single-precision-constant -cl-kernel-arg-info -no-8bit-storage=ssbo "
                "-no-8bit-storage=ubo -no-16bit-storage=ssbo -fp16=0 -fp64=0 -int8=0 "
                "-std430-ubo-layout -arch=spir --use-native-builtins=fabs,floor, -spv-version=1.3 "
                "-max-pushconstant-size=128 -max-ubo-size=65536 -global-offset -long-vector "
                "-module-constants-in-storage-buffer -enable-printf -printf-buffer-size=1024 "
                "-cl-arm-non-uniform-work-group-size")
MOST_GROUPS = 3
BUFFER, IMAGE, SAMPLER = 0, 3, 4
RGBA, FLOAT = 0x10B5, 0x10DE

Local = collections.namedtuple("Local", "size")
Sampler = collections.namedtuple("Sampler", "flags")
# Of RGBA floats.
Image = collections.namedtuple("Image", "texels")


def clspv(inputs, options, output):
    subprocess.run(f"spvfit-clspv {inputs} {options} {DEVICE_FLAGS} -o {output}", shell=True,
                   check=True, cwd=folder)


def build(source, options=""):
    (folder / "source.cl").write_text(source)
    clspv("source.cl", options, "compiled.spv")
    return Program(folder / "compiled.spv")


class Program:
    def __init__(self, path):
        subprocess.run(["spirv-val", "--target-env", "vulkan1.1", path], check=True)
        self.module = path.read_bytes()
        self.text = subprocess.run(["spirv-dis", "--raw-id", "--no-color", path], check=True,
                                   text=True, capture_output=True).stdout
        known, self.records = {}, collections.defaultdict(list)
        for result, opcode, rest in re.findall(r"(%\d+) = (Op\w+) ?(.*)", self.text):
            words = shlex.split(rest)
            if opcode == "OpString" or (opcode, words) == ("OpTypeInt", ["32", "0"]):
                known[result] = words[0] if opcode == "OpString" else "unsigned"
            elif opcode == "OpConstant" and known.get(words[0]) == "unsigned":
                known[result] = int(words[1])
            elif opcode == "OpExtInstImport" and "ClspvReflection" in rest:
                known[result] = "reflection"
            elif opcode == "OpExtInst" and known.get(words[1]) == "reflection":
                operands = [known.get(word) for word in words[3:]]
                known[result] = operands[1] if words[2] == "Kernel" else operands
                self.records[words[2]].append(operands)

    def of_kernel(self, kernel):
        return [(kind, *operands[1:]) for kind, every in self.records.items() for operands in every
                if re.match("Argument(?!Info)|ImageArgument|Normalized", kind)
                and operands[0] == kernel]

    def enqueue(self, kernel, arguments, size, local, offset=(0, 0, 0)):
        """Changes the arrays among the arguments."""
        dimensions = len(size)
        size, local = ([*axes, 1, 1][:3] for axes in (size, local))
        offset = [*offset, 0, 0][:3]
        whole = {"GlobalOffset": offset, "GlobalSize": size, "EnqueuedLocalSize": local,
                 "NumWorkgroups": [-(-total // each) for total, each in zip(size, local)]}
        for parts in itertools.product(*map(self.split, size, local)):
            first_groups, counts, sizes = map(list, zip(*parts))
            start = [base + first * each for base, first, each in zip(offset, first_groups, local)]
            self.dispatch(kernel, arguments, counts, sizes, dimensions,
                          {**whole, "RegionOffset": start, "RegionGroupOffset": first_groups})

    @staticmethod
    def split(total, each):
        """The first group, the number of groups and their size, for each dispatch along an axis."""
        full, rest = divmod(total, each)
        parts = [(first, min(MOST_GROUPS, full - first), each)
                 for first in range(0, full, MOST_GROUPS)]
        return parts + [(full, 1, rest)] * bool(rest)

    def dispatch(self, kernel, arguments, counts, sizes, dimensions, range_items):
        pushed, values = bytearray(128), bytearray()
        constants = dict(zip(self.records["SpecConstantWorkgroupSize"][0], sizes))
        constants.update({id: dimensions for id, in self.records["SpecConstantWorkDim"]})
        for name, words in range_items.items():
            for at, length in self.records["PushConstant" + name]:
                pushed[at:at + length] = struct.pack("3I", *words)
        bound = [(place, SAMPLER, struct.pack("I", flags), None, None)
                 for *place, flags in self.records["LiteralSampler"]]
        bound += [(place, BUFFER, bytes.fromhex(digits), None, None)
                  for *place, digits in self.records["ConstantDataStorageBuffer"]]
        records = self.of_kernel(kernel)
        normalized = {position for kind, position, *_ in records if kind.startswith("Normalized")}
        for kind, position, *rest in records:
            given = arguments[position]
            if kind == "ArgumentStorageBuffer":
                bound.append((rest[:2], BUFFER, given.tobytes(), given, None))
            elif kind in ("ArgumentSampledImage", "ArgumentStorageImage"):
                bound.append((rest[:2], IMAGE, given.texels.tobytes(), given.texels,
                              "Storage" in kind))
            elif kind == "ArgumentSampler":
                flags = given.flags | (position in normalized)
                bound.append((rest[:2], SAMPLER, struct.pack("I", flags), None, None))
            elif kind == "ArgumentWorkgroup":
                constants[rest[0]] = given.size // rest[1]
            elif kind == "ArgumentPodStorageBuffer":
                assert rest[3] == given.nbytes
                value_place, values = rest[:2], values.ljust(rest[2] + rest[3], b"\0")
                values[rest[2]:rest[2] + rest[3]] = given.tobytes()
            else:
                word = (RGBA if "Order" in kind else FLOAT if "DataType" in kind else
                        given.flags if position in normalized else None)
                contents = given.tobytes() if word is None else struct.pack("I", word)
                assert rest[1] == len(contents)
                pushed[rest[0]:rest[0] + rest[1]] = contents
        if values:
            bound.append((value_place, BUFFER, bytes(values), None, None))
        results = run(self.module, kernel, counts, sizes, constants, bytes(pushed), bound)
        for (*_, array, _), contents in zip(bound, results):
            if array is not None:
                array[...] = np.frombuffer(contents, array.dtype).reshape(array.shape)


def describe(place, kind, array, is_written):
    axes = list(reversed(array.shape[:-1])) if kind == IMAGE else []
    return {"set": place[0], "binding": place[1], "kind": kind,
            "image": {"numAxes": len(axes), "isArray": False, "isBuffer": False,
                      "access": int(bool(is_written))},
            "texels": {"type": FLOAT, "numChannels": 4, "extent": [*axes, 1, 1, 1][:3],
                       "numLayers": 1}}


def run(module, kernel, counts, sizes, constants, pushed, bound):
    (folder / "request").write_bytes(cbor2.dumps({
        "device": "swiftshader", "api": 0, "vulkanMinor": 1, "capabilities": [], "module": module,
        "entryPoint": kernel, "workgroupSize": sizes, "workgroups": counts,
        "specialization": list(constants.items()), "pushConstants": pushed,
        "buffers": [contents for _, _, contents, _, _ in bound],
        "descriptors": [(position, describe(place, kind, array, is_written))
                        for position, (place, kind, _, array, is_written) in enumerate(bound)],
        "dimensions": 3, "globalOffset": [0, 0, 0], "arguments": [], "uniformBindings": [],
        "workgroupBytes": 0, "sharedBuffers": [], "subgroupSize": 0}))
    # The runner ends when its input does.
    with subprocess.Popen(["spvfit-runner", "vulkan", "reply", "request"], cwd=folder,
                          stdin=subprocess.PIPE) as runner:
        assert runner.wait() == 0, (folder / "reply").read_text()
    return cbor2.loads((folder / "reply").read_bytes())
