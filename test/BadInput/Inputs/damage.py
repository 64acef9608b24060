# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes a damaged copy of a file, or tries a command on many."""

import argparse
import array
import random
import subprocess
import sys
from pathlib import Path


def swap(arguments):
    """Reverses the bytes of each 32-bit word."""
    data = arguments.file.read_bytes()
    words = array.array("I", data + b" " * (-len(data) % 4))
    words.byteswap()
    Path("swapped" + arguments.file.suffix).write_bytes(words.tobytes())


def cut(arguments):
    """Prints each distinct refusal. A copy that is accepted must give the whole file's output."""
    data = arguments.file.read_bytes()
    copy = Path("cut" + arguments.file.suffix)

    def run(size):
        copy.write_bytes(data[:size])
        return subprocess.run(arguments.command, capture_output=True)

    whole = run(len(data))
    whole.check_returncode()
    messages = {}
    # Binary formats count in words, so most sizes are whole ones.
    step = max(len(data) // 40 * 4, 4)
    for size in sorted({1, 4, 9, 20, *range(step, len(data), step), len(data) - 4, len(data) - 1}):
        result = run(size)
        if result.returncode == 0 and result.stdout == whole.stdout:
            continue
        message = result.stderr.decode(errors="replace").partition("\n")[0]
        if result.returncode != 1 or not message.startswith(copy.name) or "error: " not in message:
            sys.exit(f"{size} bytes give status {result.returncode} and: {message}")
        messages[message] = None
    print(*messages, sep="\n")


def flip(arguments):
    """Prints the messages for copies with one wrong bit, none of which may crash the command."""
    bits = random.Random(1)
    for _ in range(100):
        data = bytearray(arguments.file.read_bytes())
        position = bits.randrange(len(data) * 8)
        data[position // 8] ^= 1 << position % 8
        Path("flipped" + arguments.file.suffix).write_bytes(data)
        result = subprocess.run(arguments.command, capture_output=True)
        if result.returncode not in (0, 1):
            sys.exit(f"flipping bit {position} gives status {result.returncode}")
        sys.stdout.buffer.write(result.stderr)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("action", choices=["swap", "cut", "flip"])
parser.add_argument("file", type=Path)
parser.add_argument("command", nargs=argparse.REMAINDER)
parsed = parser.parse_args()
{"swap": swap, "cut": cut, "flip": flip}[parsed.action](parsed)
