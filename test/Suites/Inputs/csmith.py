# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs Csmith's random C programs as kernels, and compares their checksums with the CPU's.

An even seed becomes OpenCL C, with its globals in a struct that every function takes. An odd seed
stays C, and Clang turns it into LLVM IR. Each runs at -O0 and -O2 on every API asked for.
"""

import argparse
import collections
import itertools
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Small enough for a software driver to compile in seconds.
SHAPE = ["--concise", "--no-argc", "--max-funcs", "4", "--max-block-depth", "3",
         "--max-block-size", "3", "--max-expr-complexity", "6", "--max-array-dim", "2",
         "--max-array-len-per-dim", "5"]
# The flags, and how many programs share a kernel: PoCL takes seconds to build even an empty one.
APIS = {"vulkan": (["--on", "swiftshader"], 1), "opencl": (["--target-env", "opencl2.2"], 10)}
BATCH = 20
SAFE_MATH = Path("/usr/include/csmith/safe_math.h")
INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long"}


def prelude():
    text = "#define STATIC static\n#define FUNC_NAME(x) (safe_##x)\n#define UNDEFINED(x) (x)\n"
    text += "#define LOG_INDEX\n#define LOG_EXEC\n"
    text += "#ifndef INT_MAX\n#define INT_MAX 2147483647\n#define INT_MIN (-INT_MAX - 1)\n#endif\n"
    for bits, name in INTEGERS.items():
        suffix = "L" if bits == 64 else ""
        text += (f"typedef signed {name} int{bits}_t;\ntypedef unsigned {name} uint{bits}_t;\n"
                 f"#define INT{bits}_MAX {2 ** (bits - 1) - 1}{suffix}\n"
                 f"#define INT{bits}_MIN (-INT{bits}_MAX - 1)\n"
                 f"#define UINT{bits}_MAX {2 ** bits - 1}{'U' * (bits >= 32)}{suffix}\n")
    text += "#define transparent_crc(x, ...) (sum = (sum ^ (uint64_t)(x)) * 0x100000001B3UL + 1)\n"
    # The programs use no floats, and the header's float functions need a C library.
    return text + re.sub(r"^STATIC \w+\n[^\n]*(float|double).*?^}", "", SAFE_MATH.read_text(),
                         flags=re.M | re.S)


def as_checksum_function(program):
    """Makes main() return the checksum of the globals, in C that OpenCL C also reads."""
    program = program.replace('#include "csmith.h"', "").replace("static long __undefined;", "")
    program = re.sub(r"(?<=[0-9A-F])(U?)LL\b", r"\1L", program)  # OpenCL's long long is wider.
    program = re.sub(r"int main \(void\)\s*\{",
                     "static uint64_t checksum(void) {\nuint64_t sum = 0;", program)
    program = re.sub(r"^.*(platform_main_|crc32_gentab|printf).*$", "", program, flags=re.M)
    head, _, tail = program.rpartition("return 0;")
    return head + "return sum;" + tail


def as_opencl(program):
    variable = re.compile(r"^static ([^=(\n]*\b(g_\d+)\b[^=\n]*) = (.*);.*$", re.M)
    found = variable.findall(program)
    members = "".join(f"  {declaration};\n" for declaration, _, _ in found)
    names = "".join(f"#define {name} (G->{name})\n" for _, name, _ in found)
    program = variable.sub("", program)
    signature = re.compile(r"^(static .*\b(?:func_\d+|checksum))\((void\))?", re.M)
    at = signature.search(program).start()
    functions = re.sub(r"^(?!static ).*$", pass_globals, program[at:], flags=re.M)
    functions = signature.sub(lambda m: f"{m[1]}(struct Globals *G{')' if m[2] else ', '}",
                              functions)
    values = "".join(f"    {value},\n" for _, _, value in found)
    return (program[:at] +
            f"struct Globals {{\n  int first;\n{members}}};\n{names}{functions}"
            "#define G (&all)\nstatic ulong run(void) {\n"
            f"  struct Globals all = {{0,\n{values}  }};\n  return checksum(G);\n}}\n#undef G\n")


def pass_globals(line):
    return re.sub(r"\b(func_\d+)\((\))?", lambda m: f"{m[1]}(G{')' if m[2] else ', '}", line[0])


def call(*command, folder, seconds=300):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=seconds)


def checked(*command, folder):
    done = call(*command, folder=folder)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def expected_checksum(program, folder):
    """None for a program that does not end soon, as Csmith allows."""
    (folder / "cpu.c").write_text(
        prelude() + program +
        'int printf(const char *, ...);\nint main() { printf("%lu", checksum()); }\n')
    checked("clang", "-w", "-fuse-ld=lld", "cpu.c", "-o", "cpu", folder=folder)
    try:
        return int(call("./cpu", folder=folder, seconds=0.5).stdout)
    except subprocess.TimeoutExpired:
        return None


def write_kernel(programs, level, folder):
    """One kernel for programs in one language, which stores each one's checksum."""
    first = next(iter(programs))
    is_opencl = first % 2 == 0
    text = prelude()
    for seed, program in programs.items():
        text += re.sub(r"\b(g_\d+|func_\d+|[SU]\d+|checksum|run|Globals)\b", rf"\1_{seed}",
                       as_opencl(program) if is_opencl else program)
    calls = "".join(f"  *out++ = {'run' if is_opencl else 'checksum'}_{seed}();\n"
                    for seed in programs)
    stem = folder / f"{first}+{len(programs)}{level}"
    if is_opencl:
        Path(f"{stem}.cl").write_text(f"{text}kernel void k(global ulong *out) {{\n{calls}}}\n")
        return f"{stem}.cl"
    Path(f"{stem}.c").write_text(
        f"{text}void k(__attribute__((address_space(1))) uint64_t *out) {{\n{calls}}}\n")
    ir = checked("clang", "-w", "-target", "spir64", level, "-S", "-emit-llvm", f"{stem}.c",
                 "-o", "-", folder=folder)
    Path(f"{stem}.ll").write_text(re.sub(r"spir_func (void @k\()", r"spir_kernel \1", ir))
    return f"{stem}.ll"


