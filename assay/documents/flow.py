"""Walks hand-written HTML, such as a rendered card or a blog post, into a Document."""

import re
from posixpath import basename

from lxml.html import HtmlElement

from assay.documents.builder import DocumentBuilder
from assay.documents.markup import BLOCKS, HEADINGS, SILENT, inline_text, table_grid, text_of
from assay.documents.model import PassageKind, Table
from assay.documents.sentences import split_sentences
from assay.documents.tables import build_table
from assay.documents.text import squeeze

LINE = "data-line"
"""The attribute that holds an element's line in the source."""

_BADGE = re.compile(r"shields\.io|badge|logo|icon|banner|avatar|button|trendshift|star-history|qr.?code", re.I)
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)(?:[.、]\s*(?!\d)|(?<=\.\d)\s+)(\S.*)")
_NOTE = re.compile(r"[*†‡§¶^]|\(?(?:foot)?notes?\b|\[!note\]|注[:：意释]|说明[:：]", re.I)
_ALERT = re.compile(r"^\[!(note|tip|important|warning|caution)\]\s*", re.I)
_LABELLED = re.compile(r"(Table \d+|表 ?\d+)\s*[:.|：]\s*(.*)")
_INTRODUCES = re.compile(r"[:：]$|\b(?:table|below|following|as follows)\b|如下|下表", re.I)
_BARE_URL = re.compile(r"https?://[^\s<>\"'`{}\\，。；）]*[^\s<>\"'`{}\\，。；）.,;:)\]*]")
_LONGEST_TITLE = 100


class Flow:
    def __init__(self, builder: DocumentBuilder) -> None:
        self.builder = builder
        self._lead = ""
        """The text just before, which may introduce a table."""
        self._above: Table | None = None
        """The table that notes would belong to."""
        self._in_notes = False

    def walk(self, element: HtmlElement, kind: PassageKind = "text") -> None:
        """Reads an element's contents: each run of inline children is a passage."""
        run: list[HtmlElement | str] = [element.text or ""]
        for child in element:
            if child.tag in BLOCKS or any(inner.tag in BLOCKS for inner in child.iterdescendants()):
                self._paragraph(run, kind)
                run = []
                self._block(child, kind)
            else:
                run.append(child)
            run.append(child.tail or "")
        self._paragraph(run, kind)

    def _block(self, element: HtmlElement, kind: PassageKind) -> None:
        if element.tag in SILENT:
            return
        if element.get(LINE, "").isdecimal():
            self.builder.line = int(element.get(LINE, ""))
        classes = element.get("class", "").split()
        if element.tag in HEADINGS:
            self._heading(element)
        elif element.tag == "table":
            self._table(element)
        elif element.tag == "pre":
            self.builder.passage(element.text_content(), "code")
            self._bare_links(element.text_content())
            self._lead, self._above = "", None
        elif "math" in classes:
            self.builder.equation(element.text_content())
        elif element.tag == "figure" and element.find(".//table") is None and element.find(".//img") is not None:
            self.builder.figure(text_of(element), [image.get("src", "") for image in element.iter("img")])
        elif "footnote-item" in classes:
            self.walk(element, "footnote")
        else:
            self.walk(element, "item" if element.tag in ("li", "dd") else kind)

    def _heading(self, element: HtmlElement) -> None:
        if title := text_of(element, _inline):
            numbered = _NUMBERED.fullmatch(title)
            number, title = numbered.groups() if numbered else ("", title)
            self.builder.section(title, HEADINGS[element.tag], number=number)
            self._lead, self._above = "", None
        self._links(element)

    def _paragraph(self, run: list[HtmlElement | str], kind: PassageKind) -> None:
        elements = [part for part in run if not isinstance(part, str)]
        text = squeeze("".join(part if isinstance(part, str) else inline_text(part, _inline) for part in run))
        text = _ALERT.sub(lambda alert: f"{alert[1].capitalize()}: ", text)
        for element in elements:
            self._links(element)
            self._pictures(element)
        self._bare_links(text)
        if not text or (kind == "text" and _only_links(text, elements)):
            return
        self.builder.passage(text, kind)
        if self._above and (_NOTE.match(text) or (self._in_notes and kind == "item")):
            self._above.notes.append(text)
            self._in_notes, self._lead = True, ""
        else:
            self._lead, self._above = text, None

    def _table(self, element: HtmlElement) -> None:
        grid, header_rows = table_grid(element, _inline, unstack=True)
        if element.find(".//table") is not None or element.find(".//pre") is not None or len(grid) == 1:
            self.walk(element)  # it only lays out the page
            return
        own = element.find("caption")
        caption = self._caption() if own is None else text_of(own, _inline)
        labelled = _LABELLED.fullmatch(caption)
        label, caption = labelled.groups() if labelled else ("", caption)
        summaries = element.xpath("ancestor::details[1]/summary")
        if summaries and (summary := text_of(summaries[0], _inline).rstrip(":：")) not in caption:
            caption = f"{summary}: {caption}" if self._lead or own is not None else summary
        self._above = self.builder.table(build_table(grid, header_rows=header_rows, label=label, caption=caption))
        self._lead, self._in_notes = "", False
        self._links(element)

    def _caption(self) -> str:
        """What introduces a table: a short line or a sentence that points to it, or else its section's title."""
        if self._lead and (len(self._lead) <= _LONGEST_TITLE or _LABELLED.fullmatch(self._lead)):
            return self._lead.rstrip(":：")
        pointing = [sentence for sentence in split_sentences(self._lead) if _INTRODUCES.search(sentence)]
        if pointing:
            return pointing[-1].rstrip(":：")
        return self.builder.current.title if self.builder.current else ""

    def _links(self, element: HtmlElement) -> None:
        for anchor in element.iter("a"):
            pictured = " ".join(image.get("alt", "") for image in anchor.iter("img"))
            self.builder.link(anchor.get("href", ""), text_of(anchor) or pictured)

    def _bare_links(self, text: str) -> None:
        for url in _BARE_URL.findall(text):
            self.builder.link(url, url)

    def _pictures(self, element: HtmlElement) -> None:
        for image in element.iter("img"):
            address, alt = image.get("src", ""), image.get("alt", "")
            # A picture that links elsewhere is a button. One that links to itself only opens larger.
            linked = any(basename(link.get("href", "")) != basename(address) for link in image.iterancestors("a"))
            if address and not (linked or address.startswith("data:") or _BADGE.search(address)):
                self.builder.figure("", [address], alt=alt)


def _inline(element: HtmlElement) -> str | None:
    classes = element.get("class", "").split()
    if "math" in classes:
        return f"${element.text_content().strip()}$"
    return "" if "footnote-backref" in classes else None


def _only_links(text: str, elements: list[HtmlElement]) -> bool:
    """A navigation row: several links and no words between them."""
    labels = [text_of(anchor) for element in elements for anchor in element.iter("a")]
    return len(labels) > 1 and sum(map(str.isalnum, text)) <= sum(map(str.isalnum, "".join(labels)))
