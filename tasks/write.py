"""Write: one task run for each part of the report, then the glossary of what they say."""

from assay.evidence.prose import Draft
from assay.release.code_reading import CodeReading, read_code
from assay.release.options import Mode
from assay.release.run import ReleaseRun
from assay.release.tracing import trace_names
from assay.release.writing.glossary import Glossary, common_terms, write_glossary
from assay.release.writing.writer import write_part
from tasks.runtime import attempt, stage_task, state_of, step, will_be_retried


def parts_of(run_id: str) -> list[str]:
    """None without a model."""
    return list(state_of(run_id, ReleaseRun).parts)


def drafts_of(run: ReleaseRun) -> list[Draft]:
    return [run.needed(f"draft:{key}", Draft) for key in run.parts]


@stage_task("write", "write-{part}")
def write(run_id: str, part: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "write", part) as outcome:
        outline = list(run.parts.values())
        draft = attempt(
            lambda: write_part(run.editor, run.parts[part], outline, run.notes, run.measures, run.origins),
            lambda error: Draft(key=part, failure=error),
        )
        run.save(f"draft:{part}", draft)
        outcome.state, outcome.detail = "failed" if draft.failure else "done", draft.failure


@stage_task("glossary")
def define_terms(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    prose = " ".join(line.claim.text for d in drafts_of(run) for line in d.lines() if line.check.publishable)
    with step(run_id, "write", "glossary"):
        glossary = Glossary()
        if prose and run.options.mode is not Mode.QUICK:
            glossary = attempt(
                lambda: write_glossary(run.editor, run.notes, prose),
                lambda error: Glossary(draft=Draft(key="glossary", failure=error)),
            )
        run.save("glossary", glossary)
        run.save("draft:glossary", glossary.draft)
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
