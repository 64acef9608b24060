# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the subgroup or the work-group functions against their definitions.

    groups.py FOLDER FAMILY,... TYPE,... WORK_GROUP_SIZE [SPVFIT_RUN_FLAGS...]
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

folder, FAMILIES, FLAGS = Path(sys.argv[1]), sys.argv[2].split(","), sys.argv[5:]
LOCAL = [int(size) for size in sys.argv[4].split(",")]
SIZE = int(np.prod(LOCAL))
TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
         "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}
# Only lanes 1 to 3 of each four run these.
PARTIAL = ("partial", "clustered")
np.seterr(all="ignore")


class Lane:
    """What one work-item can see: its group's values, its place, and who else is active."""

    def __init__(self, values, own, width, is_active):
        self.all, self.own, self.width = values, own, width
        self.lanes = [lane for lane in range(len(values)) if is_active(lane)]
        self.value = values[own]

    def among(self, wanted):
        return self.all[[lane for lane in self.lanes if wanted(lane)]]

    def ballot(self, wanted):
        return sum(1 << lane for lane in self.lanes if wanted(lane))


def reductions(prefix, names, dtype):
    low, high = ((-np.inf, np.inf) if dtype.kind == "f"
                 else (np.iinfo(dtype).min, np.iinfo(dtype).max))
    functions = {"add": (np.add, 0), "min": (np.minimum, high), "max": (np.maximum, low),
                 "mul": (np.multiply, 1),
                 "and": (np.bitwise_and, high | low if low != -np.inf else 0),
                 "or": (np.bitwise_or, 0), "xor": (np.bitwise_xor, 0)}
    extents = {"reduce": lambda lane, own: True, "scan_inclusive": lambda lane, own: lane <= own,
               "scan_exclusive": lambda lane, own: lane < own}
    if "clustered" in prefix:
        extents = {"reduce": lambda lane, own: lane // 4 == own // 4}
    return [(f"{prefix}{extent}_{name}(x{', 4' * ('clustered' in prefix)})",
             lambda s, f=functions[name], e=is_in: f[0].reduce(
                 s.among(lambda lane: e(lane, s.own)), dtype=dtype, initial=f[1]))
            for name in names.split() for extent, is_in in extents.items()
            if dtype.kind != "f" or name not in ("and", "or", "xor")]


def rows_of(family, dtype):
    """Calls on x, and their definitions."""
    if family == "work":
        return reductions("work_group_", "add min max", dtype) + [
            (f"work_group_broadcast(x, {', '.join('1' * len(LOCAL))})",
             lambda s: s.all[1 + (LOCAL[0] if len(LOCAL) > 1 else 0)]),
            ("work_group_all(x != 0)", lambda s: s.all.all()),
            ("work_group_any(x > 1)", lambda s: (s.all > 1).any())]
    if family == "basic":
        return reductions("sub_group_", "add min max", dtype) + [
            ("sub_group_broadcast(x, 1)", lambda s: s.all[1]),
            ("(sub_group_barrier(CLK_LOCAL_MEM_FENCE), get_sub_group_size())",
             lambda s: len(s.all)),
            ("get_num_sub_groups()", lambda s: -(-SIZE // s.width)),
            ("get_enqueued_num_sub_groups()", lambda s: -(-SIZE // s.width)),
            ("sub_group_all(x > 0) != 0", lambda s: (s.all > 0).all()),
            ("sub_group_any(x > 1) != 0", lambda s: (s.all > 1).any())]
    if family == "shuffle":
        return [("sub_group_shuffle(x, lane / 2)", lambda s: s.all[s.own // 2]),
                ("sub_group_shuffle_xor(x, 1)", lambda s: s.all[s.own ^ 1]),
                ("sub_group_shuffle_up(x, lane % 2)", lambda s: s.all[s.own & ~1]),
                ("sub_group_shuffle_down(x, 1 - lane % 2)", lambda s: s.all[s.own | 1]),
                ("sub_group_rotate(x, 3)", lambda s: s.all[(s.own + 3) % s.width]),
                ("sub_group_clustered_rotate(x, 3, 2)", lambda s: s.all[s.own ^ 1])]
    everything = "add min max mul and or xor"
    if family == "partial":
        return reductions("sub_group_non_uniform_", everything, dtype) + [
            ("sub_group_non_uniform_scan_exclusive_logical_and(x > 0) != 0",
             lambda s: (s.among(lambda lane: lane < s.own) > 0).all()),
            ("sub_group_non_uniform_reduce_logical_xor(x > 0) != 0",
             lambda s: (s.all[s.lanes] > 0).sum() % 2),
            ("sub_group_broadcast_first(x)", lambda s: s.all[1]),
            ("sub_group_non_uniform_broadcast(x, 2)", lambda s: s.all[2]),
            ("sub_group_elect() != 0", lambda s: s.own == 1),
            ("sub_group_non_uniform_all(lane > 0) != 0", lambda s: True),
            ("sub_group_non_uniform_any(lane == 0) != 0", lambda s: False),
            ("sub_group_non_uniform_all_equal(x) != 0", lambda s: len(set(s.all[s.lanes])) == 1),
            ("sub_group_non_uniform_all_equal(lane ? (T)1 : x) != 0", lambda s: True)]
    if family == "clustered":
        return reductions("sub_group_clustered_", everything, dtype)
    odd = "sub_group_ballot(lane % 2)"
    return [(f"{odd}.x", lambda s: s.ballot(lambda lane: lane % 2)),
            (f"sub_group_inverse_ballot({odd}) != 0", lambda s: s.own % 2),
            (f"sub_group_ballot_bit_extract({odd}, 1) != 0", lambda s: 1),
            ("sub_group_ballot_bit_count((uint4)~0)", lambda s: s.width),
            (f"sub_group_ballot_inclusive_scan({odd})", lambda s: (s.own + 1) // 2),
            (f"sub_group_ballot_exclusive_scan({odd})", lambda s: s.own // 2),
            (f"sub_group_ballot_find_lsb({odd})", lambda s: 1),
            ("sub_group_ballot_find_msb((uint4)~0)", lambda s: s.width - 1),
            *[(f"get_sub_group_{name}_mask().x", lambda s, f=test: s.ballot(lambda i: f(i, s.own)))
              for name, test in {"eq": np.equal, "ge": np.greater_equal, "gt": np.greater,
                                 "le": np.less_equal, "lt": np.less}.items()]]


def check(family, name):
    dtype = np.dtype(TYPES[name])
    rows = rows_of(family, dtype)
    random = np.random.default_rng(0)
    # Sums and products of these floats are exact in any order.
    values = (random.choice([-1, 1, 1, 2], SIZE).astype(dtype) if dtype.kind == "f"
              else np.frombuffer(random.bytes(SIZE * dtype.itemsize), dtype))
    np.save(folder / "x", values)
    np.save(folder / "out", np.zeros((len(rows), SIZE), dtype))
    place = ("0, i, 1" if family == "work" else
             "get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size()")
    stores = "".join(f"out[{n * SIZE} + i] = {call};\n" for n, (call, _) in enumerate(rows))
    (folder / "k.cl").write_text(f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        typedef {name} T;
        kernel void k(global T *in, global T *out, global uint4 *places) {{
          uint i = get_local_linear_id();
          places[i] = (uint4)({place}, 0);
          uint lane = places[i].y;
          T x = in[i];
          if ({"lane % 4 != 0" if family in PARTIAL else 1}) {{ {stores} }}
        }}""")
    subprocess.run(["spvfit", "run", "k.cl", "-cl-std=CL2.0", "--global", sys.argv[4], "--local",
                    sys.argv[4], "-a", "x.npy", "-a", "out.npy", "-a", f"zeros:{SIZE}x4", "--save",
                    "out=out.npy", "--save", "places=places.npy", *FLAGS], check=True, cwd=folder)
    groups, lanes, widths, _ = np.load(folder / "places.npy").astype(int).T
    results = np.load(folder / "out.npy")
    for i in range(SIZE):
        members = np.flatnonzero(groups == groups[i])
        lane = Lane(values[members[np.argsort(lanes[members])]], lanes[i], widths[i],
                    lambda lane: family not in PARTIAL or lane % 4)
        for (call, definition), actual in zip(rows, results[:, i]):
            if lane.own in lane.lanes:
                assert actual == definition(lane), (name, call, i, actual, definition(lane))


for family in FAMILIES:
    for name in sys.argv[3].split(","):
        check(family, name)
