# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compiles some of hashcat's kernels, and has its SHA-512 one find a password on SwiftShader.

    hashcat.py KERNELS FOLDER
"""

import hashlib
import math
import struct
import subprocess
import sys
from pathlib import Path

from harness.outside import hashcat_flags

kernels, folder = Path(sys.argv[1]), Path(sys.argv[2])
FLAGS = hashcat_flags(kernels, 4)

# SHA-512, SHA-3, bcrypt and sha512crypt.
FILES = ["m01700_a0-pure", "m17600_a3-optimized", "m03200-pure", "m01800-pure"]
subprocess.run(["spvfit", *(kernels / f"{name}.cl" for name in FILES), *FLAGS,
                "--output-dir", folder],
               check=True)
for name in FILES:
    size = (folder / f"{name}.spv").stat().st_size
    print(name, size)
    assert size < 2_000_000

# Each work-item tries each first word before its own rest. The host pads them, in big-endian words,
# and takes the hash's initial value off the digest.
RESTS = [b"word", b" horse", b"-" * 11, b""]
FIRSTS = [b"pass", b"corr", b"1234"]
WANTED = (2, 1)
passwords = b"".join(
    struct.pack("<16I192xI", *struct.unpack(">15I", (bytes(4) + rest + b"\x80").ljust(60, b"\0")),
                8 * (4 + len(rest)), 4 + len(rest)) for rest in RESTS)
INITIAL = [math.isqrt(prime << 128) for prime in (2, 3, 5, 7, 11, 13, 17, 19)]
digest = struct.unpack(">8Q", hashlib.sha512(FIRSTS[WANTED[1]] + RESTS[WANTED[0]]).digest())
buffers = {0: passwords, 3: b"".join(first[::-1] for first in FIRSTS),
           15: struct.pack("<8Q", *((word - first) % 2**64
                                    for word, first in zip(digest, INITIAL))),
           24: struct.pack("<11I4x2Q", 0, 0, 0, 0, 0, 0, len(FIRSTS), 1, 0, 0, 0, 0, len(RESTS))}
command = ["spvfit", "run", kernels / "m01700_a3-optimized.cl", *FLAGS, "--kernel", "m01700_s04",
           "--on", "swiftshader", "--table-buffer", "--global", str(len(RESTS)),
           "--save", "14=plains", "--save", "19=count"]
for position in range(25):
    (folder / str(position)).write_bytes(buffers.get(position, bytes(64)))
    command += ["-a", f"u8:@{position}"]
subprocess.run(command, check=True, cwd=folder)
assert struct.unpack_from("<I", (folder / "count").read_bytes()) == (1,)
assert struct.unpack_from("<QI", (folder / "plains").read_bytes()) == WANTED
