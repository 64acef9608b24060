# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the float builtins against NumPy, at one length. spvfit-ulps measures them closely.

    precision.py FOLDER float|half LANES [SPVFIT_RUN_FLAGS...]
"""

import math
import subprocess
import sys
from pathlib import Path

import numpy as n

folder, TYPE, LANES, FLAGS = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4:]
REAL = {"float": n.float32, "half": n.float16}[TYPE]
VECTORS, PI, HUGE = 512, n.pi, float(n.finfo(REAL).max) / 2
# Rounding to half adds half a unit in its last place, or for a chain of steps a few.
ROUNDING = 2**-11 if TYPE == "half" else 0
EXACT = 0
ROUNDED = EXPONENTIAL = TRIGONOMETRIC = 2e-6 + ROUNDING
# Bounds from this one up are absolute for results below 1: a sum may cancel, and the device's
# functions promise no more.
SUMMED, DEVICE = 1e-5 + 8 * ROUNDING, 1e-3 + 2 * ROUNDING
if "device" in FLAGS:
    ROUNDED, EXPONENTIAL, TRIGONOMETRIC = SUMMED, SUMMED, DEVICE
TRUE = 1 if LANES == 1 else -1


def total(lanes):
    return lanes.sum(axis=1, keepdims=True)


# The call, its definition, the range of x, and the bound on the relative error.
ROWS = [
    ("ceil(x)", lambda x, y: n.ceil(x), -9, 9, EXACT),
    ("floor(x)", lambda x, y: n.floor(x), -9, 9, EXACT),
    ("trunc(x)", lambda x, y: n.trunc(x), -9, 9, EXACT),
    ("rint(x)", lambda x, y: n.rint(x), -999, 999, EXACT),
    ("round(x)", lambda x, y: n.trunc(x + n.copysign(0.5, x)), -999, 999, EXACT),
    ("fabs(x)", lambda x, y: abs(x), -9, 9, EXACT),
    ("copysign(x, y)", n.copysign, -9, 9, EXACT),
    ("fmax(x, y)", n.maximum, -9, 9, EXACT),
    ("fmin(x, (T)1)", lambda x, y: n.minimum(x, 1), -9, 9, EXACT),
    ("max(x, (T)1)", lambda x, y: n.maximum(x, 1), -9, 9, EXACT),
    ("min(x, y)", n.minimum, -9, 9, EXACT),
    ("clamp(x, (T)-1, (T)2)", lambda x, y: n.clip(x, -1, 2), -9, 9, EXACT),
    ("sign(x)", lambda x, y: n.sign(x), -9, 9, EXACT),
    ("step(y, x)", lambda x, y: x >= y, -9, 9, EXACT),
    ("fract(x, &v)", lambda x, y: x - n.floor(x), 0, 9, EXACT),
    ("(fract(x, &v), v)", lambda x, y: n.floor(x), -9, 9, EXACT),
    ("modf(x, &v)", lambda x, y: n.modf(x)[0], -9, 9, EXACT),
    ("(modf(x, &v), v)", lambda x, y: n.modf(x)[1], -9, 9, EXACT),
    ("frexp(x, &i)", lambda x, y: n.frexp(x)[0], -99, 99, EXACT),
    ("(frexp(x, &i), TO_V(i))", lambda x, y: n.frexp(x)[1], -99, 99, EXACT),
    ("ldexp(x, 3)", lambda x, y: x * 8, -99, 99, EXACT),
    ("ldexp(x, (I)5)", lambda x, y: x * 32, -99, 99, EXACT),
    ("TO_V(isnan(nan((U)1)))", lambda x, y: TRUE, -9, 9, EXACT),
    ("TO_V(isless(x, y))", lambda x, y: TRUE * (x < y), -9, 9, EXACT),
    ("TO_V(signbit(x))", lambda x, y: TRUE * n.signbit(x), -9, 9, EXACT),
    ("select(x, y, TO_U(isgreater(x, y)))", n.minimum, -9, 9, EXACT),
    ("maxmag(x, y)", lambda x, y: n.where((abs(x) > abs(y)) | (x == abs(y)), x, y), -9, 9, EXACT),
    ("minmag(x, y)", lambda x, y: n.where((abs(x) < abs(y)) | (x == -abs(y)), x, y), -9, 9, EXACT),
    ("logb(x)", lambda x, y: n.frexp(x)[1] - 1, -99, 99, EXACT),
    ("TO_V(ilogb(x))", lambda x, y: n.frexp(x)[1] - 1, -99, 99, EXACT),
    ("nextafter(x, y)", lambda x, y: n.nextafter(REAL(x), REAL(y)), -9, 9, EXACT),
    ("fdim(x, y)", lambda x, y: n.maximum(x - y, 0), -9, 9, ROUNDED),
    ("fmod(x, y)", n.fmod, -HUGE, HUGE, EXACT),
    ("sqrt(x)", lambda x, y: n.sqrt(x), 0, 99, ROUNDED),
    ("rsqrt(x)", lambda x, y: 1 / n.sqrt(x), 0.1, 99, ROUNDED),
    ("hypot(x, y)", n.hypot, -HUGE, HUGE, ROUNDED),
    ("degrees(x)", lambda x, y: n.degrees(x), -9, 9, ROUNDED),
    ("smoothstep((T)-2, (T)2, x)",
     lambda x, y: (t := n.clip(x / 4 + 0.5, 0, 1)) * t * (3 - 2 * t), -3, 3, SUMMED),
    ("exp(x)", lambda x, y: n.exp(x), -9, 9, EXPONENTIAL),
    ("exp2(x)", lambda x, y: n.exp2(x), -9, 9, EXPONENTIAL),
    ("exp10(x)", lambda x, y: 10**x, -9, 9, EXPONENTIAL),
    ("expm1(x)", lambda x, y: n.expm1(x), -2, 2, EXPONENTIAL),
    ("log(x)", lambda x, y: n.log(x), 0.01, 99, EXPONENTIAL),
    ("log2(x)", lambda x, y: n.log2(x), 0.01, 99, EXPONENTIAL),
    ("log10(x)", lambda x, y: n.log10(x), 0.01, 99, EXPONENTIAL),
    ("log1p(x)", lambda x, y: n.log1p(x), -0.9, 2, EXPONENTIAL),
    ("pow(x, y)", n.power, 0.01, 9, EXPONENTIAL),
    ("pown(x, (I)3)", lambda x, y: x**3, -9, 9, EXPONENTIAL),
    ("rootn(x, (I)5)", lambda x, y: n.sign(x) * abs(x)**0.2, -99, 99, EXPONENTIAL),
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
    ("fma(x, y, x)", lambda x, y: x * y + x, -1, 1, ROUNDED),
    ("mad(x, y, x)", lambda x, y: x * y + x, -1, 1, SUMMED),
    ("mix(x, y, (T)0.25f)", lambda x, y: x + (y - x) / 4, -9, 9, SUMMED),
    ("radians(x)", lambda x, y: n.radians(x), -99, 99, ROUNDED),
    ("powr(x, y)", n.power, 0.1, 9, EXPONENTIAL),
    ("sincos(x, &v)", lambda x, y: n.sin(x), -PI, PI, TRIGONOMETRIC),
    ("(sincos(x, &v), v)", lambda x, y: n.cos(x), -PI, PI, TRIGONOMETRIC),
]
if LANES <= 4:
    ROWS += [
        ("dot(x, y)", lambda x, y: total(x * y), -1, 1, SUMMED),
        ("length(x)", lambda x, y: total(x * x)**0.5, -9, 9, SUMMED),
        ("distance(x, y)", lambda x, y: total((x - y)**2)**0.5, -9, 9, SUMMED),
        ("normalize(x)", lambda x, y: x / total(x * x)**0.5, 1, 9, SUMMED),
    ]
if LANES in (3, 4):
    ROWS.append(("cross(x, y)", lambda x, y: n.pad(n.cross(x[:, :3], y[:, :3]),
                                                   ((0, 0), (0, LANES - 3))), -1, 1, SUMMED))
if TYPE == "float":
    FAST = ("cos exp exp2 exp10 log log2 log10 powr rsqrt sin sqrt tan length distance normalize")
    ROWS += [(prefix + call, definition, low, high, DEVICE)
             for call, definition, low, high, _ in ROWS
             if (name := call.partition("(")[0]) in FAST.split()
             for prefix in (["fast_"] if len(name) > 5 else ["native_", "half_"])]
    for prefix in ("native_", "half_"):
        ROWS += [(prefix + "divide(y, x)", lambda x, y: y / x, 1, 9, DEVICE),
                 (prefix + "recip(x)", lambda x, y: 1 / x, 1, 9, DEVICE)]
ROWS += [(f"{name}(x)", lambda x, y, f=function: n.vectorize(f)(x), 2.5, 5, EXPONENTIAL)
         for name, function in [("erf", math.erf), ("erfc", math.erfc),
                                ("lgamma", math.lgamma), ("tgamma", math.gamma)]]
ROWS += [(call, n.vectorize(math.remainder), -9, 9, EXACT)
         for call in ("remainder(x, y)", "remquo(x, y, &i)")]

random = n.random.default_rng(0)
xs = n.array([random.uniform(low, high, (VECTORS, LANES)) for _, _, low, high, _ in ROWS], REAL)
ys = random.uniform(-4, 4, (VECTORS, LANES)).astype(REAL)
n.save(folder / "x", xs)
n.save(folder / "y", ys)
N = "" if LANES == 1 else LANES
UNSIGNED = {"float": "uint", "half": "ushort"}[TYPE]
steps = "".join(f"  x = LOAD(data); STORE((V)({call}), data); data += {VECTORS * LANES};\n"
                for call, *_ in ROWS)
(folder / "k.cl").write_text(f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef {TYPE} T; typedef {TYPE}{N} V; typedef int{N} I; typedef {UNSIGNED}{N} U;
#define TO_V convert_{TYPE}{N}
#define TO_U convert_{UNSIGNED}{N}
#define LOAD(p) {f"vload{N}(id, p)" if N else "p[id]"}
#define STORE(v, p) {f"vstore{N}(v, id, p)" if N else "p[id] = v"}
kernel void k(global T *data, global const T *ys) {{
  size_t id = get_global_id(0);
  V x, y = LOAD(ys), v;
  I i;
{steps}}}""")
subprocess.run(["spvfit", "run", "k.cl", "--global", str(VECTORS), "-a", "x.npy", "-a", "y.npy",
                "--save", "data=out.npy", *FLAGS], check=True, cwd=folder)

failures = 0
results = n.load(folder / "out.npy").reshape(xs.shape)
for (call, definition, _, _, bound), x, actual in zip(ROWS, xs, results):
    expected = definition(x.astype(float), ys.astype(float)) + n.zeros(x.shape)
    fits = abs(expected) < HUGE
    least = 1 if bound >= SUMMED else n.finfo(REAL).tiny
    error = (abs(actual - expected) / n.maximum(abs(expected), least))[fits].max()
    if not error <= bound:
        print(f"{call} on {TYPE}{N}: error {error:.1e}, above {bound}")
        failures += 1
sys.exit(failures)
