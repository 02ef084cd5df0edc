"""Labelled boxes joined by arrows, read from the top down, with what changed highlighted."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.render.charts.canvas import LABEL, SMALL, WIDTH, Canvas, Tone, shorten, text_width, wrap

GAP, PAD, LINE, NOTE_WIDTH = 18, 12, 14, 200


@dataclass(frozen=True)
class Box:
    label: str
    detail: str = ""
    highlight: bool = False
    note: str = ""
    """Set in the margin: what changed."""


Row = Box | Sequence[Box]


@dataclass(frozen=True)
class Group:
    """Rows in a frame, such as a block that is repeated."""

    label: str
    rows: Sequence[Row]


def stack_diagram(title: str, rows: Sequence[Row | Group], *, legend: str = "") -> str:
    """A sequence of boxes stands side by side. `legend` says what a highlight means."""
    flat = [_boxes(row) for item in rows for row in (item.rows if isinstance(item, Group) else [item])]
    noted = any(box.note for row in flat for box in row)
    left, width = (16.0, WIDTH - NOTE_WIDTH - 64.0) if noted else (100.0, WIDTH - 200.0)
    middle = left + width / 2
    canvas = Canvas(title)
    y, previous = 8.0, None
    for item in rows:
        top = y
        if isinstance(item, Group):
            y += 24
        for boxes in filter(None, map(_boxes, item.rows if isinstance(item, Group) else [item])):
            if previous is not None:
                canvas.arrow((middle, previous), (middle, y - 1))
            previous = y + _draw_row(canvas, boxes, left, y, width)
            y = previous + GAP
        if isinstance(item, Group):
            y += PAD - GAP
            canvas.rect(left - PAD, top, width + 2 * PAD, y - top, fill=None, stroke="muted", radius=8, dashed=True)
            label = shorten(item.label, width / 2 - 8, SMALL, bold=True)
            canvas.text(left, top + 12, label, size=SMALL, tone="muted", bold=True)
            y += GAP - 4
    if legend and any(box.highlight for row in flat for box in row):
        x = middle - text_width(legend, SMALL) / 2
        canvas.rect(x - 11, y - 4, 14, 10, fill="mark", stroke="second", radius=2)
        canvas.text(x + 9, y + 1, legend, size=SMALL, tone="muted")
        y += 22
    return canvas.svg(max(y - 8, 8))


def _boxes(row: Row) -> Sequence[Box]:
    return [row] if isinstance(row, Box) else row


def _draw_row(canvas: Canvas, boxes: Sequence[Box], left: float, top: float, width: float) -> float:
    """Returns the row's height."""
    each = (width - 8 * (len(boxes) - 1)) / len(boxes)
    texts = [(wrap(box.label, each - 14, bold=True, most=2), wrap(box.detail, each - 14, SMALL)) for box in boxes]
    notes = [line for box in boxes for line in wrap(box.note, NOTE_WIDTH, SMALL, most=5)]
    height = max(14 + LINE * max(len(label) + len(detail) for label, detail in texts), LINE * len(notes) - 8)
    if len(boxes) > 1:  # so that the arrows meet the row, not a gap in it
        canvas.rect(left - 4, top - 1, width + 8, height + 2, fill="paper", stroke="rule", radius=6)
    inset = 3 if len(boxes) > 1 else 0
    for index, (box, (label, detail)) in enumerate(zip(boxes, texts, strict=True)):
        x = left + index * (each + 8)
        fill: Tone = "mark" if box.highlight else "panel"
        stroke: Tone = "second" if box.highlight else "rule"
        canvas.rect(x, top + inset, each, height - 2 * inset, fill=fill, stroke=stroke, weight=1 + box.highlight / 2)
        y = top + (height - LINE * (len(label) + len(detail) - 1)) / 2
        for row, line in enumerate(label):
            canvas.text(x + each / 2, y + LINE * row, line, size=LABEL, anchor="middle", bold=True)
        for row, line in enumerate(detail, len(label)):
            canvas.text(x + each / 2, y + LINE * row, line, size=SMALL, tone="muted", anchor="middle")
    if notes:
        edge, middle = left + width, top + height / 2
        canvas.line((edge + inset, middle), (edge + 30, middle), tone="second")
        for row, line in enumerate(notes):
            canvas.text(edge + 36, middle + LINE * (row - (len(notes) - 1) / 2), line, size=SMALL, tone="second")
    return height
