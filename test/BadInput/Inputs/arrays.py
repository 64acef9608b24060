# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes one array as .npy files, good and bad."""

from pathlib import Path

import numpy

values = numpy.array([5, -10**10], "<i8")


def write_by_hand(name, description="<i8", shape="2,", version=1):
    header = f"{{'descr': '{description}', 'fortran_order': False, 'shape': ({shape}), }}\n"
    preamble = b"\x93NUMPY" + bytes([version, 0]) + len(header).to_bytes(2, "little")
    Path(name + ".npy").write_bytes(preamble + header.encode() + values.tobytes())


for name, array, version in [("plain.npy", values, 1), ("version2.npy", values, 2),
                             ("version3.npy", values, 3), ("my array.NPY", values, 1),
                             ("big-endian.npy", values.astype(">i8"), 1),
                             ("complex.npy", values.astype("c8"), 1)]:
    with open(name, "wb") as file:
        numpy.lib.format.write_array(file, array, (version, 0))
with open("archive.npy", "wb") as file:
    numpy.savez(file, values)

write_by_hand("python2", shape="2L, 1L")
write_by_hand("version9", version=9)
write_by_hand("three-bytes", description="<i3")
write_by_hand("huge-extent", shape=f"2, {2**64}")
write_by_hand("no-comma", shape="2, 7 7")
write_by_hand("many-axes", shape="1," * 64 + "2")
