"""The Fetcher: the one way to the network, with the store as its cache.

Absent is not failed. `NotFoundError`: the host said no. `FetchError`: it could not say, and a retry might help.
`UnreadableError`: the answer is past a limit. `WithheldError`: it was not asked, to keep something private.
"""

import copy
import hashlib
import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import httpx
from pydantic import BaseModel

from assay.errors import AssayError, NotFoundError, TransientError, UnreadableError
from assay.settings import Settings
from assay.sources.addresses import shown, web_address
from assay.sources.privacy import Origin, PrivacyGuard, Private
from assay.sources.source import Form, Source, keep_source
from assay.sources.tokens import token_header
from assay.sources.transport import Request, Transport
from assay.store.database import Store
from assay.store.fetches import keep_fetch, recall_fetch
from assay.store.journal import Journal
from assay.store.memo import fingerprint
from assay.store.tables import now

LARGEST_DOWNLOAD = 200 * 2**20
DAY, YEAR = timedelta(days=1), timedelta(days=365)
_ABSENT = "absent"
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class RefusedError(NotFoundError):
    """A definite no, with what is needed to tell which kind."""

    def __init__(self, address: httpx.URL, status: int, headers: Mapping[str, str]) -> None:
        verdict = "does not exist" if status in (404, 410) else "is closed to us"
        super().__init__(f"{shown(address)} {verdict} ({status}).")
        self.status, self.headers = status, headers


@dataclass(frozen=True)
class Fetched:
    url: str
    """The public address that was asked for."""
    content: bytes
    headers: Mapping[str, str]
    """A few, in lower case; `next` is the public address of a listing's next page."""
    fetched_at: datetime

    def json(self) -> Any:
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            raise UnreadableError(f"{shown(httpx.URL(self.url))} is not JSON.") from None


class Asked(BaseModel):
    """A request whose answer may change, and what a run was told."""

    address: str
    limit: int
    headers: dict[str, str]
    byte_range: tuple[int, int] | None
    trusted: bool
    told: str
    kept_until: datetime | None
    """Until then the cache gives the same answer. None: the host is asked each time."""


def is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except (ValueError, RecursionError):
        return False
    return True


