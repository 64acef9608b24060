# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Programs that need each part of clspv's interface.

    programs.py FOLDER
"""

import itertools

import numpy as np
from clvk import FLOAT, RGBA, Image, Local, Program, Sampler, build, clspv, folder


def offsets_partial_groups_and_split_ranges():
    calls = ["get_global_id", "get_global_offset", "get_global_size", "get_group_id",
             "get_num_groups", "get_local_id", "get_local_size", "get_enqueued_local_size"]
    program = build("""
      __attribute__((noinline)) void describe(global uint *out, uint axis) {
        %s
      }
      kernel __attribute__((reqd_work_group_size(2, 2, 1))) void k(global uint *out, uint mark) {
        out += 20 * get_global_linear_id();
        describe(out, 0), describe(out + 8, 1);
        out[16] = get_work_dim(), out[17] = mark, out[18] = get_local_linear_id();
        out[19] = work_group_reduce_add(1);
      }""" % "".join(f"out[{n}] = {call}(axis);" for n, call in enumerate(calls)), "-cl-std=CL2.0")
    size, offset = (9, 3), (100, 7)
    out = np.zeros((*reversed(size), 20), np.uint32)
    program.enqueue("k", [out, np.uint32(77)], size, (2, 2), offset)
    for point in itertools.product(*map(range, size)):
        widths = [min(2, total - at // 2 * 2) for at, total in zip(point, size)]
        expected = [number for at, total, first, width in zip(point, size, offset, widths)
                    for number in (at + first, first, total, at // 2, -(-total // 2), at % 2,
                                   width, 2)]
        expected += [2, 77, point[0] % 2 + point[1] % 2 * widths[0], widths[0] * widths[1]]
        assert list(out[point[1], point[0]]) == expected, (point, out[point[1], point[0]])
    assert program.records["PropertyRequiredWorkgroupSize"] == [["k", 2, 2, 1]]
    assert program.records["Kernel"][0][2:] == [2, 0, "reqd_work_group_size(2,2,1)"]


def local_bytes_and_unused_buffers():
    program = build("""
      kernel void k(global uchar *out, const global int *restrict unused, local uchar *bytes,
                    local float4 *vectors, constant long *wide) {
        local int fixed[5];
        size_t i = get_local_id(0);
        bytes[i] = i + *wide, vectors[i] = 1, fixed[i % 5] = 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = bytes[18 - i] + vectors[18 - i].w + fixed[(i + 1) % 5];
      }
      kernel void needs_less(global int *out) {
        local int few[3];
        few[get_local_id(0)] = out[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[1] = few[out[2]];
      }""")
    out = np.zeros(19, np.uint8)
    program.enqueue("k", [out, None, Local(19), Local(19 * 16), np.int64([10])], (19,), (19,))
    assert list(out) == list(range(31, 12, -1)), out
    assert [record[3] for record in program.records["ArgumentWorkgroup"]] == [1, 16]
    assert [size for _, size in program.records["WorkgroupVariableSize"]] == [20]
    assert ["wide", "long*", 0x119D, 0x11A3, 1] in program.records["ArgumentInfo"]


def tables_and_values_past_the_limit():
    table = np.arange(20000, dtype=np.uint32) * 2654435761
    program = build("""
      constant uint table[] = {%s};
      typedef struct { ulong words[20]; } many;
      kernel void k(global ulong *out, char small, many values, float3 three) {
        size_t i = get_global_id(0);
        out[i] = table[1000 * i] * values.words[i] + small + (int)three.z;
      }""" % ",".join(map(str, table)), "-hack-mul-extended")
    out, values = np.zeros(20, np.uint64), np.arange(20, dtype=np.uint64) * 0x9E3779B97F4A7C15
    program.enqueue("k", [out, np.int8(3), values, np.float32([1, 2, 4, 0])], (20,), (4,))
    assert (out == table[::1000] * values + np.uint64(7)).all(), out
    assert program.records["ConstantDataStorageBuffer"][0][:2] == [1, 0]
    assert "OpUMulExtended" not in program.text


def images_beside_a_literal_sampler_and_a_table():
    program = build("""
      constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
      constant float weights[100] = {1, 2, 3, 4};
      kernel void k(write_only image2d_t out, image2d_t flat, image3d_t volume, sampler_t given,
                    global int *format, float scale) {
        int x = get_global_id(0), y = get_global_id(1);
        write_imagef(out, (int2)(x, y),
                     scale * weights[x] * read_imagef(flat, nearest, (int2)(x + 1, y))
                                        + read_imagef(volume, given, (float4)(x, y, 1, 0)));
        format[0] = get_image_channel_order(flat), format[1] = get_image_channel_data_type(out);
      }""")
    flat = np.arange(3 * 4 * 4, dtype=np.float32).reshape(3, 4, 4)
    volume, out, format = np.stack([flat * 0, flat * 100]), np.zeros_like(flat), np.int32([0, 0])
    program.enqueue("k", [Image(out), Image(flat), Image(volume), Sampler(0x12), format,
                          np.float32(2)], (4, 3), (2, 2))
    weights = np.float32([[1], [2], [3], [4]])
    assert (out == 2 * weights * flat[:, [1, 2, 3, 3]] + flat * 100).all(), out
    assert list(format) == [RGBA, FLOAT]
    sets = [program.records[kind][0][at] for kind, at in
            (("LiteralSampler", 0), ("ArgumentSampler", 2), ("ConstantDataStorageBuffer", 0))]
    assert sets == [0, 1, 2], sets


def compiling_and_linking():
    (folder / "headers").mkdir(exist_ok=True)
    (folder / "headers/step.h").write_text("void step_on(global long *p, long by);\n")
    sources = {"a": '#include "step.h"\nkernel void k(global long *p) { step_on(p + 1, BY); }',
               "b": "long twice(long); void step_on(global long *p, long by) { *p += twice(by); }",
               "c": "long twice(long x) { return 2 * x; }"}
    for name, source in sources.items():
        (folder / f"{name}.cl").write_text(source)
        clspv(f"{name}.cl", '--output-format=bc -Iheaders -D "BY=(1L<<40)"', f"{name}.bc")
    clspv("b.bc c.bc", "-x ir --output-format=bc", "library.bc")
    assert (folder / "library.bc").read_bytes()[:4] == b"BC\xc0\xde"
    clspv("a.bc library.bc", "-x ir", "linked.spv")
    numbers = np.int64([1, 2])
    Program(folder / "linked.spv").enqueue("k", [numbers], (1,), (1,))
    assert list(numbers) == [1, 2 + 2**41], numbers


offsets_partial_groups_and_split_ranges()
local_bytes_and_unused_buffers()
tables_and_values_past_the_limit()
images_beside_a_literal_sampler_and_a_table()
compiling_and_linking()
