"""Charts drawn by code. Each function returns one self-contained SVG document."""

from assay.render.charts.canvas import LABEL, SMALL, TITLE, WIDTH, Canvas, Tone, shorten, text_width, wrap
from assay.render.charts.intervals import Interval, interval_chart
from assay.render.charts.lines import Series, line_chart
from assay.render.charts.scales import Axis, compact
from assay.render.charts.stack import Box, Group, stack_diagram
from assay.render.charts.timeline import Event, timeline_chart

__all__ = [
    "LABEL",
    "SMALL",
    "TITLE",
    "WIDTH",
    "Axis",
    "Box",
    "Canvas",
    "Event",
    "Group",
    "Interval",
    "Series",
    "Tone",
    "compact",
    "interval_chart",
    "line_chart",
    "shorten",
    "stack_diagram",
    "text_width",
    "timeline_chart",
    "wrap",
]
