"""Putting the parts of each page into the Document, in reading order."""

import re
from collections import deque
from collections.abc import Callable
from functools import partial

from assay.documents.builder import DocumentBuilder
from assay.documents.model import Document, Link, PassageKind
from assay.documents.pdf.citations import Citations
from assay.documents.pdf.equations import Display
from assay.documents.pdf.floats import Float
from assay.documents.pdf.footnotes import MARK
from assay.documents.pdf.headings import BIBLIOGRAPHY, Heading
from assay.documents.pdf.layout import Body
from assay.documents.pdf.page import Anchor, Box, Line, Page
from assay.documents.pdf.paragraphs import continues, passage_of
from assay.documents.pdf.references import ADDRESS, read_references
from assay.documents.pdf.spelling import Speller
from assay.documents.tables import build_table

ABSTRACT = re.compile(r"abstract|摘要", re.I)
SHORTEST_ABSTRACT = 50
"""In words, for one that has no heading."""


class Assembly:
    """Floats and footnotes that interrupt a paragraph wait until it ends."""

    def __init__(self, body: Body, speller: Speller, headings: dict[Line, Heading]) -> None:
        self._body, self._speller, self._headings = body, speller, headings
        self._heading_lines = {line for heading in headings.values() for line in heading.lines}
        self._builder = DocumentBuilder()
        self._document = self._builder.document
        self._paragraph: list[Line] = []
        self._bibliography: list[Line] = []
        self._waiting: list[Callable[[], None]] = []
        self._unread: list[tuple[str | None, int]] = []

    def add_page(
        self,
        page: Page,
        flow: list[Line | Display],
        floats: list[Float],
        footnotes: list[list[Line]],
        anchors: list[tuple[Anchor, str]],
    ) -> None:
        coming = deque(sorted(floats, key=lambda one: _column(one.box, page)))
        for item in flow:
            while coming and _stands_before(coming[0].box, item.box, page):
                self._waiting.append(partial(self._add_float, coming.popleft()))
            if isinstance(item, Display):
                self._add_equation(item)
            elif item in self._headings:
                self._add_heading(self._headings[item])
            elif item not in self._heading_lines:
                self._add_line(item)
            for anchor, text in anchors:
                if item.box.y0 < anchor.box.y < item.box.y1 and item.box.shared_width(anchor.box) > 0:
                    self._add_link(anchor.url, text)
        self._waiting += [partial(self._add_float, one) for one in coming]
        self._waiting += [partial(self._add_footnote, note) for note in footnotes]
        for anchor, text in anchors:
            self._add_link(anchor.url, text)

    def finish(self) -> Document:
        self._end_paragraph()
        document = self._document
        document.references = read_references(self._bibliography, self._speller)
        citations = Citations(document.references)
        linked = {link.url for link in document.links}
        for passage in document.passages:
            if passage.kind != "code":
                passage.cites = list(dict.fromkeys(citations.cited_in(passage.text)))
            for address in (found.rstrip(".,;:)”") for found in ADDRESS.findall(passage.text)):
                if address not in linked:
                    linked.add(address)
                    document.links.append(Link(url=address, section=passage.section))
        self._mark_bare_abstract()
        # A sentence that opens with a table's number looks like a second caption.
        read = {table.label for table in document.tables if table.label}
        for label, page in self._unread:
            if label not in read:
                self._builder.warn(f"{label or 'A table'} on page {page} has no cells to read; it is kept as a figure.")
        return document

    def _within(self, title: re.Pattern[str]) -> bool:
        section = self._builder.current
        return bool(section and title.fullmatch(section.title))

    def _add_line(self, line: Line) -> None:
        if self._within(BIBLIOGRAPHY):
            self._bibliography.append(line)
            return
        if not (self._paragraph and continues(self._paragraph, line, self._body)):
            self._end_paragraph()
        self._paragraph.append(line)

    def _end_paragraph(self) -> None:
        if self._paragraph:
            text, kind = passage_of(self._paragraph, self._speller)
            page = self._paragraph[0].page
            in_abstract = kind == "text" and self._within(ABSTRACT) and page == self._document.sections[-1].page
            self._add_passage(text, "abstract" if in_abstract else kind, page)
        for add in self._waiting:
            add()
        self._paragraph, self._waiting = [], []

    def _add_passage(self, text: str, kind: PassageKind, page: int) -> None:
        count = len(self._document.passages)
        self._builder.passage(text, kind)
        for passage in self._document.passages[count:]:
            passage.page = page

    def _add_footnote(self, lines: list[Line]) -> None:
        text = self._speller.join(line.text for line in lines)
        mark = MARK.match(text)
        self._add_passage(text[mark.end() :] if mark and mark[1] else text, "footnote", lines[0].page)

    def _add_heading(self, heading: Heading) -> None:
        self._end_paragraph()
        self._builder.section(heading.title, heading.level, number=heading.number, appendix=heading.appendix)
        self._document.sections[-1].page = heading.lines[0].page

    def _add_equation(self, display: Display) -> None:
        self._end_paragraph()
        self._builder.equation(display.text, display.number)
        equation = self._document.equations[-1]
        equation.text, equation.latex = equation.latex, ""
        equation.page, equation.box = display.page.number, display.page.as_shown(display.box)

    def _add_float(self, one: Float) -> None:
        page = one.page.number
        if grid := one.grid:
            fields = {"label": one.label, "caption": one.caption, "notes": one.notes}
            built = build_table(grid.rows, header_rows=grid.header_rows or None, rules=grid.rules, **fields)
            if table := self._builder.table(built):
                table.page = page
            for note in one.notes:
                self._add_passage(note, "footnote", page)
            return
        self._builder.figure(one.caption, [], one.label)
        figure = self._document.figures[-1]
        figure.page, figure.box = page, one.page.as_shown(one.picture) if one.picture else None
        if one.unread_table:
            self._unread.append((one.label, page))

    def _add_link(self, url: str, text: str) -> None:
        """A link that wraps is several anchors in a row."""
        if all(link.url != url for link in self._document.links[-40:]):
            self._builder.link(url, text)

    def _mark_bare_abstract(self) -> None:
        """Some papers print the abstract under the title, with no heading."""
        passages = self._document.passages
        if self._document.references and all(passage.kind != "abstract" for passage in passages):
            for passage in passages:
                if (
                    passage.section is None
                    and passage.kind == "text"
                    and len(passage.text.split()) >= SHORTEST_ABSTRACT
                ):
                    passage.kind = "abstract"


def _column(box: Box, page: Page) -> int:
    return int(page.gutter is not None and box.x0 > page.gutter - 20)


def _stands_before(one: Box, text: Box, page: Page) -> bool:
    spans = page.gutter is not None and one.x0 < page.gutter - 20 and one.x1 > page.gutter + 20
    return one.y0 < text.y if spans else (_column(one, page), one.y0) < (_column(text, page), text.y)
