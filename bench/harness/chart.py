# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the ratios against the direct versions as SVG: bars from 1, on a logarithmic axis."""

import math
from html import escape

from .speed import FORMS, Ratios

COLOURS = dict(zip(FORMS, ("#0072b2", "#e69f00", "#009e73"), strict=True))
LEFT, TOP, PANEL, GAP, ROW, BAR = 120, 70, 170, 30, 28, 7
STEP = 1.25


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y}" width="{max(width, 1):.1f}" height="{height}" '
            f'fill="{colour}"/>')


def draw_panel(ratios: Ratios, names: list[str], left: int, ticks: range) -> list[str]:
    def place(ratio: float) -> float:
        return left + PANEL * (math.log(ratio, STEP) - ticks[0]) / (len(ticks) - 1)

    height = ROW * len(names)
    parts = [text(left + PANEL / 2, TOP - 10, f"{ratios.device}: {ratios.kind.lower()}", "middle")]
    for tick in ticks:
        x = place(STEP**tick)
        parts += [box(x, TOP, 1, height, "#ddd" if tick else "#333"),
                  text(x, TOP + height + 16, f"{STEP**tick:.3g}", "middle")]
    for lane, form in enumerate(FORMS):
        for name, ratio in ratios.by_form[form].items():
            start, end = sorted([place(1), place(ratio)])
            y = TOP + ROW * names.index(name) + 3 + BAR * lane
            parts.append(box(start, y, end - start, BAR - 1, COLOURS[form]))
    return parts


def draw(devices: list[Ratios]) -> str:
    names = list(devices[0].by_form["opencl"])
    logs = [math.log(ratio, STEP) for device in devices for column in device.by_form.values()
            for ratio in column.values()]
    ticks = range(math.floor(min(-1, *logs)), math.ceil(max(1, *logs)) + 1)
    width, height = LEFT + (PANEL + GAP) * len(devices), TOP + ROW * len(names) + 30

    parts = [box(0, 0, width, height, "white"),
             text(10, 18, "spvfit over 32-bit code written by hand. Left of 1 is faster.")]
    for lane, (form, title) in enumerate(FORMS.items()):
        parts += [box(10 + 100 * lane, 29, 10, 10, COLOURS[form]), text(25 + 100 * lane, 38, title)]
    parts += [text(LEFT - 10, TOP + ROW * row + 18, name, "end") for row, name in enumerate(names)]
    for column, device in enumerate(devices):
        parts += draw_panel(device, names, LEFT + (PANEL + GAP) * column, ticks)
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      'font-family="sans-serif" font-size="12">', *parts, "</svg>\n"])
