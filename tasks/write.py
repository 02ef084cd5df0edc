"""Write: one task run for each writer, then the glossary of what they say."""

from assay.evidence.prose import Draft
from assay.release.code_reading import read_code
from assay.release.options import Mode
from assay.release.run import ReleaseRun
from assay.release.stages import (
    CODE,
    GLOSSARY,
    GLOSSARY_TRACED,
    WRITTEN,
    CodeReading,
)
from assay.release.tracing import trace_names
from assay.release.writing.glossary import Glossary, common_terms, write_glossary
from assay.release.writing.writer import unwritten, write_parts
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


def writers_of(handle: RunHandle) -> list[str]:
    return opened(handle, ReleaseRun).writers


@stage_task("write", "write-{writer}")
def write(handle: RunHandle, writer: str) -> list[Draft]:
    run = opened(handle, ReleaseRun)
    parts = [part for part in run.parts.values() if part.writer == writer]
    with step(run, "write", writer) as outcome:
        drafts = outcome.attempt(
            f"write {writer}",
            lambda: write_parts(run.supplies, parts, may_look_up=run.options.mode is not Mode.QUICK),
            lambda error: unwritten(parts, error),
        )
        if failure := next((draft.failure for draft in drafts if draft.failure), ""):
            outcome.state, outcome.detail = "failed", failure
    return run.put(WRITTEN.of(writer), drafts)


@stage_task("glossary")
def define_terms(handle: RunHandle) -> Glossary:
    run = opened(handle, ReleaseRun)
    prose = " ".join(line.claim.text for d in run.written for line in d.lines() if line.check.publishable)
    with step(run, "write", "glossary") as outcome:
        glossary = Glossary()
        if prose and run.options.mode is not Mode.QUICK:
            glossary = outcome.attempt(
                "write the glossary",
                lambda: write_glossary(run.editor, run.notes, prose),
                lambda error: Glossary(draft=Draft(key="glossary", failure=error)),
            )
        used = prose or " ".join(fact.claim.text for fact in run.notes.facts("architecture", "training"))
        methods = [term.title for term in common_terms() if term.method and term.uses(used)]
        run.put(GLOSSARY_TRACED, trace_names(run, [m for m in methods if m not in run.origins]))
    return run.put(GLOSSARY, glossary)


@stage_task("compare-code")
def compare_code(handle: RunHandle) -> CodeReading:
    run = opened(handle, ReleaseRun)
    with step(run, "write", "code") as outcome:
        reading = outcome.attempt(
            "read the code", lambda: read_code(run), lambda error: CodeReading(remark=f"The code was not read. {error}")
        )
        if outcome.state == "done" and not reading.blocks:
            outcome.state, outcome.detail = "empty", reading.remark
    return run.put(CODE, reading)
