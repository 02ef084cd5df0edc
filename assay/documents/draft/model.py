"""A draft as sentences, and what of it could not be read."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from assay.documents.model import Table


@dataclass(frozen=True)
class DraftSentence:
    text: str
    line: int
    """In a PDF, the page. In a notebook, the cell. In a Word file, the paragraph."""
    is_heading: bool = False
    file: str = ""
    """The included file that holds it, if any."""


Paragraph = list[DraftSentence]


@dataclass
class DraftText:
    paragraphs: list[Paragraph] = field(default_factory=list)
    unread: list[DraftSentence] = field(default_factory=list)
    """Each says what was left out. A draft with any cannot pass."""
    pictures: int = 0


def cell_statements(table: Table, line: int, file: str = "") -> Iterator[Paragraph]:
    for cell in table.cells():
        yield [DraftSentence(f"{', '.join(cell.row_headers + cell.column_headers)}: {cell.text}", line, file=file)]
