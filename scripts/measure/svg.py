"""Just enough SVG for the scripts' charts."""

import math
from html import escape
from pathlib import Path


class Picture:
    def __init__(self, width: float, height: float) -> None:
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" font-family="sans-serif" font-size="12">'
        ]
        self.box(0, 0, width, height, "white")

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.parts.append(
            f'<rect x="{x:.5g}" y="{y:.5g}" width="{width:.5g}" height="{height:.5g}" fill="{colour}" '
            'shape-rendering="crispEdges"/>'
        )

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str = "#333") -> None:
        self.parts.append(f'<path d="M{x1:.5g} {y1:.5g}L{x2:.5g} {y2:.5g}" stroke="{colour}"/>')

    def text(self, x: float, y: float, text: str, anchor: str = "start") -> None:
        self.parts.append(f'<text x="{x:.5g}" y="{y:.5g}" text-anchor="{anchor}">{escape(text)}</text>')

    def axis(self, x: float, y: float, width: float, start: float, end: float, unit: str) -> None:
        self.line(x, y, x + width, y)
        rough = (end - start) / 10
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        for tick in range(math.ceil(start / step), math.floor(end / step) + 1):
            place = x + width * (tick * step - start) / (end - start)
            self.line(place, y, place, y + 4)
            self.text(place, y + 17, f"{tick * step:g} {unit}", "middle")

    def save(self, path: Path) -> None:
        path.write_text("\n".join([*self.parts, "</svg>\n"]))
