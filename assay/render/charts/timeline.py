"""Events in order, down a rail, so that long names never collide."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.render.charts.canvas import LABEL, SMALL, TITLE, WIDTH, Canvas, Tone, shorten, text_width, wrap

LINE = 15


@dataclass(frozen=True)
class Event:
    when: str
    """As it should be printed. It may be empty."""
    label: str
    detail: str = ""
    highlight: bool = False


def timeline_chart(title: str, events: Sequence[Event]) -> str:
    """The events are drawn in the order given, evenly spaced."""
    dates = [shorten(event.when, 120, SMALL) for event in events]
    rail = 30 + max((text_width(date, SMALL) for date in dates), default=0)
    room = WIDTH - rail - 30
    details = [wrap(event.detail, room, LABEL, most=3) for event in events]
    places = [20.0]
    for lines in details:
        places.append(places[-1] + 32 + LINE * len(lines))

    canvas = Canvas(title)
    for event, y, lines in zip(events, places, details, strict=False):
        if event.highlight:
            canvas.rect(2, y - 15, WIDTH - 4, 31 + LINE * len(lines), fill="tint")
    if events:
        canvas.line((rail, places[0]), (rail, places[-2]), weight=2)
    for event, date, y, lines in zip(events, dates, places, details, strict=False):
        tone: Tone = "accent" if event.highlight else "ink"
        canvas.circle(rail, y, 5, fill="accent" if event.highlight else "paper", stroke="accent")
        canvas.text(rail - 16, y, date, size=SMALL, tone="muted", anchor="end")
        canvas.text(rail + 18, y, shorten(event.label, room, TITLE, bold=True), size=TITLE, tone=tone, bold=True)
        for index, line in enumerate(lines, 1):
            canvas.text(rail + 18, y + 2 + LINE * index, line, tone="muted")
    return canvas.svg(places[-1] - 10)
