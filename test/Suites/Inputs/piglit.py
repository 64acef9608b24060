# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs piglit's OpenCL program tests, which carry their own expected values, through spvfit run."""

import argparse
import collections
import concurrent.futures
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

FOLDERS = ["tests/cl/program/execute", "generated_tests/cl/store", "generated_tests/cl/vload",
           "generated_tests/cl/vstore", "generated_tests/cl/builtin/int",
           "generated_tests/cl/builtin/math"]
TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
         "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}
# What a refusal says, and the reason to count it under.
REFUSALS = {"Int64Atomics": "needs 64-bit atomics",
            "past the device's limit": "is past the device's limits"}
# Values that contradict the specification, by test and work-item. The others of each test count.
WRONG_VALUES = {"copysign": (5, "expects NaN from copysign(-4, NaN)"),
                "fmod": (5, "expects NaN from fmod(3, inf)"),
                "lgamma": (3, "expects NaN from gamma functions at 0"),
                "lgamma_r": (3, "expects NaN from gamma functions at 0"),
                "tgamma": (3, "expects NaN from gamma functions at 0"),
                "pow": (5, "expects inf from pow(2^31, -inf)")}
FROM_SOURCE = Path(__file__).with_name("from_source.py")


class Skip(Exception):
    pass


class Data:
    """One arg_in or arg_out line."""

    def __init__(self, text):
        position, *words = text.split()
        self.position, self.is_buffer = int(position), words[0] == "buffer"
        self.image = dict(re.findall(r"image_(\w+) +(\w+)", text))
        declaration, *words = words[self.is_buffer or bool(self.image):]
        shape = re.fullmatch(r"([a-z]+)(\d*)(?:\[(\d+)\])?", declaration)
        self.type, self.lanes = numpy.dtype(TYPES[shape[1]]), int(shape[2] or 1)
        self.count = int(shape[3] or 1)
        if self.image:
            self.count = int(self.image["width"]) * int(self.image["height"])
            words = re.sub(r"image_\w+ +\w+", "", " ".join(words)).split()
        self.tolerance = []
        if "tolerance" in words:
            at = words.index("tolerance")
            words, self.tolerance = words[:at], words[at + 1:]
        if words[0] in ("NULL", "random"):
            words = ["0"]
        numbers = [self.number(word) for word in words if word != "repeat"]
        with numpy.errstate(over="ignore"):
            given = numpy.array(numbers).astype(self.type)
        self.values = numpy.resize(given, self.count * self.lanes)

    def number(self, word):
        if self.type.kind == "f":
            return float.fromhex(word) if "x" in word.lower() else float(word)
        return numpy.uint64(int(word, 16 if "x" in word.lower() else 10) % 2**64)

    def stored(self):
        rows = self.values.reshape(-1, self.lanes)
        return numpy.pad(rows, ((0, 0), (0, int(self.lanes == 3)))).tobytes()

    def save_image(self, stored, folder):
        shape = int(self.image["height"]), int(self.image["width"]), self.lanes
        numpy.save(f"{folder}/{self.position}", numpy.frombuffer(stored, self.type).reshape(shape))
        return f"{folder}/{self.position}.npy"

    def matches(self, stored, ignored, num_items):
        width = self.lanes + (self.lanes == 3)
        actual = numpy.frombuffer(stored, self.type, self.count * width)
        actual = actual.reshape(-1, width)[:, :self.lanes].ravel()
        items = numpy.arange(len(actual)) * num_items // len(actual)
        right = (actual == self.values) | (items == ignored)
        with numpy.errstate(all="ignore"):
            allowed = float(self.tolerance[0]) if self.tolerance else 0
            if "ulp" in self.tolerance:
                allowed = allowed * numpy.spacing(abs(self.values)).astype(float)
            close = (abs(actual.astype(float) - self.values) <= allowed) & (allowed > 0)
        both_nan = numpy.isnan(actual) & numpy.isnan(self.values)
        return (right | close | both_nan).all()


def sampler_of(text):
    settings = dict(re.findall(r"(\w+_(?:coords|mode)) +(\w+)", text))
    words = [settings["addressing_mode"].lower(), settings["filter_mode"].lower()]
    return ",".join(words + ["normalized"] * int(settings["normalized_coords"]))


def read_tests(path):
    """Each test's settings, which start as those of [config]."""
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
    sections = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            sections.append({**(sections[0] if sections else {}), "arg_in": [], "arg_out": []})
        elif line:
            key, value = map(str.strip, line.split(":", 1))
            sections[-1][key] = sections[-1][key] + [value] if key.startswith("arg_") else value
    return sections[1:]


