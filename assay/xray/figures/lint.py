"""Rejects a drawing that would mislead or could not be read. It looks at the SVG, whichever kind made it."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from assay.render.charts import text_width
from assay.xray.figures.specs import Drawing

_SVG = "{http://www.w3.org/2000/svg}"
_NOT_FINITE = re.compile(r"\b(?:nan|inf)\b")
_SHIFTS = {"start": 0, "middle": 0.5, "end": 1}
SLACK = 2  # widths are estimated on the generous side


class _Label(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float


def faults(drawing: Drawing) -> Iterator[str]:
    for frame in drawing.frames:
        yield from _frame_faults(ElementTree.fromstring(frame.svg))
    for before, after in pairwise(drawing.frames):
        if before.svg == after.svg:
            yield f"The picture is the same at “{before.label}” and at “{after.label}”; every move must redraw it."


def _frame_faults(root: ElementTree.Element) -> Iterator[str]:
    if any(_NOT_FINITE.search(value) for element in root.iter() for value in element.attrib.values()):
        yield "A value is not finite."
        return
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    labels = [_label(element) for element in root.iter(f"{_SVG}text") if element.text]
    for label in labels:
        outside = min(label.left, label.top, width - label.right, height - label.bottom) < -SLACK
        if outside or (len(label.text) > 1 and label.text.endswith("…")):
            yield f"The label “{label.text}” is clipped; shorten it."
    for a, b in combinations(labels, 2):
        if min(min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top)) > SLACK:
            yield f"The labels “{a.text}” and “{b.text}” overlap; shorten them or show fewer."


def _label(element: ElementTree.Element) -> _Label:
    text, size = element.text or "", float(element.attrib["font-size"])
    width = text_width(text, size, "font-weight" in element.attrib)
    left, base = float(element.attrib["x"]) - width * _SHIFTS[element.attrib["text-anchor"]], float(element.attrib["y"])
    return _Label(text, left, left + width, base - 0.8 * size, base + 0.2 * size)
