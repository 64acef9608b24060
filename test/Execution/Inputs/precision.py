# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the math builtins against NumPy, to the bounds that docs/sources.md gives.

    precision.py FOLDER [SPVFIT_RUN_FLAGS...]
"""

import subprocess
import sys
from pathlib import Path

import numpy as n

COUNT = 4096
EXACT, ROUNDED, EXPONENTIAL, TRIGONOMETRIC = 0, 1e-6, 1e-5, 1e-3
PI = n.pi

# The call, its definition, the range of x, and the bound on |error| / max(|result|, 1).
ROWS = [
    ("maxmag(x, y)", lambda x, y: n.where(abs(x) > abs(y), x, y), -9, 9, EXACT),
    ("minmag(x, y)", lambda x, y: n.where(abs(x) < abs(y), x, y), -9, 9, EXACT),
    ("logb(x)", lambda x, y: n.frexp(x)[1] - 1, -99, 99, EXACT),
    ("convert_float8(ilogb(x))", lambda x, y: n.frexp(x)[1] - 1, -99, 99, EXACT),
    ("nextafter(x, y)", lambda x, y: n.nextafter(n.float32(x), n.float32(y)), -9, 9, EXACT),
    ("fdim(x, y)", lambda x, y: n.maximum(x - y, 0), -9, 9, ROUNDED),
    ("fmod(x, y)", n.fmod, -9, 9, ROUNDED),
    ("sqrt(x)", lambda x, y: n.sqrt(x), 0, 99, ROUNDED),
    ("rsqrt(x)", lambda x, y: 1 / n.sqrt(x), 0.1, 99, ROUNDED),
    ("hypot(x, y)", n.hypot, -1e30, 1e30, ROUNDED),
    ("degrees(x)", lambda x, y: n.degrees(x), -9, 9, ROUNDED),
    ("smoothstep(-2.0f, 2.0f, x)",
     lambda x, y: (t := n.clip(x / 4 + 0.5, 0, 1)) * t * (3 - 2 * t), -3, 3, ROUNDED),
    ("exp(x)", lambda x, y: n.exp(x), -9, 9, EXPONENTIAL),
    ("exp2(x)", lambda x, y: n.exp2(x), -9, 9, EXPONENTIAL),
    ("exp10(x)", lambda x, y: 10**x, -9, 9, EXPONENTIAL),
    ("expm1(x)", lambda x, y: n.expm1(x), -2, 2, EXPONENTIAL),
    ("log(x)", lambda x, y: n.log(x), 0.01, 99, EXPONENTIAL),
    ("log2(x)", lambda x, y: n.log2(x), 0.01, 99, EXPONENTIAL),
    ("log10(x)", lambda x, y: n.log10(x), 0.01, 99, EXPONENTIAL),
    ("log1p(x)", lambda x, y: n.log1p(x), -0.9, 2, EXPONENTIAL),
    ("pow(x, y)", n.power, 0.01, 9, EXPONENTIAL),
    ("pown(x, (int8)3)", lambda x, y: x**3, -9, 9, EXPONENTIAL),
    ("rootn(x, (int8)5)", lambda x, y: n.sign(x) * abs(x)**0.2, -99, 99, EXPONENTIAL),
    ("cbrt(x)", lambda x, y: n.cbrt(x), -99, 99, EXPONENTIAL),
    ("sinh(x)", lambda x, y: n.sinh(x), -9, 9, EXPONENTIAL),
    ("cosh(x)", lambda x, y: n.cosh(x), -9, 9, EXPONENTIAL),
    ("tanh(x)", lambda x, y: n.tanh(x), -9, 9, EXPONENTIAL),
    ("asinh(x)", lambda x, y: n.arcsinh(x), -9999, 9999, EXPONENTIAL),
    ("acosh(x)", lambda x, y: n.arccosh(x), 1, 9999, EXPONENTIAL),
    ("atanh(x)", lambda x, y: n.arctanh(x), -0.99, 0.99, EXPONENTIAL),
    ("sin(x)", lambda x, y: n.sin(x), -PI, PI, TRIGONOMETRIC),
    ("cos(x)", lambda x, y: n.cos(x), -PI, PI, TRIGONOMETRIC),
    ("tan(x)", lambda x, y: n.tan(x), -1, 1, TRIGONOMETRIC),
    ("sinpi(x)", lambda x, y: n.sin(PI * x), -99, 99, TRIGONOMETRIC),
    ("cospi(x)", lambda x, y: n.cos(PI * x), -99, 99, TRIGONOMETRIC),
    ("tanpi(x)", lambda x, y: n.tan(PI * x), -0.3, 0.3, TRIGONOMETRIC),
    ("asin(x)", lambda x, y: n.arcsin(x), -1, 1, TRIGONOMETRIC),
    ("acos(x)", lambda x, y: n.arccos(x), -1, 1, TRIGONOMETRIC),
    ("atan(x)", lambda x, y: n.arctan(x), -9, 9, TRIGONOMETRIC),
    ("atan2(x, y)", n.arctan2, -9, 9, TRIGONOMETRIC),
    ("asinpi(x)", lambda x, y: n.arcsin(x) / PI, -1, 1, TRIGONOMETRIC),
    ("acospi(x)", lambda x, y: n.arccos(x) / PI, -1, 1, TRIGONOMETRIC),
    ("atanpi(x)", lambda x, y: n.arctan(x) / PI, -9, 9, TRIGONOMETRIC),
    ("atan2pi(x, y)", lambda x, y: n.arctan2(x, y) / PI, -9, 9, TRIGONOMETRIC),
]

folder = Path(sys.argv[1])
random = n.random.default_rng(0)
xs = n.array([random.uniform(low, high, COUNT) for _, _, low, high, _ in ROWS], n.float32)
ys = random.uniform(-4, 4, COUNT).astype(n.float32)
n.save(folder / "x", xs)
n.save(folder / "y", ys)
steps = "".join(f"  x = *data; *data = {call}; data += {COUNT // 8};\n" for call, *_ in ROWS)
(folder / "k.cl").write_text(f"""kernel void k(global float8 *data, global const float8 *ys) {{
  data += get_global_id(0);
  float8 x, y = ys[get_global_id(0)];
{steps}}}""")
subprocess.run(["spvfit", "run", "k.cl", "--global", str(COUNT // 8), "-a", "x.npy", "-a", "y.npy",
                "--save", "data=out.npy", *sys.argv[2:]], check=True, cwd=folder)

failures = 0
for (call, definition, _, _, bound), x, actual in zip(ROWS, xs, n.load(folder / "out.npy")):
    expected = definition(x.astype(float), ys.astype(float))
    error = (abs(actual - expected) / n.maximum(abs(expected), 1)).max()
    if not error <= bound:
        print(f"{call}: error {error:.1e}, above {bound}")
        failures += 1
sys.exit(failures)
