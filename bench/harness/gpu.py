# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What AMD's compiler makes of each version of the kernels. It needs no GPU, and times nothing."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .report import Report
from .speed import FORMS, Ratios, cell, hold_against_direct
from .tools import ToolError

RADV = f"/usr/share/vulkan/icd.d/radeon_icd.{os.uname().machine}.json"
CHIPS = {"Vega 10": "vega10", "Navi 21": "navi21"}
MEMORY_LIMIT = 6 << 30


@dataclass(frozen=True)
class Cost:
    """The first three are the compiler's own figures. Only RADV gives them."""

    instructions: int
    registers: int
    cycles: int
    seconds: float
    peak_bytes: int


def compile_on(driver: dict[str, str], module: Path, entry: str,
               constants: tuple[int, ...] = (), seconds: int = 60) -> Cost:
    done = subprocess.run(
        ["prlimit", f"--as={MEMORY_LIMIT}", f"--cpu={seconds}", "--core=0",
         "spvfit-bench-statistics", module, entry, *map(str, constants)],
        capture_output=True, text=True, check=False,
        env={"PATH": os.environ["PATH"], "MESA_SHADER_CACHE_DISABLE": "true", **driver})
    if done.returncode != 0:
        raise ToolError(f"the driver failed on {module}\n{done.stderr}")
    figures = json.loads(done.stdout)
    return Cost(*(figures.get(name, 0) for name in
                  ("Instructions", "VGPRs", "Inverse Throughput", "seconds", "bytes")))


def radv(chip: str) -> dict[str, str]:
    return {"VK_DRIVER_FILES": RADV, "RADV_FORCE_FAMILY": CHIPS[chip]}


def price_kernel(folder: Path, chip: str) -> dict[str, Cost]:
    """By input form. The cheapest direct version is under `direct`."""
    costs = {form: compile_on(radv(chip), folder / f"{form}.spv", "k")
             for form in FORMS if (folder / f"{form}.spv").exists()}
    direct = (compile_on(radv(chip), module, "k") for module in folder.glob("direct-*.spv"))
    return {"direct": min(direct, key=lambda cost: cost.cycles), **costs}


def ratios_on(chip: str, prices: dict[str, dict[str, Cost]]) -> Ratios:
    return Ratios(chip, "Estimate", {
        form: {name: costs[form].cycles / costs["direct"].cycles
               for name, costs in prices.items() if form in costs} for form in FORMS})


def add_chip(report: Report, chip: str, folders: list[Path]) -> Ratios:
    prices = {folder.name: price_kernel(folder, chip) for folder in folders}
    ratios = ratios_on(chip, prices)
    rows = [[name, *(cell(column.get(name, "-")) for column in ratios.by_form.values()),
             *(" / ".join(str(getattr(cost, figure)) for cost in costs.values())
               for figure in ("cycles", "instructions", "registers"))]
            for name, costs in prices.items()]
    report.add_table(f"{chip}, as estimated",
                     ["Kernel", *(f"{title} / direct" for title in FORMS.values()),
                      "Cycles", "Instructions", "Registers"], rows)
    report.blocks.append("The last three columns give the direct version, and then each form.")
    hold_against_direct(report, ratios)
    return ratios
