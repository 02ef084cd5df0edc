"""Write: one task run for each writer, then the glossary of what they say."""

from assay.evidence.prose import Draft
from assay.release.code_reading import CodeReading, read_code
from assay.release.options import Mode
from assay.release.run import Drafts, ReleaseRun
from assay.release.tracing import trace_names
from assay.release.writing.glossary import Glossary, common_terms, write_glossary
from assay.release.writing.writer import unwritten, write_parts
from tasks.runtime import attempt, stage_task, state_of, step, will_be_retried


def writers_of(run_id: str) -> list[str]:
    return state_of(run_id, ReleaseRun).writers


@stage_task("write", "write-{writer}")
def write(run_id: str, writer: str) -> None:
    run = state_of(run_id, ReleaseRun)
    parts = [part for part in run.parts.values() if part.writer == writer]
    with step(run_id, "write", writer) as outcome:
        drafts = attempt(
            lambda: write_parts(run.supplies, parts, may_look_up=run.options.mode is not Mode.QUICK),
            lambda error: unwritten(parts, error),
        )
        run.save(f"written:{writer}", Drafts(drafts=drafts))
        if failure := next((draft.failure for draft in drafts if draft.failure), ""):
            outcome.state, outcome.detail = "failed", failure


@stage_task("glossary")
def define_terms(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    prose = " ".join(line.claim.text for d in run.written for line in d.lines() if line.check.publishable)
    with step(run_id, "write", "glossary"):
        glossary = Glossary()
        if prose and run.options.mode is not Mode.QUICK:
            glossary = attempt(
                lambda: write_glossary(run.editor, run.notes, prose),
                lambda error: Glossary(draft=Draft(key="glossary", failure=error)),
            )
        run.save("glossary", glossary)
        used = prose or " ".join(fact.claim.text for fact in run.notes.facts("architecture", "training"))
        methods = [term.title for term in common_terms() if term.method and term.uses(used)]
        run.save("traced:glossary", trace_names(run, [m for m in methods if m not in run.origins], will_be_retried))


@stage_task("compare-code")
def compare_code(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "write", "code") as outcome:
        reading = attempt(lambda: read_code(run), lambda error: CodeReading(remark=f"The code was not read. {error}"))
        run.save("code", reading)
        outcome.state, outcome.detail = "done" if reading.blocks else "empty", reading.remark
