# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs an OpenCL C kernel through the driver's own compiler, without spvfit.

Each argument is a file of bytes, which gets a buffer's final contents.
"""

import argparse
import ctypes as c
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", type=Path)
for flag in ("--kernel", "--global", "--local", "--offset"):
    parser.add_argument(flag)
parser.add_argument("--buffer", action="append", dest="arguments", type=lambda p: (Path(p), True))
parser.add_argument("--value", action="append", dest="arguments", type=lambda p: (Path(p), False))
options, build_flags = parser.parse_known_args()

opencl = c.CDLL("libOpenCL.so.1")
ALL_DEVICES = 0xFFFFFFFF


def call(name, *arguments):
    if status := getattr(opencl, name)(*arguments):
        raise SystemExit(f"{name} gave {status}")


def create(name, *arguments):
    function = getattr(opencl, name)
    function.restype = c.c_void_p
    return c.c_void_p(function(*arguments, None))


def sizes(text):
    return text and (c.c_size_t * 3)(*map(int, text.split(",")))


platform, device = c.c_void_p(), c.c_void_p()
call("clGetPlatformIDs", 1, c.byref(platform), None)
call("clGetDeviceIDs", platform, c.c_uint64(ALL_DEVICES), 1, c.byref(device), None)
context = create("clCreateContext", None, 1, c.byref(device), None, None)
queue = create("clCreateCommandQueue", context, device, c.c_uint64(0))
text = c.c_char_p(options.source.read_bytes())
program = create("clCreateProgramWithSource", context, 1, c.byref(text), None)
call("clBuildProgram", program, 0, None, " ".join(build_flags).encode(), None, None)
kernel = create("clCreateKernel", program, options.kernel.encode())

buffers = []
for position, (path, is_buffer) in enumerate(options.arguments or []):
    contents = c.create_string_buffer(path.read_bytes(), path.stat().st_size)
    value = contents
    if is_buffer:
        size = c.c_size_t(len(contents))
        value = create("clCreateBuffer", context, c.c_uint64(0), size, None)
        call("clEnqueueWriteBuffer", queue, value, 1, c.c_size_t(0), size, contents, 0, None, None)
        buffers.append((path, value, size, contents))
    call("clSetKernelArg", kernel, position, c.c_size_t(c.sizeof(value)), c.byref(value))

grid = getattr(options, "global")
call("clEnqueueNDRangeKernel", queue, kernel, grid.count(",") + 1, sizes(options.offset),
     sizes(grid), sizes(options.local), 0, None, None)
for path, buffer, size, contents in buffers:
    call("clEnqueueReadBuffer", queue, buffer, 1, c.c_size_t(0), size, contents, 0, None, None)
    path.write_bytes(contents.raw)
