"""Asks the user which innovations to go deep on."""

from typing import Literal

from prefect.input import RunInput
from pydantic import Field

from assay.deepdive.confirmation import Answer, Question, Topic, question_for, topics_of
from assay.deepdive.dive import Dive
from assay.deepdive.model import PaperClaims
from tasks.asking import answer_to, filled_in
from tasks.runs import RunHandle, opened


class InnovationsForm(RunInput):
    innovations: list[Topic] = Field(description="Keep, drop, edit or add. Empty terms are filled in from the paper.")


class MismatchForm(InnovationsForm):
    reproduce: Literal["paper", "code"] = Field("paper", description="Which one matters where they differ.")


def confirm(handle: RunHandle) -> PaperClaims:
    """Not a task: only a flow may pause."""
    dive = opened(handle, Dive)
    question = question_for(dive.claims, dive.pairing.mismatch)
    if dive.claims.chosen_by == "rank" and (answer := answer_to(question, _by_form)):
        dive.confirm(answer)
    return dive.claims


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
    reply = filled_in(form, {"innovations": [topic.model_dump() for topic in proposed]})
    if reply is None:
        return None
    return Answer(topics=reply.innovations, authority=reply.reproduce if isinstance(reply, MismatchForm) else "paper")
