# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a kernel of wide.cu, wide.zig or wide.rs, and compares its buffer with Python's arithmetic.

    expect.py MODULE KERNEL [SPVFIT_RUN_FLAGS...]
"""

import math
import subprocess
import sys

import numpy as np

module, kernel, *flags = sys.argv[1:]
GROUP = 64
given = [int(x) for x in np.random.default_rng(0).integers(1, 2**64, 3 * GROUP, np.uint64)]


def wide(i, x):
    group, own = divmod(i, GROUP)
    mirrored = given[group * GROUP + GROUP - 1 - own]
    return (x * mirrored >> 40) % 1000003 + (2, 3, 5, 7)[x & 3] + 3 * 11


def lanes(i, x):
    def at(lane):
        return given[i - i % 32 + lane] % 2**32
    lane = i % 32
    down = at(lane + 3 if lane % 8 + 3 < 8 else lane)
    up = at(lane - 2 if lane % 16 >= 2 else lane)
    return down + 3 * up + 5 * at(lane ^ 17) + 7 * at(lane - lane % 8 + 1)


def votes(i, x):
    warp = given[i - i % 32:][:32]
    has_rare = any(each % 32 == 0 for each in warp)
    flags = (1 if has_rare else 2) + 4 * (not has_rare or i // GROUP == 1)
    odd = sum((each & 1) << lane for lane, each in enumerate(warp))
    return odd + (flags << 32) + (warp[0] % 256 << 40)


def counts(i, x):
    group = given[i - i % GROUP:][:GROUP]
    return sum(each & 1 for each in group) + (100 if any(e % 64 == 0 for e in group) else 200)


def mix(i, x):
    return (x**3 >> 100) ^ -((x << 45 % 32) // 7)


def square(i, x):
    return x * x % (10**18 + 3) ^ math.isqrt(x)


def guarded(i, x):
    return x if x % 8 > 3 else (2, 3, 5, 7)[x % 8]


expected, more = {"wide": (wide, ["u64:1000003,11"]), "lanes": (lanes, []), "mix": (mix, ["45"]),
                  "guarded": (guarded, []), "votes": (votes, []), "counts": (counts, []),
                  "square": (square, [])}[kernel]
printed = subprocess.run(
    ["spvfit", "run", module, "--kernel", kernel, "--global", str(len(given)), "--local",
     str(GROUP), "-a", "u64:" + ",".join(map(str, given)), *(f"--arg={each}" for each in more),
     *flags], check=True, stdout=subprocess.PIPE, text=True, timeout=100).stdout
actual = [int(word) for word in printed.split(":")[1].split()]
assert actual == [expected(i, x) % 2**64 for i, x in enumerate(given)], actual
