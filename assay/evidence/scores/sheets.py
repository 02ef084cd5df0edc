"""The tables that may hold scores, each with the words around it. Tables printed one under another are parted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from assay.documents.marks import footnotes_of
from assay.documents.model import Table
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.scores.labels import is_blank, is_specification, read_values
from assay.evidence.scores.names import parse_model
from assay.evidence.scores.surroundings import Surroundings, surroundings_of

SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([BM])\b")
SIZE_TITLE = re.compile(r"size|param|参数", re.IGNORECASE)
# A count of parameters within this factor of the size in a model's name is that size, rounded.
ROUNDED_SIZE = 1.25


@dataclass(frozen=True)
class Sheet:
    holding: Holding
    table: Table
    """One of a stack has its own header, and the rows of the others left blank, so that a cell keeps its place."""
    key: str
    """Where its labels are kept in the holding."""

    @property
    def id(self) -> str:
        return f"{self.holding.alias}.{self.table.id}"

    @cached_property
    def around(self) -> Surroundings:
        return surroundings_of(self.holding.document, self.table)

    @cached_property
    def footnotes(self) -> dict[str, str]:
        return footnotes_of(self.holding.document, self.table)

    def row_sizes(self, row: int) -> list[str]:
        """The sizes that a row prints in columns of their own."""
        cells = enumerate(self.table.rows[row])
        return _sizes((" ".join(self.table.column_headers(column)), cell) for column, cell in cells)

    def column_sizes(self, column: int) -> list[str]:
        """The sizes that a column prints in rows of their own."""
        return _sizes((" ".join(row[: min(column, 2)]), row[column]) for row in self.table.rows)

    def with_size(self, name: str, sizes: list[str], *, repeated: bool) -> str:
        """A name takes the size printed beside it where the table repeats the name, or it is not the publisher's."""
        if not sizes or parse_model(name).sizes:
            return name
        subject = parse_model(self.holding.subject or "")
        named = [_billions(size) for size in subject.sizes[:1] if SIZE.fullmatch(size.upper())]
        fitting = [s for s in sizes for own in named if own / ROUNDED_SIZE <= _billions(s) <= own * ROUNDED_SIZE]
        if fitting and parse_model(name).words == subject.words:
            return f"{name} {subject.sizes[0].upper()}" if repeated else name
        another = named and parse_model(name).words == subject.words
        return f"{name} {max(sizes, key=_billions)}" if repeated or another else name


def sheets_in(dossier: Dossier) -> list[Sheet]:
    """In reading order."""
    holdings = (holding for holding in dossier.holdings if holding.role in ("card", "paper"))
    return [sheet for holding in holdings for table in holding.document.tables for sheet in _parted(holding, table)]


def _parted(holding: Holding, table: Table) -> list[Sheet]:
    if not (table.header and any(map(_holds_values, table.rows))):
        return []
    starts = [0, *_inner_headers(table)]
    if len(starts) == 1:
        return [Sheet(holding, table, table.id)]
    sheets = []
    for start, end in zip(starts, [*starts[1:], len(table.rows)], strict=True):
        kept = range(start + bool(start), end)
        piece = {
            "header": [table.rows[start]] if start else table.header,
            "rows": [row if index in kept else [""] * len(row) for index, row in enumerate(table.rows)],
            "groups": [index for index in table.groups if index in kept],
        }
        sheets.append(Sheet(holding, table.model_copy(update=piece), f"{table.id}.r{start + 1}"))
    return sheets


def _inner_headers(table: Table) -> Iterator[int]:
    """Rows that have names where the row of figures above them has figures, and more figures below."""
    above: list[str] = []
    for index, row in enumerate(table.rows):
        if _holds_values(row):
            above = row
        elif above and index not in table.groups and any(map(_holds_values, table.rows[index + 1 :])):
            names = [cell for cell, over in zip(row[1:], above[1:], strict=True) if read_values(over)]
            worded = {name for name in names if not is_blank(name) and name[0].isalpha()}
            if len(worded) > max(1, len(names) / 2) and not any(map(is_specification, row[:2])):
                above = []
                yield index


def _holds_values(row: list[str]) -> bool:
    return any(map(read_values, row[1:]))


def _sizes(titled: Iterator[tuple[str, str]]) -> list[str]:
    return ["".join(size) for title, cell in titled if SIZE_TITLE.search(title) for size in SIZE.findall(cell)]


def _billions(size: str) -> float:
    return float(size[:-1]) / (1000 if size[-1] in "Mm" else 1)
