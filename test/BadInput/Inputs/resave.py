# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Saves a source again as editors and people do, and checks that the output stays the same."""

import subprocess
import sys
from pathlib import Path

source = Path(sys.argv[1])
text = source.read_text()
comment = "//" if source.suffix in (".cl", ".mlir") else ";"
remark = f"{comment} Größe × 2, 大小 ✓\n"
variants = {
    "crlf": text.replace("\n", "\r\n").encode(),
    "marked": text.encode("utf-8-sig"),
    "remarks": (remark + text.replace("\n", " " + remark, 1)).encode(),
    "latin-1": f"{comment} Größe\n{text}".encode("latin-1"),
    "unfinished": text.rstrip().encode(),
    "my kernels/größe (2)": text.encode(),
}


def compiled(path):
    return subprocess.run(["spvfit", path, "-o", "-"], stdout=subprocess.PIPE, check=True).stdout


expected = compiled(source)
for name, contents in variants.items():
    path = Path(name + source.suffix)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(contents)
    if compiled(path) != expected:
        sys.exit(f"{path} gives another output than {source}")
