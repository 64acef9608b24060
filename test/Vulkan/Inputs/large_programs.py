# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""large_programs.py FOLDER"""

import json
import resource
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])


def spvfit(*arguments, **options):
    return subprocess.run(["spvfit", *arguments], cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE, **options).stdout


def check(name, source, most_bytes, given=None, expected=None, flags=()):
    (folder / name).write_text(source)
    spvfit(name, "-o", "out.spv", *flags,
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)))
    assert (folder / "out.spv").stat().st_size < most_bytes, name
    if given:
        printed = spvfit("run", name, *flags, "--on", "llvmpipe", "--global", "1", "-a",
                         ",".join(map(str, given)))
        assert int(printed.split()[1]) == expected, (name, printed)


def each(count, text):
    return "".join(text.format(n=n, next=n + 1) for n in range(count))


check("chain.cl", "uint f0(global uint *p) { return *p; }\n"
      + each(1000, "__attribute__((noinline)) uint f{next}(global uint *p) "
                   "{{ return f{n}(p) + 1; }}\n")
      + "kernel void k(global uint *p) { *p = f1000(p); }", 300_000, [5], 1005)
check("chain.mlir", "gpu.module @m {\nfunc.func @f0(%p: memref<1xi32>) { return }\n"
      + each(3000, "func.func @f{next}(%p: memref<1xi32>) {{\n"
                   "call @f{n}(%p) : (memref<1xi32>) -> ()\nreturn\n}}\n")
      + "gpu.func @k(%p: memref<1xi32>) kernel {\nfunc.call @f3000(%p) : (memref<1xi32>) -> ()\n"
      + "gpu.return\n}\n}", 1000)
check("arrays.cl", "kernel void k(global uint *p) {\n" + each(300, "uint a{n}[2] = {{{n}}};\n")
      + "uint *all[] = {" + each(300, "a{n},") + "};\n"
      + each(300, "all[p[{n} % 3]][p[0] & 1] += 1;\n") + "*p = a2[0] + a299[0]; }",
      500_000, [2, 2, 299], 2 + 299 + 300)


def early_returns(count):
    return ("kernel void k(global uint *p) {\nuint x = p[1];\n"
            + each(count, "if (p[0] == x) {{ p[0] = {n}; return; }} x = x * 3 % 65537;\n") + "}")


check("returns.cl", early_returns(300), 300_000, [pow(3, 290, 65537), 1], 290)
check("returns.cl", early_returns(3000), 3_000_000)

# Past the limit for a private array, and named by the report while it is below that.
table = "constant uint table[{}] = {{1, 2, 3}}; kernel void k(global uint *p) {{ *p = table[*p]; }}"
check("table.cl", table.format(100_000), 2000, [2], 3, ["--table-buffer"])
tables = json.loads(spvfit("table.cl", "--table-buffer", "--reflect", "-"))["tables"]
assert (tables["set"], tables["binding"], len(tables["hex"])) == (1, 0, 800_000)
assert tables["hex"].startswith("0100000002")
check("table.cl", table.format(1000), 10_000, [2], 3)
assert "4000 constant bytes. With --table-buffer" in spvfit("table.cl", "--report")
assert "Tables" not in spvfit("table.cl", "--report", "--table-buffer")
