"""Finding the captions of tables and figures."""

import re
from dataclasses import dataclass

from assay.documents.pdf.page import Box, Line, Page, around

CAPTION = re.compile(
    r"(?P<label>(?:(?:Supplementary|Extended Data|Appendix) )?"
    r"(?:(?P<table>Table|TABLE|Tab\.|表)|Figure|FIGURE|Fig\.|图)"
    r" ?(?:[A-Z]\.?)?(?:\d+(?:[.-]\d+)?[a-z]?|[IVX]+\b))(?: ?(?P<mark>[:|：—–]|\.(?!\d)|- )| |$) ?"
)
CONTINUED = re.compile(r"\W*(continued|cont\.|cont'd)", re.I)


@dataclass(eq=False)
class Caption:
    label: str
    is_table: bool
    lines: list[Line]
    box: Box

    @property
    def texts(self) -> list[str]:
        """Its lines, without the label."""
        return [CAPTION.sub("", self.lines[0].text, count=1), *(line.text for line in self.lines[1:])]


def lift_captions(page: Page, leading: float) -> list[Caption]:
    """Takes the captions' lines off the page."""
    captions: list[Caption] = []
    kept: list[Line] = []
    previous, current = None, None
    for line in page.lines:
        found = CAPTION.match(line.text)
        if found and _opens_caption(line, found, previous, leading):
            current = Caption(found["label"], bool(found["table"]), [line], line.box)
            captions.append(current)
        elif current and _continues(current, line, page, leading):
            current.lines.append(line)
            current.box = around(current.lines)
        else:
            current = None
            kept.append(line)
        previous = line
    page.lines = kept
    return captions


def _opens_caption(line: Line, found: re.Match[str], previous: Line | None, leading: float) -> bool:
    """A sentence may also begin a line with "Table 3", or end there."""
    if found["mark"] == "|":
        return True
    if previous and previous.prose and previous.size == line.size and line.follows(previous, leading):
        return found["mark"] == ":" and previous.text.endswith(".")
    rest = line.text[found.end() :]
    set_apart = line.words[0].style.bold and not rest[:1].islower()
    return bool(
        found["mark"] or set_apart or not rest or CONTINUED.match(rest) or not (line.prose or rest[0].islower())
    )


def _continues(caption: Caption, line: Line, page: Page, leading: float) -> bool:
    last = caption.lines[-1]
    if abs(line.baseline - last.baseline) < 0.7 * last.size:  # a formula broke the line in two
        return -2 * last.size < line.box.x0 - last.box.x1 < 2 * last.size
    drop = line.baseline - last.baseline
    if not 0 < drop <= max(leading, 1.4) * max(line.size, caption.lines[0].size):
        return False
    ruled_off = any(
        last.baseline + 2 < rule.y < line.baseline - 0.6 * line.size
        and rule.shared_width(line.box) > 0.8 * line.box.width
        for rule in page.rules
    )
    same_type = abs(line.size - caption.lines[0].size) < 0.12 * line.size or line.style.math
    return same_type and not ruled_off and len(line.pieces(1.5)) == 1 and line.box.shared_width(caption.box) > 0
