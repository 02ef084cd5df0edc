"""Progress events, for whoever listens in this process: the terminal, or a run's artifacts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

StepState = Literal["running", "done", "empty", "failed", "retrying"]


@dataclass(frozen=True)
class Step:
    run_id: str
    stage: str
    name: str = ""
    """The cluster or section, where a stage has several."""
    state: StepState = "running"
    detail: str = ""


_listeners: list[Callable[[Step], None]] = []


def announce(step: Step) -> None:
    for listener in list(_listeners):
        listener(step)


@contextmanager
def listening(listener: Callable[[Step], None]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
