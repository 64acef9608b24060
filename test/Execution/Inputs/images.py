# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the image functions against the specification's formulas, for every type of image.

    images.py FOLDER [SPVFIT_RUN_FLAGS...]
"""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np

folder, FLAGS = Path(sys.argv[1]), sys.argv[2:]
random = np.random.default_rng(0)
# The sizes along x, y and z, and the number of layers.
IMAGES = {"1d": ((7,), 0), "1d_buffer": ((7,), 0), "1d_array": ((7,), 3), "2d": ((7, 5), 0),
          "2d_array": ((7, 5), 3), "3d": ((7, 5, 3), 0)}
COUNT = 64


def run(source, size, arguments, *flags):
    """Gives the first argument's contents afterwards."""
    (folder / "k.cl").write_text("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                 "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                                 + source)
    command = ["spvfit", "run", "k.cl", "--global", size, "--save", "0=out.npy", *flags, *FLAGS]
    for position, argument in enumerate(arguments):
        if not isinstance(argument, str):
            np.save(folder / str(position), argument)
        command += ["-a", argument if isinstance(argument, str) else f"{position}.npy"]
    subprocess.run(command, check=True, cwd=folder)
    return np.load(folder / "out.npy")


def coordinates(kind, count, value):
    return f"({kind}{['', '2', '4'][count - 1]})({value}.{['x', 'xy', 'xyzw'][count - 1]})"


def sample(texels, sizes, point, settings):
    """`texels` is one layer, indexed z, y, x."""
    def fetch(indices):
        wrapped = []
        for index, size in zip(indices, sizes):
            if "repeat" in settings:
                index %= size
            elif "mirrored_repeat" in settings:
                index = min(index % (2 * size), -(index + 1) % (2 * size))
            elif "clamp" in settings and not 0 <= index < size:
                return np.zeros(4)
            wrapped.append(min(max(index, 0), size - 1))
        return texels[tuple(reversed(wrapped))]

    place = point * sizes if "normalized" in settings else point
    if "linear" not in settings:
        return fetch(np.floor(place).astype(int))
    first, weights = np.divmod(place - 0.5, 1)
    return sum(np.prod(np.where(corner, weights, 1 - weights)) * fetch(first.astype(int) + corner)
               for corner in itertools.product((0, 1), repeat=len(sizes)))


def check_sampling(name, sizes, layers, texels):
    count = len(sizes) + bool(layers)
    for settings in (["nearest", "clamp"], ["linear", "clamp_to_edge"],
                     ["nearest", "repeat", "normalized"],
                     ["linear", "mirrored_repeat", "normalized"]):
        # Quarters of a texel, and off its edges, need few bits of a device's weights.
        points = np.zeros((COUNT, 4), np.float32)
        points[:, :len(sizes)] = random.integers(-3, 10, (COUNT, len(sizes))) + \
            random.choice([0.25, 0.5, 0.75], (COUNT, len(sizes)))
        if "normalized" in settings:
            points[:, :len(sizes)] /= sizes
        if layers:
            points[:, len(sizes)] = random.integers(-1, layers + 1, COUNT) + 0.25
        literal = "|".join([f"CLK_FILTER_{settings[0].upper()}",
                            f"CLK_ADDRESS_{settings[1].upper()}",
                            f"CLK_NORMALIZED_COORDS_{str('normalized' in settings).upper()}"])
        arguments = [np.zeros((COUNT, 2, 4), np.float32), texels, ",".join(settings), points]
        actual = run(f"""constant sampler_t literal = {literal};
            __attribute__((noinline)) float4 at(image{name}_t image, sampler_t how, float4 p) {{
              return read_imagef(image, how, {coordinates("float", count, "p")});
            }}
            kernel void k(global float4 *out, image{name}_t image, sampler_t given,
                          global float4 *p) {{
              size_t i = get_global_id(0);
              out[2 * i] = at(image, given, p[i]), out[2 * i + 1] = at(image, literal, p[i]);
            }}""", str(COUNT), arguments)
        for point, results in zip(points.astype(float), actual):
            layer = texels[min(max(round(point[len(sizes)]), 0), layers - 1)] if layers else texels
            expected = sample(layer, sizes, point[:len(sizes)], settings)
            assert np.allclose(results, expected, atol=0.02 * ("linear" in settings)), \
                (name, settings, point, results, expected)


def check_copy(name, sizes, layers, texels, suffix, step):
    """Adds `step` to each channel, on the way from one image to another."""
    extent = (*sizes, layers) if layers else sizes
    place = coordinates("int", len(extent), "(int4)(get_global_id(0), get_global_id(1), "
                                            "get_global_id(2), 0)")
    actual = run(f"""kernel void k(write_only image{name}_t to, read_only image{name}_t from) {{
        write_image{suffix}(to, {place}, read_image{suffix}(from, {place}) + {step});
      }}""", ",".join(map(str, extent)), [np.zeros_like(texels), texels])
    assert (actual == texels + texels.dtype.type(1)).all(), (name, suffix, texels.dtype, actual)


def check_queries(name, sizes, layers, texels):
    queries = [f"get_image_{axis}(image)" for axis in ("width", "height", "depth")[:len(sizes)]]
    queries += ["get_image_array_size(image)"] * bool(layers)
    queries += ["get_image_dim(image).y"] * (len(sizes) > 1)
    queries += ["get_image_channel_order(image) == CLK_RGBA",
                "get_image_channel_data_type(image) == CLK_FLOAT"]
    expected = [*sizes, *[layers] * bool(layers), *sizes[1:2], 1, 1]
    stores = "".join(f"out[{n}] = {query};" for n, query in enumerate(queries))
    for access in "read_only", "write_only":
        actual = run(f"kernel void k(global int *out, {access} image{name}_t image) {{ {stores} }}",
                     "1", [np.zeros(len(queries), np.int32), texels])
        assert list(actual) == expected, (name, access, actual)


for name, (sizes, layers) in IMAGES.items():
    shape = (*[layers] * bool(layers), *reversed(sizes), 4)
    floats = (random.integers(0, 64, shape) / 64).astype(np.float32)
    if "buffer" not in name:
        check_sampling(name, sizes, layers, floats)
    check_copy(name, sizes, layers, floats, "f", "1")
    check_queries(name, sizes, layers, floats)

numbers = random.integers(0, 100, (5, 7, 4))
for texels, suffix, step in [
        (np.float16(numbers), "h", "(half)1"), (np.uint8(numbers), "f", "1 / 255.0f"),
        (np.int8(-numbers), "i", "1"), (np.uint16(numbers), "ui", "1"),
        (np.int32(-numbers[..., 0]), "i", "1"), (np.float32(numbers[..., 0]), "f", "1")]:
    check_copy("2d", (7, 5), 0, texels, suffix, step)

twice = run("""kernel void k(read_write image2d_t image) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    for (int i = 0; i < 2; ++i) {
      write_imagef(image, p, 2 * read_imagef(image, p));
      atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    }
  }""", "7,5", [np.float32(numbers)], "-cl-std=CL2.0")
assert (twice == 4 * numbers).all(), twice
