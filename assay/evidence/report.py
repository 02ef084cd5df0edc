"""The report tree. It carries its own evidence and sources, so a renderer needs nothing else."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from assay.documents.model import Table
from assay.evidence.model import Claim, Evidence
from assay.sources.source import Source

APPENDIX = "Appendix"
"""The title of the section whose subsections are folded on a screen."""


class Paragraph(BaseModel):
    type: Literal["paragraph"] = "paragraph"
    claims: list[Claim]


class Bullets(BaseModel):
    type: Literal["bullets"] = "bullets"
    items: list[list[Claim]]


class Quotation(BaseModel):
    """A source's own words, cut by code."""

    type: Literal["quotation"] = "quotation"
    text: str
    evidence: str


class Notice(BaseModel):
    """The report speaking of itself: a gap, a fallback, a waiver, what was checked."""

    type: Literal["notice"] = "notice"
    text: str
    tone: Literal["note", "warning"] = "note"


class Entry(BaseModel):
    """A table cell. Its text takes the same inline marks as a claim's."""

    text: str
    evidence: list[str] = []
    bold: bool = False


class Grid(BaseModel):
    """A table. With `layout="facts"` each row is a label and its value, set as the first page's panel."""

    type: Literal["grid"] = "grid"
    caption: str = ""
    header: list[str]
    rows: list[list[Entry]]
    """A row of one entry, in a wider table, titles the rows below it."""
    notes: list[str] = []
    evidence: list[str] = []
    """What the table as a whole rests on."""
    layout: Literal["table", "facts"] = "table"


class Picture(BaseModel):
    """A drawing made by code (`svg`), or a figure cropped from a source (`png`, in base64)."""

    type: Literal["picture"] = "picture"
    name: str
    """A file stem, unique in the report."""
    caption: str
    svg: str = ""
    png: str = ""
    evidence: list[str] = []
    equation: str | None = Field(None, exclude_if=lambda number: number is None)
    """For an equation's crop, its number, which may be empty."""


class Formula(BaseModel):
    type: Literal["formula"] = "formula"
    latex: str
    number: str = ""
    evidence: list[str] = []


class Code(BaseModel):
    """Lines cut from a file by code."""

    type: Literal["code"] = "code"
    text: str
    language: str = ""
    caption: str = ""
    link: str = ""
    first_line: int | None = None
    annotations: dict[int, str] = {}
    """By line number."""
    beside: list[Formula | Picture] = []
    """Equations that HTML sets next to the code."""
    evidence: list[str] = []


Block = Annotated[
    Paragraph | Bullets | Quotation | Notice | Grid | Picture | Formula | Code, Field(discriminator="type")
]


class ReportSection(BaseModel):
    title: str
    level: int = 1
    """Sections are a flat list; level 2 stands under the level 1 before it."""
    blocks: list[Block] = []


class Style(BaseModel, frozen=True):
    """What a person gave a stretch of text in the Markdown."""

    kind: Literal["italics", "link"]
    address: str = ""


class Report(BaseModel):
    """The renderers number the citations and add the Bibliography."""

    title: str
    subtitle: str = ""
    byline: str = ""
    language: str = "en"
    stamps: list[str] = []
    """Shown under the title: that this is a draft, was edited by hand, or has a gate waived."""
    sections: list[ReportSection] = []
    sources: dict[str, Source] = {}
    """By alias."""
    evidence: dict[str, Evidence] = {}
    """By id: all that is cited, and the inputs of what is computed."""
    tables: dict[str, Table] = {}
    """By evidence id: the source tables of the cited cells, so that a page can show a cell in its place."""
    links: dict[str, str] = Field(default={}, exclude_if=lambda links: not links)
    """Where a `code` span leads, by its text: to the web, or with `#name` to where that text is set in bold."""
    styles: list[Style] = Field(default=[], exclude=True)
    """Only in a report that was read back from edited Markdown, to be exported."""

    def claims(self) -> Iterator[Claim]:
        for section in self.sections:
            for block in section.blocks:
                for group in claim_groups(block):
                    yield from group


def claim_groups(block: Block) -> list[list[Claim]]:
    """A block's sentences, grouped by the paragraph or item that is their context."""
    if isinstance(block, Paragraph):
        return [block.claims]
    return block.items if isinstance(block, Bullets) else []


def cited_by(block: Block) -> list[str]:
    """The evidence ids in a block, in reading order."""
    match block:
        case Paragraph() | Bullets():
            return [name for group in claim_groups(block) for claim in group for name in claim.evidence]
        case Quotation():
            return [block.evidence]
        case Notice():
            return []
        case Grid():
            return [*block.evidence, *(name for row in block.rows for entry in row for name in entry.evidence)]
        case Code():
            return [*block.evidence, *(name for formula in block.beside for name in formula.evidence)]
        case Picture() | Formula():
            return block.evidence
