# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the kernel `k` of a test on 8 invocations, and compares its buffers with NumPy's results.

usage: check.py TEST SCRATCH PLUGIN (--stock | --dispatch | FLAGS OF spvfit run...)

The test's `// PY:` lines set `args`, and `want`, which maps positions to final contents.
With --stock the kernel goes through the plugin and upstream's SPIR-V conversion.
With --dispatch it goes through examples/mlir/Dispatch.cpp in place of the plugin's legalization.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

TARGET = ("#spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, "
          "#spirv.resource_limits<>>")
PIPELINE = ("builtin.module(spvfit-legalize,convert-gpu-to-spirv,spvfit-repair-atomics,"
            "spirv.module(spirv-lower-abi-attrs,spirv-update-vce))")


def nibbles(values):
    values = np.ravel(values) & 15
    return np.uint8(values[0::2] | values[1::2] << 4)


def call(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def bind_dispatch(function):
    """Does the compiler's next step: bindings become arguments, and constants the last of them."""
    subspan = r'(%\w+) = "flow.subspan".*binding = (\d+).* -> (.*)'
    buffers = sorted(re.findall(subspan, function), key=lambda each: int(each[1]))
    body = re.sub(subspan, "", re.search(r"func.func @k\(\) {(.*)return", function, re.S)[1])
    body = re.sub(r'%(\w+) = "flow.constant".*ordinal = (\d+).*',
                  r"%at\1 = arith.constant \2 : index\n"
                  r"%\1 = memref.load %constants[%at\1] : memref<?xi32>", body)
    body = re.sub(r'"flow.assume"\((%\w+)\) : \((\w+)\).*', r"arith.ori \1, \1 : \2", body)
    arguments = "".join(f"{name}: {kind}, " for name, _, kind in buffers)
    return (f"gpu.module @m {{ gpu.func @k({arguments}%constants: memref<?xi32>) kernel attributes "
            "{spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} "
            f"{{ {body} gpu.return }} }}")


def run_stock(source, plugin, module, paths, pipeline=PIPELINE):
    source = f"module attributes {{spirv.target_env = {TARGET}}} {{\n{source}\n}}"
    converted = call("mlir-opt", f"--load-pass-plugin={plugin}", f"--pass-pipeline={pipeline}",
                     text=source)
    call("mlir-translate", "--no-implicit-module", "--serialize-spirv", "-o", module,
         text=re.search(r"^  spirv\.module.*?^  }$", converted, re.S | re.M)[0])
    call("spirv-val", "--target-env", "vulkan1.1", module)
    call("spvfit-test-dispatch", module, "k", "1", "swiftshader", *paths)


def main(test, scratch, plugin, *flags):
    source = Path(test).read_text()
    rng = np.random.default_rng(2)
    names = {"np": np, "nibbles": nibbles,
             "ints": lambda bits, *shape: rng.integers(-2**(bits - 1), 2**(bits - 1), shape)}
    exec("\n".join(re.findall(r"// PY: (.*)", source)), names)
    paths = [f"{scratch}.{i}.bin" for i in range(len(names["args"]))]
    for array, path in zip(names["args"], paths):
        array.tofile(path)

    if flags == ("--stock",):
        run_stock(source, plugin, f"{scratch}.spv", paths)
    elif flags == ("--dispatch",):
        run_stock(bind_dispatch(call("spvfit-dispatch-dialect", test)), plugin, f"{scratch}.spv",
                  paths, PIPELINE.replace("spvfit-legalize,", ""))
    else:
        call("spvfit", "run", test, "--global", "8", *flags,
             *[f"--arg=u8:@{path}" for path in paths],
             *[f"--save={i}={paths[i]}" for i in names["want"]])
    for i, want in names["want"].items():
        got = np.fromfile(paths[i], want.dtype)
        np.testing.assert_array_equal(got, want.ravel(), f"buffer {i}")


main(*sys.argv[1:])
