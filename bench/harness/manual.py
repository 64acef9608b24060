# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Rewrites the measured parts of docs/performance.md."""

import os
import re
from pathlib import Path

from .tools import ROOT, ToolError, cached, run

PAGE = ROOT / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    llvm = run("llvm-config", "--version").strip()
    validator = Path(cached("SPVFIT_SDK") or "/usr", "bin", "spirv-val")
    tools = re.findall(r"\d+\.\d+", run(validator, "--version"))[0]
    return (f"The host has {len(os.sched_getaffinity(0))} cores of "
            f"{models[0] if models else os.uname().machine}, LLVM {llvm} and SPIRV-Tools {tools}.")


def replace_part(name: str, figures: str) -> None:
    start, end = f"<!-- scripts/bench: {name} -->", "<!-- end -->"
    before, found, rest = PAGE.read_text().partition(start)
    if not found or end not in rest:
        raise ToolError(f"{PAGE} lacks the marks {start} and {end}")
    PAGE.write_text(f"{before}{start}\n\n{figures}\n\n{rest[rest.index(end):]}")
