"""The palette, the type scale and the shapes that every chart is made of.

Colours are attributes, which every SVG reader knows; a style sheet swaps them where the screen is dark.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import Literal

Tone = Literal["paper", "panel", "rule", "muted", "ink", "accent", "second", "third", "gain", "loss", "mark", "tint"]
Anchor = Literal["start", "middle", "end"]
Point = tuple[float, float]

# Light, then dark. `mark` is the fill behind something highlighted in `second`, and `tint` the same for `accent`.
PALETTE: dict[Tone, tuple[str, str]] = {
    "paper": ("#ffffff", "#14181d"),
    "panel": ("#f3f5f7", "#1e242b"),
    "rule": ("#d5dae0", "#38414b"),
    "muted": ("#5d6874", "#9ba7b4"),
    "ink": ("#1b232c", "#e3e8ed"),
    "accent": ("#14598f", "#79b8ec"),
    "second": ("#b4530a", "#f2a65a"),
    "third": ("#7447a8", "#c0a0ea"),
    "gain": ("#14724f", "#5fcf9f"),
    "loss": ("#b3302f", "#f28b85"),
    "mark": ("#fdf0dc", "#3b2c17"),
    "tint": ("#e6f0f8", "#172c3d"),
}
LIGHT: dict[str, str] = {tone: light for tone, (light, _) in PALETTE.items()}
WIDTH = 680
TITLE, LABEL, SMALL = 13.5, 12.0, 10.5
FONTS = "Assay Sans, Helvetica Neue, Helvetica, Arial, Liberation Sans, Assay CJK, sans-serif"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WORD_PART = re.compile(r"\s*[^\s/_-]*[/_-]*")


def text_width(text: str, size: float = LABEL, bold: bool = False) -> float:
    """A slightly generous estimate: the reader's font is not known when the chart is drawn."""
    return sum(map(_advance, text)) * size * (1.06 if bold else 1)


def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%→—":
        return 0.95 if character.isascii() else 1.0
    if character in " ijlI.,:;'|!()[]ft":
        return 0.32
    return 0.68 if character.isupper() else 0.57


def shorten(text: str, width: float, size: float = LABEL, bold: bool = False) -> str:
    if text_width(text, size, bold) <= width:
        return text
    return text[: _fitting(text, width - size, size, bold)].rstrip() + "…"


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many characters fit; at least one, so that wrapping always moves on."""
    for count, character in enumerate(text):
        width -= text_width(character, size, bold)
        if width < 0:
            return max(count, 1)
    return len(text)


def wrap(text: str, width: float, size: float = LABEL, bold: bool = False, most: int = 4) -> list[str]:
    """Lines no wider than `width`. What does not fit in `most` lines ends in an ellipsis."""
    lines = [""]
    for part in WORD_PART.findall(" ".join(text.split())):
        if lines[-1] and text_width(lines[-1] + part, size, bold) > width:
            lines.append("")
        lines[-1] = (lines[-1] + part).lstrip()
        while (cut := _fitting(lines[-1], width, size, bold)) < len(lines[-1]):
            lines[-1:] = [lines[-1][:cut], lines[-1][cut:]]
    if len(lines) > most:
        lines[most - 1 :] = [shorten(" ".join(lines[most - 1 :]), width, size, bold)]
    return [line for line in lines if line]


class Canvas:
    """Shapes in painting order, with the origin at the top left."""

    def __init__(self, title: str, width: float = WIDTH) -> None:
        self.title, self.width = title, width
        self._shapes: list[str] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = LABEL,
        tone: Tone = "ink",
        anchor: Anchor = "start",
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line."""
        weight = ' font-weight="bold"' if bold else ""
        place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}"'
        self._shapes.append(f'<text {place} font-size="{size:g}"{weight} {_paint(tone)}>{_escaped(text)}</text>')

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        fill: Tone | None = "panel",
        stroke: Tone | None = None,
        weight: float = 1,
        radius: float = 4,
        dashed: bool = False,
        opacity: float = 1,
    ) -> None:
        box = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius:g}"'
        box += f' opacity="{opacity:.2f}"' * (opacity < 1)
        self._shapes.append(f"<rect {box} {_paint(fill, stroke, weight, dashed)}/>")

    def circle(
        self, x: float, y: float, radius: float = 4, *, fill: Tone | None = "accent", stroke: Tone | None = None
    ) -> None:
        self._shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" {_paint(fill, stroke, 1.5)}/>')

    def line(self, *points: Point, tone: Tone = "rule", weight: float = 1, dashed: bool = False) -> None:
        self._shapes.append(f'<polyline points="{_points(points)}" {_paint(None, tone, weight, dashed)}/>')

    def polygon(self, *points: Point, fill: Tone = "muted") -> None:
        self._shapes.append(f'<polygon points="{_points(points)}" {_paint(fill)}/>')

    def arrow(self, *points: Point, tone: Tone = "muted") -> None:
        """A line with a head at its last point."""
        (x0, y0), (x, y) = points[-2:]
        length = math.hypot(x - x0, y - y0) or 1
        dx, dy = (x - x0) / length, (y - y0) / length
        bx, by = x - 6 * dx, y - 6 * dy
        self.line(*points[:-1], (bx, by), tone=tone, weight=1.2)
        self.polygon((x, y), (bx - 3.5 * dy, by + 3.5 * dx), (bx + 3.5 * dy, by - 3.5 * dx), fill=tone)

    def svg(self, height: float) -> str:
        body = "\n".join([f'<rect width="{self.width:.0f}" height="{height:.0f}" {_paint("paper")}/>', *self._shapes])
        dark = "".join(f".f-{tone}{{fill:{c}}}.s-{tone}{{stroke:{c}}}" for tone, (_, c) in PALETTE.items())
        size = f'width="{self.width:.0f}" height="{height:.0f}" viewBox="0 0 {self.width:.0f} {height:.0f}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="{FONTS}" stroke-linejoin="round">'
            f"\n<title>{_escaped(self.title)}</title>\n"
            f"<style>@media (prefers-color-scheme:dark){{{dark}}}</style>\n{body}\n</svg>\n"
        )


def _escaped(text: str) -> str:
    return escape(NOT_XML.sub("", text), quote=False)


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _paint(fill: Tone | None, stroke: Tone | None = None, weight: float = 1, dashed: bool = False) -> str:
    classes = " ".join(f"{kind}-{tone}" for kind, tone in (("f", fill), ("s", stroke)) if tone)
    paint = f'class="{classes}" fill="{PALETTE[fill][0] if fill else "none"}"'
    if stroke:
        paint += f' stroke="{PALETTE[stroke][0]}" stroke-width="{weight:g}"'
    return paint + (' stroke-dasharray="5 4"' if dashed else "")
