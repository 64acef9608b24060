# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs llama.cpp through the layer, and compares its logits with those of its CPU back end.

That back end rounds its activations to the weights' format, so it gets the same weights as f32.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

WRITER = Path(__file__).resolve().parents[3] / "examples" / "llama" / "random_model.py"
# Of the largest logit. Both back ends keep keys and values as f16, and sum in their own order.
TOLERANCE = 4e-3
# llama.cpp enables two features that exclude each other, and passes SwiftShader's workgroup size.
OWN_FAULTS = ["VUID-VkDeviceCreateInfo-robustBufferAccess-10247", "VUID-RuntimeSpirv-x-06429",
              "VUID-RuntimeSpirv-x-06432"]


def call(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                          env={**os.environ, **(env or {})})
    if done.returncode:
        sys.exit(f"{command} failed with {done.returncode}:\n"
                 f"{(done.stderr + done.stdout)[-3000:]}")


def logits(options, model, *flags, env=None):
    folder = options.scratch / "logits"
    call(options.programs / "llama-debug", "-m", model, "-p", options.prompt, "--save-logits",
         "--logits-output-dir", folder, *flags, env=env)
    path = folder / f"llamacpp-{model.stem}.bin"
    values = np.fromfile(path, np.float32)
    path.unlink()
    return values


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="llama.cpp's bin directory")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("formats", nargs="+", help="as llama-quantize names them")
    parser.add_argument("--prompt", default="Hi")
    parser.add_argument("--gibibytes", type=int, default=12, help="the cap on address space")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (options.gibibytes << 30,) * 2)

    options.scratch.mkdir(exist_ok=True)
    original, model, widened = (options.scratch / f"{name}.gguf"
                                for name in ("original", "model", "widened"))
    call(sys.executable, WRITER, original)
    for name in options.formats:
        call(options.programs / "llama-quantize", original, model, name)
        call(options.programs / "llama-quantize", "--allow-requantize", model, widened, "F32")
        want = logits(options, widened, "-dev", "none")
        start = time.monotonic()
        got = logits(options, model, "-dev", "Vulkan0", "-ngl", "99", env={
            "GGML_VK_VISIBLE_DEVICES": "0",
            "MALLOC_ARENA_MAX": "1",  # Or each thread's freed memory counts against the cap.
            "VK_LAYER_MESSAGE_ID_FILTER": ",".join(OWN_FAULTS),
            "VK_INSTANCE_LAYERS": "VK_LAYER_SPVFIT_types:VK_LAYER_KHRONOS_validation"})
        error = np.abs(got - want).max() / np.abs(want).max()
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
        print(f"{name}: {len(got)} logits are within {error:.1e} of the largest, "
              f"after {time.monotonic() - start:.0f} s; at most {peak:.1f} GiB so far", flush=True)
        if not error <= TOLERANCE:
            sys.exit(f"that is more than {TOLERANCE}")


if __name__ == "__main__":
    main()
