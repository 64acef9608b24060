# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Holds the cycles that AMD's compiler estimates, mostly as ratios. Nothing is timed.

    amd.py kernels|real|doubles FOLDER
"""

import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from harness.gpu import CHIPS, compile_on, price_kernel, radv, ratios_on
from harness.kernels import KERNELS
from harness.modules import build_folder
from harness.real import GOALS, over_original, price, real_shaders

# Those that are not held to the goals for a matrix times a vector.
BOUNDS = {"mul_mat_vec_q8_0": {"device": 1.4, "exact": 2.0},
          "mul_mat_vec_f16": {"device": 2.3, "exact": 4.1},
          "matmul_q4_0_f32": {"device": 1.1, "exact": 5.6},
          "hashcat's SHA-512": {"exact": 1.3}}


def kernels(folder):
    build_folder(list(KERNELS.values()), folder)
    for chip in CHIPS:
        ratios = ratios_on(chip, {name: price_kernel(folder / name, chip) for name in KERNELS})
        for form, column in ratios.by_form.items():
            yield f"{chip}, {form}, the mean", geometric_mean(column.values()), 1.01
            for name, ratio in column.items():
                yield f"{chip}, {form}, {name}", ratio, 1.15


def real(folder):
    for shader in real_shaders(folder):
        for chip in CHIPS:
            for floats, ratio in over_original(price(shader, chip)).items():
                bound = BOUNDS.get(shader.name, GOALS)[floats]
                yield f"{chip}, {floats}, {shader.name}", ratio, bound


def doubles(folder):
    """One of 16 dependent operations, against what Mesa's software f64 takes on that chip."""
    folder.mkdir(parents=True, exist_ok=True)
    for step, bound in {"x + y": 361, "x * y": 140, "fma(x, x, y)": 519}.items():
        steps = f"{{ precise double t = {step}; y = x; x = t; }}" * 16
        (folder / "k.comp").write_text(f"""#version 450
            layout(local_size_x = 64) in;
            layout(binding = 0) buffer D {{ double d[]; }};
            void main() {{
              uint i = 2 * gl_GlobalInvocationID.x;
              double x = d[i], y = d[i + 1];
              {steps}
              d[i] = x;
            }}""")
        subprocess.run("glslangValidator -V --target-env vulkan1.1 k.comp -o in.spv && "
                       "spvfit in.spv -o out.spv", shell=True, cwd=folder, check=True)
        yield step, compile_on(radv("Navi 21"), folder / "out.spv", "main").cycles / 16, bound


figures = {"kernels": kernels, "real": real, "doubles": doubles}[sys.argv[1]](Path(sys.argv[2]))
over = [f"{what}: {ratio:.3f}, over {bound}" for what, ratio, bound in figures if ratio > bound]
sys.exit("\n".join(over) or 0)