class Fetcher:
    """One a run, because it remembers which hosts are down and what is private. Safe to share between threads."""

    def __init__(
        self, settings: Settings, store: Store, fresh_since: datetime | None = None, journal: Journal | None = None
    ) -> None:
        """What was fetched before `fresh_since` is fetched again."""
        self.settings, self.store = settings, store
        self._ignore_before, self._journal = fresh_since, journal
        self._transport = Transport(settings, store)
        self._in_flight: dict[str, threading.Lock] = {}
        self.guard = PrivacyGuard(journal)
        self._made_from: list[Private] | None = None

    def about(self, *origins: Origin) -> "Fetcher":
        """This fetcher, for requests that are made from these alone, whatever else the run has read."""
        narrowed = copy.copy(self)
        narrowed._made_from = [private for origin in origins if (private := origin.privacy)]
        return narrowed

    @property
    def unrestricted(self) -> "Fetcher":
        """This fetcher, for an address that is fixed in the code or that the user typed."""
        return self.about()

    @property
    def bad_tokens(self) -> set[str]:
        """The sites that turned our token away, and were asked again without it."""
        return self._transport.bad_tokens

    def permit(self, address: httpx.URL) -> None:
        """Raises WithheldError if the address may not be asked. Whatever bypasses `get` must call this first."""
        self.guard.check(address, self._made_from)

    def is_public(self, url: str) -> bool:
        """For an address that was just read. It is not, if that took a token or a place on the user's own network."""
        return self._transport.is_public(web_address(url))

    def get(
        self,
        url: str,
        *,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        credentials: Mapping[str, str] | None = None,
        immutable: bool = False,
        max_age: timedelta = timedelta(0),
        byte_range: tuple[int, int] | None = None,
        limit: int = LARGEST_DOWNLOAD,
        trusted: bool = False,
        sound: Callable[[bytes], bool] | None = None,
        reusable: Callable[[bytes], bool] | None = None,
    ) -> Fetched:
        """A cached answer is revalidated, unless it is `immutable` or younger than `max_age`, and is `reusable`.

        `credentials` are headers for this host alone. `byte_range` includes both ends. `trusted` allows a private
        address, for one that the user typed. An answer that is not `sound` counts as a fault and is never cached.
        """
        address = web_address(url).copy_merge_params(params) if params else web_address(url)
        self.permit(address)
        request = Request(address, limit, headers or {}, credentials or {}, byte_range, trusted, sound)
        max_age = timedelta.max if immutable else max_age
        try:
            fetched = self._fetch(str(address) if params else url, request, max_age, reusable)
        except TransientError:
            self.note_unrepeatable(shown(address))
            raise
        except AssayError as error:
            self._note(request, _told(error), max_age if isinstance(error, RefusedError) else timedelta(0))
            raise
        is_reused = reusable is None or reusable(fetched.content)
        if not (immutable and is_reused):
            self._note(request, _told(fetched.content), max_age if is_reused else timedelta(0))
        return fetched

    def note_unrepeatable(self, what: str) -> None:
        """The run has read something, or failed to, of which `answers_the_same` can tell nothing."""
        if self._journal:
            self._journal.write("unrepeatable", what)

    def answers_the_same(self, asked: Asked) -> bool:
        """Whether `get` would give now what it gave then. It adds nothing to the cache."""
        request = Request(web_address(asked.address), asked.limit, asked.headers, {}, asked.byte_range, asked.trusted)
        self.permit(request.address)
        cached = self._recall(_key(request), asked.address)
        if asked.kept_until:
            held = cached and (_ABSENT if "absent" in cached.headers else _told(cached.content))
            return now() < asked.kept_until and held == asked.told
        try:
            return _told(self._send(request, cached)[0]) == asked.told
        except AssayError as error:
            return _told(error) == asked.told

    def _note(self, request: Request, told: str, max_age: timedelta) -> None:
        if self._journal is None:
            return
        cached = self._recall(_key(request), "") if max_age else None
        until = cached.fetched_at + min(max_age, DAY if told == _ABSENT else YEAR) if cached else None
        if request.credentials and until is None:  # they are never stored
            self.note_unrepeatable(shown(request.address))
            return
        asked = Asked(**vars(request) | {"address": str(request.address)}, told=told, kept_until=until)
        self._journal.write("asked", fingerprint(_key(request), told), **asked.model_dump(mode="json"))

    def keep(self, fetched: Fetched, form: Form, **fields: Any) -> Source:
        """Makes an answer citable. `fields` are the Source's other fields."""
        known = {"url": fetched.url, "form": form, "fetched_at": fetched.fetched_at}
        return keep_source(self.store, fetched.content, **(known | fields))

    def _fetch(
        self, url: str, request: Request, max_age: timedelta, reusable: Callable[[bytes], bool] | None
    ) -> Fetched:
        key = _key(request)
        with self._in_flight.setdefault(key, threading.Lock()):  # two threads that want one paper download it once
            cached = self._recall(key, url)
            if cached and "absent" in cached.headers:
                same_asker = cached.headers["absent"] == self._asker(request.address)
                if same_asker and now() - cached.fetched_at < min(max_age, DAY):
                    raise RefusedError(request.address, 404, cached.headers)
                cached = None
            if cached and now() - cached.fetched_at < max_age and (reusable is None or reusable(cached.content)):
                return cached
            return self._ask(key, url, request, cached, remember_absence=bool(max_age))

    def _asker(self, address: httpx.URL) -> str:
        """What is absent for a stranger, or for one token, may be there for another."""
        return fingerprint(token_header(self.settings, address))[:12]

    def _recall(self, key: str, url: str) -> Fetched | None:
        if (recalled := recall_fetch(self.store, key)) is None:
            return None
        row, content = recalled
        if self._ignore_before and row.fetched_at < self._ignore_before:
            return None
        return Fetched(url, content, row.headers, row.fetched_at)

    def _ask(self, key: str, url: str, request: Request, cached: Fetched | None, *, remember_absence: bool) -> Fetched:
        try:
            content, headers = self._send(request, cached)
        except RefusedError as refusal:
            if refusal.status in (404, 410) and remember_absence:
                keep_fetch(self.store, key, url, b"", {**refusal.headers, "absent": self._asker(request.address)})
            raise
        keep_fetch(self.store, key, url, content, headers)
        return Fetched(url, content, headers, now())

    def _send(self, request: Request, cached: Fetched | None) -> tuple[bytes, dict[str, str]]:
        if cached and "absent" not in cached.headers:
            held = {asks: value for name, asks in _VALIDATORS.items() if (value := cached.headers.get(name, ""))}
            conditions = {name: value for name, value in held.items() if value.isascii()}
            request = replace(request, headers={**request.headers, **conditions})
        answer = self._transport.send(request)
        if answer.status == 304 and cached:
            return cached.content, dict(cached.headers)
        if not 200 <= answer.status < 300:
            raise RefusedError(request.address, answer.status, answer.headers)
        return answer.content, answer.headers


def _key(request: Request) -> str:
    return fingerprint(str(request.address), request.byte_range, dict(request.headers))


def _told(answer: bytes | AssayError) -> str:
    if isinstance(answer, bytes):
        return hashlib.sha256(answer).hexdigest()
    return _ABSENT if isinstance(answer, RefusedError) and answer.status in (404, 410) else str(answer)
