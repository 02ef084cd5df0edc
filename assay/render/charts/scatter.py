"""Labelled points on two axes, in panels that share the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assay.render.charts.canvas import SMALL, WIDTH, Canvas, shorten, text_width
from assay.render.charts.scales import Axis, Scale

PANEL_HEIGHT, LINE = 215, 13


@dataclass(frozen=True)
class Dot:
    label: str
    x: float
    y: float


def scatter_chart(title: str, panels: Mapping[str, Sequence[Dot]], across: Axis) -> str:
    """`panels` are by title, two to a row."""
    canvas, columns = Canvas(title), min(2, len(panels))
    width = WIDTH / columns
    every_x = [dot.x for dots in panels.values() for dot in dots]
    for number, (name, dots) in enumerate(panels.items()):
        left, top = width * (number % columns), PANEL_HEIGHT * (number // columns)
        canvas.text(left + 8, top + 12, shorten(name, width - 16, bold=True), bold=True)
        _panel(canvas, dots, across, every_x, (left + 46, top + 34, left + width - 22, top + PANEL_HEIGHT - 46))
    return canvas.svg(PANEL_HEIGHT * -(-len(panels) // columns))


def _panel(
    canvas: Canvas, dots: Sequence[Dot], across: Axis, every_x: list[float], box: tuple[float, float, float, float]
) -> None:
    left, top, right, bottom = box
    upward = Axis(from_zero=False)
    x_of, y_of = Scale(across, every_x, left, right), Scale(upward, [dot.y for dot in dots], bottom, top)
    for tick in y_of.ticks:
        canvas.line((left, y_of(tick)), (right, y_of(tick)), weight=0.8)
        canvas.text(left - 7, y_of(tick), upward.show(tick), size=SMALL, tone="muted", anchor="end")
    for tick in x_of.ticks:
        canvas.text(x_of(tick), bottom + 15, across.show(tick), size=SMALL, tone="muted", anchor="middle")
    canvas.text((left + right) / 2, bottom + 30, across.label, size=SMALL, tone="muted", anchor="middle")
    taken: list[tuple[float, float, float]] = []
    for dot in sorted(dots, key=lambda dot: -dot.y):
        x, y = x_of(dot.x), y_of(dot.y)
        canvas.circle(x, y)
        label = shorten(dot.label, (right - left) / 2, SMALL)
        length = text_width(label, SMALL)
        start = x + 8 if x + 8 + length <= right + 18 else x - 8 - length
        while any(start < end and begin < start + length and abs(y - line) < LINE for begin, end, line in taken):
            y += LINE / 4
        taken.append((start, start + length, y))
        canvas.text(x + 8 if start > x else x - 8, y, label, size=SMALL, anchor="start" if start > x else "end")