def launch_for(path, test):
    def sizes(key):
        return ",".join(test[key].split()[:int(test.get("dimensions", 1))])

    if path.name.startswith("fdiv-modifiers-") and test.get("name") == "fdiv 4.0, y":
        raise Skip("expects NaN from 4 / 0")
    if "device_regex" in test:
        raise Skip("is for one vendor's devices")
    source = path.parent / test.get("program_source_file", path.name)
    command = [source, "--kernel", test["kernel_name"],
               "--global", sizes("global_size") if "global_size" in test else "1"]
    if "global_offset" in test:
        command += ["--offset", sizes("global_offset")]
    if "local_size" in test:
        command += ["--local", sizes("local_size")]
    if int(test.get("clc_version_min", 10)) >= 20:
        command.append("-cl-std=CL2.0")
    # The other options only permit less precision.
    return command + [word for word in shlex.split(test.get("build_options", ""))
                      if not word.startswith("-cl-")]


def run_test(path, test, flags, from_source=False):
    program = [sys.executable, FROM_SOURCE] if from_source else ["spvfit", "run", "-x", "cl"]
    command = program + launch_for(path, test) + ([] if from_source else flags)
    inputs, outputs = ([Data(line) for line in test[key] if "sampler" not in line]
                       for key in ("arg_in", "arg_out"))
    arguments = {data.position: (data, bytes(len(data.stored()))) for data in outputs}
    arguments.update({data.position: (data, data.stored()) for data in inputs})
    arguments.update({int(line.split()[0]): (None, sampler_of(line))
                      for line in test["arg_in"] if "sampler" in line})
    with tempfile.TemporaryDirectory() as folder:
        for position, (data, stored) in sorted(arguments.items()):
            if data is None or data.image:
                command += ["-a", stored if data is None else data.save_image(stored, folder)]
                continue
            file = Path(folder, str(position))
            # Some tests run more invocations than their buffers have elements.
            file.write_bytes(stored + bytes(1024 * data.is_buffer))
            if from_source:
                command += ["--buffer" if data.is_buffer else "--value", file]
            else:
                command += ["-a", f"u8:@{file}"]
        for data in [] if from_source else outputs:
            command += ["--save", f"{data.position}={folder}/{data.position}"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            for phrase, reason in REFUSALS.items():
                if phrase in done.stderr:
                    raise Skip(reason)
            return f"failed: {done.stderr.strip().splitlines()[-1:]}"
        name = re.fullmatch(r"builtin-float-(\w+)-.*", path.name)
        ignored, reason = WRONG_VALUES.get(name and name[1], (-1, ""))
        size = int(test.get("global_size", "1").split()[0])
        right = all(data.matches(Path(folder, str(data.position)).read_bytes(), ignored, size)
                    for data in outputs)
    if right and reason:
        raise Skip(f"one value only, which {reason}")
    return "passed" if right != (test.get("expect_test_fail") == "true") else "wrong"


def verdict_of(path, test, flags):
    try:
        result = run_test(path, test, flags)
        if result == "passed" or not any(flag.startswith("opencl") for flag in flags):
            return result
        # It must go wrong in the same way, or a broken from_source.py would excuse anything.
        own = run_test(path, test, flags, from_source=True)
        status = re.search(r"cl\w+ gave -\d+", own)
        if own == result == "wrong" or (status and status[0] in result):
            raise Skip("fails from source too")
        return result
    except Skip as skip:
        return f"skipped: {skip}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the folder that has tests/ and generated_tests/")
    parser.add_argument("--folder", action="append", help="instead of the usual ones")
    parser.add_argument("--every", type=int, default=1, help="run only every Nth test")
    parser.add_argument("--match", default="", help="only files whose path matches this")
    options, flags = parser.parse_known_args()
    paths = [path for folder in options.folder or FOLDERS
             for path in sorted((options.root / folder).rglob("*"))
             if path.suffix in (".cl", ".program_test") and re.search(options.match, str(path))]
    tests = [(path, test) for path in paths for test in read_tests(path)][::options.every]

    tally = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = pool.map(lambda case: verdict_of(*case, flags), tests)
        for (path, test), result in zip(tests, verdicts):
            is_bad = result.startswith(("failed", "wrong"))
            tally["bad" if is_bad else result] += 1
            if is_bad:
                print(f"{path.name}: {test.get('name', '')}: {result}", flush=True)
    for result, count in sorted(tally.items()):
        print(count, result)
    return 1 if tally["bad"] or not tally["passed"] else 0


sys.exit(main())
