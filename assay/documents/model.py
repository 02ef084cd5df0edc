"""The Document: what every reader produces, whatever form the source came in.

Ids count up in reading order, so they depend on the source's bytes alone. Text is plain Unicode,
with inline math as `$latex$` where the form has it and exponents kept (`10^-3`).
"""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

PassageKind = Literal["text", "abstract", "item", "footnote", "code", "config"]


class Section(BaseModel):
    id: str
    """`s1`, `s2`, ..."""
    title: str
    number: str = ""
    """As printed: `3.2`, `B`."""
    level: int = 1
    parent: str | None = None
    appendix: bool = False
    page: int | None = None


class Placed(BaseModel):
    """Where a part stands. PDFs give a page, counted from 1; text forms give a line, and archives a file too."""

    id: str
    section: str | None = None
    order: int = 0
    """Position in reading order among all of the document's parts."""
    page: int | None = None
    line: int | None = None
    file: str | None = None


class Passage(Placed):
    """A paragraph, list item, footnote or code block (ids `1`, `2`, ...), or a config key (id: the dotted key)."""

    text: str
    kind: PassageKind = "text"
    cites: list[str] = []
    """Keys of the references cited here. The text shows each as `(Surname et al., 2024)` or as printed."""


class Cell(BaseModel):
    id: str
    """`t6.r3c2`: body row 3, column 2 of table `t6`, both counted from 1."""
    row: int
    column: int
    text: str
    row_headers: list[str]
    """Outermost first: the group row in force, then the header columns."""
    column_headers: list[str]
    bold: str = ""
    """The part of the text that the source sets in bold."""


class Table(Placed):
    """Ids `t1`, `t2`, ... A spanning cell is repeated in each place it covers, so all rows have one width."""

    label: str = ""
    """As printed: `Table 6`."""
    caption: str = ""
    header: list[list[str]]
    rows: list[list[str]]
    header_columns: int = 1
    groups: list[int] = []
    """Indexes into `rows` of the rows that only title the rows below them. The title is in the first cell."""
    notes: list[str] = []
    figure: str = ""
    """The id of the figure from whose picture a model read this table. Empty for a table that the source prints."""
    bold: list[list[str]] = []
    """Shaped as `rows`: the part of each cell that the source sets in bold. Empty where no cell has any."""

    def bold_text(self, row: int, column: int) -> str:
        """For indexes into `rows`, counted from 0."""
        return self.bold[row][column] if self.bold else ""

    def column_headers(self, column: int) -> list[str]:
        """For a column's index, counted from 0."""
        return _distinct(row[column] for row in self.header)

    def cells(self) -> Iterator[Cell]:
        """Every value cell that is not blank."""
        group, header = "", self.header
        for index, row in enumerate(self.rows):
            if index in self.groups:
                group = row[0]
                continue
            if self._heads_another_table(index):
                group, header = group if index - 1 in self.groups else "", [row]
            row_headers = _distinct(iter([group, *row[: self.header_columns]]))
            for column in range(self.header_columns, len(row)):
                if row[column]:
                    yield Cell(
                        id=f"{self.id}.r{index + 1}c{column + 1}",
                        row=index + 1,
                        column=column + 1,
                        text=row[column],
                        row_headers=row_headers,
                        column_headers=_distinct(titles[column] for titles in header),
                        bold=self.bold_text(index, column),
                    )

    def _heads_another_table(self, index: int) -> bool:
        """A row of names between rows of figures. `Attention | GQA | MLA` is one too, so it must echo the header."""
        first = self.header_columns
        names = {name for name in self.rows[index][first:] if name}
        if not (self.header and first) or len(names) < 2 or not all(name[0].isalpha() for name in names):
            return False
        titles = self.header[-1]
        echoes = self.rows[index][first - 1] in ("", titles[first - 1]) or not names.isdisjoint(titles[first:])
        sides = (self.rows[max(0, index - 2) : index], self.rows[index + 1 : index + 3])
        return echoes and all(any(text[:1].isdigit() for row in side for text in row[first:]) for side in sides)


class Equation(Placed):
    """Ids `e1`, `e2`, ... A PDF gives `text` and `box`; the other forms give `latex`."""

    number: str = ""
    latex: str = ""
    text: str = ""
    transcript: str = ""
    """TeX that a model copied from the crop, with the same symbols as `text`. Models read it; readers get the crop."""
    box: tuple[float, float, float, float] | None = None


class Viewing(BaseModel):
    """What came of a run's look at a picture that may hold scores."""

    state: Literal["read", "no scores", "disputed", "failed", "unread", "unfetched"]
    """`disputed`: two readings agreed on nothing. `failed`: the model gave no reading. `unread`: none sees images."""
    address: str = ""
    png: str = ""
    """The hash under which the store keeps the picture."""
    fault: str = ""
    disputed: int = 0
    """How many values were left out because the readings differ."""


class Figure(Placed):
    """Ids `f1`, `f2`, ..."""

    label: str = ""
    caption: str = ""
    box: tuple[float, float, float, float] | None = None
    """The picture's place on a PDF page, in points."""
    images: list[str] = []
    """Its files in a LaTeX archive, or its addresses on a page."""
    alt: str = ""
    """A page's text in place of the picture. A reader does not see it, so it is no evidence."""
    viewing: Viewing | None = None


class Reference(BaseModel):
    key: str
    text: str
    title: str = ""
    authors: list[str] = []
    year: int | None = None
    arxiv_id: str | None = None
    url: str | None = None


class Link(BaseModel):
    url: str
    """As written, so it may be relative."""
    text: str = ""
    section: str | None = None


class Document(BaseModel):
    title: str = ""
    authors: list[str] = []
    pages: int | None = None
    front_matter: dict[str, Any] = {}
    sections: list[Section] = []
    passages: list[Passage] = []
    tables: list[Table] = []
    equations: list[Equation] = []
    figures: list[Figure] = []
    references: list[Reference] = []
    links: list[Link] = []
    warnings: list[str] = []
    """What could not be read."""

    def parts(self) -> list[Passage | Table | Equation | Figure]:
        """Everything citable, in reading order."""
        parts: list[Passage | Table | Equation | Figure] = [*self.passages, *self.tables, *self.equations]
        return sorted([*parts, *self.figures], key=lambda part: part.order)

    def trail(self, section_id: str | None) -> list[Section]:
        """A section and its ancestors, outermost first."""
        by_id = {section.id: section for section in self.sections}
        trail: list[Section] = []
        while section_id in by_id:
            trail.insert(0, by_id[section_id])
            section_id = trail[0].parent
        return trail


def _distinct(texts: Iterator[str]) -> list[str]:
    return list(dict.fromkeys(text for text in texts if text))
