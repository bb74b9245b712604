"""Draws speed-ups by kernel as an SVG bar chart, on a logarithmic axis through 1x."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from harness import Ratio

COLOURS = ["#1f6fb2", "#e39b2d"]
WIDTH, LEFT, RIGHT, TOP, BOTTOM = 640, 130, 20, 40, 30
BAR, GAP = 9, 6


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.0f}"'
    return f'<rect x="{x:.1f}" y="{y:.0f}" {size} fill="{colour}"/>'


def draw(names: Sequence[str], series: Mapping[str, Sequence[Ratio]]) -> str:
    """A group of bars for each name, with one bar from each series that has a figure."""
    logs = [math.log2(value) for values in series.values() for value in values if value]
    # The margin leaves room for the label at the end of the longest bar.
    low, high = math.floor(min([0, *logs]) - 0.5), math.ceil(max([0, *logs]) + 0.5)
    pitch = len(series) * BAR + GAP
    floor = TOP + len(names) * pitch

    def x_of(value: float) -> float:
        return LEFT + (math.log2(value) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    shapes = [box(0, 0, WIDTH, floor + BOTTOM, "white")]
    for tick in (2.0**power for power in range(low, high + 1)):
        shapes.append(box(x_of(tick) - 0.5, TOP, 1, floor - TOP, "#444" if tick == 1 else "#ddd"))
        shapes.append(text(x_of(tick), floor + 16, f"{tick:.3g}x", "middle"))
    for row, name in enumerate(names):
        shapes.append(text(LEFT - 8, TOP + row * pitch + pitch / 2 + 4, name, "end"))
    for number, (title, values) in enumerate(series.items()):
        colour = COLOURS[number % len(COLOURS)]
        key = LEFT + number * (WIDTH - LEFT) / len(series)
        shapes += [box(key, 14, BAR, BAR, colour), text(key + BAR + 5, 23, title)]
        for row, value in enumerate(values):
            if value:
                y = TOP + row * pitch + GAP / 2 + number * BAR
                begin, end = sorted([x_of(1), x_of(value)])
                x, anchor = (end + 3, "start") if value >= 1 else (begin - 3, "end")
                shapes.append(box(begin, y, end - begin, BAR - 1, colour))
                shapes.append(text(x, y + BAR - 1, f"{value:.2f}", anchor, 9))
    size = f'width="{WIDTH}" height="{floor + BOTTOM}" viewBox="0 0 {WIDTH} {floor + BOTTOM}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([opening, *shapes, "</svg>\n"])
