"""When a host may be asked: backing off, giving up, and arXiv's spacing."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from assay.errors import FetchError
from assay.store.database import Store
from assay.store.pace import claim_turn, hold_back

ARXIV = "export.arxiv.org"
BACKOFF = (0.2, 0.5, 1.0)
LONGEST_WAIT = 60.0
REST = 20
"""How many of its intervals arXiv's catalogue is left alone for, once it has turned a request away at every try."""
_LONGEST_SHARED_HOLD = 900.0
_CATALOGUE = "/api/query"
_HUB_RESET = re.compile(r";\s*t=(\d+)")


class Manners:
    """What one run has learnt about hosts. Safe to share between threads."""

    def __init__(self, store: Store, arxiv_interval: float) -> None:
        self._store, self._interval = store, arxiv_interval
        self._given_up: dict[str, str] = {}
        self._not_before: dict[str, float] = {}
        self._arxiv_connection = threading.Lock()
        self._catalogue_rests_until = 0.0

    def give_up(self, host: str, reason: str) -> FetchError:
        self._given_up[host] = reason
        return FetchError(reason)

    def pause(self, host: str, seconds: float) -> None:
        """The host asked for this, so it binds every thread, and for arXiv every process."""
        self._not_before[host] = max(self._not_before.get(host, 0), time.monotonic() + seconds)
        if host == ARXIV and self._interval:
            hold_back(self._store, ARXIV, min(seconds, _LONGEST_SHARED_HOLD))

    def back_off_arxiv(self, path: str, tries: int) -> None:
        """For a refusal that names no wait. `BACKOFF` is too short to add anything to arXiv's spacing."""
        if tries <= len(BACKOFF):
            self.pause(ARXIV, min(self._interval * 2 ** (tries - 1), LONGEST_WAIT))
        elif path == _CATALOGUE:  # the files are often served while the catalogue is not
            self._catalogue_rests_until = time.monotonic() + REST * self._interval

    @contextmanager
    def turn(self, host: str, path: str) -> Iterator[None]:
        """Waits until one request may be sent."""
        if host != ARXIV or not self._interval:
            self._admit(host)
            yield
            return
        with self._arxiv_connection:
            if path == _CATALOGUE and time.monotonic() < self._catalogue_rests_until:
                raise FetchError("arXiv's catalogue is turning requests away. Try again later.")
            self._admit(host)
            while seconds := claim_turn(self._store, ARXIV, self._interval):
                _wait(host, seconds, LONGEST_WAIT + self._interval)
            yield

    def _admit(self, host: str) -> None:
        if reason := self._given_up.get(host):
            raise FetchError(reason)
        _wait(host, self._not_before.get(host, 0) - time.monotonic(), LONGEST_WAIT)


def _wait(host: str, seconds: float, most: float) -> None:
    if seconds > most:
        raise FetchError(f"{host} is limiting requests for another {seconds:.0f} seconds. Try again after that.")
    if seconds > 0:
        time.sleep(seconds)


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds that a refusal asks us to wait, in the standard's words, the Hub's or GitHub's."""
    after = headers.get("retry-after", "").strip()
    try:
        if after.replace(".", "", 1).isdigit():
            return float(after)
        if after:
            moment = parsedate_to_datetime(after)
            return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
        if headers.get("x-ratelimit-remaining") == "0":
            return max(0, int(headers.get("x-ratelimit-reset", "")) - time.time())
    except ValueError:
        return None
    limit = headers.get("ratelimit", "")
    return float(reset[1]) if "r=0" in limit and (reset := _HUB_RESET.search(limit)) else None
