"""arXiv's HTML papers, which LaTeXML makes: its `ltx_` classes say what each element is."""

import re
from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from assay.documents.builder import DocumentBuilder
from assay.documents.formulas import inline_math, tidy_math
from assay.documents.markup import BLOCKS, HEADINGS, SILENT, inline_text, parse_html, table_grid, table_rows, text_of
from assay.documents.model import Document, PassageKind, Reference, Table
from assay.documents.references import citation, people_in, reference_from
from assay.documents.tables import build_table
from assay.documents.text import decode, squeeze
from assay.errors import UnreadableError

_SKIPPED = frozenset(
    {"ltx_title_document", "ltx_authors", "ltx_dates", "ltx_bibliography", "ltx_TOC", "ltx_keywords", "ltx_pagination"}
)
_UNPRINTED = frozenset({"ltx_note_mark", "ltx_tag_note", "ltx_note_type", "ltx_tag_item", "ltx_ERROR"})
_LEVELS = {"ltx_title_section": 1, "ltx_title_appendix": 1, "ltx_title_subsection": 2, "ltx_title_subsubsection": 3}
# Inside a scaled box, LaTeXML builds a table out of spans.
_TABLE_TAGS = {"ltx_tabular": "table", "ltx_tr": "tr", "ltx_td": "td"}
_SPAN_CLASS = re.compile(r"ltx_(colspan|rowspan)_(\d+)")
_LABELLED = re.compile(r"((?:Table|Figure|Algorithm|Listing) [A-Z]?[\d.]*\d)\s*[:.|]?\s*(.*)")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d+)*\.?(?= )")
_WRAPPED_LINE = re.compile(r"(?<!\\)%\s*\n")
_AUTHOR_GAP = re.compile(r"[\u2002-\u2005]|[ \xa0]{2,}")


def read_arxiv_html(content: bytes) -> Document:
    page = parse_html(decode(content))
    article = max(page.find_class("ltx_document"), key=lambda element: element.tag == "article", default=None)
    if article is None:
        raise UnreadableError("The page is not a paper in arXiv's HTML form.")
    _restore_tables(article)
    references = [_reference(item) for item in article.find_class("ltx_bibitem")]
    paper = _Paper(references)
    paper.walk(article, "text")
    document = paper.builder.document
    if not any(passage.kind in ("text", "item") for passage in document.passages):
        raise UnreadableError("arXiv's HTML of this paper has no body, because its conversion failed.")
    titles = article.find_class("ltx_title_document")
    document.title = text_of(titles[0], _Paper([]).inline) if titles else ""
    document.authors = list(dict.fromkeys(n for block in article.find_class("ltx_personname") for n in _people(block)))
    document.references = references
    return document


