# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes a Llama of two layers with random weights, whose tokens are bytes: random_model.py FILE"""

import random
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS, WIDTH, HIDDEN, HEADS = 2, 256, 512, 4
TOKENS = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
UNKNOWN, CONTROL, BYTE = 2, 3, 6
ALIGNMENT = 32

Value = int | float | str | list[int] | list[float] | list[str]
GGUF_TYPES: dict[type, int] = {int: 5, float: 6, str: 8, list: 9}

METADATA: dict[str, Value] = {
    "general.architecture": "llama",
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.tokens": TOKENS,
    "tokenizer.ggml.scores": [0.0] * len(TOKENS),
    "tokenizer.ggml.token_type": [UNKNOWN, CONTROL, CONTROL] + [BYTE] * 256,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
}
SIZES = {
    "llama.block_count": LAYERS,
    "llama.context_length": 256,
    "llama.embedding_length": WIDTH,
    "llama.feed_forward_length": HIDDEN,
    "llama.attention.head_count": HEADS,
}


def encode(value: Value) -> bytes:
    if isinstance(value, list):
        head = struct.pack("<IQ", GGUF_TYPES[type(value[0])], len(value))
        return head + b"".join(encode(element) for element in value)
    if isinstance(value, str):
        return struct.pack("<Q", len(value.encode())) + value.encode()
    return struct.pack("<i" if isinstance(value, int) else "<f", value)


def shapes() -> Iterator[tuple[str, list[int]]]:
    """The length of a row comes first."""
    yield "token_embd", [WIDTH, len(TOKENS)]
    for layer in range(LAYERS):
        for name in "attn_norm", "ffn_norm":
            yield f"blk.{layer}.{name}", [WIDTH]
        for name in "attn_q", "attn_k", "attn_v", "attn_output":
            yield f"blk.{layer}.{name}", [WIDTH, WIDTH]
        for name in "ffn_gate", "ffn_up":
            yield f"blk.{layer}.{name}", [WIDTH, HIDDEN]
        yield f"blk.{layer}.ffn_down", [HIDDEN, WIDTH]
    yield "output_norm", [WIDTH]
    yield "output", [WIDTH, len(TOKENS)]


def weights(shape: list[int], noise: random.Random) -> bytes:
    """Scaled so that each layer keeps its values near 1."""
    if len(shape) == 1:
        values = [noise.uniform(0.5, 1.5) for _ in range(shape[0])]
    else:
        bound = (3 / shape[0]) ** 0.5
        values = [noise.uniform(-bound, bound) for _ in range(shape[0] * shape[1])]
    return struct.pack(f"<{len(values)}f", *values)


def main(path: str) -> None:
    tensors = list(shapes())
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(METADATA) + len(SIZES))
    for key, value in METADATA.items():
        head += encode(key) + struct.pack("<I", GGUF_TYPES[type(value)]) + encode(value)
    for key, size in SIZES.items():
        head += encode(key) + struct.pack("<II", 4, size)  # 4 is uint32.
    noise = random.Random(0)
    data = bytearray()
    for name, shape in tensors:
        head += encode(f"{name}.weight") + struct.pack(f"<I{len(shape)}Q", len(shape), *shape)
        head += struct.pack("<IQ", 0, len(data))  # 0 is f32, and every size is aligned.
        data += weights(shape, noise)
    Path(path).write_bytes(head + bytes(-len(head) % ALIGNMENT) + data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
