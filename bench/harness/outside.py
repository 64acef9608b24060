# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Gets at the shaders and kernels of other projects, which scripts/fetch-external installs."""

import ctypes
from pathlib import Path


def llama_module(backend: Path | str, name: str) -> bytes:
    library = ctypes.CDLL(str(backend))
    size = ctypes.c_uint64.in_dll(library, f"{name}_len").value
    return bytes((ctypes.c_char * size).in_dll(library, f"{name}_data"))


def hashcat_flags(kernels: Path, workgroup_size: int) -> list[str]:
    """The macros are as hashcat sets them for SHA-512, on a GPU of no known vendor."""
    macros = ("KERNEL_STATIC INCLUDE_PATH=. M2S(x)=XM2S(x) XM2S(x)=#x LOCAL_MEM_TYPE=1 VECT_SIZE=1 "
              "VENDOR_ID=2147483648 DEVICE_TYPE=4 DGST_R0=14 DGST_R1=15 DGST_R2=6 DGST_R3=7 "
              "DGST_ELEM=16 KERN_TYPE=1700 ATTACK_EXEC=11 ATTACK_KERN=3 ATTACK_MODE=3 "
              f"FIXED_LOCAL_SIZE={workgroup_size}")
    return ["-w", "-I", str(kernels), *(f"-D{macro}" for macro in macros.split())]
