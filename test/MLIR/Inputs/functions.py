# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks that each math operation gets its function, over the whole range.

usage: functions.py FOLDER TYPE FLAGS OF spvfit run...
"""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np

folder, TYPE, FLAGS = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
REAL = np.float16 if "f16" in TYPE else np.float64 if "f64" in TYPE else np.float32
LANES = int(TYPE[len("vector<"):].partition("x")[0]) if "<" in TYPE else 1
# In half the result is rounded again; in double NumPy's own error counts.
BOUND = np.finfo(REAL).eps * (1 if REAL == np.float16 else 16)
SMALLEST = np.finfo(REAL).tiny / (1 if REAL == np.float16 else BOUND)
ROWS = [(f"{name} %x", getattr(np, name)) for name in
        "cbrt cos cosh exp exp2 expm1 log log10 log1p log2 sin sinh sqrt tan tanh".split()]
ROWS += [(f"a{name} %x", getattr(np, "arc" + name))
         for name in "cos cosh sin sinh tan tanh".split()]
ROWS += [
    ("rsqrt %x", lambda x: 1 / np.sqrt(x)),
    ("erf %x", np.vectorize(math.erf)), ("erfc %x", np.vectorize(math.erfc)),
    ("atan2 %x, %low", lambda x: np.arctan2(x, -1)), ("powf %high, %x", lambda x: 2 ** x),
    ("clampf %x to [%low, %high]", lambda x: np.clip(x, -1, 2)),
]

np.seterr(all="ignore")
magnitudes = np.concatenate([np.logspace(-30, 30, 2048), np.linspace(0.001, 10, 2047), [np.inf]])
xs = np.concatenate([magnitudes, -magnitudes]).astype(REAL)
np.save(folder / "x", xs)
COUNT = len(xs) // LANES
IN, OUT = f"memref<{COUNT}x{TYPE}>", f"memref<{len(ROWS)}x{COUNT}x{TYPE}>"
CONSTANT = "arith.constant " + ("dense<{}>" if LANES > 1 else "{}") + f" : {TYPE}"
steps = "".join(f"%y{n} = math.{row[0]} : {TYPE}\n%c{n} = arith.constant {n} : index\n"
                f"memref.store %y{n}, %out[%c{n}, %i] : {OUT}\n" for n, row in enumerate(ROWS))
(folder / "k.mlir").write_text(f"""gpu.module @m {{
gpu.func @k(%in: {IN}, %out: {OUT}) kernel {{
%i = gpu.global_id x
%x = memref.load %in[%i] : {IN}
%low = {CONSTANT.format(-1.0)}
%high = {CONSTANT.format(2.0)}
{steps}gpu.return
}}
}}""")
np.save(folder / "zeros", np.zeros((len(ROWS), len(xs)), REAL))
subprocess.run(["spvfit", "run", "k.mlir", "--global", str(COUNT), "-a", "x.npy", "-a", "zeros.npy",
                "--save", "1=out.npy", *FLAGS], check=True, cwd=folder)

failures = 0
for (call, definition), got in zip(ROWS, np.load(folder / "out.npy").reshape(len(ROWS), -1)):
    want = definition(xs.astype(float))
    error = np.where(got == want.astype(REAL), 0, abs(got - want) / np.maximum(abs(want), SMALLEST))
    error[np.isnan(want) & np.isnan(got)] = 0
    print(f"{call}: error {error.max():.1e} at {xs[error.argmax()]}")
    failures += not error.max() <= BOUND
sys.exit(failures)
