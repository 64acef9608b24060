# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Makes a fuzz target's seeds, and runs it for a given CPU time."""

import argparse
import io
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[2]


def sections(test):
    """The files in a test that uses split-file, by name."""
    parts = re.split(r"^(?://|#)--- (\S+)\n", test.read_text(), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def spirv_seeds():
    """The shaders of the SPIR-V host's tests, as far as they compile alone."""
    sources = []
    for path in sorted((ROOT / "test/SPIRV").glob("*.*")):
        sources += [(path.name, path.read_text()), *sections(path).items()]
    for name, text in sources:
        if name.endswith(".spvasm"):
            tool = ["spirv-as", "--target-env", "vulkan1.2"]
        elif name.endswith((".comp", ".vert", ".frag")):
            tool = ["glslangValidator", "-V", "--target-env", "vulkan1.1"]
        else:
            continue
        with tempfile.TemporaryDirectory() as directory:
            source, binary = Path(directory, name), Path(directory, "seed.spv")
            source.write_text(text)
            if subprocess.run([*tool, source, "-o", binary], capture_output=True).returncode == 0:
                yield binary.read_bytes()


def profile_seeds():
    for name, text in sections(ROOT / "test/Command/device.test").items():
        if name.endswith(".json"):
            for profile in ["", *re.findall(r'^ *"(\w+)": *{', text, flags=re.MULTILINE)]:
                yield f"{profile}\n{text}".encode()


def npy_seeds():
    for dtype in ["?", "u1", ">i2", "<u4", "i8", "f2", ">f4", "f8", "c8"]:
        for shape, version in [((), 1), ((3,), 1), ((2, 0), 2), ((2, 1, 2), 3)]:
            file = io.BytesIO()
            numpy.lib.format.write_array(file, numpy.ones(shape, dtype), (version, 0))
            yield file.getvalue()


def argument_seeds():
    buffers = ["u8:1,0xff", "i128:-1", "f16:iota:5", "bf16:1.5,inf,nan", "f64:0x1p-1074,1e308",
               "u1024:zeros:1", "i24:@raw", "a.npy", "u32:a.npy"]
    for buffer, file in zip(buffers * 4, npy_seeds()):
        yield f"{buffer}\n1,-2.5,3e10\nzeros:8\n64,2 8,1\n".encode() + file


SEEDS = {"arguments": argument_seeds, "module": spirv_seeds, "npy": npy_seeds,
         "profile": profile_seeds, "rewrite": spirv_seeds}


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(build, target, seconds):
    """Returns whether the target came through."""
    corpus = build / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (corpus / f"seed-{number}").write_bytes(seed)

    # libFuzzer's own limit is wall time, of which a busy machine gives it only a part.
    start, runs = cpu_seconds(), 0
    while (left := seconds - (cpu_seconds() - start)) > 0:
        run = subprocess.run(
            [build / "bin" / f"spvfit-fuzz-{target}", corpus, f"-max_total_time={int(left) + 10}",
             f"-artifact_prefix={build}/{target}-", "-timeout=120", "-print_final_stats=1"],
            stderr=subprocess.PIPE, text=True, errors="replace",
            env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ})
        if run.returncode != 0:
            print(re.split(r"^#\d+\t.*\n", run.stderr, flags=re.MULTILINE)[-1], file=sys.stderr)
            print(f"{target}: FAILED after {cpu_seconds() - start:.0f} s of CPU time")
            return False
        runs += int(re.findall(r"number_of_executed_units: (\d+)", run.stderr)[-1])
        edges = int(re.findall(r" cov: (\d+)", run.stderr)[-1])
        print(f"{target}: {runs:,} inputs in {cpu_seconds() - start:.0f} s of CPU time, "
              f"{edges:,} edges covered, no finding", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("target", choices=SEEDS)
    parser.add_argument("seconds", type=int)
    arguments = parser.parse_args()
    return 0 if fuzz(arguments.build, arguments.target, arguments.seconds) else 1


if __name__ == "__main__":
    sys.exit(main())
