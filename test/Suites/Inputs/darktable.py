# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs three of darktable's image kernels through spvfit on SwiftShader, and from source on PoCL.

    darktable.py KERNELS FOLDER
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

kernels, folder = Path(sys.argv[1]), Path(sys.argv[2])
WIDTH, HEIGHT = 32, 16
random = np.random.default_rng(0)
SIZE = [np.int32(WIDTH), np.int32(HEIGHT)]


def picture(scale=1):
    return np.float32(scale * random.random((HEIGHT, WIDTH, 4)))


# The arguments after the input and the output. An array is a buffer, and an int a local one's size.
CASES = [
    ("basic.cl", "monochrome_filter", [*SIZE, *np.float32([10, 30, 2000])]),
    ("denoiseprofile.cl", "denoiseprofile_precondition_v2", [*SIZE, *(
        np.void(np.float32(0.5 + random.random(4)).tobytes()) for _ in range(4))]),
    ("sharpen.cl", "sharpen_hblur", [np.float32(random.random(7)), np.int32(3), *SIZE, np.int32(16),
                                     4 * (16 + 2 * 3)]),
]


def through_spvfit(file, kernel, source, rest):
    np.save(folder / "in", source)
    command = ["spvfit", "run", kernels / file, "--kernel", kernel, "--on", "swiftshader",
               "--global", f"{WIDTH},{HEIGHT}", "--local", "16,1", "--save", "1=out.npy",
               "-a", "in.npy", "-a", f"f32:zeros:{HEIGHT}x{WIDTH}x4"]
    for position, argument in enumerate(rest):
        (folder / str(position)).write_bytes(
            bytes(argument) if isinstance(argument, int) else argument.tobytes())
        command += ["-a", f"u8:@{position}"]
    subprocess.run(command, check=True, cwd=folder)
    return np.load(folder / "out.npy")


def from_source(file, kernel, source, rest):
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    program = cl.Program(context, (kernels / file).read_text()).build(["-w", "-I", str(kernels)],
                                                                      cache_dir=False)
    result = np.zeros_like(source)
    images = [cl.image_from_array(context, array, 4, mode) for array, mode in
              ((source, "r"), (result, "w"))]
    arguments = [cl.LocalMemory(each) if isinstance(each, int) else
                 cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each)
                 if isinstance(each, np.ndarray) else each for each in rest]
    getattr(program, kernel)(queue, (WIDTH, HEIGHT), (16, 1), *images, *arguments)
    cl.enqueue_copy(queue, result, images[1], origin=(0, 0), region=(WIDTH, HEIGHT))
    return result


for file, kernel, rest in CASES:
    source = picture(100)
    expected = from_source(file, kernel, source, rest)
    assert expected.any() and (expected != source).any(), kernel
    np.testing.assert_allclose(through_spvfit(file, kernel, source, rest), expected, rtol=1e-5,
                               err_msg=kernel)
