# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks Random123's known answers for Philox and Threefry.

    random123.py KERNEL.cl [SPVFIT_RUN_FLAGS...]
"""

import collections
import gzip
import re
import subprocess
import sys

VECTORS = "/usr/share/doc/librandom123-dev/tests/kat_vectors.gz"

cases = collections.defaultdict(list)
with gzip.open(VECTORS, "rt") as lines:
    for line in lines:
        if line.lstrip().startswith(("philox", "threefry")):
            name, rounds, *words = line.split()
            cases[name].append((int(rounds), [int(word, 16) for word in words]))

right = 0
for name, rows in cases.items():
    lanes, width = map(int, re.findall(r"\d+", name))
    inputs = [word for _, words in rows for word in words[:-lanes]]
    printed = subprocess.run(
        ["spvfit", "run", *sys.argv[1:], f"-DGENERATOR={name}", f"-DWORD=uint{width}_t",
         "--global", str(len(rows)), "--print", "answers",
         "-a", ",".join(str(rounds) for rounds, _ in rows),
         "-a", ",".join(map(str, inputs)),
         "-a", f"zeros:{lanes * len(rows)}"],
        check=True, stdout=subprocess.PIPE, text=True).stdout
    answers = [int(word) for word in printed.split()[1:]]
    for index, (rounds, words) in enumerate(rows):
        if answers[index * lanes:(index + 1) * lanes] == words[-lanes:]:
            right += 1
        else:
            print(f"{name} with {rounds} rounds is wrong")
print(f"{right} of {sum(map(len, cases.values()))} known answers")
