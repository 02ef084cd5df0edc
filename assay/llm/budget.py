"""Caps on a run's dollars and tokens that hold while calls overlap."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from assay.errors import BudgetError
from assay.store.calls import Usage

OUT_OF_MONEY = "Stopped at the budget"
OUT_OF_TOKENS = "Stopped at the cap"


class Budget:
    """Applies before spending: a call first reserves the most it could cost.

    A call that fits only once the calls in flight have settled waits for them.
    """

    def __init__(self, dollars: float | None, tokens: int | None, spent: Callable[[], Usage]) -> None:
        self.dollars, self.tokens, self._spent = dollars, tokens, spent
        self._held: list[tuple[float, int]] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, dollars: float, tokens: int) -> Iterator[None]:
        """Record the call's real cost before leaving the block."""
        with self._changed:
            while problem := self._problem(dollars, tokens):
                if not self._held:
                    raise BudgetError(problem)
                self._changed.wait()
            self._held.append((dollars, tokens))
        try:
            yield
        finally:
            with self._changed:
                self._held.remove((dollars, tokens))
                self._changed.notify_all()

    def _problem(self, dollars: float, tokens: int) -> str | None:
        if self.dollars is None and self.tokens is None:
            return None
        spent = self._spent()
        if self.dollars is not None and spent.known_cost + sum(d for d, _ in self._held) + dollars > self.dollars:
            return (
                f"{OUT_OF_MONEY} of ${self.dollars:.2f}: ${spent.known_cost:.2f} is spent, and the next call "
                f"could cost ${dollars:.2f}. Run again with a larger --budget; finished calls are not paid for twice."
            )
        if self.tokens is not None and spent.tokens + sum(t for _, t in self._held) + tokens > self.tokens:
            return (
                f"{OUT_OF_TOKENS} of {self.tokens:,} tokens: {spent.tokens:,} are used, and the next call could "
                f"take {tokens:,}. Run again with a larger ASSAY_MAX_TOKENS; finished calls are not paid for twice."
            )
        return None
