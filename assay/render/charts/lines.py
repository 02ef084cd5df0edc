"""Lines over two axes, each named at its end instead of in a legend."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.render.charts.canvas import LABEL, SMALL, WIDTH, Canvas, Point, Tone, text_width, wrap
from assay.render.charts.scales import Axis, Scale

SERIES_TONES: tuple[Tone, ...] = ("accent", "second", "third", "gain", "loss", "muted")
NAME_WIDTH, LINE = 150, 14


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[Point]
    tone: Tone | None = None
    dashed: bool = False
    dots: bool = True


def line_chart(
    title: str,
    series: Sequence[Series],
    x: Axis,
    y: Axis,
    *,
    levels: Sequence[tuple[float, str]] = (),
    height: float = 300,
    width: float = WIDTH,
) -> str:
    """`levels` are named horizontal rules, such as a GPU's memory. Points that an axis cannot hold are left out."""
    drawn = [(line, kept) for line in series if (kept := [p for p in line.points if x.holds(p[0]) and y.holds(p[1])])]
    levels = [level for level in levels if y.holds(level[0])]
    names = [wrap(line.label, NAME_WIDTH * width / WIDTH, bold=True, most=3) for line, _ in drawn]
    top, bottom = 34, height - 44
    up = Scale(y, [p[1] for _, points in drawn for p in points] + [value for value, _ in levels], bottom, top)
    left = 18 + max(text_width(y.show(tick), SMALL) for tick in up.ticks)
    right = width - 24 - max((text_width(part, bold=True) for name in names for part in name), default=0)
    across = Scale(x, [p[0] for _, points in drawn for p in points], left, right)

    canvas = Canvas(title, width)
    canvas.text(8, 12, y.label, tone="muted")
    canvas.text((left + right) / 2, height - 10, x.label, tone="muted", anchor="middle")
    for tick in up.ticks:
        canvas.line((left, up(tick)), (right, up(tick)), weight=0.7)
        canvas.text(left - 8, up(tick), y.show(tick), size=SMALL, tone="muted", anchor="end")
    canvas.line((left, bottom), (right, bottom), tone="muted")
    free = 0.0
    for tick in sorted(across.ticks):
        canvas.line((across(tick), bottom), (across(tick), bottom + 4), tone="muted")
        half = text_width(x.show(tick), SMALL) / 2
        if across(tick) - half >= free:
            canvas.text(across(tick), bottom + 14, x.show(tick), size=SMALL, tone="muted", anchor="middle")
            free = across(tick) + half + 4
    for value, label in levels:
        canvas.line((left, up(value)), (right, up(value)), tone="muted", dashed=True)
        canvas.text(left + 4, up(value) - 9, label, size=SMALL, tone="muted")

    paths = [[(across(px), up(py)) for px, py in points] for _, points in drawn]
    places = _spread([path[-1][1] for path in paths], [LINE * len(name) + 3 for name in names], top - 10, bottom)
    for index, ((line, _), path) in enumerate(zip(drawn, paths, strict=True)):
        tone = line.tone or SERIES_TONES[index % len(SERIES_TONES)]
        canvas.line(*path, tone=tone, weight=2.2, dashed=line.dashed)
        for point in path if line.dots or len(path) == 1 else []:
            canvas.circle(*point, 3, fill=tone)
        if path[-1][0] < right - 12:
            canvas.line(path[-1], (right + 6, places[index] + LINE / 2), tone=tone, weight=0.5, dashed=True)
        for row, part in enumerate(names[index]):
            canvas.text(right + 10, places[index] + LINE * (row + 0.5), part, size=LABEL, tone=tone, bold=True)
    return canvas.svg(height)


def _spread(wanted: list[float], heights: list[int], top: float, bottom: float) -> list[float]:
    """The tops of labels, each as near its wanted middle as the others allow."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    tops = [0.0] * len(wanted)
    for index in order:
        tops[index] = max(top, wanted[index] - heights[index] / 2)
        top = tops[index] + heights[index]
    bottom += LINE / 2
    for index in reversed(order):
        bottom = tops[index] = min(tops[index], bottom - heights[index])
    return tops
