"""HTML elements to text and to table grids, for cards, web pages and arXiv's HTML alike."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from assay.documents.formulas import bold_in_math
from assay.documents.styles import own_style
from assay.documents.tables import GridCell, is_number
from assay.documents.text import squeeze
from assay.documents.visibility import drop_unseen
from assay.errors import UnreadableError

SILENT = frozenset(
    {"script", "style", "noscript", "template", "svg", "iframe", "object", "button", "head", "title"}
    | {"video", "audio", "canvas", "datalist", "noembed", "noframes"}  # their text stands in where they cannot play
)
HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = frozenset(HEADINGS) | {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "center", "blockquote", "pre"),
    *("ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption", "hr", "body"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
_FOOTNOTE_MARKS = re.compile(r"[*†‡§¶#,+\s]*|st|nd|rd|th|[®™]")
_EXPONENT = re.compile(r"[-−+]?\d[\d.,*†]*|[^\W\d](?:,[^\W\d])*|\[\d+\]")
_XML_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_BOLD_WEIGHTS = ("bold", "bolder", "600", "700", "800", "900")
_DIGITS = re.compile(r"\d{1,6}")

Override = Callable[[HtmlElement], str | None]
"""Gives the text of the elements that a form treats in its own way, and None for the others."""


def parse_html(html: str) -> HtmlElement:
    """The page, less what its reader would not see."""
    parser = HTMLParser(remove_comments=True, remove_pis=True, no_network=True)
    try:
        page = document_fromstring(_XML_DECLARATION.sub("", html), parser=parser)
    except etree.ParserError:  # nothing but space and comments
        return document_fromstring("<body></body>")
    # Past one of its limits the parser stops without raising, and the rest of the text would be lost.
    if any(problem.level_name == "FATAL" for problem in parser.error_log):
        raise UnreadableError("The HTML is nested too deeply, or has a part too large, to read.")
    drop_unseen(page)
    return page


def text_of(element: HtmlElement, override: Override | None = None) -> str:
    return squeeze(inline_text(element, override))


def inline_text(element: HtmlElement, override: Override | None = None) -> str:
    """An element's text without its tail, keeping the spaces at its ends."""
    if override and (text := override(element)) is not None:
        return text
    if element.tag in SILENT:
        return ""
    if element.tag == "math" and element.get("alttext"):
        return f"${element.get('alttext')}$"
    inner = (element.text or "") + "".join(inline_text(child, override) + (child.tail or "") for child in element)
    if element.tag == "sup":
        return superscript(inner)
    return f" {inner} " if element.tag in BLOCKS or element.tag == "br" else inner


def superscript(text: str) -> str:
    """`^2` for an exponent or a numbered note, so that it never runs into the figure before it."""
    text = text.strip()
    if _EXPONENT.fullmatch(text):
        return f"^{text}"
    return text if _FOOTNOTE_MARKS.fullmatch(text) else f" {text} "  # cards use `<sup>` for small print


def table_grid(
    table: HtmlElement, override: Override | None = None, *, unstack: bool = False
) -> tuple[list[list[GridCell]], int | None]:
    """The table's cells, and how many rows are marked as headers. With `unstack`, a row may become several."""
    rows = list(table_rows(table))
    grid = [[_grid_cell(cell, override) for cell in row] for row in rows]
    if unstack:
        grid = [line for row, cells in zip(rows, grid, strict=True) for line in _unstacked(row, cells, override)]
    marked = next((index for index, row in enumerate(rows) if not _is_header(row)), 0)
    return grid, marked or None


def table_rows(table: HtmlElement) -> Iterator[list[HtmlElement]]:
    """Goes by the cells, because hand-written tables leave rows unopened and unclosed."""
    row: list[HtmlElement] = []
    for element in table.iter("tr", "td", "th"):
        if next(element.iterancestors("table")) is not table:
            continue
        if row and (element.tag == "tr" or element.getparent() is not row[-1].getparent()):
            yield row
            row = []
        if element.tag != "tr":
            row.append(element)
    if row:
        yield row


def _unstacked(row: list[HtmlElement], cells: list[GridCell], override: Override | None) -> list[list[GridCell]]:
    """`A<br>B | 1<br>2` is two rows, where the last label and all the values have as many lines."""
    if row[-1].find(".//br") is None or _is_header(row) or any(cell.rows > 1 for cell in cells):
        return [cells]

    def with_breaks(element: HtmlElement) -> str | None:
        return "\0" if element.tag == "br" else override(element) if override else None

    lines = [text_of(cell, with_breaks).split("\0") for cell in row]
    lines = [[line.strip() for line in cell] for cell in lines]
    label = max((n for n, cell in enumerate(lines) if not all(map(_is_a_value, cell))), default=len(row))
    depth = len(lines[-1])
    if label >= len(row) - 1 or any(len(cell) != depth for cell in lines[label:]):
        return [cells]
    stacks = list(zip(cells, lines, strict=True))[label:]
    split = [
        [replace(cell, text=texts[n], bold=texts[n] * (texts[n] in cell.bold.split())) for cell, texts in stacks]
        for n in range(depth)
    ]
    return [[*(replace(cell, rows=depth) for cell in cells[:label]), *split[0]], *split[1:]]


def _is_a_value(line: str) -> bool:
    """Not a margin or a change under a score, such as `(±0.3)` or `+2.1`."""
    return line == "-" or (line[:1].isdigit() and is_number(line))


def _grid_cell(cell: HtmlElement, override: Override | None) -> GridCell:
    text = text_of(cell, override).removeprefix("^")
    bold = text if _is_bold(cell.getparent()) else " ".join(_bold_parts(cell))
    return GridCell(text, _span(cell, "rowspan"), _span(cell, "colspan"), bold)


def _bold_parts(element: HtmlElement) -> Iterator[str]:
    if element.tag in SILENT:
        return
    if element.tag == "math":
        yield bold_in_math(element.get("alttext", ""))
    elif _is_bold(element):
        yield text_of(element)
    else:
        for child in element:
            yield from _bold_parts(child)


def _is_bold(element: HtmlElement) -> bool:
    marked = element.tag in ("b", "strong") or "ltx_font_bold" in element.classes
    return marked or own_style(element).get("font-weight") in _BOLD_WEIGHTS


def _is_header(row: list[HtmlElement]) -> bool:
    return next(row[0].iterancestors("thead", "table")).tag == "thead" or all(cell.tag == "th" for cell in row)


def _span(cell: HtmlElement, name: str) -> int:
    digits = _DIGITS.search(cell.get(name, ""))
    return max(1, int(digits[0])) if digits else 1
