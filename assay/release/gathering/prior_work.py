"""Resolves the names of earlier techniques and benchmarks to their papers. No paper is better than a wrong one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from assay.context import Context
from assay.documents.model import Document, Passage, Reference
from assay.errors import FetchError, TransientError
from assay.evidence.dossier import Dossier, Holding
from assay.release.gathering.citations import (
    Name,
    cited_for,
    mentions,
    plain,
    read_name,
    same_title,
    times_cited,
)
from assay.release.gathering.model import Gathered
from assay.release.gathering.origins import bears_out, originates
from assay.sources import arxiv
from assay.sources.arxiv import Record
from assay.sources.http import Fetcher
from assay.sources.privacy import WithheldError

MOST_SEARCHES = 6
"""In one call. arXiv allows one request in three seconds."""
TITLES_A_SEARCH = 8
MOST_AUTHORS_SHOWN = 8


def prior_work(context: Context, dossier: Dossier, names: Iterable[str]) -> Gathered:
    """`origins` maps each resolved name, as given, to the alias of its record."""
    own = dossier.about(dossier.model_id, "paper", "card") or [h for h in dossier.holdings if h.role == "paper"]
    ours, earlier = [h.document for h in own], [h.document for h in dossier.about(dossier.predecessor_id, "paper")]
    parsed = {given: read_name(given, [*ours, *earlier]) for given in names if plain(given)}
    cited = {given: ref for given, name in parsed.items() if (ref := cited_for(name, ours) or cited_for(name, earlier))}
    published = [holding.source.published for holding in own if holding.source.published]
    finder = _Finder(context.fetcher, max(published, default=date.max))
    finder.by_id(cited)
    finder.by_title({given: ref for given, ref in cited.items() if ref.title and given not in finder.found})
    for given, record in list(finder.found.items()):
        if not bears_out(record, parsed[given], times_cited(parsed[given], cited[given], [*ours, *earlier])):
            del finder.found[given]
    # Where the sources cite a paper that is not on arXiv, a search for a short name finds only its namesakes.
    unresolved = {given: name for given, name in parsed.items() if given not in finder.found}
    finder.by_name({given: name for given, name in unresolved.items() if given not in cited or name.long})

    own_ids = {holding.source.arxiv_id for holding in own}
    found = {given: finder.found[given] for given in parsed if given in finder.found}
    holdings = {record.id: _holding(context, record) for record in found.values() if record.id not in own_ids}
    if finder.failures and not holdings:
        raise FetchError(finder.failures[0])
    unknown = [given for given in parsed if given not in found and given not in finder.unsearched]
    notes = [f"No paper on arXiv could be confirmed as the origin of: {'; '.join(unknown)}."] * bool(unknown)
    notes += [f"arXiv was not searched for: {'; '.join(dict.fromkeys(finder.unsearched))}."] * bool(finder.unsearched)
    return Gathered(
        holdings=list(holdings.values()),
        origins={given: holdings[record.id].alias for given, record in found.items() if record.id in holdings},
        notes=notes,
        failures=finder.failures,
    )


@dataclass
class _Finder:
    fetcher: Fetcher
    latest: date
    """Earlier work is no later than the release's own sources."""
    found: dict[str, Record] = field(default_factory=dict)
    unsearched: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    searches: int = 0

    def by_id(self, cited: dict[str, Reference]) -> None:
        """A bibliography may give a real id that is another paper's."""
        records = arxiv.resolve(self.fetcher, [ref.arxiv_id for ref in cited.values() if ref.arxiv_id])
        for given, reference in cited.items():
            if (record := records.get(reference.arxiv_id or "")) and _is_the_entry(record, reference):
                self.found[given] = record

    def by_title(self, cited: dict[str, Reference]) -> None:
        waiting = list(cited)
        for start in range(0, len(waiting), TITLES_A_SEARCH):
            batch = waiting[start : start + TITLES_A_SEARCH]
            records = self._search(batch, [arxiv.phrase("ti", cited[given].title) for given in batch])
            for given in batch:
                if record := next((r for r in records if same_title(r.title, cited[given].title)), None):
                    self.found[given] = record

    def by_name(self, names: dict[str, Name]) -> None:
        for given, name in names.items():
            terms = [arxiv.phrase("ti", form) for form in name.forms] + [arxiv.phrase("abs", name.forms[0])]
            records = [r for r in self._search([given], terms) if r.published <= self.latest and originates(r, name)]
            # Unrelated papers share short names, so a short name alone must fit only one.
            if len(records) == 1 or (records and name.long):
                self.found[given] = min(records, key=lambda record: record.published)

    def _search(self, names: list[str], terms: list[str]) -> list[Record]:
        if self.searches < MOST_SEARCHES and not self.failures:
            self.searches += 1
            try:
                return arxiv.search(self.fetcher, " OR ".join(dict.fromkeys(filter(None, terms))), most=50)
            except WithheldError:
                pass
            except TransientError as error:
                self.failures.append(str(error))
        self.unsearched += names
        return []


def _is_the_entry(record: Record, reference: Reference) -> bool:
    if not reference.title or same_title(record.title, reference.title) or mentions(reference.text, record.title):
        return True
    # A paper may be renamed between versions, and keeps its authors.
    shared = set(plain(record.title).split()) & set(plain(reference.title).split())
    return len(shared) > 1 and any(mentions(reference.text, author.split()[-1]) for author in record.authors[:1])


def _holding(context: Context, record: Record) -> Holding:
    authors = ", ".join(record.authors[:MOST_AUTHORS_SHOWN]) + " et al." * (len(record.authors) > MOST_AUTHORS_SHOWN)
    entry = f"“{record.title}” by {authors or 'unnamed authors'} ({record.published.year}), arXiv:{record.id}."
    passages = [Passage(id="1", order=1, text=entry), Passage(id="2", order=2, kind="abstract", text=record.abstract)]
    return Holding(
        alias=f"ref-{record.id.replace('/', '-')}",
        role="record",
        source=arxiv.keep_record(context.store, record),
        document=Document(title=record.title, authors=list(record.authors), passages=[p for p in passages if p.text]),
    )
