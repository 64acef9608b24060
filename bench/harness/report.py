# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Tables and goals, in Markdown that also reads well on a terminal."""

from dataclasses import dataclass, field


def table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


@dataclass
class Report:
    blocks: list[str] = field(default_factory=list)
    goals: list[list[str]] = field(default_factory=list)
    summary: str = ""  # What the manual shows.

    def add_table(self, title: str, header: list[str], rows: list[list[str]]) -> None:
        self.blocks += [f"### {title}", table(header, rows)]

    def add_goal(self, goal: str, where: str, figure: str, met: bool | None) -> None:
        verdict = {True: "met", False: "**missed**", None: "not measured"}[met]
        self.goals.append([goal, where, figure, verdict])

    def render(self) -> str:
        goals = table(["Goal", "On", "Measured", "Verdict"], self.goals)
        return "\n\n".join([*self.blocks, "### Goals", goals, "### Summary", self.summary])
