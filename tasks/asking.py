"""A flow's question to its user: through whoever has the terminal, or by a form in the Prefect UI."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from prefect import get_run_logger
from prefect.flow_runs import pause_flow_run, resume_flow_run
from prefect.input import RunInput
from prefect.runtime import deployment, flow_run

from assay.deepdive.confirmation import Answer, Question
from tasks.runtime import name_flow_run

Ask = Callable[[Question], Answer | None]
Form = TypeVar("Form", bound=RunInput)

PATIENCE = 3600
"""Seconds. A form that nobody answers is an unattended run."""
GRACE = 120

_terminal: ContextVar[Ask | None] = ContextVar("terminal", default=None)


@contextmanager
def asking_through(ask: Ask | None) -> Iterator[None]:
    token = _terminal.set(ask)
    try:
        yield
    finally:
        _terminal.reset(token)


def answer_to(question: Question, by_form: Ask) -> Answer | None:
    """None if nobody is there to ask. Only a flow may pause, so no task may call this."""
    ask = _terminal.get() or (by_form if deployment.id else None)
    return ask(question) if ask else None


def filled_in(form: type[Form], proposed: dict[str, Any]) -> Form | None:
    """Pauses the flow until the form is sent, or patience runs out. `proposed` must be a valid reply."""
    unanswered, paused = threading.Event(), uuid.UUID(flow_run.id)

    def carry_on() -> None:  # Prefect fails a run whose pause times out, so it is resumed just before
        unanswered.set()
        resume_flow_run(paused, proposed)

    timer = threading.Timer(PATIENCE, carry_on)
    timer.daemon = True
    timer.start()
    name = flow_run.name
    name_flow_run(f"Needs your answer: {name}")
    get_run_logger().warning(
        "Press Resume to answer. Unanswered, it goes on as proposed in %d minutes.", PATIENCE // 60
    )
    try:
        # Prefect skips a pause whose key the flow run has used before, so a Retry would take defaults for an answer.
        reply = pause_flow_run(wait_for_input=form, timeout=PATIENCE + GRACE, poll_interval=2, key=uuid.uuid4().hex)
    finally:
        timer.cancel()
        name_flow_run(name)
    return None if unanswered.is_set() else reply
