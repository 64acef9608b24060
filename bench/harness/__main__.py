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
from .kernels import KERNELS
from .meter import Meter
from .modules import build_folder
from .speed import read_device, report_speed
from .tools import BUILD, ToolError, run, use_build

FOLDER = BUILD / "bench" / "kernels"
RUNNER = "spvfit-bench-runner"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    add = parser.add_argument
    add("--only", choices=["code", "compile"], help="generated code, or compile time")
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


def publish(part: str, figures: str, options: argparse.Namespace) -> None:
    figures = f"{manual.describe_machine()}\n\n{figures}"
    print(f"## {part}\n\n{figures}\n", flush=True)
    if options.write_docs:
        manual.replace_part(part, figures)


def measure_code(options: argparse.Namespace) -> None:
    samples = run(RUNNER, FOLDER, "--on", options.on, "--rounds", str(options.rounds))
    (FOLDER / "results.json").write_text(samples)
    devices = [read_device(device)
               for text in [samples, *(path.read_text() for path in options.results)]
               for device in json.loads(text)]
    publish("Generated code", report_speed(devices).render(), options)
    if options.write_docs:
        manual.CHART.write_text(chart.draw(devices))


def measure_compile_time(names: list[str], options: argparse.Namespace) -> None:
    sources = {"kernels": own_sources([FOLDER / name for name in names])}
    if options.sources:
        sources[OTHERS] = {path.name: path for path in options.sources.iterdir() if path.is_file()}
    with tempfile.TemporaryDirectory() as scratch:
        meter = Meter(Path(scratch), options.limit)
        report = report_compile_time(sources, not options.kernel, meter)
    publish("Compile time", report.render(), options)


def main() -> None:
    options = parse_arguments()
    use_build()
    names = list(dict.fromkeys(options.kernel or KERNELS))
    build_folder([KERNELS[name] for name in names], options.export or FOLDER)
    if options.export:
        shutil.copy(BUILD / "bin" / RUNNER, options.export)
        return
    if options.only != "compile":
        measure_code(options)
    if options.only != "code":
        measure_compile_time(names, options)


if __name__ == "__main__":
    try:
        main()
    except (ToolError, OSError) as error:
        sys.exit(f"error: {error}")
