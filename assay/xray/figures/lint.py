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


class _Area(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float

    def overlaps(self, other: "_Area") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        return min(across, min(self.bottom, other.bottom) - max(self.top, other.top)) > SLACK

    def holds(self, other: "_Area") -> bool:
        margins = other.left - self.left, other.top - self.top, self.right - other.right, self.bottom - other.bottom
        return min(margins) >= -SLACK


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
    page = _box(root)
    labels = [_label(element) for element in root.iter(f"{_SVG}text") if element.text]
    for label in labels:
        if not page.holds(label) or (len(label.text) > 1 and label.text.endswith("…")):
            yield f"The label “{label.text}” is clipped; shorten it."
    for a, b in combinations(labels, 2):
        if a.overlaps(b):
            yield f"The labels “{a.text}” and “{b.text}” overlap; shorten them or show fewer."
    yield from _box_faults(list(root.iter(f"{_SVG}rect")), page, labels)


def _box_faults(rects: list[ElementTree.Element], page: _Area, labels: list[_Area]) -> Iterator[str]:
    """Shading and focus rings lie wholly over or under a box. A diagram's own boxes never do."""
    boxes = [box for box in dict.fromkeys(map(_box, rects)) if box != page]
    named = [_box(rect) for rect in rects if "stroke" in rect.attrib and rect.get("fill") != "none"]
    if not all(map(page.holds, boxes)):
        yield "A box is clipped; show fewer."
    crossing = (a.overlaps(b) and not (a.holds(b) or b.holds(a)) for a, b in combinations(boxes, 2))
    if any(crossing) or any(a.overlaps(b) for a, b in combinations(named, 2)):
        yield "Two boxes overlap; show fewer."
    for label in labels:
        if any(box.overlaps(label) and not box.holds(label) for box in named):
            yield f"The label “{label.text}” crosses the edge of a box; shorten it."


def _box(element: ElementTree.Element) -> _Area:
    left, top, width, height = (float(element.get(name, 0)) for name in ("x", "y", "width", "height"))
    return _Area("", left, left + width, top, top + height)


def _label(element: ElementTree.Element) -> _Area:
    text, size = element.text or "", float(element.attrib["font-size"])
    width = text_width(text, size, "font-weight" in element.attrib)
    left, base = float(element.attrib["x"]) - width * _SHIFTS[element.attrib["text-anchor"]], float(element.attrib["y"])
    return _Area(text, left, left + width, base - 0.8 * size, base + 0.2 * size)
