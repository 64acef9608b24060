# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Holds the costs in a page's table of math functions to what spvfit writes, within a tenth."""

import re
import subprocess
import sys
from pathlib import Path

ARGUMENTS = {"atan2": "a, b", "atan2pi": "a, b", "hypot": "a, b", "pow": "a, b", "powr": "a, b",
             "remainder": "a, b", "fmod": "a, b", "pown": "a, n", "rootn": "a, n", "fma": "a, b, c"}
OVERHEAD = re.compile(r"Op(Bitcast|Label|Phi|Composite|Function|Return|Branch$|Branch |\w+Merge)")


def instructions(expression, real, flags):
    source = (f"kernel void k(global {real} *p, int n) {{ {real} a = p[0], b = p[1], c = p[2];"
              f"p[0] = {expression}; }}")
    text = subprocess.run(["spvfit", "-x", "cl", "-", "--emit", "spvasm", *flags], input=source,
                          text=True, capture_output=True, check=True).stdout
    lines = text[text.index("= OpFunction "):].splitlines()
    return sum(not OVERHEAD.search(line) and not re.search("Op(Load|Store|Access)", line)
               for line in lines)


rows = re.findall(r"^\| `(\w+)[^|]*\|[^|]*\|[^|]*\|[^|]*\| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \|$",
                  Path(sys.argv[1]).read_text(), re.M)
failures = 0
for name, *stated in rows:
    call = f"{name}({ARGUMENTS.get(name, 'a')})"
    counted = [instructions(call, "float", []), instructions(call, "float", ["--floats=device"]),
               instructions(call, "double", [])]
    print(name, *counted)
    failures += any(abs(int(text.replace(",", "")) - count) > count / 10
                    for text, count in zip(stated, counted))
sys.exit(failures or not rows)
