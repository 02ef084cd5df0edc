"""Counts where one column or row of a table leads others. Each count becomes evidence that a sentence can cite."""

import re
from collections import defaultdict
from dataclasses import dataclass

from assay.documents.model import Cell, Table
from assay.errors import UsageError
from assay.evidence.dossier import Dossier
from assay.evidence.ids import parse_id
from assay.evidence.model import Evidence, computed
from assay.evidence.quantities import find_quantities
from assay.evidence.scores import is_average

HELP = (
    "how often one column of a table leads another, with each margin, as evidence that you can cite: "
    "`card.t1 c2 vs c4`. The first column, labels included, is c1. Against several, `c2 vs c3 c4 c5`, it takes the "
    "best of them in each row. `card.t1 c2 vs c4 in r1 r2 r7` counts those rows only. Where models are rows, `r2 vs r5`"
)
_REQUEST = re.compile(r"(\S+) ([rc]\d+) vs((?: [rc]\d+)+)(?: in((?: [rc]\d+)+))?")


@dataclass(frozen=True)
class _Value:
    cell: Cell
    number: float
    higher_is_better: bool | None


@dataclass(frozen=True)
class _Margin:
    label: str
    ours: _Value
    theirs: _Value

    @property
    def difference(self) -> float:
        return round(self.ours.number - self.theirs.number, 6)

    @property
    def lead(self) -> float:
        return -self.difference if self.ours.higher_is_better is False else self.difference


def tally(dossier: Dossier, request: str) -> Evidence:
    """Raises UsageError, worded for the model, if the request names nothing that can be counted."""
    asked = _REQUEST.fullmatch(" ".join(request.replace(",", " ").strip("` ").split()))
    if asked is None:
        raise UsageError("Write a tally as `card.t1 c2 vs c4`, or `card.t1 c2 vs c4 in r1 r2`.")
    name, subject, rivals, only = asked[1], asked[2], asked[3].split(), (asked[4] or "").split()
    by_column = subject.startswith("c")
    lines: dict[str, dict[str, _Value]] = defaultdict(dict)
    labels: dict[str, str] = {}
    for value in _values(dossier, name):
        row, column = f"r{value.cell.row}", f"c{value.cell.column}"
        labels |= {row: " ".join(value.cell.row_headers[-2:]), column: " ".join(value.cell.column_headers)}
        line, entrant = (row, column) if by_column else (column, row)
        lines[line][entrant] = value
    margins = [
        _Margin(labels[line], values[subject], _best([values[rival] for rival in rivals if rival in values]))
        for line, values in lines.items()
        if subject in values and values.keys() & rivals and (not only or line in only)
    ]
    if not margins or subject in rivals or not labels.keys() >= {*rivals, *only}:
        raise UsageError(f"Those cannot be compared. In {name}, these hold single figures: {' '.join(sorted(labels))}.")
    margins = [margin for margin in margins if not _is_average(margin.ours.cell, by_column)] or margins
    against = ("the best of " if rivals[1:] else "") + ", ".join(labels[rival] for rival in rivals)
    scope = f"{len(margins)} {'chosen ' * bool(only)}{'rows' if by_column else 'columns'} that have both figures"
    table = dossier.evidence[name].place.split(", ")[0] or "the table"
    passed_over = _passed_over(dossier, name, subject, {margin.ours.cell.id for margin in margins})
    rest = f" Not counted: {', '.join(passed_over).rstrip('.')}." if passed_over and not only else ""
    return computed(
        "-".join(["tally", *re.findall(r"[a-z0-9]+", asked[0].lower())]),
        f"In {table}, {labels[subject]} against {against}, over {scope}: {_counts(margins)}.{rest}",
        formula="count of the differences by sign",
        inputs=tuple(f"{name.rpartition('.')[0]}.{v.cell.id}" for m in margins for v in (m.ours, m.theirs)),
    )


def _is_average(cell: Cell, by_column: bool) -> bool:
    """An average repeats the scores beside it, so it is counted only where it stands alone."""
    return any(map(is_average, (cell.row_headers if by_column else cell.column_headers)[-2:]))


def _values(dossier: Dossier, name: str) -> list[_Value]:
    """Where the table's scores were read, only those: a row of model sizes is no win or loss."""
    alias, locator, in_cell = parse_id(name)
    holding = dossier.holding(alias)
    table: Table | None = next((t for t in holding.document.tables if t.id == locator), None) if holding else None
    if table is None or in_cell:
        raise UsageError("That is no table's id.")
    directions = {s.evidence: s.higher_is_better for s in dossier.scores if parse_id(s.evidence).whole == name}
    return [
        _Value(cell, figures[0].value, directions.get(f"{alias}.{cell.id}"))
        for cell in table.cells()
        if len(figures := find_quantities(f" {cell.text.partition('±')[0]}")) == 1
        and (not directions or f"{alias}.{cell.id}" in directions)
    ]


def _passed_over(dossier: Dossier, name: str, subject: str, counted: set[str]) -> list[str]:
    """The lines in which the subject has a figure that was not compared."""
    alias, locator, _ = parse_id(name)
    tables = (t for held in dossier.holdings if held.alias == alias for t in held.document.tables if t.id == locator)
    return [
        " ".join(cell.row_headers[-2:] if subject.startswith("c") else cell.column_headers)
        for cell in next(tables).cells()
        if subject in (f"r{cell.row}", f"c{cell.column}") and cell.id not in counted and find_quantities(cell.text)
    ]


def _best(values: list[_Value]) -> _Value:
    return max(values, key=lambda value: -value.number if value.higher_is_better is False else value.number)


def _counts(margins: list[_Margin]) -> str:
    """A line with no known direction is only higher or lower, so it is counted apart."""
    directed = [margin for margin in margins if margin.ours.higher_is_better is not None]
    undirected = [margin for margin in margins if margin.ours.higher_is_better is None]
    groups = {
        "ahead": [margin for margin in directed if margin.lead > 0],
        "behind": [margin for margin in directed if margin.lead < 0],
        "higher": [margin for margin in undirected if margin.lead > 0],
        "lower": [margin for margin in undirected if margin.lead < 0],
        "level": [margin for margin in margins if margin.lead == 0],
    }
    return "; ".join(
        f"{outcome} in {len(group)} ({', '.join(f'{m.label} {m.difference:+g}' if m.lead else m.label for m in group)})"
        for outcome, group in groups.items()
        if group
    )
