"""X-Ray's tasks. When the model stays down, the run goes on without that piece, and the page says so."""

from prefect.input import RunInput
from pydantic import Field

from assay.deepdive.confirmation import Answer, Question, Topic, topics_of
from assay.store.runs import rename_run
from assay.xray import topics
from assay.xray.critique import Additions, Reviewed, Strand
from assay.xray.notes import Notes
from assay.xray.outline import Plan
from assay.xray.publishing import Explained, page_path, publish_explanation
from assay.xray.reader.adaptation import adaptation_for
from assay.xray.reader.profile import Reader
from assay.xray.run import PLAN, READER, SUBJECT, XrayRun
from assay.xray.subject import open_paper, transcribed
from assay.xray.writing import Written
from tasks.asking import answer_to, filled_in
from tasks.runs import RunHandle, finish, opened
from tasks.runtime import stage_task
from tasks.steps import step


class PartsForm(RunInput):
    parts: list[Topic] = Field(description="Keep, drop, edit or add. Terms are arXiv ids, or words to search for.")


@stage_task("divide")
def divide(handle: RunHandle) -> list[topics.Part]:
    run = opened(handle, XrayRun)
    with step(run, "divide") as outcome:
        parts = outcome.attempt(
            "divide the topic",
            lambda: topics.propose(run.context, run.options.subject),
            lambda _: topics.propose(run.without_models.context, run.options.subject),
        )
        outcome.detail = "; ".join(part.name for part in parts)
    return parts


def confirm(parts: list[topics.Part]) -> list[topics.Part]:
    """A large topic's division is put to the user, if there is one to ask."""
    answer = answer_to(topics.question_for(parts), _by_form) if len(parts) > topics.SMALL_TOPIC else None
    return topics.answered(parts, answer) if answer else parts


@stage_task("gather")
def gather(handle: RunHandle, parts: list[topics.Part]) -> list[int]:
    """The numbers of the shards that there are to read."""
    run = opened(handle, XrayRun)
    with step(run, "gather") as outcome:
        if parts:
            subject = topics.open_topic(run.context, run.options.subject, parts)
        else:
            subject = open_paper(run.context, run.options.subject, run.options.code)
        run.put(
            SUBJECT, outcome.attempt("copy equations", lambda: transcribed(run.context, subject), lambda _: subject)
        )
        reader = Reader(run.context.settings.home)
        marks = reader.learn(page_path(run.options.out, subject, "html")).marks()
        run.put(READER, adaptation_for(reader.profile(), marks))
        rename_run(run.store, run.id, subject.title)
        outcome.detail = subject.title + (f"; {len(marks)} of your marks" if marks else "")
    return list(range(len(run.shards)))


@stage_task("read", "read-{number}")
def read(handle: RunHandle, number: int) -> Notes | None:
    run = opened(handle, XrayRun)
    shard = run.shards[number]
    sections = " … ".join(dict.fromkeys(item.context.partition(" > ")[0] for item in (shard[0], shard[-1])))
    with step(run, "read", sections) as outcome:
        return outcome.attempt(f"read {sections}", lambda: run.read(number), _nothing)


@stage_task("outline")
def outline(handle: RunHandle) -> Plan | None:
    run = opened(handle, XrayRun)
    if run.context.gateway is None:
        return None
    with step(run, "outline") as outcome:
        return outcome.attempt("outline", run.outline, _nothing)


@stage_task("write", "write-{number}")
def write(handle: RunHandle, number: int) -> Written | None:
    run = opened(handle, XrayRun)
    title = run.get(PLAN).sections[number].title
    with step(run, "write", title) as outcome:
        return outcome.attempt(f"write {title}", lambda: run.write(number), _nothing)


@stage_task("review-completeness")
def review_completeness(handle: RunHandle) -> Additions | None:
    run = opened(handle, XrayRun)
    with step(run, "review", "completeness") as outcome:
        return outcome.attempt("review completeness", run.review_completeness, _nothing)


@stage_task("review-claims", "review-{strand}")
def review_claims(handle: RunHandle, strand: Strand) -> Reviewed | None:
    run = opened(handle, XrayRun)
    with step(run, "review", strand) as outcome:
        return outcome.attempt(f"review {strand}", lambda: run.review(strand), _nothing)


@stage_task("publish")
def publish(handle: RunHandle) -> Explained:
    run = opened(handle, XrayRun)
    options, reader = run.options, Reader(run.context.settings.home)
    with step(run, "publish"):
        reader.learn()  # the old page may have been deleted during the run
        explained = publish_explanation(run.explanation(), options.out, options.format, run.id, no_llm=options.no_llm)
        if options.format == "html":
            reader.learn(explained.path)
    finish(run, "partial" if explained.gaps else "completed")
    return explained


def _nothing(cause: str) -> None:
    return None


def _by_form(question: Question) -> Answer | None:
    proposed = topics_of(question.candidates)
    form = PartsForm.with_initial_data(description="Which parts should the X-Ray cover?", parts=proposed)
    reply = filled_in(form, {"parts": [topic.model_dump() for topic in proposed]})
    return Answer(topics=reply.parts) if reply else None
