"""Leaving out text that no reader sees, such as white digits that pad a column, and text that is struck out.

Blocks, lines, spans and shapes are those of PyMuPDF's `rawdict`, in the order in which they were drawn.
"""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING, Any

from assay.documents.pdf.page import Box

if TYPE_CHECKING:
    import pymupdf

TEXT_BLOCK, VECTOR_BLOCK = 0, 3
WHITE, BLACK, OPAQUE = 0xFFFFFF, 0x000000, 0xFF
FAINTEST = 12
"""Of 255: the least opacity, and the least difference from the ground in red, green or blue, that can be read."""
SMALLEST_TYPE = 1.5
THICKEST_STRIKE = 2.0
"""Both in points."""
STRIKE_HEIGHTS = (0.15, 0.42)
"""Above the baseline, in ems: over an underline, and under an overline."""

Raw = dict[str, Any]


def drop_hidden_text(sheet: "pymupdf.Page", blocks: list[Raw]) -> None:
    """Transparent text over an image is a scan's OCR, and stays."""
    fills = [(index, block) for index, block in enumerate(blocks) if _is_fill(block)]

    @cache
    def pictures() -> list[Box]:
        return [Box(*box) for kind, box in sheet.get_bboxlog() if kind in ("fill-image", "fill-imgmask", "fill-shade")]

    def is_seen(span: Raw, drawn: int, near: list[tuple[int, Raw]]) -> bool:
        box = Box(*span["bbox"])
        # A Type 3 font, as in Matplotlib's charts, may state a size far below what it draws.
        if max(span["size"], min(box.width, box.height)) < SMALLEST_TYPE:
            return False
        grounds = [fill for index, fill in near if index < drawn and Box(*fill["bbox"]).holds(box)]
        # Only an opaque rectangle is sure to fill its box, and so to hide what lies under it.
        top = max((n for n, fill in enumerate(grounds) if _is_solid(fill)), default=None)
        colours = [fill["color"] for fill in grounds[top:]] + [WHITE] * (top is None)
        shows = span["alpha"] >= FAINTEST and any(_contrast(span["color"], colour) >= FAINTEST for colour in colours)
        return shows or any(picture.holds(box) for picture in pictures())

    for drawn, block in enumerate(blocks):
        if block["type"] == TEXT_BLOCK:
            near = [(index, fill) for index, fill in fills if Box(*fill["bbox"]).shared_height(Box(*block["bbox"])) > 0]
            for line in block["lines"]:
                line["spans"] = [span for span in line["spans"] if is_seen(span, drawn, near)]
            for cover in (Box(*fill["bbox"]) for index, fill in near if index > drawn and _is_cover(fill)):
                _blank_under(cover, block)


def drop_struck_text(lines: list[Raw], rules: list[Box]) -> list[Box]:
    """Returns the rules that strike nothing out."""
    level: dict[int, list[Box]] = defaultdict(list)
    for rule in rules:
        if rule.height <= THICKEST_STRIKE:
            level[round(rule.y)].append(rule)
    crossed: dict[Box, list[Raw]] = defaultdict(list)
    for span in (span for line in lines if line["dir"][0] > 0.99 for span in line["spans"] if span["chars"]):
        low, high = (span["chars"][0]["origin"][1] - height * span["size"] for height in STRIKE_HEIGHTS)
        for rule in (rule for y in range(round(high), round(low) + 1) for rule in level[y] if high <= rule.y <= low):
            crossed[rule] += [char for char in span["chars"] if rule.x0 <= Box(*char["bbox"]).x <= rule.x1]
    strikes = {rule for rule, chars in crossed.items() if _ends_with_its_text(rule, chars)}
    for char in (char for rule in strikes for char in crossed[rule]):
        char["c"] = " "
    return [rule for rule in rules if rule not in strikes]


def _ends_with_its_text(rule: Box, chars: list[Raw]) -> bool:
    """A table's rule or a chart's grid line that runs through a label goes on past it."""
    inked = [char["bbox"] for char in chars if not char["c"].isspace()]
    return len(inked) > 1 and max(box[2] for box in inked) - min(box[0] for box in inked) > 0.85 * rule.width


def _is_fill(block: Raw) -> bool:
    return block["type"] == VECTOR_BLOCK and not block["stroked"] and Box(*block["bbox"]).height > 2 * THICKEST_STRIKE


def _is_solid(fill: Raw) -> bool:
    return bool(fill["isrect"] and fill["alpha"] == OPAQUE and not fill["continues"])


def _is_cover(fill: Raw) -> bool:
    """Whited out or blacked out. A colour drawn over text is a highlighter's, and the text shows through."""
    return _is_solid(fill) and fill["color"] & WHITE in (WHITE, BLACK)


def _blank_under(cover: Box, block: Raw) -> None:
    for char in (char for line in block["lines"] for span in line["spans"] for char in span["chars"]):
        if cover.holds(Box(*char["bbox"])):
            char["c"] = " "


def _contrast(first: int, second: int) -> int:
    return max(abs((first >> shift & 0xFF) - (second >> shift & 0xFF)) for shift in (0, 8, 16))
