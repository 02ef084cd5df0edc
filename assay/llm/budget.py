"""Caps on a run's dollars, tokens and calls in flight. They hold while calls overlap, in any number of processes."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from sqlmodel import delete, select

from assay.errors import BudgetError
from assay.settings import Settings
from assay.store.calls import usage_of
from assay.store.database import Store
from assay.store.tables import ReservationRow, now

OUT_OF_MONEY = "Stopped at the budget"
OUT_OF_TOKENS = "Stopped at the cap"
LOOK_AGAIN_SECONDS = 0.25  # another process cannot wake a call that waits here
TIMEOUTS_A_CALL = 3  # a call may be sent twice, so a reservation older than this belongs to a process that died


class Budget:
    """Applies before spending: a call first reserves, in the store, the most it could cost.

    A call that fits only once the calls in flight have settled waits for them.
    """

    def __init__(self, store: Store, run_id: str, settings: Settings, dollars: float | None) -> None:
        self.dollars, self.tokens = dollars, settings.max_tokens
        self._store, self._run_id, self._most_calls = store, run_id, settings.parallel_calls
        self._longest_call = timedelta(seconds=TIMEOUTS_A_CALL * settings.model_timeout)
        self._settled = threading.Condition()

    @contextmanager
    def reserve(self, dollars: float, tokens: int) -> Iterator[None]:
        """Record the call's real cost before leaving the block."""
        with self._settled:
            while not (reservation := self._reserved(dollars, tokens)):
                self._settled.wait(LOOK_AGAIN_SECONDS)
        try:
            yield
        finally:
            with self._store.write() as session:
                session.exec(delete(ReservationRow).filter_by(id=reservation))
            with self._settled:
                self._settled.notify_all()

    def _reserved(self, dollars: float, tokens: int) -> str | None:
        """The reservation's id, or None if the call must wait."""
        in_flight = select(ReservationRow).filter_by(run_id=self._run_id).where(ReservationRow.expires_at > now())
        with self._store.write() as session:
            held = session.exec(in_flight).all()
            problem = self._problem(held, dollars, tokens)
            if problem and not held:
                raise BudgetError(problem)
            if problem or len(held) >= self._most_calls:
                return None
            name, expiry = uuid.uuid4().hex, now() + self._longest_call
            session.add(ReservationRow(id=name, run_id=self._run_id, dollars=dollars, tokens=tokens, expires_at=expiry))
        return name

    def _problem(self, held: Sequence[ReservationRow], dollars: float, tokens: int) -> str | None:
        if self.dollars is None and self.tokens is None:
            return None
        spent = usage_of(self._store, self._run_id)
        if self.dollars is not None and spent.known_cost + sum(row.dollars for row in held) + dollars > self.dollars:
            return (
                f"{OUT_OF_MONEY} of ${self.dollars:.2f}: ${spent.known_cost:.2f} is spent, and the next call "
                f"could cost ${dollars:.2f}. Run again with a larger --budget; finished calls are not paid for twice."
            )
        if self.tokens is not None and spent.tokens + sum(row.tokens for row in held) + tokens > self.tokens:
            return (
                f"{OUT_OF_TOKENS} of {self.tokens:,} tokens: {spent.tokens:,} are used, and the next call could "
                f"take {tokens:,}. Run again with a larger ASSAY_MAX_TOKENS; finished calls are not paid for twice."
            )
        return None
