"""The report tree as HTML elements. The screen and the printed page each override a few methods."""

import base64
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from assay.evidence.inline import plain, printable
from assay.evidence.model import Claim
from assay.evidence.report import (
    APPENDIX,
    Block,
    Bullets,
    Code,
    Entry,
    Formula,
    Grid,
    Notice,
    Paragraph,
    Picture,
    Quotation,
)
from assay.render import bibliography, grids
from assay.render.bibliography import Numbering, safe_link
from assay.render.citations import Citations, GridMarks, Place, Reference
from assay.render.html.listing import coloured_lines
from assay.render.html.text import Typesetter, breakable, literal
from assay.render.marks import by_source
from assay.render.pictures import crop_width, picture_bytes


@dataclass(frozen=True)
class Heading:
    anchor: str
    title: str
    level: int


def tag(name: str, content: str, classes: str = "") -> str:
    """An element, or nothing if it would be empty."""
    attribute = f' class="{classes}"' if classes else ""
    return f"<{name}{attribute}>{content}</{name}>" if content else ""


def anchor_of(place: Place) -> str:
    """Its source's line in the Bibliography, or a calculation's own."""
    return f"r{place.source}" if place.source else f"p{place.label}"


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


class Body:
    """Set each part once, in reading order: captions are numbered as they are set."""

    key = bibliography.KEY

    def __init__(self, citations: Citations, typesetter: Typesetter) -> None:
        self.citations, self.report, self.typesetter = citations, citations.report, typesetter
        self.text, typesetter.styles = typesetter.text, self.report.styles
        typesetter.links = self.report.links
        self._number = Numbering()
        self._quoted = ""
        self.headings: list[Heading] = []
        for title, level in [*((s.title, s.level) for s in self.report.sections), (bibliography.TITLE, 1)]:
            anchor = "s-" + re.sub(r"[^a-z0-9]+", "-", plain(title).lower())[:60].strip("-")
            while any(anchor == heading.anchor for heading in self.headings):
                anchor += "_"
            self.headings.append(Heading(anchor, title, level))

    def title_block(self) -> str:
        report = self.report
        lines = [
            tag("h1", self.text(report.title), "long" if len(report.title) > 70 else ""),
            tag("p", self.text(report.subtitle), "subtitle"),
            tag("p", self.text(report.byline), "byline"),
        ]
        stamps = "".join(tag("p", self.text(stamp), "notice stamp") for stamp in report.stamps)
        return tag("header", "".join(lines)) + stamps

    def contents(self) -> str:
        return "".join(
            f'<a class="level{heading.level}" href="#{heading.anchor}">{self.text(printable(heading.title))}</a>'
            for heading in self.headings
            if heading.level <= 2
        )

    def sections(self) -> list[str]:
        """One string for each of the report's sections, and last the Bibliography."""
        parts = ["\n".join(map(self.block, section.blocks)) for section in self.report.sections]
        set_out, top = [], ""
        for heading, part in zip(self.headings, [*parts, self.bibliography()], strict=True):
            top = heading.title if heading.level == 1 else top
            is_aside = top == APPENDIX and heading.level > 1
            set_out.append(self.aside(self._heading(heading), part) if is_aside else self._heading(heading) + part)
        return set_out

    def aside(self, heading: str, content: str) -> str:
        """A part for looking things up in, which most readers pass over."""
        return heading + content

    def block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return tag("p", self._sentences(block.claims))
            case Bullets():
                return tag("ul", "".join(tag("li", self._sentences(item)) for item in block.items))
            case Quotation():
                return tag("blockquote", self.text(block.text) + self._cite([block.evidence]) + self._speaker(block))
            case Notice():
                return tag("p", self.text(block.text), f"notice {block.tone}")
            case Grid():
                return self._grid(block)
            case Picture(equation=str(number)):
                return self._equation(tag("div", self.picture(block), "drawing printed"), number, block.evidence)
            case Picture():
                caption = self._caption(self._number("Figure"), block.caption, self._cite(block.evidence))
                return tag("div", tag("div", self.picture(block), "art" if block.svg else "crop") + caption, "figure")
            case Formula():
                drawn = tag("div", self.typesetter.math(block.latex, display=True), "drawing")
                return self._equation(drawn, block.number, block.evidence)
            case Code():
                return self._code(block)

    def marker(self, places: Sequence[Place], ids: Sequence[str] = ()) -> str:
        """`ids` is the evidence that was cited here, which may be finer than the places."""
        return tag("sup", self._links(places, ids), "cite")

    def link(self, label: str, places: list[Place], ids: Sequence[str]) -> str:
        return f'<a href="#{anchor_of(places[0])}">{literal(label)}</a>'

    def sentence(self, claim: Claim) -> str:
        return self.text(claim.text)

    def grades(self, claims: Sequence[Claim]) -> list[str]:
        return bibliography.grade_marks(claims)

    def entry(self, entry: Entry, facts: bool) -> str:
        return self.text(entry.text, breakable)

    def picture(self, picture: Picture) -> str:
        """As an image, in which nothing can run or load."""
        source = data_url("image/svg+xml" if picture.svg else "image/png", picture_bytes(picture))
        width = "" if picture.svg else f' width="{crop_width(picture)}"'
        described = plain(picture.caption) or (
            "" if picture.equation is None else "An equation, as the paper prints it"
        )
        return f'<img src="{source}"{width} alt="{literal(described)}">'

    def table(self, grid: Grid, marks: GridMarks, caption: str, notes: str) -> str:
        rows = self.rows(grid, marks, range(grids.width(grid)))
        return f'{caption}<div class="scroll"><table>{rows}</table></div>{notes}'

    def rows(self, grid: Grid, marks: GridMarks, columns: Collection[int]) -> str:
        right, facts = grids.numeric_columns(grid), grid.layout == "facts"
        titles = grid.header + [""] * grids.width(grid)
        heads = {c: self.text(titles[c], breakable) + self.marker(marks.columns.get(c, [])) for c in columns}
        head = "".join(f"<th{' class=n' * (column in right)}>{title}</th>" for column, title in heads.items())
        lines = []
        for number, row in enumerate(grid.rows):
            group = grids.is_group(grid, row)
            cells = []
            for column in [0] if group else columns:
                entry = row[column] if column < len(row) else Entry(text="")
                styles = {"n": column in right, "b": entry.bold, "group": group, "label": facts and not column}
                styles["prose"] = len(entry.text) > 60
                classes = " ".join(name for name, applies in styles.items() if applies)
                attributes = f' class="{classes}"' * bool(classes) + f" colspan={len(columns)}" * group
                cited = self.marker(marks.cells.get((number, column), []), entry.evidence)
                cells.append(f"<td{attributes}>{self.entry(entry, facts)}{cited}</td>")
            lines.append(tag("tr", "".join(cells), "titles" if group else ""))
        return (f"<thead><tr>{head}</tr></thead>" if any(titles) and not facts else "") + tag("tbody", "".join(lines))

    def bibliography(self) -> str:
        references, calculations = self.citations.references, self.citations.calculations
        parts = [tag("p", self.key, "small")] if references else []
        parts += map(self._reference, references)
        if bibliography.uses_arxiv(references):
            parts.append(tag("p", bibliography.ARXIV_THANKS, "small"))
        if calculations:
            listed = tag("div", "".join(map(self._calculation, calculations)), "calculations")
            parts.append(self.aside(tag("h3", bibliography.CALCULATIONS), listed))
        return "".join(parts)

    def _equation(self, drawn: str, number: str, ids: Iterable[str]) -> str:
        label = f"({literal(number)})" if number else ""
        return tag("div", drawn + tag("div", label + self._cite(ids), "number"), "formula")

    def _links(self, places: Sequence[Place], ids: Sequence[str] = ()) -> str:
        return "; ".join(self.link(label, group, ids) for label, group in by_source(places))

    def _calculation(self, place: Place) -> str:
        inputs = f" From {self._links(place.inputs)}." * bool(place.inputs)
        text = f"{self.text(place.evidence.text)} {tag('code', literal(place.evidence.formula))}{inputs}"
        return f'<p id="{anchor_of(place)}"><b>{place.label}</b> {text}</p>'

    def _reference(self, reference: Reference) -> str:
        source, link = reference.source, literal(safe_link(reference.source.link))
        title = tag("b", self.text(bibliography.source_title(source).rstrip(".") + "."))
        address = f' <a class="address" href="{link}">{link}</a>' if link else ""
        number = tag("span", str(reference.number), "number")
        details = literal(bibliography.source_details(source))
        return f'<p class="reference" id="r{reference.number}">{number} {title} {details}{address}</p>'

    def _heading(self, heading: Heading) -> str:
        name = f"h{min(heading.level + 1, 6)}"
        return f'<{name} id="{heading.anchor}">{self.text(heading.title)}</{name}>'

    def _cite(self, ids: Iterable[str]) -> str:
        return self.marker(self.citations.places(ids))

    def _speaker(self, quotation: Quotation) -> str:
        """The source's title, unless the quotation before was from it too."""
        evidence = self.report.evidence.get(quotation.evidence)
        source = self.report.sources.get(evidence.source or "") if evidence else None
        before, self._quoted = self._quoted, bibliography.source_title(source) if source else ""
        return tag("cite", literal(self._quoted)) if self._quoted != before else ""

    def _sentences(self, claims: Sequence[Claim]) -> str:
        parts = []
        for claim, places, mark in zip(claims, self.citations.sentences(claims), self.grades(claims), strict=True):
            grade = f' <span class="grade {claim.grade}">{mark}</span>' if mark else ""
            parts.append(self.sentence(claim) + self.marker(places) + grade)
        return " ".join(parts)

    def _caption(self, label: str, text: str, cited: str) -> str:
        return tag("p", f"{tag('b', label and f'{label}.')} {self.text(text)}".strip() + cited, "caption")

    def _grid(self, grid: Grid) -> str:
        marks, caption = self.citations.grid(grid), ""
        if grid.caption or marks.caption:
            label = self._number("Table") if grid.layout == "table" else ""
            caption = self._caption(label, grid.caption, self.marker(marks.caption))
        notes = "".join(tag("p", self.text(note), "small") for note in grid.notes)
        return tag("div", self.table(grid, marks, caption, notes), "facts" if grid.layout == "facts" else "grid")

    def _code(self, code: Code) -> str:
        link = f' <a href="{literal(safe_link(code.link))}">Source</a>' if safe_link(code.link) else ""
        caption = self._caption(self._number("Listing"), code.caption, self._cite(code.evidence) + link)
        notes, lines = dict(code.annotations), []
        for number, line in enumerate(coloured_lines(code.text, code.language), code.first_line or 1):
            note = notes.pop(number, "")
            lines.append(tag("div", f'<span class="no">{number} </span>{line}', "line noted" if note else "line"))
            lines.append(tag("p", self.text(note), "annotation"))
        lines += [tag("p", f"Line {number}: {self.text(note)}", "annotation") for number, note in notes.items()]
        listing = tag("div", "".join(lines), "lines")
        beside = tag("div", "".join(map(self.block, code.beside)), "beside")
        return tag("div", caption + tag("div", beside + listing, "pair" if beside else ""), "listing")
