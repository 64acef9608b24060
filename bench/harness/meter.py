# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures the CPU time and the peak memory of a command, within a limit."""

import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .tools import Command, ToolError

ROUNDS = 5


@dataclass(frozen=True)
class Usage:
    seconds: float
    mebibytes: float
    stopped: bool = False  # At the limit, so that both figures are lower bounds.

    def show_time(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.3g} ms"
        return f">{time}" if self.stopped else time

    def show_memory(self) -> str:
        return f"{'>' if self.stopped else ''}{self.mebibytes:.0f} MiB"


@dataclass(frozen=True)
class Comparison:
    ours: Usage
    theirs: Usage
    ratio: float

    def show(self) -> str:
        if self.ours.stopped and self.theirs.stopped:
            return "unknown"
        return f"{'>' if self.ours.stopped else '<' if self.theirs.stopped else ''}{self.ratio:.2f}"

    def within(self, limit: float) -> bool | None:
        """None where a stopped command leaves it open."""
        if self.ratio <= limit:
            return None if self.ours.stopped else True
        return None if self.theirs.stopped else False


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def middle(usages: list[Usage]) -> Usage:
    return sorted(usages, key=lambda usage: usage.seconds)[len(usages) // 2]


class Meter:
    def __init__(self, scratch: Path, limit: int) -> None:
        self.scratch, self.limit = scratch, limit
        self.stopped: dict[tuple[str | Path, ...], Usage] = {}

    def run(self, command: Command) -> Usage:
        # GNU time reads the peak, because a direct child would inherit Python's.
        peak = self.scratch / "peak.txt"
        start = children_seconds()
        done = subprocess.run(["time", "--quiet", "--format=%M", "--output", peak,
                               "prlimit", f"--cpu={self.limit}", *command],
                              capture_output=True, text=True, check=False)
        seconds = children_seconds() - start
        stopped = done.returncode == 128 + signal.SIGKILL and seconds > 0.9 * self.limit
        if done.returncode != 0 and not stopped:
            raise ToolError(f"{' '.join(map(str, command))}\n{done.stderr}")
        if command[0] == "spvfit-bench-rewrite" and not stopped:
            seconds = float(done.stdout)  # The call alone.
        return Usage(seconds, int(peak.read_text()) / 1024, stopped)

    def measure(self, command: Command) -> Usage:
        """A command that reached the limit is not run again."""
        usage = self.stopped.get(tuple(command)) or self.run(command)
        if usage.stopped:
            self.stopped[tuple(command)] = usage
        return usage

    def compare(self, ours: Command, theirs: Command) -> Comparison:
        pairs = [(self.measure(ours), self.measure(theirs)) for _ in range(ROUNDS)]
        return Comparison(middle([a for a, _ in pairs]), middle([b for _, b in pairs]),
                          median(a.seconds / b.seconds for a, b in pairs))
