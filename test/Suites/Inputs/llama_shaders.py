# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Rewrites the shaders in llama.cpp's Vulkan back end for a device with only 32-bit types.

Each must come out valid and without the other types, or be refused for a cooperative matrix.
"""

import argparse
import ctypes
import os
import re
import struct
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from harness.outside import llama_module

ENVIRONMENT = "vulkan1.3"
VALIDATE_INPUT = 1
OP_TYPE_INT, OP_TYPE_FLOAT, OP_FUNCTION = 21, 22, 54


def shader_names(backend):
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", backend], text=True)
    return re.findall(r" R (\w+)_data$", symbols, re.MULTILINE)


def rewrite(path, module):
    """Returns the output, which is empty after a refusal, and the first diagnostic."""
    spvfit = ctypes.CDLL(path)
    spvfit.spvfitCreateOptions.restype = spvfit.spvfitGetWords.restype = ctypes.c_void_p
    spvfit.spvfitGetDiagnostic.restype = ctypes.c_char_p
    options = ctypes.c_void_p(spvfit.spvfitCreateOptions())
    spvfit.spvfitSetEnvironment(options, ENVIRONMENT.encode())
    spvfit.spvfitSetValidation(options, VALIDATE_INPUT)
    result, count = ctypes.c_void_p(), ctypes.c_size_t(len(module) // 4)
    spvfit.spvfitRewrite(options, module, count, ctypes.byref(result))
    words = spvfit.spvfitGetWords(result, ctypes.byref(count))
    output = ctypes.string_at(words, count.value * 4)
    diagnostic = spvfit.spvfitGetDiagnostic(result, ctypes.c_size_t(0)) or b""
    spvfit.spvfitDestroyResult(result)
    spvfit.spvfitDestroyOptions(options)
    return output, diagnostic.decode()


def widths_in(module):
    widths, at, opcode = set(), 20, None
    while opcode != OP_FUNCTION:
        opcode, length, _, width = struct.unpack_from("<HHII", module, at)
        if opcode in (OP_TYPE_INT, OP_TYPE_FLOAT):
            widths.add(width)
        at += length * 4
    return widths


def verdict_on(options, name):
    module = llama_module(options.backend, name)
    output, diagnostic = rewrite(options.library, module)
    if not output:
        is_expected = ": a cooperative matrix needs" in diagnostic
        return "refused for a cooperative matrix" if is_expected else f"wrong: {diagnostic}"
    if "not validated" in diagnostic:
        return f"wrong: {diagnostic}"
    if widths := widths_in(output) - {32}:
        return f"wrong: types of {widths} bits are left"
    done = subprocess.run(["spirv-val", "--target-env", ENVIRONMENT, "--scalar-block-layout", "-"],
                          input=output, capture_output=True)
    if done.returncode:
        return f"wrong: {done.stderr.decode()}"
    return "unchanged" if output == module else "rewritten"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libspvfit.so")
    parser.add_argument("backend", help="libggml-vulkan.so")
    parser.add_argument("-k", default="", help="only the names that match this")
    options = parser.parse_args()

    names = [name for name in shader_names(options.backend) if re.search(options.k, name)]
    counts = Counter()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for name, verdict in zip(names, pool.map(partial(verdict_on, options), names)):
            counts[verdict.partition(":")[0]] += 1
            if verdict.startswith("wrong"):
                print(f"{name}: {verdict}", flush=True)
    print(f"{len(names)} shaders:", ", ".join(f"{n} {what}" for what, n in sorted(counts.items())))
    return 1 if counts["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
