"""Differences with their intervals, one a row, about a zero line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from assay.render.charts.canvas import SMALL, WIDTH, Canvas, Tone, shorten, text_width
from assay.render.charts.scales import Axis, Scale, compact

ROW, LABEL_WIDTH = 21, 230


@dataclass(frozen=True)
class Interval:
    label: str
    value: float
    low: float | None = None
    high: float | None = None
    text: str = ""
    """Printed at the row's end. Unset: the signed value."""

    @property
    def ends(self) -> tuple[float, float] | None:
        if self.low is None or self.high is None or not math.isfinite(self.high - self.low):
            return None
        return self.low, self.high


def interval_chart(
    title: str,
    rows: Sequence[Interval],
    axis_label: str = "",
    *,
    legend: tuple[str, str, str, str] = ("gain beyond noise", "loss beyond noise", "within noise", "no interval"),
) -> str:
    """A row is coloured only if its interval leaves out zero."""
    rows = [row for row in rows if math.isfinite(row.value)]
    labels = [shorten(row.label, LABEL_WIDTH) for row in rows]
    texts = [shorten(row.text, 140) or _signed(row.value) for row in rows]
    left = 26 + max(map(text_width, labels), default=0)
    right = WIDTH - 26 - max((text_width(text, bold=True) for text in texts), default=0)
    top, bottom = 30, 30 + ROW * len(rows) + 4
    across = Scale(Axis(), [value for row in rows for value in (row.value, *(row.ends or ()))], left, right)

    canvas = Canvas(title)
    for index in range(0, len(rows), 2):
        canvas.rect(2, top + ROW * index + 2, WIDTH - 4, ROW, radius=2)
    for tick in across.ticks:
        canvas.line((across(tick), top), (across(tick), bottom), tone="rule" if tick else "ink", weight=0.8)
        canvas.text(across(tick), bottom + 11, _signed(tick), size=SMALL, tone="muted", anchor="middle")
    canvas.text((left + right) / 2, bottom + 30, axis_label, tone="muted", anchor="middle")
    for index, row in enumerate(rows):
        y, (tone, fill) = top + ROW * (index + 0.5) + 2, LOOKS[_kind(row)]
        canvas.text(8, y, labels[index])
        if row.ends:
            canvas.line((across(row.ends[0]), y), (across(row.ends[1]), y), tone=tone, weight=2)
        canvas.circle(across(row.value), y, 3.6, fill=fill, stroke=tone)
        canvas.text(WIDTH - 8, y, texts[index], tone=tone, anchor="end", bold=tone != "muted")
    x = 14.0
    for kind in sorted({_kind(row) for row in rows}):
        canvas.circle(x, 12, 3.6, stroke=LOOKS[kind][0], fill=LOOKS[kind][1])
        canvas.text(x + 9, 12, legend[kind], size=SMALL, tone="muted")
        x += 30 + text_width(legend[kind], SMALL)
    return canvas.svg(bottom + 42)


# Outline and fill, in the legend's order.
LOOKS: tuple[tuple[Tone, Tone], ...] = (("gain", "gain"), ("loss", "loss"), ("muted", "muted"), ("muted", "paper"))


def _kind(row: Interval) -> int:
    if not row.ends:
        return 3
    return 0 if row.ends[0] > 0 else 1 if row.ends[1] < 0 else 2


def _signed(value: float) -> str:
    return f"+{compact(value)}" if value > 0 else compact(value)
