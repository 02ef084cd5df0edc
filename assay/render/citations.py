"""Numbers a report's sources, the places cited in each, and its calculations. `marks` words them for a reader."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase

from assay.documents.model import Table
from assay.evidence.dossier import Dossier
from assay.evidence.ids import parse_id
from assay.evidence.model import Claim, Evidence
from assay.evidence.report import Block, Bullets, Grid, Paragraph, Report, cited_by, claim_groups
from assay.render import grids
from assay.sources.source import Source

RANGE = re.compile(r"(?P<first>(?P<source>\d+|c)[a-z\d]+)[–-](?P<last>[a-z]+|\d+)")
ALL_KEYS = "*"


@dataclass(eq=False)
class Place:
    """What one label stands for: a passage, cell or calculation, or for a grid a whole table or config."""

    label: str
    """`3b` is the second place cited in the third source, and `c4` the fourth calculation."""
    source: int
    """0 for a calculation."""
    serial: int
    evidence: Evidence
    whole: bool = False
    inputs: list["Place"] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Reference:
    number: int
    source: Source
    places: list[Place]


@dataclass(eq=False)
class GridMarks:
    """Each marker stands as high as it can: on the caption, a column's head, a group, a row or its cell."""

    caption: list[Place]
    columns: dict[int, list[Place]]
    cells: dict[tuple[int, int], list[Place]]


class Citations:
    """With `earlier`, the report as first published, labels stay what they were there, whatever was edited since."""

    def __init__(self, report: Report, earlier: Report | None = None) -> None:
        self._places: dict[str, Place] = {}
        self._numbers: dict[str, int] = {}
        self._sources: dict[int, Source] = {}
        self._serials: Counter[int] = Counter()
        self._used: set[str] = set()
        for version in filter(None, (earlier, report)):
            self.report = version
            self._used.clear()
            for section in version.sections:
                for block in section.blocks:
                    self._register(block)

    @property
    def references(self) -> list[Reference]:
        numbered = self._sources.items()
        return [Reference(number, source, places) for number, source in numbered if (places := self._listed(number))]

    @property
    def calculations(self) -> list[Place]:
        return self._listed(0)

    @property
    def every_place(self) -> list[Place]:
        return list(self._places.values())

    def labelled(self, label: str) -> list[Place]:
        """The place with this label, or those in a range such as `c3–9`."""
        by_label = {place.label: place for place in self._places.values()}
        span = RANGE.fullmatch(label)
        first, last = map(by_label.get, (span["first"], span["source"] + span["last"]) if span else (label, label))
        if not first or not last:
            return []
        return [p for p in by_label.values() if p.source == first.source and first.serial <= p.serial <= last.serial]

    def places(self, ids: Iterable[str], whole: bool = False) -> list[Place]:
        """In label order. With `whole`, a cell counts as its table and a key as its config."""
        ids = [part for name in ids for part in self._unwrapped(name)] if whole else ids
        found = {place.label: place for name in ids if (place := self._place(name, whole))}
        return sorted(found.values(), key=lambda place: (not place.source, place.source, place.serial))

    def sentences(self, claims: Sequence[Claim]) -> list[list[Place]]:
        """Each sentence's markers. A run of sentences with the same ones shows them once, at its end."""
        cited = [self.places(claim.evidence) for claim in claims]
        return [
            [] if places == following else places for places, following in zip(cited, [*cited[1:], []], strict=False)
        ]

    def grid(self, grid: Grid) -> GridMarks:
        whole = grid.layout == "table"
        marks = GridMarks(self.places(grid.evidence, whole), {}, {})
        cells = {
            (row, column): [place for place in self.places(entry.evidence, whole) if place not in marks.caption]
            for row, entries in enumerate(grid.rows)
            for column, entry in enumerate(entries)
        }
        marks.cells = {position: places for position, places in cells.items() if places}
        if whole:
            _lift(marks, grid)
        return marks

    def _register(self, block: Block) -> None:
        if isinstance(block, Grid):
            # Down each column, so that a column's calculations get consecutive numbers.
            width = max(map(len, block.rows), default=0)
            entries = [row[column] for column in range(width) for row in block.rows if column < len(row)]
            self.places([*block.evidence, *(name for e in entries for name in e.evidence)], block.layout == "table")
        elif isinstance(block, Paragraph | Bullets):
            for group in claim_groups(block):
                self.sentences(group)
        else:
            self.places(cited_by(block))

    def _unwrapped(self, name: str) -> Sequence[str]:
        """A computed value without a formula only restates its inputs, so a table cites those."""
        evidence = self.report.evidence.get(name)
        restates = evidence and not evidence.formula and any(other in self.report.evidence for other in evidence.inputs)
        return evidence.inputs if evidence and restates else [name]

    def _place(self, name: str, whole: bool) -> Place | None:
        evidence = self.report.evidence.get(name)
        if not evidence or (evidence.kind != "computed" and evidence.source not in self.report.sources):
            return None
        key = _whole_key(evidence) if whole else name
        if key not in self._places:
            number = 0 if evidence.kind == "computed" else self._number(evidence.source or "")
            self._serials[number] += 1
            serial = self._serials[number]
            label = f"{number}{_letters(serial)}" if number else f"c{serial}"
            self._places[key] = Place(label, number, serial, evidence, whole=key != name)
        place = self._places[key]
        if key not in self._used:
            self._used.add(key)
            inputs = [other for other in evidence.inputs if other != name]
            place.inputs = self.places(inputs, whole=True)
        return place

    def _number(self, alias: str) -> int:
        """A paper is one source, even if both its text and its record are held."""
        source = self.report.sources[alias]
        number = self._numbers.setdefault(source.arxiv_id or alias, len(self._numbers) + 1)
        self._sources.setdefault(number, source)
        return number

    def _listed(self, source: int) -> list[Place]:
        return [place for key, place in self._places.items() if place.source == source and key in self._used]