class _Paper:
    def __init__(self, references: list[Reference]) -> None:
        self.builder = DocumentBuilder()
        self._references = {reference.key: reference for reference in references}
        self._lead = ""
        self._cites: list[str] = []
        self._footnotes: list[HtmlElement] = []

    def walk(self, element: HtmlElement, kind: PassageKind) -> None:
        run = element.text or ""
        for child in element:
            if child.tag in BLOCKS or (child.find(".//table") is not None and "ltx_note" not in _classes(child)):
                self._passage(run, kind)
                run = ""
                self._block(child, kind)
            else:
                run += inline_text(child, self.inline)
            run += child.tail or ""
        self._passage(run, kind)

    def inline(self, element: HtmlElement) -> str | None:
        classes = _classes(element)
        if element.tag == "math":
            return inline_math(_latex(element))
        if "ltx_note" in classes:
            self._footnotes += [] if "ltx_role_footnotemark" in classes else element.find_class("ltx_note_content")
            return ""
        if element.tag == "cite":
            keys = [anchor.get("href", "").rpartition("#")[2] for anchor in element.iter("a")]
            cited = [self._references[key] for key in keys if key in self._references]
            self._cites += [reference.key for reference in cited]
            if cited and not any(map(str.isalpha, element.text_content())):  # numbered, as in [3, 7]
                return f"({'; '.join(map(citation, cited))})"
        elif classes & {"ltx_url", "ltx_href"}:
            self.builder.link(element.get("href", ""), element.text_content())
        return "" if classes & _UNPRINTED else None

    def _block(self, element: HtmlElement, kind: PassageKind) -> None:
        classes = _classes(element)
        if element.tag in SILENT or classes & _SKIPPED:
            return
        if element.tag in HEADINGS:
            self._heading(element)
        elif "ltx_abstract" in classes:
            self.builder.section("Abstract", 1)
            self.walk(element, "abstract")
            self.builder.close_sections()
        elif "ltx_eqn_table" in classes:
            self._equations(element)
        elif element.tag == "table":
            self._table(element, "", "")
        elif element.tag == "pre" or "ltx_listing" in classes:
            lines = [inline_text(line, self.inline).strip("\n") for line in element.find_class("ltx_listingline")]
            self._passage("\n".join(lines) or element.text_content(), "code")
        elif element.tag == "figure":
            self._float(element, "", "")
        elif element.tag != "figcaption":
            self.walk(element, "item" if element.tag in ("li", "dd") else kind)

    def _heading(self, element: HtmlElement) -> None:
        classes, text = _classes(element), text_of(element, self.inline)
        level = next((level for name, level in _LEVELS.items() if name in classes), None)
        if level is not None:
            numbered = _SECTION_NUMBER.match(text)
            tag = "".join(map(text_of, element.find_class("ltx_tag")[:1])) or (numbered[0] if numbered else "")
            number = tag.removeprefix("Appendix").strip(" .")
            self.builder.section(text.removeprefix(tag), level, number=number, appendix="ltx_title_appendix" in classes)
        elif text and "ltx_title_abstract" not in classes:
            self._lead += f" {text}" if text.endswith((".", ":", "?")) else f" {text}."

    def _passage(self, text: str, kind: PassageKind) -> None:
        if text.strip():
            lead, self._lead = self._lead.strip(), ""
            self.builder.passage(f"{lead}\n{text}", kind, self._cites)
            self._cites = []
        footnotes, self._footnotes = self._footnotes, []
        for footnote in footnotes:
            self._passage(text_of(footnote, self.inline), "footnote")

    def _equations(self, table: HtmlElement) -> None:
        """A row without a number goes with the next numbered row."""
        pending: list[list[str]] = []
        groups = table.findall("tbody") or [table]
        for group in groups:
            pending += [[tidy_math(_latex(math)) for math in row.iter("math")] for row in group.iter("tr")]
            tags = group.find_class("ltx_tag_equation") or group.find_class("ltx_tag_equationgroup")
            if tags or group is groups[-1]:
                rows = [row for row in pending if row]
                aligned = "\\begin{aligned} " + " \\\\ ".join(map(" & ".join, rows)) + " \\end{aligned}"
                latex = aligned if len(rows) > 1 else " ".join(part for row in rows for part in row)
                self.builder.equation(latex, text_of(tags[0]).strip("()") if tags else "")
                pending = []

    def _float(self, figure: HtmlElement, label: str, caption: str) -> None:
        """A panel has its parent's label and caption, with its own caption added."""
        own = " ".join(text_of(element, self.inline) for element in _own(figure, "figcaption"))
        labelled = _LABELLED.fullmatch(own)
        label, caption = labelled.groups() if labelled else (label, squeeze(f"{caption} {own}"))
        if label.startswith(("Algorithm", "Listing")):
            self._lead += f" {label}: {caption}"
            self.walk(figure, "code")
            return
        tabulars = [table for table in _own(figure, "table") if "ltx_tabular" in _classes(table)]
        tables = [table for element in tabulars if (table := self._table(element, label, caption))]
        panels = list(_own(figure, "figure"))
        tabled = [panel for panel in panels if panel.find(".//table") is not None or not label]
        for panel in tabled:
            self._float(panel, label, caption)
        images = [image.get("src", "") for image in figure.iter("img")]
        if labelled and (images or not (tables or tabled)):
            parts = [text_of(part, self.inline) for p in panels if p not in tabled for part in p.iter("figcaption")]
            self.builder.figure(" ".join([caption, *parts]), images, label)
        for element in [*tabulars, *panels]:
            element.drop_tree()
        first = len(self.builder.document.passages)
        self.walk(figure, "footnote" if tables else "text")
        for table in tables:
            table.notes = [passage.text for passage in self.builder.document.passages[first:]]

    def _table(self, element: HtmlElement, label: str, caption: str) -> Table | None:
        grid, marked = table_grid(element, self.inline)
        width = max((sum(cell.columns for cell in row) for row in grid), default=0)
        rules = [
            index
            for index, row in enumerate(table_rows(element))
            if all(_classes(cell) & {"ltx_border_t", "ltx_border_tt"} for cell in row)
            and sum(cell.columns for cell in grid[index]) == width
        ]
        # LaTeXML only guesses at headers, so the rules come first.
        header_rows = None if any(rules) else marked
        return self.builder.table(build_table(grid, header_rows=header_rows, rules=rules, label=label, caption=caption))


def _classes(element: HtmlElement) -> set[str]:
    return set(element.get("class", "").split())


def _latex(math: HtmlElement) -> str:
    return _WRAPPED_LINE.sub("", math.get("alttext", ""))


def _own(figure: HtmlElement, tag: str) -> Iterator[HtmlElement]:
    """The figure's elements of one kind, but not those of its panels or inside its tables."""
    for element in figure.iterdescendants(tag):
        between = takewhile(lambda ancestor: ancestor is not figure, element.iterancestors())
        if not any(ancestor.tag in ("figure", "table") for ancestor in between):
            yield element


def _restore_tables(article: HtmlElement) -> None:
    for element in article.iter("span", "div"):
        for name in _classes(element) & _TABLE_TAGS.keys():
            element.tag = _TABLE_TAGS[name]
            element.attrib.update(_SPAN_CLASS.findall(element.get("class", "")))


def _reference(item: HtmlElement) -> Reference:
    blocks = [text_of(block, _Paper([]).inline) for block in item.find_class("ltx_bibblock")]
    urls = [anchor.get("href", "") for anchor in item.iter("a") if "ltx_href" in _classes(anchor)]
    return reference_from(item.get("id", ""), blocks, urls)


def _people(block: HtmlElement) -> list[str]:
    def marks(element: HtmlElement) -> str | None:
        if element.tag == "br":
            return "\v"
        return "," if element.tag in ("math", "sup") or "ltx_note" in _classes(element) else None

    text = _AUTHOR_GAP.sub(",", inline_text(block, marks)).replace("\n", " ")
    return [name for author in text.split("&") for name in people_in(author.split("\v"))]
