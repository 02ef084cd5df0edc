"""Leaving out text that no reader sees: white digits that pad a column, or words meant only for a machine."""

from typing import TYPE_CHECKING, Any

from assay.documents.pdf.page import Box

if TYPE_CHECKING:
    import pymupdf

PALE = 0xE0
"""White type cannot be read on a colour whose red, green and blue all reach this."""
WHITE = 0xFA


def drop_hidden_text(sheet: "pymupdf.Page", lines: list[dict[str, Any]], shapes: list[dict[str, Any]]) -> None:
    """`lines` and `shapes` are from PyMuPDF's `rawdict`. Transparent text over an image is a scan's OCR, and stays."""
    if not any(_is_faint(span) for line in lines for span in line["spans"]):
        return
    pictures = [Box(*box) for kind, box in sheet.get_bboxlog() if kind in ("fill-image", "fill-imgmask", "fill-shade")]
    grounds = pictures + [Box(*s["bbox"]) for s in shapes if not s["stroked"] and _darkest(s["color"]) < PALE]

    def is_seen(span: dict[str, Any]) -> bool:
        box = Box(*span["bbox"])
        return not _is_faint(span) or any(ground.holds(box) for ground in (grounds if span["alpha"] else pictures))

    for line in lines:
        line["spans"] = [span for span in line["spans"] if is_seen(span)]


def _is_faint(span: dict[str, Any]) -> bool:
    return not span["alpha"] or _darkest(span["color"]) >= WHITE


def _darkest(colour: int) -> int:
    return min(colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF)
