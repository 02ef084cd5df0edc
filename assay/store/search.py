"""Full-text search over the stored reports and their sources."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import text
from sqlmodel import Session, col, select

from assay.errors import UsageError
from assay.store.database import Store
from assay.store.tables import CatalogueRow, PassageRow, SourceRow

Within = Literal["report", "source"]

MARK, UNMARK = "\x02", "\x03"
MOST_FROM_ONE = 3
MOST_RANKED = 1000
"""Of more matches than this only the newest are ranked, so that a search does not slow down as the store grows."""
MOST_TERMS = 40
_TERM = re.compile(r'"([^"]*)"|(\S+)')
# Ranking favours short texts, which would put `sliding_window: null` before every passage on sliding windows.
_FULLNESS = "CASE WHEN length(p.text) < 200 THEN length(p.text) / 200.0 ELSE 1 END"
_SHELF = ":within IN ('', CASE WHEN p.owner LIKE 'report:%' THEN 'report' ELSE 'source' END)"


@dataclass(frozen=True)
class _Dialect:
    """In each statement, `{query}` stands for the terms joined by `both` and `either`."""

    term: str
    both: str
    either: str
    matches: str
    newest: str
    cost: str
    excerpt: str


_DIALECTS = {
    "sqlite": _Dialect(
        term="""'"' || :{name} || '"'""",
        both=" || ') AND (' || ",
        either=" || ' OR ' || ",
        matches="""passages_fts JOIN passages p ON p.id = passages_fts.rowid
            WHERE passages_fts MATCH '(' || {query} || ')'""",
        newest="passages_fts.rowid DESC",
        cost="bm25(passages_fts)",
        excerpt="snippet(passages_fts, 0, :mark, :unmark, '…', 40)",
    ),
    "postgresql": _Dialect(
        term="phraseto_tsquery('english', :{name})",
        both=") && (",
        either=" || ",
        matches="passages p WHERE to_tsvector('english', p.text) @@ (({query}))",
        newest="p.id DESC",
        cost="-ts_rank(to_tsvector('english', p.text), ({query}), 1)",
        excerpt="""ts_headline('english', p.text, ({query}),
            'MaxWords=40, MinWords=25, StartSel=' || :mark || ', StopSel=' || :unmark)""",
    ),
}


class Hit(BaseModel):
    kind: Within
    title: str
    location: str
    """A report's folder, or a source's address."""
    place: str
    excerpt: str
    """The words that matched stand between MARK and UNMARK."""
    has_every_word: bool
    run_id: str | None = None
    """A report's."""
    sha256: str | None = None
    """A source's."""
    locator: str


def search(store: Store, query: str, most: int = 20, within: Within | None = None) -> list[Hit]:
    """Passages that hold every word, best first, or if there is none, the best of those that hold some.

    Words in double quotes must stand together.
    """
    terms = _terms(query)
    with store.read() as session:
        index = _Index(session, _DIALECTS[store.engine.dialect.name], terms, within)
        wanted = [[term] for term in terms]
        best = index.best(wanted, most)
        has_every_word = bool(best)
        if not best and (rarest := index.rarest()):
            wanted = [rarest] if len(rarest) == len(terms) else [rarest, terms]
            best = index.best(wanted, most)
        return [_hit(session, passage, index.excerpt(wanted, passage), has_every_word) for passage in best]


class _Index:
    """Queries for passages that hold one term of each group. Terms are bound values, so none is an operator."""

    def __init__(self, session: Session, dialect: _Dialect, terms: list[str], within: Within | None) -> None:
        self._connection, self._sql = session.connection(), dialect
        self._names = {term: f"term{number}" for number, term in enumerate(terms)}
        self._values: dict[str, object] = {name: term for term, name in self._names.items()}
        self._values |= {"within": within or "", "ranked": MOST_RANKED, "mark": MARK, "unmark": UNMARK}

    def best(self, groups: list[list[str]], most: int) -> list[int]:
        statement = f"""WITH matching AS MATERIALIZED (
                SELECT p.id, p.owner, {self._sql.cost} * {_FULLNESS} AS cost FROM {self._sql.matches} AND {_SHELF}
                ORDER BY {self._sql.newest} LIMIT :ranked)
            SELECT id FROM (
                SELECT id, cost, row_number() OVER (PARTITION BY owner ORDER BY cost, id) AS place FROM matching
            ) placed WHERE place <= :each ORDER BY cost, id LIMIT :most"""
        return [int(found) for found in self._run(statement, groups, each=MOST_FROM_ONE, most=most)]

    def rarest(self) -> list[str]:
        """The terms that say most: as many of the rarest as can have all their passages ranked, and at least one."""
        statement = f"SELECT count(*) FROM (SELECT 1 FROM {self._sql.matches} AND {_SHELF} LIMIT :ranked) counted"
        counts = {term: int(self._run(statement, [[term]])[0]) for term in self._names}
        present = sorted((term for term in counts if counts[term]), key=counts.__getitem__)
        totals = accumulate(counts[term] for term in present)
        return [term for term, total in zip(present, totals, strict=True) if total <= MOST_RANKED]

    def excerpt(self, groups: list[list[str]], passage: int) -> str:
        statement = f"SELECT {self._sql.excerpt} FROM {self._sql.matches} AND p.id = :id"
        return " ".join(self._run(statement, groups, id=passage)[0].split())

    def _run(self, statement: str, groups: list[list[str]], **values: int) -> list[str]:
        alternatives = ([self._sql.term.format(name=self._names[term]) for term in group] for group in groups)
        query = self._sql.both.join(map(self._sql.either.join, alternatives))
        rows = self._connection.execute(text(statement.format(query=query)), {**self._values, **values})
        return [str(value) for value in rows.scalars()]


def _terms(query: str) -> list[str]:
    terms = [re.sub(r'["\x00-\x1f\ud800-\udfff]', " ", phrase or word) for phrase, word in _TERM.findall(query)]
    if not (terms := [term for term in dict.fromkeys(terms) if any(map(str.isalnum, term))]):
        raise UsageError("Give at least one word to search for.")
    if len(terms) > MOST_TERMS:
        raise UsageError(f"Search for at most {MOST_TERMS} words at a time.")
    return terms


def _hit(session: Session, passage_id: int, excerpt: str, has_every_word: bool) -> Hit:
    passage = session.get_one(PassageRow, passage_id)
    hit = Hit(
        kind="source",
        title="",
        location="",
        place=passage.place,
        excerpt=excerpt,
        has_every_word=has_every_word,
        locator=passage.locator,
    )
    if passage.owner.startswith("report:"):
        hit.kind, hit.location = "report", passage.owner.removeprefix("report:")
        if report := session.get(CatalogueRow, hit.location):
            hit.title, hit.run_id = report.title, report.run_id
    else:
        hit.sha256 = passage.owner
        copies = select(SourceRow).where(SourceRow.sha256 == passage.owner).order_by(col(SourceRow.url))
        if source := session.exec(copies).first():
            hit.title, hit.location = source.title or source.url, source.url
    return hit
