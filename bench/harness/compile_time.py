# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares the time and memory of spvfit's compilers with those of the tools around them."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from . import large
from .meter import Comparison, Meter, Usage
from .modules import compile_glsl
from .report import Report, table
from .tools import BUILD, Command, ToolError, run

SMALL, LARGE = 5_000, 50_000
SHAPES = ("straight", "branchy")
OTHERS = "other kernels"  # The user's, which may need flags that the benchmark does not give.


def whole_command(source: Path) -> Command:
    return ["spvfit", source, "-o", f"{source}.out"]


def clang(source: Path) -> Command:
    return ["clang", "--target=spir", "-cl-std=CL1.2", "-O2", "-emit-llvm", "-c", source,
            "-o", f"{source}.bc"]


def llvm_pass(source: Path) -> Command:
    return ["opt", f"-load-pass-plugin={BUILD}/lib/spvfit-llvm-plugin.so",
            "-passes=spvfit-legalize<target-env=vulkan1.1>", source, "-o", f"{source}.legal"]


def instcombine(source: Path) -> Command:
    """Reads what llvm_pass wrote. The check for a fixed point would be a second run."""
    return ["opt", "-passes=instcombine<no-verify-fixpoint>", f"{source}.legal",
            "-o", f"{source}.combined"]


def mlir_pass(source: Path) -> Command:
    return ["mlir-opt", f"--load-pass-plugin={BUILD}/lib/spvfit-mlir.so", source,
            "--pass-pipeline=builtin.module(spvfit-legalize)", "-o", f"{source}.legal"]


def upstream_pass(source: Path) -> Command:
    return ["mlir-opt", "--arith-emulate-wide-int=widest-int-supported=32", "--canonicalize",
            source, "-o", f"{source}.emulated"]


def library(source: Path) -> Command:
    return ["spvfit-bench-rewrite", "rewrite", source]


def library_validating_input(source: Path) -> Command:
    """As spirv-opt does, which leaves its output unchecked."""
    return ["spvfit-bench-rewrite", "validate-input", source]


def library_validating_nothing(source: Path) -> Command:
    return ["spvfit-bench-rewrite", "validate-nothing", source]


def spirv_opt(source: Path) -> Command:
    return ["spvfit-bench-rewrite", "optimize", source]


@dataclass(frozen=True)
class Contest:
    title: str
    suffix: str
    ours: Callable[[Path], Command]
    theirs: Callable[[Path], Command]
    limit: float


CONTESTS = [
    Contest("OpenCL C to Vulkan / `clang -O2`", ".cl", whole_command, clang, 1.5),
    Contest("LLVM pass / `instcombine`", ".bc", llvm_pass, instcombine, 1.0),
    Contest("MLIR pass / upstream", ".mlir", mlir_pass, upstream_pass, 1.0),
    Contest("Library / `spirv-opt -O`", ".spv", library, spirv_opt, 1.0),
    Contest("Library, validating only the input / `spirv-opt -O`", ".spv",
            library_validating_input, spirv_opt, 1.0),
]
HOSTS: dict[str, tuple[str, dict[str, Callable[[Path], Command]]]] = {
    "LLVM": (".bc", {"pass": llvm_pass}),
    "MLIR": (".mlir", {"pass": mlir_pass}),
    "SPIR-V": (".spv", {"library": library,
                        "library without validation": library_validating_nothing}),
}


def own_sources(folders: list[Path]) -> dict[str, Path]:
    """Takes the folders that modules.py wrote."""
    sources = {folder.name + path.suffix: path
               for folder in folders for path in folder.glob("source.*")}
    return sources | {f"{folder.name}.mlir": path
                      for folder in folders for path in folder.glob("common.mlir")}


def stage(sources: dict[str, Path], folder: Path) -> list[Path]:
    """Copies the sources, and makes from them the forms that the passes and the library read."""
    folder.mkdir()
    for name, source in sources.items():
        copy = folder / name
        copy.write_bytes(source.read_bytes())
        if copy.suffix == ".cl":
            run(*clang(copy))
        elif copy.suffix == ".ll":
            run("llvm-as", copy, "-o", f"{copy}.bc")
        elif copy.suffix == ".comp":
            compile_glsl(copy, Path(f"{copy}.spv"))
        elif copy.suffix == ".spvasm":
            run("spirv-as", "--target-env", "vulkan1.1", copy, "-o", f"{copy}.spv")
    return sorted(folder.iterdir())


def write_large(folder: Path) -> None:
    folder.mkdir()
    for shape in SHAPES:
        branchy = shape == "branchy"
        for size in SMALL, LARGE:
            stem = folder / f"{shape}-{size}"
            run("llvm-as", "-o", f"{stem}.bc",
                text=large.generate(large.LlvmWriter(), size, branchy))
            run("spirv-as", "--target-env", "vulkan1.1", "-", "-o", f"{stem}.spv",
                text=large.generate(large.SpirvWriter(), size, branchy))
            stem.with_suffix(".mlir").write_text(large.generate(large.MlirWriter(), size, branchy))
        (folder / f"{shape}-common.mlir").write_text(
            large.generate(large.MlirWriter(for_upstream=True), LARGE, branchy))


