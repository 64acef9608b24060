# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds and runs the programs that the benchmarks need."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
Command = Sequence[str | Path]


def cached(variable: str) -> str:
    """Its value in the build's CMake cache."""
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return {line.partition(":")[0]: line.partition("=")[2] for line in cache}.get(variable, "")


def use_build() -> None:
    """Puts the build's programs, and those of the LLVM that it was built with, on PATH."""
    llvm = Path(cached("LLVM_DIR")).parents[2] / "bin"
    os.environ["PATH"] = os.pathsep.join([str(BUILD / "bin"), str(llvm), os.environ["PATH"]])
    os.environ.setdefault("VK_ADD_DRIVER_FILES", cached("SPVFIT_SWIFTSHADER"))


class ToolError(Exception):
    """A program failed. The message holds what it said."""


def run(*command: str | Path, text: str | None = None) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ToolError(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout
