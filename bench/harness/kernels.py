# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each kernel's input for one tile, and its result as NumPy computes it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

WORKGROUP_SIZE = 128
TILE = 4096  # Invocations. The runner repeats the tile to suit the device.

Array = NDArray[Any]
u64 = np.uint64


@dataclass(frozen=True)
class Data:
    inputs: list[Array]
    expected: Array
    shared: tuple[int, ...] = ()  # The inputs that are not repeated with the tile.


@dataclass(frozen=True)
class Kernel:
    name: str
    reference: Callable[[int], Data]  # Takes the number of steps.
    steps: int = 1
    styles: tuple[str, ...] = ("PLAIN",)  # Each macro makes one direct version.
    has_native: bool = True  # Whether any Vulkan device has its types.
    division: bool = False
    memory_bound: bool = False


def random(dtype: Any, count: int) -> Array:
    return np.frombuffer(np.random.default_rng(count).bytes(count * np.dtype(dtype).itemsize),
                         dtype)


def chain(advance: Callable[[Array, Array], Array], steps: int) -> Data:
    pairs = random(u64, 2 * TILE).reshape(TILE, 2).copy()
    # Random values are nearly all long. Some workgroups start from short ones and from edges.
    pairs[:256] >>= (random(np.uint8, 512) % 64).reshape(256, 2)
    edges = [0, 1, 2**31, 2**32 - 1, 2**32, 2**56 + 2**32 + 1, 2**63, 2**64 - 1]
    pairs[:64] = np.array([(x, y) for x in edges for y in edges], u64)
    x, y = pairs.T
    for _ in range(steps):
        x = advance(x, y)
    return Data([pairs], x)


def mix(x: Array, y: Array) -> Array:
    z: Array = x + y
    for shift, factor in (30, 0xbf58476d1ce4e5b9), (27, 0x94d049bb133111eb):
        z = (z ^ z >> u64(shift)) * u64(factor)
    return z


def rotate(x: Array, y: Array) -> Array:
    total = x + y
    return np.asarray(((total << u64(13) | total >> u64(51)) ^ y) + total)


def shift(x: Array, y: Array) -> Array:
    return np.asarray((y >> x % u64(64)) + x + y)


def divide(x: Array, y: Array) -> Array:
    return np.asarray(y // (x >> x % u64(64) | u64(1)) + x + y)


def divide_by(divisor: int) -> Callable[[Array, Array], Array]:
    return lambda x, y: (x // u64(divisor) ^ x) + y


def mulmod(x: Array, y: Array) -> Array:
    product = x.astype(object) * (x + y).astype(object)
    return np.asarray((product % (y | u64(1)).astype(object)).astype(u64) ^ y)


def to_float(x: Array, y: Array) -> Array:
    return np.asarray((x + y) ^ x.astype(np.int64).astype(np.float32).view(np.uint32))


def philox(steps: int) -> Data:
    counters = random(np.uint32, 4 * TILE).reshape(TILE, 4)
    x, y, z, w = counters.T.astype(u64)
    half, low = u64(32), u64(2**32 - 1)
    for n in range(steps):
        key0, key1 = u64((1 + n * 0x9e3779b9) % 2**32), u64((2 + n * 0xbb67ae85) % 2**32)
        p, q = x * u64(0xd2511f53), z * u64(0xcd9e8d57)
        x, y, z, w = q >> half ^ y ^ key0, q & low, p >> half ^ w ^ key1, p & low
    return Data([counters], np.stack([x, y, z, w], axis=1).astype(np.uint32))


def gather(_: int) -> Data:
    indices = random(np.uint16, TILE).astype(np.int64)
    table = random(np.uint32, 3 << 16)
    return Data([indices, table], table[indices * 3 + 1], shared=(1,))


def matvec_i4(_: int) -> Data:
    weights = (random(np.int8, TILE * 256) >> 4).reshape(TILE, 256)
    vector = random(np.int8, 256)
    packed = weights[:, 0::2] & 15 | weights[:, 1::2] << 4
    return Data([packed, vector], weights.astype(np.int32) @ vector.astype(np.int32), shared=(1,))


def byte_filter(_: int) -> Data:
    image = random(np.uint8, 4 * TILE)
    wide = image.astype(np.int32)
    total = 4 * wide + 4 + sum(np.roll(wide, offset) for offset in (-256, -1, 1, 256))
    return Data([image], (total // 8).astype(np.uint8))


def stream16(_: int) -> Data:
    # Whole numbers, so that a fused multiply-add gives the same bits.
    values = random(np.int16, 16 * TILE).astype(np.float32)
    return Data([values], values * np.float32(3) + np.float32(1))


CARRIES = ("CARRY", "COMPARE")
KERNELS = {kernel.name: kernel for kernel in [
    Kernel("hash", partial(chain, mix), 512, CARRIES),
    Kernel("philox", philox, 500),
    Kernel("rotate", partial(chain, rotate), 1024, CARRIES),
    Kernel("shift", partial(chain, shift), 512, CARRIES),
    Kernel("divide", partial(chain, divide), 128, (*CARRIES, "RECIPROCAL"), division=True),
    Kernel("divide_by_ten", partial(chain, divide_by(10)), 256, (*CARRIES, "BY_WORDS"),
           division=True),
    Kernel("divide_by_prime", partial(chain, divide_by(1000000007)), 256, CARRIES, division=True),
    Kernel("mulmod", partial(chain, mulmod), 64, CARRIES, has_native=False),
    Kernel("to_float", partial(chain, to_float), 256, CARRIES),
    Kernel("gather", gather, memory_bound=True),
    Kernel("matvec_i4", matvec_i4, styles=("WORD_LOADS", "WIDE_LOADS"), memory_bound=True),
    Kernel("byte_filter", byte_filter, memory_bound=True),
    Kernel("stream16", stream16, has_native=False, memory_bound=True),
]}
