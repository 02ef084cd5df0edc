"""Whether a place prints a figure, and in which cell or words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from assay.documents.sentences import split_sentences
from assay.evidence.checker.words import has_phrase
from assay.evidence.dossier import Dossier
from assay.evidence.model import Evidence
from assay.evidence.quantities import Quantity, find_quantities

LONGEST_QUOTE = 300
SIGNS = str.maketrans("−–", "--")


@dataclass(frozen=True)
class Place:
    """A piece of evidence, with what it holds apart from the labels that say what that is."""

    id: str
    value: str
    labels: str = ""

    @property
    def figures(self) -> list[Quantity]:
        return figures_of(self.value)


@dataclass(frozen=True)
class Match:
    quote: str = ""
    doubt: str = ""


class Places:
    def __init__(self, dossier: Dossier) -> None:
        self._evidence = dossier.evidence
        self._cells: dict[str, list[Place]] = defaultdict(list)
        self._tables: dict[str, str] = {}
        for holding in dossier.holdings:
            for table in holding.document.tables:
                name = f"{holding.alias}.{table.id}"
                for cell in table.cells():
                    labels = " | ".join([*cell.row_headers, *cell.column_headers, table.caption, *table.notes])
                    place = Place(f"{holding.alias}.{cell.id}", cell.text, labels)
                    for key in (place.id, f"{name}.r{cell.row}", name):
                        self._cells[key].append(place)
                    self._tables[place.id] = name
                for number, row in enumerate(table.rows, 1):  # a row's own label may be what is bound
                    for column, text in enumerate(row[: table.header_columns], 1):
                        self._cells[f"{name}.r{number}c{column}"] = [Place(name, text)]

    def named(self, name: str) -> list[Place]:
        """One place, or the cells of a table or of its row. Empty if the id names nothing."""
        if name in self._cells:
            return self._cells[name]
        return [_place(self._evidence[name])] if name in self._evidence else []

    def is_cell(self, place: Place) -> bool:
        return place.id in self._tables

    def table_of(self, cell: Place) -> Place:
        return _place(self._evidence[self._tables[cell.id]])

    def holds_one_value(self, place: Place) -> bool:
        """So that a figure which differs from it is wrong, and not merely elsewhere."""
        return self._evidence[place.id].kind in ("cell", "config") and len(place.figures) == 1


def _place(item: Evidence) -> Place:
    if item.kind == "config":
        key, _, value = item.text.partition(": ")
        return Place(item.id, value, key)
    return Place(item.id, item.text)


@lru_cache(maxsize=50_000)
def figures_of(text: str) -> list[Quantity]:
    return find_quantities(f" {text}")


def find_figure(figure: Quantity, text: str, quote: str = "") -> Match | None:
    """Where the text says the figure, in any fair rounding or unit. A quote that the text has narrows the search."""
    text = quote if has_phrase(text, quote) else text
    printed = figures_of(text)
    if same := [other for other in printed if _same(figure, other)]:
        return Match(_words_around(text, same))
    if stands_in(text, "-" * (figure.value < 0) + figure.text):
        return Match()
    if any(stands_in(text, figure.text + ending) for ending in ("st", "nd", "rd", "th")):
        return Match(doubt=f"prints {figure.text} as an ordinal")
    for other in printed:
        # The unit or magnitude is often in a header or a caption, which only a reader can weigh.
        if _is_bare(other) and not _is_bare(figure) and figure.bare().admits(abs(other.value)):
            return Match(_words_around(text, [other]), f"prints {other.text} with no unit, for “{figure.text}”")
        if {figure.unit, other.unit} == {"points", "percent"} and figure.admits(abs(other.value)):
            return Match(_words_around(text, [other]), f"prints {other.text}, for “{figure.text}”")
    return None


def stands_in(text: str, written: str) -> bool:
    """Letter for letter, apart from case and spacing, and not as a part of a longer number."""
    body = r"\s*".join(map(re.escape, "".join(written.strip("`$* ").translate(SIGNS).split())))
    return bool(body and re.search(rf"(?<![\d.,]){body}(?![^\W_]|[.,]\d|\s?%)", text.translate(SIGNS), re.IGNORECASE))


def _same(figure: Quantity, other: Quantity) -> bool:
    """A fall may be written as its size, but nothing may be given a sign that it lacks."""
    return figure.restates(other) or (other.value < 0 and figure.restates(other.unsigned()))


def _is_bare(figure: Quantity) -> bool:
    return not figure.unit and figure.scale == 1


def _words_around(text: str, found: list[Quantity]) -> str:
    """The source's sentence, if only one prints the figure."""
    sentences = [s for s in split_sentences(text) if any(stands_in(s, other.text) for other in found)]
    return sentences[0] if len(sentences) == 1 and len(sentences[0]) <= LONGEST_QUOTE else ""
