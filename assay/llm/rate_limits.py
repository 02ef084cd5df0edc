"""How many calls one model may have in flight, and when it may be called again after a rate limit."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from assay.llm.failures import RateLimitError, TimedOutError
from assay.store.journal import Journal
from assay.store.tables import now

PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 60.0)
"""The least seconds to hold for, limit after limit with no reply between them. After the last, calls fail."""
LONGEST_HOLD = 600  # a run does not sit out a longer Retry-After, such as a daily quota's


class SharedHolds:
    """Tells a run's other processes of a hold on one model, and learns of theirs."""

    def __init__(self, journal: Journal, model: str) -> None:
        self._journal, self._model, self._holder = journal, model, uuid.uuid4().hex

    def tell(self, seconds: float, cause: str) -> None:
        hold = {"model": self._model, "holder": self._holder, "until": now().timestamp() + seconds, "cause": cause}
        self._journal.write("rate limit", self._holder, **hold)

    def longest(self) -> tuple[float, str]:
        """The seconds that are left of the others' holds, and the cause."""
        holds = self._journal.entries("rate limit")
        theirs = (hold for hold in holds if hold["model"] == self._model and hold["holder"] != self._holder)
        return max(((hold["until"] - now().timestamp(), hold["cause"]) for hold in theirs), default=(0.0, ""))


class RateLimiter:
    """A rate limit holds every call. Like a timeout, it halves the number in flight; replies slowly raise it again."""

    def __init__(self, most: int, on_hold: Callable[[str], None], shared: SharedHolds | None = None) -> None:
        self._most, self._on_hold, self._shared = most, on_hold, shared
        self._allowed = float(most)
        self._in_flight = 0
        self._held_until = 0.0
        self._holds = 0
        self._holds_in_a_row = 0
        self._cause = ""
        self._changed = threading.Condition()

    def is_holding(self) -> bool:
        """It joins a hold that another process has begun."""
        seconds, cause = self._shared.longest() if self._shared else (0.0, "")
        with self._changed:
            if seconds > 0 and time.monotonic() + seconds > self._held_until:
                self._held_until, self._cause = time.monotonic() + seconds, cause
            return time.monotonic() < self._held_until

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits until a call may go. A RateLimitError in the block is swallowed if the call should be made again."""
        holds_before = self._wait()
        try:
            yield
        except RateLimitError as error:
            if not self._hold(error, holds_before):
                raise
        except TimedOutError:
            self._halve()
            raise
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def answered(self) -> None:
        with self._changed:
            self._holds_in_a_row = 0
            self._allowed = min(self._most, self._allowed + 1 / self._allowed)

    def _wait(self) -> int:
        with self._changed:
            while (left := self._held_until - time.monotonic()) > 0 or self._in_flight >= int(self._allowed):
                if left > LONGEST_HOLD or (left > 0 and self._holds_in_a_row > len(PAUSES)):
                    raise RateLimitError(self._cause)
                self._changed.wait(left if left > 0 else None)
            self._in_flight += 1
            return self._holds

    def _halve(self) -> None:
        with self._changed:
            self._allowed = max(1.0, min(self._allowed, self._in_flight) / 2)

    def _hold(self, error: RateLimitError, holds_before: int) -> bool:
        """False if waiting is of no use."""
        with self._changed:
            is_new = holds_before == self._holds  # calls that went out together met one limit, not one each
            if is_new:
                self._holds += 1
                self._holds_in_a_row += 1
                self._halve()
            pause = max(error.retry_after, PAUSES[min(self._holds_in_a_row, len(PAUSES)) - 1] if is_new else 0)
            self._held_until, self._cause = max(self._held_until, time.monotonic() + pause), str(error)
            worth_waiting = pause <= LONGEST_HOLD and self._holds_in_a_row <= len(PAUSES)
            left = self._held_until - time.monotonic()
        if self._shared:
            self._shared.tell(left, str(error))
        if is_new and worth_waiting:
            self._on_hold(f"{error} Waiting {pause:.0f} s.")
        return worth_waiting
