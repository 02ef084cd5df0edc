"""The library's only threads. They overlap waits within one task; docs/architecture.md lists every use."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 16


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], *, most: int = MOST_THREADS, all_or_none: bool = False
) -> list[Result]:
    """Results in the items' order. If one fails, the others still finish, so that their replies are kept.

    With `all_or_none` they would be of no use, and those that have not begun are dropped.
    """
    pool = ThreadPoolExecutor(most)
    try:
        futures = [pool.submit(copy_context().run, work, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=all_or_none)


def meanwhile(work: Callable[[], Result]) -> Callable[[], Result]:
    """Starts the work in the background. What is returned waits for its result."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future.result
