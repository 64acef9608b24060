# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Maps the linalg examples to the GPU with upstream's passes, runs them, and checks with NumPy.

mlir-opt and spvfit must be on PATH. Arguments go to `spvfit run`, as in: run.py --on swiftshader
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

TO_GPU = [
    "--one-shot-bufferize=bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-parallel-loops",
    "--gpu-map-parallel-loops",
    "--convert-parallel-loops-to-gpu",
    "--canonicalize",
    "--gpu-launch-sink-index-computations",
    "--gpu-kernel-outlining",
]
rng = np.random.default_rng(1)
Example = tuple[list[Any], list[Any]]


# Each example gives its function's arguments, and what the last ones must hold afterwards.
def embedding() -> Example:
    table, tokens = rng.random((50, 8), np.float32), rng.integers(0, 50, 16)
    return [table, tokens, np.zeros((16, 8), np.float32)], [table[tokens]]


def argmax() -> Example:
    values = rng.random((16, 33), np.float32)
    starts = [np.full(16, -1, np.float32), np.full(16, -1)]
    return [values, *starts], [values.max(1), values.argmax(1)]


def row_sums() -> Example:
    values = rng.integers(-(2**62), 2**62, (16, 40))
    return [values, np.zeros(16, np.int64)], [values.sum(1)]


def matmul_i4() -> Example:
    x, weights = rng.integers(-128, 128, (4, 24), np.int8), rng.integers(-8, 8, (24, 10))
    packed = np.uint8(weights[:, 0::2] & 15 | (weights[:, 1::2] & 15) << 4)
    return [x, packed, np.zeros((4, 10), np.int32)], [np.int32(x @ weights)]


def run(example: Callable[[], Example], folder: Path) -> None:
    """Plays the host's part: reads the launch, and passes the buffers that it names."""
    source, lowered = Path(__file__).parent / f"{example.__name__}.mlir", folder / "gpu.mlir"
    subprocess.run(["mlir-opt", source, *TO_GPU, "-o", lowered], check=True)
    launch = re.search(r"blocks in \((.*?)\).*args\((.*)\)", lowered.read_text())
    assert launch, "the mapping left no launch"
    grid = ",".join(re.findall(r"%c(\d+)", launch[1]))
    arrays, expected = example()
    command = ["spvfit", "run", str(lowered), "--global", grid, *sys.argv[1:]]
    for position, argument in enumerate(re.findall(r"%arg(\d+)", launch[2])):
        path = folder / argument
        arrays[int(argument)].tofile(path)
        command += ["--arg", f"u8:@{path}", "--save", f"{position}={path}"]
    subprocess.run(command, check=True)
    for argument, want in enumerate(expected, len(arrays) - len(expected)):
        got = np.fromfile(folder / str(argument), want.dtype)
        np.testing.assert_array_equal(got, want.ravel())
    print(f"{example.__name__}: matches NumPy")


for each in embedding, argmax, row_sums, matmul_i4:
    with tempfile.TemporaryDirectory() as scratch:
        run(each, Path(scratch))
