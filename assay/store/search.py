"""Full-text search over the stored reports and their sources."""

import re
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import text
from sqlmodel import Session, col, select

from assay.errors import UsageError
from assay.store.database import Store
from assay.store.tables import ReportRow, SourceRow

Within = Literal["report", "source"]

MARK, UNMARK = "\x02", "\x03"
MOST_FROM_ONE = 3
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_MATCHING = {
    "sqlite": """SELECT p.id, p.owner, bm25(passages_fts) AS cost
        FROM passages_fts JOIN passages p ON p.id = passages_fts.rowid WHERE passages_fts MATCH :query""",
    "postgresql": """SELECT id, owner, -ts_rank(to_tsvector('english', text), asked, 1) AS cost
        FROM passages, websearch_to_tsquery('english', :query) asked WHERE to_tsvector('english', text) @@ asked""",
}
_BEST = """WITH matching AS MATERIALIZED ({matching})
    SELECT id FROM (
        SELECT id, cost, row_number() OVER (PARTITION BY owner ORDER BY cost, id) AS place FROM matching
        WHERE :within IN ('', CASE WHEN owner LIKE 'report:%' THEN 'report' ELSE 'source' END)
    ) ranked WHERE place <= :each ORDER BY cost, id LIMIT :most"""
_EXCERPT = {
    "sqlite": """SELECT p.owner, p.place, snippet(passages_fts, 0, :mark, :unmark, '…', 40)
        FROM passages_fts JOIN passages p ON p.id = passages_fts.rowid
        WHERE passages_fts MATCH :query AND p.id = :id""",
    "postgresql": """SELECT owner, place, ts_headline('english', text, websearch_to_tsquery('english', :query),
        'MaxWords=40, MinWords=25, StartSel=' || :mark || ', StopSel=' || :unmark) FROM passages WHERE id = :id""",
}


class Hit(BaseModel):
    kind: Within
    title: str
    location: str
    """A report's folder, or a source's address."""
    place: str
    excerpt: str
    """The words that matched stand between MARK and UNMARK."""


def search(store: Store, query: str, most: int = 20, within: Within | None = None) -> list[Hit]:
    """Passages that hold every word, best first. Words in double quotes must stand together."""
    dialect = store.engine.dialect.name
    values = {"query": _quoted(query), "mark": MARK, "unmark": UNMARK}
    limits = {"within": within or "", "each": MOST_FROM_ONE, "most": most}
    with store.read() as session:
        run = session.connection().execute
        best = run(text(_BEST.format(matching=_MATCHING[dialect])), values | limits).scalars().all()
        found = [row for passage in best for row in run(text(_EXCERPT[dialect]), values | {"id": passage}).all()]
        return [_hit(session, *row) for row in found]


def _quoted(query: str) -> str:
    """Every term in quotes, so that nothing typed is an operator."""
    terms = [re.sub(r'["\x00-\x1f\ud800-\udfff]', " ", phrase or word) for phrase, word in _TERM.findall(query)]
    if not (terms := [term for term in terms if re.search(r"[^\W_]", term)]):
        raise UsageError("Give at least one word to search for.")
    return " ".join(f'"{term}"' for term in terms)


def _hit(session: Session, owner: str, place: str, excerpt: str) -> Hit:
    excerpt = " ".join(excerpt.split())
    if owner.startswith("report:"):
        folder = owner.removeprefix("report:")
        titles = select(ReportRow.title).where(ReportRow.folder == folder).order_by(col(ReportRow.written_at).desc())
        return Hit(
            kind="report", title=session.exec(titles).first() or "", location=folder, place=place, excerpt=excerpt
        )
    source = session.exec(select(SourceRow).where(SourceRow.sha256 == owner).order_by(SourceRow.url)).first()
    title, url = (source.title, source.url) if source else ("", "")
    return Hit(kind="source", title=title or url, location=url, place=place, excerpt=excerpt)
