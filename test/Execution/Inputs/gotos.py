# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints OpenCL C kernels with random control flow, most of it irreducible.

    gotos.py FIRST_SEED COUNT
"""

import random
import sys

STEPS = [
    "wide = wide * 6364136223846793005ul + narrow;",
    "narrow += (ushort)(wide >> 37);",
    "wide ^= in[(wide >> 20) % 512];",
    "byte = byte * 5 + (uchar)narrow;",
    "wide += byte; out[4 * id + 3] ^= wide;",
    "",
]


def jump(rng, here, labels):
    def target():
        anywhere, ahead = rng.randrange(labels), min(here + rng.randint(1, 3), labels)
        return f"goto L{rng.choice([anywhere, ahead])};"

    def test():
        return f"({rng.choice(['wide', 'narrow', 'byte'])} >> {rng.randrange(8)}) & 1"

    cases = " ".join(f"case {key}: {target()}" for key in rng.sample(range(5), 3))
    return rng.choice([
        f"if ({test()}) {target()}",
        f"if ({test()}) {target()} else {target()}",
        f"if ({test()}) {{ {rng.choice(STEPS)} if ({test()}) {target()} }}",
        f"switch (wide % 5) {{ {cases} }}",
        f"for (int i = 0; i < (byte & 3); ++i) {{ {rng.choice(STEPS)} if ({test()}) {target()} }}",
        "if (narrow % 16 == 0) { out[4 * id] = wide; return; }",
    ])


first, count = map(int, sys.argv[1:])
for seed in range(first, first + count):
    rng = random.Random(seed)
    labels = rng.randint(2, 14)
    print(f"kernel void seed{seed}(global const ulong *in, global ulong *out) {{")
    print("  size_t id = get_global_id(0);")
    print("  ulong wide = in[id] + id; ushort narrow = in[id + 64]; uchar byte = id;")
    print("  int fuel = 40;")
    for here in range(labels):
        print(f"L{here}: if (--fuel < 0) goto L{labels};")
        print(f"  {rng.choice(STEPS)} {rng.choice(STEPS)}\n  {jump(rng, here, labels)}")
    print(f"L{labels}: out[4 * id] = wide; out[4 * id + 1] = narrow;")
    print("  out[4 * id + 2] = byte + fuel;\n}")
