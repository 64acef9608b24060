# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Times spvfit's WGSL against the direct versions, on Dawn."""

import json
import random
import subprocess
from pathlib import Path
from statistics import median
from typing import Any

from .kernels import TILE, WORKGROUP_SIZE
from .report import Report
from .speed import FORMS, Ratios, cell, hold_each
from .tools import BUILD, ROOT, Command, ToolError, run

SOURCES = {"glsl": "native-glsl.spv", "opencl": "source.cl", "mlir": "source.mlir"}
# A machine's speed drifts within a tenth of a second, so the samples are short, and many.
SAMPLES_PER_ROUND = 6


def make_request(folder: Path, module: Path) -> dict[str, Any]:
    text = module.read_text()
    contents = [(folder / "input0.bin").read_bytes(),
                bytes((folder / "expected.bin").stat().st_size)]
    return {"module": text.encode().hex(), "entryPoint": "k", "constants": {}, "repeats": 2,
            "workgroups": [TILE // WORKGROUP_SIZE, 1, 1],
            "buffers": [{"group": 0, "binding": binding, "bytes": data.hex(),
                         "type": ["read-only-storage", "storage"][binding]}
                        for binding, data in enumerate(contents)]}


def time_once(server: "subprocess.Popen[str]", request: dict[str, Any], folder: Path) -> float:
    assert server.stdin and server.stdout
    print(json.dumps(request), file=server.stdin, flush=True)
    answer = json.loads(server.stdout.readline() or '{"error": "Dawn ended"}')
    expected = (folder / "expected.bin").read_bytes().hex()
    if "error" in answer or answer["buffers"][1] != expected:
        raise ToolError(f"{folder.name} on Dawn: {answer.get('error', 'the output is wrong')}")
    # The first run includes the driver's compiler.
    return float(answer["milliseconds"][1])


def measure(server: "subprocess.Popen[str]", folder: Path, rounds: int) -> dict[str, float]:
    requests = {"direct": make_request(folder, folder / "direct.wgsl")}
    requests["again"] = requests["direct"]
    for form, source in SOURCES.items():
        run("spvfit", folder / source, "-o", folder / f"{form}.wgsl")
        requests[form] = make_request(folder, folder / f"{form}.wgsl")
    samples = [{name: time_once(server, requests[name], folder)
                for name in random.sample(list(requests), len(requests))}
               for _ in range(rounds * SAMPLES_PER_ROUND)]
    return {form: median(sample[form] / sample["direct"] for sample in samples)
            for form in (*SOURCES, "again")}


def add_dawn(report: Report, folders: list[Path], rounds: int) -> Ratios:
    command: Command = [ROOT / "test/WebGPU/Inputs/serve", "dawn", BUILD / "external"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as server:
        rows = {folder.name: measure(server, folder, rounds) for folder in folders
                if (folder / "direct.wgsl").exists()}
    ratios = Ratios("WebGPU: Dawn on SwiftShader", "Timing",
                    {form: {name: row[form] for name, row in rows.items()} for form in SOURCES})
    titles = [*(f"{FORMS[form]} / direct" for form in SOURCES), "Direct / direct"]
    report.add_table(ratios.device, ["Kernel", *titles],
                     [[name, *map(cell, row.values())] for name, row in rows.items()])
    for form, column in ratios.by_form.items():
        hold_each(report, "Against direct WGSL: each", f"Dawn, {FORMS[form]}", column, 1.1)
    return ratios
