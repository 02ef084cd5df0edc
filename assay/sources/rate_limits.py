"""When a host may be asked: backing off, giving up, and arXiv's spacing."""

import logging
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from assay.errors import FetchError
from assay.sources.addresses import ARXIV_HOST, HUB_HOST
from assay.store.database import Store
from assay.store.pace import claim_turn, hold_back

CATALOGUE = f"{ARXIV_HOST}/api/query"
BACKOFF = (0.2, 0.5, 1.0)
LONGEST_WAIT = 60.0
LONGEST_HUB_WAIT = 305.0
"""The Hub counts requests in windows of five minutes, and no report can be made without it."""
REST = 20
"""How many of its intervals arXiv's catalogue is left alone for, once it has turned a request away at every try."""
_LONGEST_SHARED_HOLD = 900.0
_ARXIV = (ARXIV_HOST, CATALOGUE)
_HUB_RESET = re.compile(r";\s*t=(\d+)")

log = logging.getLogger(__name__)


def service_of(address: httpx.URL) -> str:
    """What fails or is throttled as one: a host, except that arXiv's files are often served while its API is not."""
    host = address.netloc.decode()
    return CATALOGUE if host + address.path == CATALOGUE else host


class HostLimits:
    """What one run has learnt about services. Safe to share between threads."""

    def __init__(self, store: Store, arxiv_interval: float) -> None:
        self._store, self._interval = store, arxiv_interval
        self._given_up: dict[str, str] = {}
        self._not_before: dict[str, float] = {}
        self._arxiv_connection = threading.Lock()
        self._catalogue_rests_until = 0.0

    def give_up(self, service: str, reason: str) -> FetchError:
        self._given_up[service] = reason
        return FetchError(reason)

    def pause(self, service: str, seconds: float) -> None:
        """The service asked for this, so it binds every thread, and for arXiv every process."""
        now, earlier = time.monotonic(), self._not_before.get(service, 0)
        self._not_before[service] = max(earlier, now + seconds)
        if earlier < now and LONGEST_WAIT < seconds <= _longest_wait(service):
            log.warning("%s is limiting requests. Waiting %.0f seconds.", service, seconds)
        if service in _ARXIV and self._interval:
            hold_back(self._store, service, min(seconds, _LONGEST_SHARED_HOLD))

    def back_off_arxiv(self, service: str, tries: int) -> None:
        """For a refusal that names no wait. `BACKOFF` is too short to add anything to arXiv's spacing."""
        if tries <= len(BACKOFF):
            self.pause(service, min(self._interval * 2 ** (tries - 1), LONGEST_WAIT))
        elif service == CATALOGUE:
            self._catalogue_rests_until = time.monotonic() + REST * self._interval

    @contextmanager
    def turn(self, service: str) -> Iterator[None]:
        """Waits until one request may be sent."""
        if service not in _ARXIV or not self._interval:
            self._admit(service)
            yield
            return
        with self._arxiv_connection:
            if service == CATALOGUE and time.monotonic() < self._catalogue_rests_until:
                raise FetchError("arXiv's catalogue is turning requests away. Try again later.")
            self._admit(service)
            if service == CATALOGUE:  # it has holds of its own, and shares its spacing with the files
                self._claim(CATALOGUE, 0)
            self._claim(ARXIV_HOST, self._interval)
            yield

    def _claim(self, service: str, interval: float) -> None:
        while seconds := claim_turn(self._store, service, interval):
            _wait(service, seconds, LONGEST_WAIT + interval)

    def _admit(self, service: str) -> None:
        host = service.partition("/")[0]
        if reason := self._given_up.get(service) or self._given_up.get(host):
            raise FetchError(reason)
        _wait(service, self._not_before.get(service, 0) - time.monotonic(), _longest_wait(service))


def _longest_wait(service: str) -> float:
    return LONGEST_HUB_WAIT if service == HUB_HOST else LONGEST_WAIT


def _wait(service: str, seconds: float, most: float) -> None:
    if seconds > most:
        raise FetchError(f"{service} is limiting requests for another {seconds:.0f} seconds. Try again after that.")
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
