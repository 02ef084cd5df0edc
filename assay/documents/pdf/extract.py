"""PyMuPDF's view of a file, as plain pages."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from assay.documents.pdf.engine import opened
from assay.documents.pdf.glyphs import UNPRINTABLE, clean, style_of
from assay.documents.pdf.page import Anchor, Bookmark, Box, Page, union
from assay.documents.pdf.visibility import TEXT_BLOCK, VECTOR_BLOCK, WHITE, drop_hidden_text, drop_struck_text
from assay.documents.pdf.words import gather_lines, read_words

if TYPE_CHECKING:
    import pymupdf

THICKEST_RULE = 3.2
TURNS_TO_UPRIGHT = {(0, -1): 1, (-1, 0): 2, (0, 1): 3}


@dataclass
class Extract:
    pages: list[Page]
    outline: list[Bookmark]
    title: str
    repaired: bool


def extract(content: bytes) -> Extract:
    with opened(content) as pdf:
        metadata = pdf.metadata or {}
        return Extract(
            pages=[_page(pdf[index], index + 1) for index in range(pdf.page_count)],
            outline=[Bookmark(level, clean(title).strip(), page) for level, title, page in pdf.get_toc()],
            title=clean(metadata.get("title") or "").strip(),
            repaired=bool(pdf.is_repaired),
        )


def lines_within(content: bytes, page: int, box: tuple[float, float, float, float] | None = None) -> list[str]:
    """The visible upright text of a page, or of a box on it."""
    with opened(content) as pdf:
        lines = _page(pdf[page - 1], page).lines
    inside = (
        line for line in lines if not box or (box[0] <= line.box.x0 <= box[2] and box[1] <= line.box.y0 <= box[3])
    )
    return [line.text for line in inside]


def _page(sheet: "pymupdf.Page", number: int) -> Page:
    import pymupdf

    shown_turns = sheet.rotation // 90
    if shown_turns:
        sheet.set_rotation(0)  # so that text, links and images share one set of coordinates
    # One pass gives text and drawings, both cut to what an embedded picture really shows.
    flags = pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_CLIP | pymupdf.TEXT_MEDIABOX_CLIP
    flags |= pymupdf.TEXT_USE_CID_FOR_UNKNOWN_UNICODE
    blocks = sheet.get_text("rawdict", flags=flags)["blocks"]
    lines = [line for block in blocks if block["type"] == TEXT_BLOCK for line in block["lines"]]
    drop_hidden_text(sheet, blocks)
    turns = _turn_upright(lines)
    drawn = [
        Box(*block["bbox"]).turned(turns)
        for block in blocks
        if block["type"] == VECTOR_BLOCK and block["alpha"] and block["color"] & WHITE != WHITE
    ]
    box = Box(*sheet.rect).turned(turns)
    drawn = [shape for shape in drawn if shape.width >= 0 <= shape.height and not _is_backdrop(shape, box)]
    images = [Box(*image["bbox"]).turned(turns) for image in sheet.get_image_info()] if sheet.get_images() else []
    rules = drop_struck_text(lines, _join([shape for shape in drawn if shape.height <= THICKEST_RULE < shape.width]))
    words = read_words(lines, drawn)
    upright_bars = _join([shape.turned(1) for shape in drawn if shape.width <= THICKEST_RULE < shape.height])
    return Page(
        number=number,
        box=box,
        lines=gather_lines([word for word in words if word.upright], number),
        sideways=[word for word in words if not word.upright],
        rules=rules,
        bars=[bar.turned(-1) for bar in upright_bars],
        artwork=drawn + [image for image in images if not _is_backdrop(image, box)],
        images=images,
        anchors=[
            Anchor(clean(link["uri"]), Box(*link["from"]).turned(turns))
            for link in sheet.get_links()
            if link.get("uri")
        ],
        unmapped=_unmapped(lines),
        turns=turns,
        shown_turns=shown_turns,
    )


def _unmapped(lines: list[dict[str, Any]]) -> int:
    spans = (span for line in lines for span in line["spans"] if not style_of(span["font"], 0, 0).math)
    return len(UNPRINTABLE.findall("".join([char["c"] for span in spans for char in span["chars"]])))


def _is_backdrop(shape: Box, page: Box) -> bool:
    return shape.width > 0.9 * page.width and shape.height > 0.9 * page.height


def _turn_upright(lines: list[dict[str, Any]]) -> int:
    """Turns a landscape page's text in place, and returns by how many quarters."""
    weights: Counter[int] = Counter()
    for line in lines:
        direction = (round(line["dir"][0]), round(line["dir"][1]))
        weights[TURNS_TO_UPRIGHT.get(direction, 0)] += sum(len(span["chars"]) for span in line["spans"])
    turns = max(weights, key=weights.__getitem__, default=0)
    if weights[turns] < 3 * weights[0]:
        return 0
    for line in lines:
        line["dir"] = Box(*line["dir"], *line["dir"]).turned(turns)[:2]
        line["bbox"] = Box(*line["bbox"]).turned(turns)
        for char in (char for span in line["spans"] for char in span["chars"]):
            char["origin"] = Box(*char["origin"], *char["origin"]).turned(turns)[:2]
            char["bbox"] = Box(*char["bbox"]).turned(turns)
    return turns


def _join(strokes: list[Box]) -> list[Box]:
    """Horizontal strokes that continue one another, as one: many programs draw a rule a cell at a time."""
    joined: list[Box] = []
    for stroke in sorted(strokes, key=lambda box: (round(box.y), box.x0)):
        if joined and abs(joined[-1].y - stroke.y) < 1 and joined[-1].shared_width(stroke) > -1.2:
            joined[-1] = union([joined[-1], stroke])
        else:
            joined.append(stroke)
    return joined
