# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns the runner's samples into ratios, and holds those against the goals for generated code."""

from dataclasses import dataclass
from statistics import geometric_mean, median, quantiles
from typing import Any

from .kernels import KERNELS
from .report import Report, table
from .tools import ToolError

FORMS = {"glsl": "GLSL", "opencl": "OpenCL C", "mlir": "MLIR"}
NATIVE_FORMS = ("glsl", "opencl")


@dataclass(frozen=True)
class Ratios:
    """spvfit's output over the direct version, by input form and kernel."""

    device: str
    kind: str
    by_form: dict[str, dict[str, float]]


@dataclass(frozen=True)
class KernelSpeed:
    """Each ratio is the time of spvfit's output over the other side's."""

    style: str  # Of the fastest direct version.
    direct: dict[str, float]  # By input form.
    native: dict[str, float]
    upstream: float | str  # Or why there is no ratio.
    noise: float


@dataclass(frozen=True)
class DeviceSpeed:
    name: str
    cpu: bool
    clock: str
    kernels: dict[str, KernelSpeed]

    @property
    def short_name(self) -> str:
        return self.name.split(" (")[0].removesuffix(" Device").replace("llvmpipe", "lavapipe")

    def against_direct(self, form: str) -> dict[str, float]:
        return {name: k.direct[form] for name, k in self.kernels.items() if form in k.direct}

    def against_native(self, form: str) -> dict[str, float]:
        return {name: k.native[form] for name, k in self.kernels.items() if form in k.native}


def read_kernel(seconds: dict[str, list[float]], absent: dict[str, str]) -> KernelSpeed:
    def paired(ours: str, theirs: str) -> list[float]:
        return [a / b for a, b in zip(seconds[ours], seconds[theirs], strict=True)]

    best = min((name for name in seconds if name.startswith("direct-")),
               key=lambda name: median(seconds[name]))
    copy = next(name for name in seconds if name.startswith("copy-"))
    common = "common" if "common" in seconds else "mlir"
    return KernelSpeed(
        style=best.removeprefix("direct-").replace("_", " "),
        direct={form: median(paired(form, best)) for form in FORMS if form in seconds},
        native={form: median(paired(form, f"native-{form}")) for form in FORMS
                if f"native-{form}" in seconds},
        upstream=absent.get("upstream") or median(paired(common, "upstream")),
        noise=max(abs(q - 1) for q in quantiles(paired(copy, copy.removeprefix("copy-")))))


def read_device(device: dict[str, Any]) -> DeviceSpeed:
    kernels = {}
    for name, kernel in device["kernels"].items():
        for variant, reason in kernel["absent"].items():
            if reason == "wrong" and variant != "upstream":
                raise ToolError(f"{name}: the output of {variant} is wrong on {device['name']}")
        kernels[name] = read_kernel(kernel["seconds"], kernel["absent"])
    return DeviceSpeed(device["name"], device["cpu"], device["clock"], kernels)


def cell(ratio: float | str) -> str:
    return ratio if isinstance(ratio, str) else f"{ratio:.2f}"


def add_ratios(report: Report, device: DeviceSpeed) -> None:
    columns = {f"{FORMS[form]} / direct": device.against_direct(form) for form in FORMS}
    columns |= {f"{FORMS[form]} / native": device.against_native(form) for form in NATIVE_FORMS}
    columns = {title: ratios for title, ratios in columns.items() if ratios}
    rows = [[name, *(cell(ratios.get(name, "-")) for ratios in columns.values()),
             cell(kernel.upstream), f"{kernel.noise:.0%}", kernel.style]
            for name, kernel in device.kernels.items()]
    means = [cell(geometric_mean(ratios.values())) for ratios in columns.values()]
    report.add_table(device.short_name,
                     ["Kernel", *columns, "MLIR / upstream", "Noise", "Fastest direct"],
                     [*rows, ["Geometric mean", *means, "", "", ""]])
    report.blocks.append(f"{device.name}, by {device.clock}.")


def hold_mean(report: Report, goal: str, where: str, ratios: dict[str, float],
              limit: float) -> None:
    if ratios:
        mean = geometric_mean(ratios.values())
        report.add_goal(f"{goal}: mean at most {limit}", where, f"{mean:.3f}", mean <= limit)


def hold_each(report: Report, goal: str, where: str, ratios: dict[str, float],
              limit: float) -> None:
    if ratios:
        worst = max(ratios, key=lambda name: ratios[name])
        over = sum(ratio > limit for ratio in ratios.values())
        figure = f"{worst} {ratios[worst]:.2f}" + (f", {over - 1} more over" if over > 1 else "")
        report.add_goal(f"{goal} at most {limit}", where, figure, over == 0)


def hold_against_direct(report: Report, ratios: Ratios) -> None:
    for form, column in ratios.by_form.items():
        where = f"{ratios.device}, {FORMS[form]}"
        hold_mean(report, "Against direct", where, column, 1.0)
        hold_each(report, "Against direct: each", where, column, 1.15)


def add_goals(report: Report, device: DeviceSpeed) -> None:
    for form, title in FORMS.items():
        where = f"{device.short_name}, {title}"
        if not device.cpu:
            native = device.against_native(form)
            hold_mean(report, "Against native", where, native, 1.15)
            hold_each(report, "Against native: division", where,
                      {name: r for name, r in native.items() if KERNELS[name].division}, 1.5)
            hold_each(report, "Against native: memory-bound", where,
                      {name: r for name, r in native.items() if KERNELS[name].memory_bound}, 1.05)
    hold_each(report, "Against upstream: each, less its noise,", device.short_name,
              {name: kernel.upstream - kernel.noise for name, kernel in device.kernels.items()
               if isinstance(kernel.upstream, float)}, 1.0)


def add_device(report: Report, device: DeviceSpeed) -> Ratios:
    ratios = Ratios(device.short_name, "Timing",
                    {form: device.against_direct(form) for form in FORMS})
    add_ratios(report, device)
    hold_against_direct(report, ratios)
    add_goals(report, device)
    return ratios


def summarize(devices: list[Ratios]) -> str:
    rows = []
    for ratios in devices:
        each = [(ratio, f"`{name}` from {FORMS[form]}")
                for form, column in ratios.by_form.items() for name, ratio in column.items()]
        if each:
            means = (cell(geometric_mean(column.values()) if column else "-")
                     for column in ratios.by_form.values())
            rows.append([ratios.device, ratios.kind, *means, "{:.2f}, {}".format(*max(each))])
    return table(["On", "Kind", *FORMS.values(), "Worst"], rows)
