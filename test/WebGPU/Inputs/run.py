# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a test as WGSL on Dawn and on wgpu, and as SPIR-V on wgpu, against NumPy's results.

usage: run.py EXTERNAL SCRATCH TEST [FLAGS OF spvfit...]

The test's `// PY:` lines set `buffers` and `want`, which map bindings to contents. They may set
`entry`, `groups`, `size` (of a workgroup, if it is open), `constants` and `devices`.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np


def compile_for(device, source, scratch, flags, test):
    output = Path(scratch + (".spv" if device == "wgpu" else ".wgsl"))
    constants = dict(test["constants"])
    if test["size"]:
        constants[0] = test["size"]
    if device.endswith("-f16"):
        flags = [*flags, "--capabilities=Float16"]
    if device == "wgpu":
        flags = [*flags, *[f"--spec={id}={value}" for id, value in constants.items()]]
        constants = {}
    subprocess.run(["spvfit", source, "--target-env", "webgpu", "-o", output, "--reflect",
                    scratch + ".json", *flags], check=True)
    entries = json.loads(Path(scratch + ".json").read_text())["webgpu"]["entryPoints"]
    entry, = [one for one in entries if test["entry"] in (None, one["name"])]
    return {"module": output.read_bytes().hex(), "entryPoint": entry.get("wgslName", entry["name"]),
            "constants": {str(id): value for id, value in constants.items()},
            "workgroups": [test["groups"], 1, 1],
            "buffers": [{**one, "bytes": test["buffers"][one["binding"]].tobytes().hex()}
                        for one in entry["buffers"]]}


def main(external, scratch, source, *flags):
    test = {"np": np, "rng": np.random.default_rng(3), "entry": None, "groups": 1, "size": None,
            "constants": {}, "devices": ["dawn", "wgpu-wgsl", "wgpu"]}
    exec("\n".join(re.findall(r"(?://|;) PY: (.*)", Path(source).read_text())), test)
    if source.endswith(".comp"):
        subprocess.run(["glslangValidator", "--quiet", "-V", "--target-env", "vulkan1.1", source,
                        "-o", scratch + ".in.spv"], check=True)
        source = scratch + ".in.spv"
    for device in test["devices"]:
        request = compile_for(device, source, scratch, flags, test)
        answer = json.loads(subprocess.run(
            [Path(__file__).with_name("serve"), device, external], check=True,
            input=json.dumps(request) + "\n", stdout=subprocess.PIPE, text=True).stdout)
        assert "error" not in answer, f"{device}: {answer['error']}"
        got = {one["binding"]: data for one, data in zip(request["buffers"], answer["buffers"])}
        for binding, want in test["want"].items():
            np.testing.assert_array_equal(np.frombuffer(bytes.fromhex(got[binding]), want.dtype),
                                          want.ravel(), f"binding {binding} on {device}")


main(*sys.argv[1:])
