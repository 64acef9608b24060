# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Shaders of other projects, as they are and fitted to 32-bit types, in the drivers' compilers."""

import os
from dataclasses import dataclass
from pathlib import Path

from .gpu import CHIPS, Cost, compile_on, radv
from .outside import hashcat_flags, llama_module
from .report import Report, table
from .speed import cell, hold_each
from .tools import BUILD, ToolError, run

EXTERNAL = BUILD / "external"
# The constants are the workgroup's size and then the tile's, as llama.cpp sets them for AMD's GPUs.
LLAMA = {**{f"mul_mat_vec_{weights}_f32_f32": (64, 2, 1)
            for weights in ("q4_0", "q4_k", "q6_k", "q8_0", "f16")},
         "matmul_q4_0_f32": (64, 32, 32, 32, 32, 32, 2, 2, 2, 1, 64),
         "flash_attn_f32_f16": ()}
GOALS = {"device": 1.2, "exact": 2.0}  # By the value of --floats.


@dataclass(frozen=True)
class Shader:
    name: str
    entry: str
    constants: tuple[int, ...]
    modules: dict[str, Path]  # `original`, and values of --floats.


def llama_shader(name: str, folder: Path) -> Shader:
    modules = {kind: folder / f"{name}.{kind}.spv" for kind in ("original", *GOALS)}
    modules["original"].write_bytes(llama_module(EXTERNAL / "llama/lib/libggml-vulkan.so", name))
    for floats in GOALS:
        run("spvfit", modules["original"], "--target-env=vulkan1.3", f"--floats={floats}",
            "-o", modules[floats])
    return Shader(name.removesuffix("_f32_f32"), "main", LLAMA[name], modules)


def hashcat_shader(folder: Path) -> Shader:
    """Its original is spvfit's output for a device with 64-bit integers."""
    kernels = EXTERNAL / "hashcat-data"
    modules = {kind: folder / f"sha512.{kind}.spv" for kind in ("original", "exact")}
    for kind, module in modules.items():
        run("spvfit", kernels / "m01700_a3-optimized.cl", "--kernel=m01700_s04", "--table-buffer",
            *hashcat_flags(kernels, 64), "-o", module,
            *(["--capabilities=Int64"] if kind == "original" else []))
    return Shader("hashcat's SHA-512", "m01700_s04", (64, 1, 1), modules)


def real_shaders(folder: Path) -> list[Shader]:
    folder.mkdir(parents=True, exist_ok=True)
    return [*(llama_shader(name, folder) for name in LLAMA), hashcat_shader(folder)]


def price(shader: Shader, chip: str) -> dict[str, Cost]:
    return {kind: compile_on(radv(chip), module, shader.entry, shader.constants)
            for kind, module in shader.modules.items()}


def over_original(costs: dict[str, Cost]) -> dict[str, float]:
    return {floats: costs[floats].cycles / costs["original"].cycles
            for floats in GOALS if floats in costs}


def describe_compilation(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.peak_bytes >> 20} MiB"


def compile_on_swiftshader(shader: Shader, floats: str, limit: int) -> str:
    if floats not in shader.modules:
        return "-"
    driver = {"VK_DRIVER_FILES": os.environ["VK_ADD_DRIVER_FILES"]}
    try:
        return describe_compilation(
            compile_on(driver, shader.modules[floats], shader.entry, shader.constants, limit))
    except ToolError:
        return "no result"  # It reached the limit of time or memory, or crashed.


def report_real(shaders: list[Shader], limit: int) -> Report:
    report = Report()
    summary = [[shader.name] for shader in shaders]
    for chip in CHIPS:
        prices = {shader.name: price(shader, chip) for shader in shaders}
        ratios = {name: over_original(costs) for name, costs in prices.items()}
        for row in summary:
            row += [cell(ratios[row[0]].get(floats, "-")) for floats in GOALS]
        report.add_table(
            f"{chip}: the original, `device` and `exact`",
            ["Shader", "Estimated cycles", "Registers", "RADV's time and memory"],
            [[name, " / ".join(str(cost.cycles) for cost in costs.values()),
              " / ".join(str(cost.registers) for cost in costs.values()),
              " / ".join(map(describe_compilation, costs.values()))]
             for name, costs in prices.items()])
        for floats, goal in GOALS.items():
            hold_each(report, "Matrix times vector: each", f"{chip}, `{floats}`",
                      {name: row[floats] for name, row in ratios.items() if "_vec_" in name}, goal)
    report.add_table("SwiftShader's time and memory", ["Shader", *GOALS],
                     [[shader.name, *(compile_on_swiftshader(shader, one, limit) for one in GOALS)]
                      for shader in shaders])
    report.summary = table(["Shader", *(f"{chip}, `{one}`" for chip in CHIPS for one in GOALS)],
                           summary)
    return report
