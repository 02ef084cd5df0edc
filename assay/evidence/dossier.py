"""The Dossier: all that one run may cite, addressed by evidence id."""

from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel, PrivateAttr

from assay.documents.model import Document, Equation, Figure, Passage, Placed, Table
from assay.evidence.ids import parse_id
from assay.evidence.model import Evidence, EvidenceKind, Score
from assay.evidence.table_labels import TableLabels
from assay.sources.source import Source

# A `record` is the title, authors and abstract of a paper that was not read in full.
Role = Literal["card", "config", "paper", "page", "licence", "docs", "leaderboard", "record", "code"]


class Holding(BaseModel):
    """A source, read, under the alias that its evidence ids start with."""

    alias: str
    """Follows from what the source is, never from when it arrived: `card`, `prev-config`, an arXiv id."""
    role: Role
    subject: str | None = None
    """The id of the model whose own makers published this about it."""
    source: Source
    document: Document
    table_labels: dict[str, TableLabels] = {}
    """For the tables that a model labelled, and whose labels passed the checks. Rules label the others."""

    def evidence(self) -> Iterator[Evidence]:
        """In reading order, each table followed by its cells."""
        trails = {section.id: self.document.trail(section.id) for section in self.document.sections}
        for part in self.document.parts():
            trail = trails.get(part.section or "", [])
            context = " > ".join(section.title for section in trail)
            place = _place(part, f"§{trail[-1].number} {trail[-1].title}".replace("§ ", "§") if trail else "")
            kind, text = _content(part)
            yield self._evidence(part.id, kind, text, place, context)
            if isinstance(part, Table):
                captioned = " > ".join(filter(None, [context, part.caption]))
                for cell in part.cells():
                    text = f"{' / '.join(cell.row_headers)} | {' / '.join(cell.column_headers)}: {cell.text}"
                    yield self._evidence(cell.id, "cell", text, place, captioned)

    def _evidence(self, locator: str, kind: EvidenceKind, text: str, place: str, context: str) -> Evidence:
        name = f"{self.alias}.{locator}"
        return Evidence(id=name, kind=kind, text=text, source=self.alias, locator=locator, place=place, context=context)


class Dossier(BaseModel):
    """Build it, then only read it: `extended` makes a larger one."""

    model_id: str | None = None
    predecessor_id: str | None = None
    holdings: list[Holding] = []
    computed: list[Evidence] = []
    scores: list[Score] = []
    _index: dict[str, Evidence] | None = PrivateAttr(default=None)
    _held: dict[str, list[Evidence]] = PrivateAttr(default_factory=dict)
    """By alias. Listing a holding's evidence is slow, so an extended dossier starts from what is listed here."""

    @property
    def evidence(self) -> dict[str, Evidence]:
        if self._index is None:
            self._held = {h.alias: self._held.get(h.alias) or list(h.evidence()) for h in self.holdings}
            held = [item for items in self._held.values() for item in items]
            self._index = {item.id: item for item in [*held, *self.computed]}
        return self._index

    def whole(self, name: str) -> str:
        """The id of a cell's table. Any other id is its own whole."""
        return parse_id(name).whole

    def holding(self, alias: str | None) -> Holding | None:
        return next((holding for holding in self.holdings if holding.alias == alias), None)

    def about(self, subject: str | None, *roles: Role) -> list[Holding]:
        """What the makers of one model published about it, optionally only in some roles."""
        return [h for h in self.holdings if subject and h.subject == subject and (not roles or h.role in roles)]

    def extended(
        self, holdings: Iterable[Holding] = (), computed: Iterable[Evidence] = (), scores: Iterable[Score] = ()
    ) -> "Dossier":
        """A copy with more in it. Where an alias is taken, the earlier holding stays."""
        by_alias = {holding.alias: holding for holding in self.holdings}
        for holding in holdings:
            by_alias.setdefault(holding.alias, holding)
        larger = Dossier(
            model_id=self.model_id,
            predecessor_id=self.predecessor_id,
            holdings=list(by_alias.values()),
            computed=list({item.id: item for item in [*self.computed, *computed]}.values()),
            scores=list(dict.fromkeys([*self.scores, *scores])),
        )
        larger._held = self._held
        return larger


def table_text(table: Table) -> str:
    """A whole table as plain rows, under its caption and above its notes. Rows are numbered as in its cells' ids."""
    head = [f"| {' | '.join(row)} |" for row in table.header]
    body = [
        f"| {row[0]} |" if index in table.groups else f"r{index + 1} | {' | '.join(row)} |"
        for index, row in enumerate(table.rows)
    ]
    title = ": ".join(filter(None, [table.label, table.caption]))
    return "\n".join(filter(None, [title, *head, *body, *table.notes]))


def _content(part: Passage | Table | Equation | Figure) -> tuple[EvidenceKind, str]:
    match part:
        case Passage(kind="config"):
            return "config", part.text
        case Passage(kind="code"):
            return "code", part.text
        case Passage():
            return "passage", part.text
        case Table():
            return "table", table_text(part)
        case Equation():
            return "equation", part.latex or (f"${part.transcript}$" if part.transcript else part.text)
        case Figure():
            return "figure", ": ".join(filter(None, [part.label, part.caption]))


def _place(part: Placed, section: str) -> str:
    if isinstance(part, Passage) and part.kind == "config":
        return part.id
    name = section
    if isinstance(part, Table | Figure) and part.label:
        name = part.label
    elif isinstance(part, Equation) and part.number:
        name = f"Eq. {part.number}"
    position = f"p. {part.page}" if part.page else f"{part.file or ''} line {part.line}".strip() if part.line else ""
    return ", ".join(filter(None, [name, position]))
