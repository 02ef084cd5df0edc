"""Finds a release's own reports. It may have none, or several."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from assay.documents.papers import load_paper
from assay.documents.text import decode
from assay.errors import FetchError, NotFoundError, UnreadableError, UsageError
from assay.release.papers.leads import (
    REPORT_WORDS,
    Lead,
    card_leads,
    cited_titles,
    code_repos,
    is_relative,
    looks_like_report,
    relative_path,
)
from assay.release.papers.ownership import (
    OWN,
    Paper,
    is_own_hit,
    naming,
    presented_points,
    same_title,
    unrelated_titles,
)
from assay.release.repos import Repo
from assay.sources import arxiv, github
from assay.sources.http import Fetcher
from assay.sources.model_names import parse_name
from assay.sources.privacy import WithheldError
from assay.sources.search import search_web
from assay.sources.source import Source
from assay.store.memo import get_blob

MOST_PAPERS = 3
MOST_PDFS_OPENED = 4
OPENING_PASSAGES = 10
_SAFETY_REPORT = re.compile(r"system[-_ ]?card|safety", re.I)


def same_paper(first: Source, second: Source) -> bool:
    same_id = first.arxiv_id is not None and first.arxiv_id == second.arxiv_id
    return same_id or first.sha256 == second.sha256 or same_title(first.title, second.title)


class PaperHunt:
    """Looks in the surest and cheapest places first, and stops at the first that yields."""

    def __init__(self, fetcher: Fetcher, repo: Repo, given: list[Source], most: int = MOST_PAPERS) -> None:
        self._fetcher, self._repo, self._most = fetcher.about(repo), repo, most + len(given)
        self._card = repo.read_card(fetcher.store)
        text = decode(get_blob(fetcher.store, repo.card.sha256)) if repo.card else ""
        self._leads, self._titles = card_leads(repo, self._card, text), cited_titles(self._card)
        self._tried: set[str] = set()
        self._pdfs_left = MOST_PDFS_OPENED
        self._known_of = False
        self._faults: list[str] = []
        self.papers = list(given)
        self.notes: list[str] = []
        self.failure: str | None = None
        """Set when a fault may have hidden a report."""

    def run(self) -> "PaperHunt":
        self._attempt(self._cited_on_arxiv)
        for place in (self._searched_on_arxiv, self._linked_pdfs, self._on_github, self._on_the_web):
            if not self.papers:
                self._attempt(place)
        for lead in self._leads:
            if not lead.on_arxiv and _SAFETY_REPORT.search(f"{lead.title} {lead.target}"):
                self._open_pdf(lead)
        if self.papers:
            self.notes += [
                f"A further report of {self._repo.id} may have been missed. {fault}" for fault in self._faults[:1]
            ]
        elif self._faults:
            self.failure = self._faults[0]
        elif self._repo.privacy and not self._known_of:
            self.notes.append(f"No report of {self._repo.id} was identified among its files or its arXiv ids.")
        elif not self._known_of:
            self.notes.append(f"No paper that was looked at could be identified as the report of {self._repo.id}.")
        return self

    def _attempt(self, place: Callable[[], None]) -> None:
        try:
            place()
        except WithheldError:
            pass  # the scope says what was not looked up
        except FetchError as error:
            self._faults.append(str(error))

    def _cited_on_arxiv(self) -> None:
        leads = [lead for lead in self._leads if lead.on_arxiv]
        records: dict[str, arxiv.Record] = {}
        try:
            records = arxiv.resolve(self._fetcher, [lead.target for lead in leads])
        except FetchError as error:  # the card's own titles must do
            self._faults.append(str(error))
        points: dict[str, int] = {}
        for lead in leads:
            record = records.get(lead.target)
            if record and lead.citation_rank is not None and unrelated_titles(lead.title, record.title):
                self.notes.append(f"The card of {self._repo.id} cites arXiv {record.id} under another paper's title.")
                continue
            paper = _described(record) if record else Paper(lead.title, published=arxiv.month_of(lead.target))
            points[lead.target] = presented_points(self._repo, lead, paper)
        for arxiv_id in sorted(points, key=lambda arxiv_id: -points[arxiv_id]):
            if points[arxiv_id] >= OWN:
                self._take(arxiv_id, records.get(arxiv_id))

    def _searched_on_arxiv(self) -> None:
        phrases = dict.fromkeys(arxiv.phrase("ti", text) for text in [self._short_name(), *self._titles[:1]])
        self._take_best(arxiv.search(self._fetcher, " OR ".join(filter(None, phrases)), most=25))

    def _linked_pdfs(self) -> None:
        for lead in self._leads:
            if not lead.on_arxiv:
                self._open_pdf(lead)

    def _on_github(self) -> None:
        for place in code_repos(self._repo, self._card):
            try:
                files = github.list_folder(self._fetcher, place)
            except NotFoundError:
                continue
            for file in files:
                if looks_like_report(file.path, self._repo):
                    self._open_pdf(Lead(file.url, presented=True))

    def _on_the_web(self) -> None:
        """Only hits on arXiv, or on the makers' own Hub and GitHub pages, can be told to be theirs."""
        try:
            hits = search_web(self._fetcher, f"{self._repo.organisation} {self._short_name()} technical report")
        except WithheldError:
            raise
        except (FetchError, NotFoundError) as error:
            self.notes.append(f"Web search was not available. {error}")
            return
        ids = [arxiv_id for hit in hits for arxiv_id in arxiv.arxiv_ids_in(hit.url)]
        self._take_best(arxiv.resolve(self._fetcher, ids).values())
        owners = {self._repo.organisation, *(place.owner for place in code_repos(self._repo, self._card))}
        homes = tuple(
            f"https://{host}/{owner}/".lower() for host in ("github.com", "huggingface.co") for owner in owners
        )
        for hit in hits:
            if not self.papers and hit.url.lower().startswith(homes) and looks_like_report(hit.url, self._repo):
                self._open_pdf(Lead(hit.url))

    def _short_name(self) -> str:
        """As a title would have it: up to the version, or else up to the size."""
        name = self._repo.name
        head = re.match(r".*?\d+(?:\.\d+)*(?![\d.]*[bBmM])" if parse_name(name).version else r"(?:(?![-_]\d).)+", name)
        return head[0] if head else name

    def _open_pdf(self, lead: Lead) -> None:
        """A PDF's title is known only once it is read, so unlikely ones are left unopened."""
        file = relative_path(lead.target).rpartition("/")[2]
        label = naming(lead.title, self._repo.id)
        likely = lead.presented or label in ("exact", "within") or looks_like_report(file, self._repo)
        if label == "relative" or not likely:
            return
        for target in self._places(lead.target):
            if target in self._tried or not self._pdfs_left or len(self.papers) >= self._most:
                return
            self._tried.add(target)
            absence = f"A PDF that the card links, {target}, is not available. It may be about another model."
            with self._noting(absence=absence * (lead.presented and not is_relative(lead.target))):
                source, document = load_paper(
                    self._fetcher, target, trusted=bool(self._repo.folder) and is_relative(target)
                )
                self._pdfs_left -= 1
                opening = " ".join(passage.text for passage in document.passages[:OPENING_PASSAGES])
                paper = Paper(source.title or lead.title, source.authors, abstract=opening)
                cited = next((rank for rank, t in enumerate(self._titles) if same_title(t, paper.title)), None)
                presented = lead.presented or bool(REPORT_WORDS.search(lead.title))
                if presented_points(self._repo, Lead(target, presented=presented, citation_rank=cited), paper) >= OWN:
                    self._add(source)
                return

    def _places(self, target: str) -> list[str]:
        """A card copied from GitHub keeps its relative links, which then lead nowhere on the Hub."""
        if not is_relative(target):
            return [f"https:{target}" if target.startswith("//") else target]
        path = relative_path(target)
        if path in self._repo.files:
            return [str(self._repo.folder / path) if self._repo.folder else self._repo.file_url(path)]
        return [] if ".." in path else [place.at(path).url for place in code_repos(self._repo, self._card)]

    def _take_best(self, hits: Iterable[arxiv.Record]) -> None:
        """Only one, since the makers did not point to any."""
        own = [record for record in hits if is_own_hit(self._repo, _described(record), self._titles)]
        for record in sorted(own, key=lambda hit: -presented_points(self._repo, Lead(hit.id), _described(hit))):
            if not self.papers:
                self._take(record.id, record)

    def _take(self, arxiv_id: str, record: arxiv.Record | None) -> None:
        held = any(p.arxiv_id == arxiv_id or (record and same_title(p.title, record.title)) for p in self.papers)
        if held or arxiv_id in self._tried or len(self.papers) >= self._most:
            return
        self._tried.add(arxiv_id)
        absence = f"The text of arXiv {arxiv_id} is not available, so it is not known what it says of {self._repo.id}."
        with self._noting(absence=absence):
            self._add(load_paper(self._fetcher, arxiv_id, record=record, trusted=False)[0])

    def _add(self, source: Source) -> None:
        if not any(same_paper(source, paper) for paper in self.papers):
            self.papers.append(source)

    @contextmanager
    def _noting(self, *, absence: str) -> Iterator[None]:
        try:
            yield
        except WithheldError as error:
            self.notes.append(f"A PDF that the card links was not opened. {error}")
        except FetchError as error:
            self._faults.append(str(error))
        except (NotFoundError, UsageError):
            if absence:
                self._known_of = True
                self.notes.append(absence)
        except UnreadableError as error:
            self.notes.append(str(error))


def _described(record: arxiv.Record) -> Paper:
    return Paper(record.title, record.authors, record.published, record.abstract)