def _whole_key(evidence: Evidence) -> str:
    if evidence.kind == "config":
        return f"{evidence.source}.{ALL_KEYS}"
    return table_of(evidence) or evidence.id


def _lift(marks: GridMarks, grid: Grid) -> None:
    """Moves markers up from the cells wherever that leaves no doubt about where a figure is from."""
    quoted = {place for places in marks.cells.values() for place in places if place.source}
    if len(quoted) == 1 and not any(place.source for place in marks.caption):
        marks.caption += quoted
        marks.cells = {at: kept for at, places in marks.cells.items() if (kept := [p for p in places if not p.source])}
    for column in range(len(grid.header)):
        if places := _take(marks, [at for at in marks.cells if at[1] == column]):
            marks.columns[column] = places
    repeated = Counter(place for places in marks.columns.values() for place in places if not place.source)
    marks.caption += [place for place, columns in repeated.items() if columns > 1]
    marks.columns = {at: [place for place in places if repeated[place] < 2] for at, places in marks.columns.items()}
    titles = [number for number, row in enumerate(grid.rows) if grids.is_group(grid, row)]
    groups = [range(first, end) for first, end in pairwise([*titles, len(grid.rows)])]
    for rows in [*groups, *(range(number, number + 1) for number in range(len(grid.rows)))]:
        if places := _take(marks, [at for at in marks.cells if at[0] in rows]):
            marks.cells[rows[0], 0] = places


def _take(marks: GridMarks, cells: list[tuple[int, int]]) -> list[Place]:
    """Takes the markers off these cells if all rest on the same. A calculation or a config key names its own row."""
    bases = {tuple(p for p in marks.cells[at] if p.source and p.evidence.kind != "config") for at in cells}
    if len(cells) < 2 or len(bases) > 1:
        return []
    return list(dict.fromkeys(place for at in cells for place in marks.cells.pop(at)))


def _letters(serial: int) -> str:
    rest, index = divmod(serial - 1, 26)
    return (_letters(rest) if rest else "") + ascii_lowercase[index]


def table_of(evidence: Evidence) -> str | None:
    """The evidence id of a cell's table."""
    parsed = parse_id(evidence.id)
    return parsed.whole if evidence.kind == "cell" and parsed.cell else None


def with_evidence(report: Report, dossier: Dossier) -> Report:
    """A copy that carries all that it cites, with the inputs of what is computed and the tables of the cells."""
    evidence: dict[str, Evidence] = {}
    wanted = [name for section in report.sections for block in section.blocks for name in cited_by(block)]
    for name in wanted:
        if name not in evidence and (item := report.evidence.get(name) or dossier.evidence.get(name)):
            evidence[name] = item
            wanted += item.inputs
    aliases = {item.source for item in evidence.values()}
    sources = {holding.alias: holding.source for holding in dossier.holdings if holding.alias in aliases}
    shown = {table_of(item) or item.id for item in evidence.values()}
    tables: dict[str, Table] = {
        name: table
        for holding in dossier.holdings
        for table in holding.document.tables
        if (name := f"{holding.alias}.{table.id}") in shown
    }
    carried = {"evidence": evidence, "sources": sources | report.sources, "tables": tables | report.tables}
    return report.model_copy(update=carried)
