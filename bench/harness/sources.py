# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns the sections of a .kernel file into sources that need no flags."""

import re
from pathlib import Path
from string import Template

from .kernels import WORKGROUP_SIZE, Kernel
from .tools import ROOT, run

KERNEL_FILES = ROOT / "bench" / "kernels"
INCLUDE = KERNEL_FILES / "include"


def expand_includes(text: str) -> str:
    return re.sub(r'#include "(.*)"',
                  lambda match: expand_includes((INCLUDE / match[1]).read_text()), text)


def frame_mlir(body: str) -> str:
    """Makes a module of a kernel's body, which gives its arguments in a comment."""
    arguments = re.findall(r"// ARGUMENTS: (.*)", body)[0]
    return Template((INCLUDE / "kernel.mlir").read_text()).substitute(
        ARGUMENTS=arguments, WORKGROUP_SIZE=WORKGROUP_SIZE, BODY=body)


def write_sources(kernel: Kernel, folder: Path) -> None:
    run("split-file", KERNEL_FILES / f"{kernel.name}.kernel", folder)
    if (step := folder / "step.mlir").exists():
        chain = Template((INCLUDE / "chain.mlir").read_text())
        (folder / "source.mlir").write_text(chain.safe_substitute(STEP=step.read_text()))
        step.unlink()

    macros = f"#define WORKGROUP_SIZE {WORKGROUP_SIZE}\n#define STEPS {kernel.steps}\n"
    starts = {".comp": f'#version 450\n{macros}#include "kernel.glsl"\n',
              ".cl": f'{macros}#include "kernel.clh"\n',
              ".wgsl": f"const WORKGROUP_SIZE = {WORKGROUP_SIZE};\nconst STEPS = {kernel.steps};\n"}
    for path in folder.iterdir():
        if path.suffix == ".mlir":
            path.write_text(frame_mlir(Template(path.read_text()).substitute(STEPS=kernel.steps)))
        else:
            path.write_text(expand_includes(starts[path.suffix] + path.read_text()))
