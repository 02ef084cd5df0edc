"""Asks the user which innovations to go deep on: through whoever has the terminal, or by a form in the Prefect UI."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from prefect.flow_runs import pause_flow_run, resume_flow_run
from prefect.input import RunInput
from prefect.runtime import deployment, flow_run
from pydantic import Field

from assay.deepdive.confirmation import Answer, Question, Topic, question_for, topics_of
from tasks.deepdive import dive_of

PATIENCE = 3600
"""Seconds. A form that nobody answers is an unattended run."""
GRACE = 120

_terminal: ContextVar[Callable[[Question], Answer] | None] = ContextVar("terminal", default=None)


class InnovationsForm(RunInput):
    innovations: list[Topic] = Field(description="Keep, drop, edit or add. Empty terms are filled in from the paper.")


class MismatchForm(InnovationsForm):
    reproduce: Literal["paper", "code"] = Field("paper", description="Which one matters where they differ.")


@contextmanager
def asking_through(ask: Callable[[Question], Answer] | None) -> Iterator[None]:
    token = _terminal.set(ask)
    try:
        yield
    finally:
        _terminal.reset(token)


def confirm(run_id: str) -> None:
    """Not a task: only a flow may pause."""
    dive = dive_of(run_id)
    ask = _terminal.get() or (_by_form if deployment.id else None)
    if ask and dive.claims.chosen_by == "rank" and (answer := ask(question_for(dive.claims, dive.pairing.mismatch))):
        dive.confirm(answer)


def _by_form(question: Question) -> Answer | None:
    proposed = topics_of(question.candidates[: question.proposed])
    others = "; ".join(candidate.name for candidate in question.candidates[question.proposed :])
    notes = [
        "Which innovations should the deep dive cover?",
        others and f"Also in the paper: {others}.",
        question.mismatch,
    ]
    shape = MismatchForm if question.mismatch else InnovationsForm
    form = shape.with_initial_data(description="\n\n".join(filter(None, notes)), innovations=proposed)
    unanswered, paused = threading.Event(), uuid.UUID(flow_run.id)

    def carry_on() -> None:  # Prefect fails a run whose pause times out, so it is resumed just before
        unanswered.set()
        resume_flow_run(paused, {"innovations": [topic.model_dump() for topic in proposed]})

    timer = threading.Timer(PATIENCE, carry_on)
    timer.daemon = True
    timer.start()
    try:
        reply = pause_flow_run(wait_for_input=form, timeout=PATIENCE + GRACE, poll_interval=2)
    finally:
        timer.cancel()
    if unanswered.is_set():
        return None
    return Answer(topics=reply.innovations, authority=reply.reproduce if isinstance(reply, MismatchForm) else "paper")