def compare_all(meter: Meter, contest: Contest, files: list[Path],
                may_refuse: bool) -> tuple[dict[str, Comparison], list[str]]:
    """Also returns the files left out: those that upstream refuses, or spvfit where it may."""
    results, left_out = {}, []
    for file in files:
        if file.suffix != contest.suffix:
            continue
        ours, theirs = contest.ours(file), contest.theirs(file)
        try:
            # This run also warms the file cache.
            first = meter.measure(ours)
        except ToolError:
            if not may_refuse:
                raise
            left_out.append(f"`{file.name}` (spvfit)")
            continue
        if first.stopped and contest.theirs is instcombine:  # It has no input, then.
            results[file.name.split(".")[0]] = Comparison(first, Usage(0, 0, True), math.inf)
            continue
        try:
            results[file.name.split(".")[0]] = meter.compare(ours, theirs)
        except ToolError:
            if contest.theirs is not upstream_pass:
                raise
            left_out.append(f"`{file.name}` (upstream)")
    return results, left_out


def add_contests(report: Report, meter: Meter, groups: dict[str, list[Path]]) -> None:
    rows, refusals = [], []
    for contest in CONTESTS:
        for group, files in groups.items():
            results, left_out = compare_all(meter, contest, files, may_refuse=group == OTHERS)
            refusals += left_out
            if not results:
                continue
            name, worst = max(results.items(), key=lambda item: item[1].ratio)
            figure, mean = worst.show(), "-"
            if len(results) > 1:
                figure = f"{name} {figure}"
                mean = f"{geometric_mean(result.ratio for result in results.values()):.2f}"
            rows.append([contest.title, group, str(len(results)), mean, figure,
                         worst.ours.show_time(), worst.theirs.show_time()])
            # On a kernel, a pass and its rival take little more than their program's start-up.
            if group in SHAPES or contest.ours not in (llvm_pass, mlir_pass):
                report.add_goal(f"{contest.title}: at most {contest.limit}", group, figure,
                                worst.within(contest.limit))
            if group == "kernels" and contest.ours in (whole_command, library):
                report.summary += f"- {contest.title}: {mean}, in {worst.ours.show_time()}.\n"
            if contest.ours is library and group not in SHAPES:
                name, slowest = max(results.items(), key=lambda item: item[1].ours.seconds)
                report.add_goal("Library: under 2 ms", group, f"{name} {slowest.ours.show_time()}",
                                slowest.ours.seconds < 0.002)
    report.add_table("Against other tools", ["Comparison", "On", "Inputs", "Mean", "Worst",
                                             "spvfit there", "The other"], rows)
    if refusals:
        report.blocks.append(textwrap.fill(f"Left out, as refused: {', '.join(refusals)}.", 100))


def add_scaling(report: Report, meter: Meter, folder: Path) -> None:
    rows = []
    growths = {}
    for host, (suffix, parts) in HOSTS.items():
        for title, command in ("command", whole_command), *parts.items():
            for shape in SHAPES:
                growth = meter.compare(command(folder / f"{shape}-{LARGE}{suffix}"),
                                       command(folder / f"{shape}-{SMALL}{suffix}"))
                big, small = growth.ours, growth.theirs
                memory = Comparison(big, small, big.mebibytes / small.mebibytes)
                where = f"{host} {title}, {shape}"
                growths[where] = growth, memory
                rows.append([where, small.show_time(), big.show_time(), growth.show(),
                             small.show_memory(), big.show_memory(), memory.show()])
    report.add_table("Scaling", ["", f"Time, {SMALL:,}", f"{LARGE:,}", "Growth",
                                 f"Memory, {SMALL:,}", f"{LARGE:,}", "Growth"], rows)

    hosts = dict.fromkeys(where.partition(",")[0] for where in growths)
    report.summary += "\n" + table(
        ["Ten times the input", *(f"Growth, {shape}" for shape in SHAPES)],
        [[host, *(growths[f"{host}, {shape}"][0].show() for shape in SHAPES)] for host in hosts])
    for where, (growth, memory) in growths.items():
        report.add_goal("Time and memory grow at most 12 times", where,
                        f"{growth.show()}, {memory.show()}",
                        growth.within(12) and memory.within(12))
    peaks = {where: growth.ours for where, (growth, _) in growths.items()}
    where, peak = max(peaks.items(), key=lambda item: item[1].mebibytes)
    unfinished = any(usage.stopped for usage in peaks.values())
    report.add_goal("Peak memory under 500 MiB", where, peak.show_memory(),
                    peak.mebibytes < 500 and (None if unfinished else True))


def add_library_size(report: Report, scratch: Path) -> None:
    stripped = scratch / "libspvfit.so"
    run("llvm-strip", BUILD / "lib" / stripped.name, "-o", stripped)
    size = stripped.stat().st_size / 2**20
    report.add_goal("Under 3 MiB, stripped", f"`{stripped.name}`", f"{size:.2f} MiB", size < 3)


def report_compile_time(sources: dict[str, dict[str, Path]], with_large: bool,
                        meter: Meter) -> Report:
    """`sources` has groups of files, and in each group the name that a file should get."""
    report = Report()
    groups = {group: stage(files, meter.scratch / f"group{n}")
              for n, (group, files) in enumerate(sources.items())}
    folder = meter.scratch / "large"
    if with_large:
        write_large(folder)
        for shape in SHAPES:
            groups[shape] = [folder / f"{shape}-{end}"
                             for end in (f"{LARGE}.bc", "common.mlir", f"{LARGE}.spv")]
    add_contests(report, meter, groups)
    if with_large:
        add_scaling(report, meter, folder)
    add_library_size(report, meter.scratch)
    return report
