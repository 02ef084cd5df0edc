"""The one rule for a fault of a model or a host: try again while tries remain, and only then go on without it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from assay.errors import TransientError

_will_be_retried: ContextVar[Callable[[TransientError], bool]] = ContextVar("will_be_retried", default=lambda _: False)


@contextmanager
def retried_when(will_be_retried: Callable[[TransientError], bool]) -> Iterator[None]:
    """For whoever can run the block again. Outside one, every try is the last."""
    token = _will_be_retried.set(will_be_retried)
    try:
        yield
    finally:
        _will_be_retried.reset(token)


def raise_unless_last_try(error: TransientError) -> None:
    """Call it before falling back. The gateway has noted a lost call by then, so the run still ends Partial."""
    if _will_be_retried.get()(error):
        raise error
