"""X-Ray's tasks. Each takes the run's id; the stored fetches and replies are what outlasts the process."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from prefect.input import RunInput
from pydantic import BaseModel, Field

from assay.deepdive.confirmation import Answer, Question, Topic, topics_of
from assay.errors import ModelError
from assay.store.runs import end_run, rename_run
from assay.xray import topics
from assay.xray.explanation import Explanation
from assay.xray.publishing import Explained, page_path, publish_explanation
from assay.xray.reader.adaptation import adaptation_for
from assay.xray.reader.profile import Format, Reader
from assay.xray.subject import open_paper
from assay.xray.words import Words
from tasks.asking import answer_to, filled_in
from tasks.runtime import context_of, stage_task, state_of, step, will_be_retried


class XrayOptions(BaseModel):
    subject: str
    format: Format
    code: str
    language: str
    out: Path
    no_llm: bool = False


class PartsForm(RunInput):
    parts: list[Topic] = Field(description="Keep, drop, edit or add. Terms are arXiv ids, or words to search for.")


@dataclass(init=False)
class _Run:
    explanation: Explanation


def explanation_of(run_id: str) -> Explanation:
    return _run(run_id).explanation


@stage_task("divide")
def divide(run_id: str, topic: str) -> list[topics.Part]:
    with step(run_id, "divide") as outcome:
        parts = topics.propose(context_of(run_id), topic)
        outcome.detail = "; ".join(part.name for part in parts)
    return parts


def confirm(parts: list[topics.Part]) -> list[topics.Part]:
    """A large topic's division is put to the user, if there is one to ask."""
    answer = answer_to(topics.question_for(parts), _by_form) if len(parts) > topics.SMALL_TOPIC else None
    return topics.answered(parts, answer) if answer else parts


@stage_task("gather")
def gather(run_id: str, options: XrayOptions, parts: list[topics.Part]) -> None:
    context = context_of(run_id)
    with step(run_id, "gather") as outcome:
        if parts:
            subject = topics.open_topic(context, options.subject, parts)
        else:
            subject = open_paper(context, options.subject, options.code)
        reader = Reader(context.settings.home)
        marks = reader.learn(page_path(options.out, subject, "html")).marks()
        adaptation = adaptation_for(reader.profile(), marks)
        _run(run_id).explanation = Explanation(context, subject, adaptation, Words(options.language))
        rename_run(context.store, run_id, subject.title)
        outcome.detail = subject.title + (f"; {len(marks)} of your marks" if marks else "")


@stage_task("read", "read-{number}")
def read(run_id: str, number: int) -> None:
    shard = explanation_of(run_id).shards[number]
    sections = " … ".join(dict.fromkeys(item.context.partition(" > ")[0] for item in (shard[0], shard[-1])))
    _or_gap(run_id, "read", sections, lambda explanation: explanation.read(number))


@stage_task("outline")
def outline(run_id: str) -> None:
    _or_gap(run_id, "outline", "", Explanation.outline)


@stage_task("write", "write-{number}")
def write(run_id: str, number: int) -> None:
    title = explanation_of(run_id).sections[number].plan.title
    _or_gap(run_id, "write", title, lambda explanation: explanation.write(number))


@stage_task("review-completeness")
def review_completeness(run_id: str) -> None:
    _or_gap(run_id, "review", "completeness", Explanation.review_completeness)


@stage_task("review-claims")
def review_claims(run_id: str) -> None:
    _or_gap(run_id, "review", "claims", Explanation.review_claims)


@stage_task("publish")
def publish(run_id: str, options: XrayOptions) -> Explained:
    context = context_of(run_id)
    with step(run_id, "publish"):
        reader = Reader(context.settings.home)
        reader.learn()  # the old page may have been deleted during the run
        explained = publish_explanation(
            explanation_of(run_id), options.out, options.format, run_id, no_llm=options.no_llm
        )
        if options.format == "html":
            reader.learn(explained.path)
    end_run(context.store, run_id, "partial" if explained.gaps else "completed")
    return explained


def _run(run_id: str) -> _Run:
    return state_of(run_id, lambda *_: _Run())


def _or_gap(run_id: str, stage: str, name: str, work: Callable[[Explanation], None]) -> None:
    """When the model stays down, the run goes on without this piece, and the page says so."""
    explanation = explanation_of(run_id)
    with step(run_id, stage, name) as outcome:
        try:
            work(explanation)
        except ModelError as error:
            if will_be_retried(error):
                raise
            outcome.state, outcome.detail = "failed", str(error)
            explanation.failed_stages.append((f"{stage} {name}".strip(), error))


def _by_form(question: Question) -> Answer | None:
    proposed = topics_of(question.candidates)
    form = PartsForm.with_initial_data(description="Which parts should the X-Ray cover?", parts=proposed)
    reply = filled_in(form, {"parts": [topic.model_dump() for topic in proposed]})
    return Answer(topics=reply.parts) if reply else None
