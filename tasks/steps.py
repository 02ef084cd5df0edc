"""A task's piece of work: announced as it starts and ends, with one way to go on when a model fails."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from assay.errors import TransientError
from assay.fallback import raise_unless_last_try, retried_when
from assay.llm.losses import note_loss
from assay.reports.run import Run
from tasks.advice import advice_for_the_ui
from tasks.progress import Step, StepState, announce
from tasks.runtime import will_be_retried

Result = TypeVar("Result")


@dataclass
class Outcome:
    run: Run[Any]
    state: StepState = "done"
    detail: str = ""

    def attempt(self, purpose: str, work: Callable[[], Result], otherwise: Callable[[str], Result]) -> Result:
        """The work's result or, after the task's last try, what `otherwise` makes of the cause.

        The run then ends Partial, and says that it could not do `purpose`, which is a verb and its object.
        """
        try:
            return work()
        except TransientError as error:
            raise_unless_last_try(error)
            note_loss(self.run.journal, purpose, str(error), call=error.call)
            self.state, self.detail = "failed", str(error)
            return otherwise(str(error))


@contextmanager
def step(run: Run[Any], stage: str, name: str = "") -> Iterator[Outcome]:
    outcome = Outcome(run)
    announce(Step(run.id, stage, name))
    try:
        with advice_for_the_ui(), retried_when(will_be_retried):
            yield outcome
    except Exception as error:
        retrying = will_be_retried(error)
        announce(Step(run.id, stage, name, "retrying" if retrying else "failed", str(error) if retrying else ""))
        raise
    announce(Step(run.id, stage, name, outcome.state, outcome.detail))