def run_kernel(programs, wanted, api, level, folder):
    """Yields each program's seed and outcome, and what to say about it."""
    flags = APIS[api][0] + (["--index-width", "64"] if next(iter(programs)) % 4 == 0 else [])
    done = call("spvfit", "run", write_kernel(programs, level, folder), level, *flags,
                "--global", "1", "-a", f"u64:zeros:{len(programs)}", folder=folder)
    sums = done.stdout.split()[1:]
    for position, seed in enumerate(programs):
        if done.returncode:
            yield seed, f"failed on {api} at {level}", done.stderr[-300:].strip() or "no message"
        elif int(sums[position]) != wanted[seed]:
            yield seed, f"wrong on {api} at {level}", f"{sums[position]}, not {wanted[seed]}"
        else:
            yield seed, f"right on {api} at {level}", ""


def run_seeds(seeds, options, folder):
    folder.mkdir(parents=True, exist_ok=True)
    outcomes, programs, wanted = [], {}, {}
    for seed in seeds:
        shape = SHAPE + (["--no-bitfields"] if seed % 2 == 0 else [])  # OpenCL C has none.
        # With both, Csmith reads packed members through misaligned pointers, which is undefined.
        shape += ["--no-pointers" if seed % 10 >= 8 else "--no-packed-struct"]
        text = as_checksum_function(checked("csmith", "--seed", str(seed), *shape, folder=folder))
        checksum = expected_checksum(text, folder)
        if checksum is None:
            outcomes.append((seed, "endless on the CPU", ""))
        else:
            programs[seed], wanted[seed] = text, checksum + options.spoil
    for api, level, parity in itertools.product(options.api, ["-O0", "-O2"], [0, 1]):
        alike = [seed for seed in programs if seed % 2 == parity]
        size = APIS[api][1]
        for at in range(0, len(alike), size):
            together = {seed: programs[seed] for seed in alike[at:at + size]}
            outcomes += run_kernel(together, wanted, api, level, folder)
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="how many seeds")
    parser.add_argument("--api", nargs="+", choices=APIS, default=list(APIS))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the programs")
    parser.add_argument("--spoil", action="store_true", help="expect another sum, which must fail")
    options = parser.parse_args()

    tally = collections.Counter()
    seeds = range(options.seed, options.seed + options.count)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        root = (options.keep or Path(scratch)).resolve()
        batches = [seeds[at:at + BATCH] for at in range(0, len(seeds), BATCH)]
        for outcomes in pool.map(lambda b: run_seeds(b, options, root / str(b[0])), batches):
            for seed, outcome, detail in outcomes:
                tally[outcome] += 1
                if detail:
                    print(f"seed {seed}: {outcome}: {detail}", flush=True)
    for outcome, count in sorted(tally.items()):
        print(count, outcome)
    verdicts = {outcome.split()[0] for outcome in tally}
    return 0 if verdicts - {"endless"} == {"right"} else 1


if __name__ == "__main__":
    sys.exit(main())
