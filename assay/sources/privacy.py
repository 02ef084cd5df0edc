"""Keeps what a run read in a private repo or a local file from every host but its own.

No list of secret words could be complete, so the rule is about where a request came from, not what it says. Once a
run has read something private, any request may have been made from it, and is withheld unless it goes to that thing's
own host or names a public work by its id alone. Code that knows better says so with `Fetcher.about`.
"""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import httpx

from assay.errors import NotFoundError
from assay.sources.addresses import ARXIV_HOST, ARXIV_ID, HUB_HOST, site_of
from assay.store.journal import Entry, Journal, Topic
from assay.store.memo import fingerprint

_PAPER_ROUTES = ("abs", "src", "html", "pdf")
_PAPER_ID = re.compile(rf"(?:{ARXIV_ID})(?:v\d+)?")


@dataclass(frozen=True)
class Private:
    """Something that was read, and that the public cannot read."""

    name: str
    site: str | None = None
    """Its own host, which knows it already. A local file has none."""

    def __str__(self) -> str:
        return f"{self.name} is {'private' if self.site else 'on this machine'}"


class Origin(Protocol):
    """What a request may be made from: a repo, or a source."""

    @property
    def privacy(self) -> Private | None: ...


class WithheldError(NotFoundError):
    """The request was never sent, so nothing is known of whether the thing exists."""

    def __init__(self, private: Private, site: str) -> None:
        super().__init__(f"{private}, so nothing from it is sent to {site}.")


class PrivacyGuard:
    """What one run has read that is private, and the Hub repos that it may name. Safe to share between threads.

    With a journal, it also goes by what the run's other processes have read.
    """

    def __init__(self, journal: Journal | None = None) -> None:
        self._journal = journal
        self._held: set[Private] = set()
        self._cited: set[str] = set()
        self._lock = threading.Lock()

    def hold(self, private: Private | None) -> None:
        with self._lock:
            if private and private not in self._held:
                self._share("private", name=private.name, site=private.site)
                self._held.add(private)

    def cite(self, model_ids: Iterable[str]) -> None:
        """For ids that the Hub gave, or that a card cites. A guessed id may spell a private name."""
        with self._lock:
            if new := {model_id.lower() for model_id in model_ids} - self._cited:
                self._share("cited", ids=sorted(new))
                self._cited |= new

    def check(self, address: httpx.URL, made_from: Iterable[Private] | None = None) -> None:
        """Raises WithheldError if the request may not be sent. It is made from all that is held, unless told."""
        site = site_of(address)
        with self._lock:
            self._held.update(Private(**entry) for entry in self._shared("private"))
            foreign = [one for one in (self._held if made_from is None else made_from) if one.site != site]
            if not foreign or _names_only_papers(address):
                return
            self._cited.update(model_id for entry in self._shared("cited") for model_id in entry["ids"])
            if not self._names_only_a_cited_repo(address):
                raise WithheldError(min(foreign, key=str), site)

    def _share(self, topic: Topic, **entry: object) -> None:
        if self._journal:
            self._journal.write(topic, fingerprint(entry), **entry)

    def _shared(self, topic: Topic) -> list[Entry]:
        return self._journal.entries(topic) if self._journal else []

    def _names_only_a_cited_repo(self, address: httpx.URL) -> bool:
        if address.host != HUB_HOST or "search" in address.params:
            return False
        path = address.path.lower()
        if path == "/api/models":
            owner = f"{address.params.get('author', '').lower()}/"
            return any(model_id.startswith(owner) for model_id in self._cited)
        steps = path.removeprefix("/api/models").strip("/").split("/")
        return "/".join(steps[:2]) in self._cited or steps[0] in self._cited


def _names_only_papers(address: httpx.URL) -> bool:
    """An arXiv id is a number, so it can tell a host which paper is read, and nothing more."""
    if address.host != ARXIV_HOST:
        return False
    route, _, rest = address.path.strip("/").partition("/")
    if route in _PAPER_ROUTES:
        return not address.query and bool(_PAPER_ID.fullmatch(rest))
    ids = address.params.get("id_list", "").split(",")
    is_search = bool(address.params.get("search_query"))
    return address.path == "/api/query" and not is_search and all(map(_PAPER_ID.fullmatch, ids))
