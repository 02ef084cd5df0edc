"""Two checks on a paper's numbers: whether the abstract's recur, and whether leads in tables exceed their spread."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from assay.documents.model import Cell, Table
from assay.evidence.dossier import Holding
from assay.evidence.model import Evidence, computed
from assay.evidence.quantities import find_quantities
from assay.evidence.scores.directions import direction_of, metric_direction, stated_direction

_WITH_SPREAD = re.compile(r"(\d+\.?\d*)\s*_?\(?±\s*(\d*\.?\d+)")
MOST_PLACES = 3
STANDARD_ERRORS = 2


class Headline(BaseModel):
    """A figure in the abstract, and where the same value stands again."""

    figure: str
    stated_in: str
    places: list[str]
    evidence: Evidence


class Gap(BaseModel):
    """For one table with spreads, how many of its comparisons have two best values that lie clearly apart."""

    table: str
    label: str
    comparisons: int
    clear: int
    evidence: Evidence


def headlines(paper: Holding) -> list[Headline]:
    abstract = {f"{paper.alias}.{p.id}" for p in paper.document.passages if p.kind == "abstract"}
    items = [item for item in paper.evidence() if item.kind in ("passage", "table", "figure")]
    body = [(item, find_quantities(item.text)) for item in items if item.id not in abstract]
    body.sort(key=lambda pair: pair[0].kind != "table")
    rows: dict[str, Headline] = {}
    for item in (item for item in items if item.id in abstract):
        for figure in (q for q in find_quantities(item.text) if not (q.is_year or q.spelled or q.text in rows)):
            places = [
                other
                for other, found in body
                if any(q.unit == figure.unit and figure.admits(q.value) and not q.spelled for q in found)
            ][:MOST_PLACES]
            found_in = f"stands again in {'; '.join(p.place for p in places)}" if places else "is printed nowhere else"
            text = f"The abstract's figure {figure.text} {found_in}."
            ids = [place.id for place in places]
            evidence = computed(f"abstract-{len(rows) + 1}", text, inputs=(item.id, *ids))
            rows[figure.text] = Headline(figure=figure.text, stated_in=item.id, places=ids, evidence=evidence)
    return list(rows.values())


def leads(paper: Holding) -> list[Gap]:
    gaps = []
    for table in paper.document.tables:
        bases = Counter(name.partition(" (")[0] for row in table.rows for name in row[:1] if " (" in name)
        rivals: dict[tuple[object, ...], list[Cell]] = {}
        for cell in table.cells():
            rivals.setdefault((cell.column, *cell.column_headers, *_family(cell, bases)), []).append(cell)
        verdicts = [clear for cells in rivals.values() for clear in _is_clear(cells, table)]
        if verdicts:
            name, label = f"{paper.alias}.{table.id}", table.label or table.id
            text = (
                f"In {label}, the best value with a ± spread leads the second best by more than twice their "
                f"combined spread in {sum(verdicts)} of {len(verdicts)} comparisons, "
                "each within one column and family of rows."
            )
            evidence = computed(f"noise-{table.id}", text, inputs=(name,))
            gaps.append(Gap(table=name, label=label, comparisons=len(verdicts), clear=sum(verdicts), evidence=evidence))
    return gaps


def _family(cell: Cell, bases: Counter[str]) -> list[str]:
    """Rows compete under one group title, or when several name one base model, as in `Small (tuned)`."""
    base = "".join(cell.row_headers[-1:]).partition(" (")[0]
    return [*cell.row_headers[:-1], base if bases[base] > 1 else ""]


def _is_clear(column: list[Cell], table: Table) -> Iterator[bool]:
    """Nothing for a column with fewer than two spreads, or whose verdict turns on a direction that is not known."""
    found = sorted((float(m[1]), float(m[2])) for cell in column if (m := _WITH_SPREAD.match(cell.text)))
    if len(found) >= 2:
        ends = {True: [found[-2:]], False: [found[:2]], None: [found[-2:], found[:2]]}[_direction(column[0], table)]
        verdicts = {high[0] - low[0] > STANDARD_ERRORS * math.hypot(low[1], high[1]) for low, high in ends}
        yield from verdicts if len(verdicts) == 1 else ()


def _direction(cell: Cell, table: Table) -> bool | None:
    """Whether higher is better: as the column says, else as its metric or benchmark is known, else by the caption."""
    heads = cell.column_headers[::-1]
    known = [*map(metric_direction, heads), *map(direction_of, heads)]
    answers = [stated_direction(heads), *known, stated_direction([table.caption])]
    return next((answer for answer in answers if answer is not None), None)
