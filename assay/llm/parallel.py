"""Overlaps a task's model calls with each other, and with work that their replies will need."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 16


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Results in the items' order. If one fails, the others still finish, so that their replies are kept."""
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        futures = [pool.submit(copy_context().run, work, item) for item in items]
    return [future.result() for future in futures]


def meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Starts the work in the background. What is returned waits for its result."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future.result
