# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures spvfit's generated code and compile time, and marks each goal as met or missed."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from . import chart, manual
from .compile_time import OTHERS, own_sources, report_compile_time
from .gpu import CHIPS, add_chip
from .kernels import KERNELS
from .meter import Meter
from .modules import build_folder
from .real import real_shaders, report_real
from .report import Report
from .speed import add_device, read_device, summarize
from .tools import BUILD, ToolError, run, use_build
from .webgpu import add_dawn

FOLDER = BUILD / "bench" / "kernels"
RUNNER = "spvfit-bench-runner"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    add = parser.add_argument
    add("--only", choices=["code", "real", "compile"],
        help="generated code, other projects' shaders, or compile time")
    add("--kernel", action="append", choices=KERNELS, metavar="NAME",
        help=f"only this one, and no large function: {', '.join(KERNELS)}")
    add("--on", default="", metavar="DEVICE", help="part of a device's name")
    add("--rounds", type=int, default=15, help="samples of each variant (%(default)s)")
    add("--sources", type=Path, metavar="FOLDER", help="more kernels, for compile time")
    add("--limit", type=int, default=10, metavar="SECONDS",
        help="stops a compiler after this much CPU time (%(default)s)")
    add("--export", type=Path, metavar="FOLDER",
        help="only writes the modules, data and runner, for another machine")
    add("--results", type=Path, action="append", default=[], metavar="JSON",
        help="adds what the runner printed there")
    add("--write-docs", action="store_true", help="rewrites docs/performance.md and its chart")
    options = parser.parse_args()
    if options.rounds < 3 or options.limit < 1:
        parser.error("--rounds must be at least 3, and --limit at least 1")
    if options.write_docs and options.kernel:
        parser.error("--write-docs needs every kernel")
    return options


def publish(part: str, report: Report, options: argparse.Namespace) -> None:
    print(f"## {part}\n\n{report.render()}\n", flush=True)
    if options.write_docs:
        manual.replace_part(part, report.summary)
        manual.replace_part("Machine", manual.describe_machine())


def measure_code(names: list[str], options: argparse.Namespace) -> None:
    samples = run(RUNNER, FOLDER, "--on", options.on, "--rounds", str(options.rounds))
    (FOLDER / "results.json").write_text(samples)
    devices = [read_device(device)
               for text in [samples, *(path.read_text() for path in options.results)]
               for device in json.loads(text)]
    report = Report()
    folders = [FOLDER / name for name in names]
    ratios = [*(add_chip(report, chip, folders) for chip in CHIPS),
              *(add_device(report, device) for device in devices)]
    report.summary = summarize([*ratios, add_dawn(report, folders, options.rounds)])
    if all(device.cpu for device in devices):
        report.add_goal("Against native", "A GPU", "-", None)
        report.summary += "\n\n**No GPU was timed.** SwiftShader and lavapipe run on the CPU."
    publish("Generated code", report, options)
    if options.write_docs:
        manual.CHART.write_text(chart.draw(ratios))


def measure_compile_time(names: list[str], options: argparse.Namespace) -> None:
    sources = {"kernels": own_sources([FOLDER / name for name in names])}
    if options.sources:
        sources[OTHERS] = {path.name: path for path in options.sources.iterdir() if path.is_file()}
    with tempfile.TemporaryDirectory() as scratch:
        meter = Meter(Path(scratch), options.limit)
        report = report_compile_time(sources, not options.kernel, meter)
    publish("Compile time", report, options)


def main() -> None:
    options = parse_arguments()
    use_build()
    names = list(dict.fromkeys(options.kernel or KERNELS))
    build_folder([KERNELS[name] for name in names], options.export or FOLDER)
    if options.export:
        shutil.copy(BUILD / "bin" / RUNNER, options.export)
        return
    print(f"{manual.describe_machine()}\n")
    if options.only in (None, "code"):
        measure_code(names, options)
    if options.only == "real" or not (options.only or options.kernel):
        publish("Real shaders", report_real(real_shaders(BUILD / "bench" / "real"), options.limit),
                options)
    if options.only in (None, "compile"):
        measure_compile_time(names, options)


if __name__ == "__main__":
    try:
        main()
    except (ToolError, OSError) as error:
        sys.exit(f"error: {error}")
