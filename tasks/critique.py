"""Critique and refine: two reviewers, each in a fresh context, one repair, and the review of what code states."""

from assay.evidence.exhibits import loose_pointers
from assay.evidence.gates import lint_paragraph
from assay.evidence.prose import Draft
from assay.release.assembly.assembler import sections_of
from assay.release.fact_review import review_statements, unreviewed
from assay.release.options import Mode
from assay.release.packaging import material_of
from assay.release.run import ReleaseRun
from assay.release.writing.completeness import Completion, find_gaps, triage_gaps
from tasks.runtime import attempt, stage_task, state_of, step
from tasks.write import drafts_of


@stage_task("review-claims", "review-{part}")
def review_claims(run_id: str, part: str) -> None:
    """If the reviewer cannot be had, only what code confirmed will be published."""
    run = state_of(run_id, ReleaseRun)
    draft = run.needed(f"draft:{part}", Draft)
    with step(run_id, "critique", part):
        run.save(f"reviewed:{part}", attempt(lambda: run.editor.review(draft), lambda _: draft))


@stage_task("review-completeness")
def review_completeness(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    drafts = [draft for draft in drafts_of(run) if any(line.check.publishable for line in draft.lines())]
    completion = Completion()
    if drafts and run.options.mode is not Mode.QUICK:
        with step(run_id, "critique", "completeness"):
            completion = attempt(
                lambda: triage_gaps(run.editor, find_gaps(run.editor, run.notes, drafts), drafts),
                lambda error: Completion(failure=error),
            )
    run.save("completion", completion)
    run.save("draft:additions", completion.additions)


@stage_task("refine", "refine-{part}")
def refine(run_id: str, part: str) -> None:
    run = state_of(run_id, ReleaseRun)
    draft = run.needed(f"reviewed:{part}", Draft)

    def lint(text: str) -> list[str]:
        return [*lint_paragraph(text), *loose_pointers(run.store, run.dossier, draft, text)]

    with step(run_id, "refine", part) as outcome:
        refined = attempt(lambda: run.editor.refine(draft, lint=lint), lambda _: run.editor.pruned(draft))
        run.save(f"refined:{part}", refined)
        if removed := sum(row.outcome == "removed" for row in refined.audit):
            outcome.detail = f"{removed} removed"


@stage_task("review-facts")
def review_facts(run_id: str) -> None:
    """It follows the repairs, so that code's statements are set against the prose that will be published."""
    run = state_of(run_id, ReleaseRun)
    if run.context.gateway is None:
        return
    with step(run_id, "critique", "facts") as outcome:
        sections = sections_of(run.store, material_of(run), graded=[], rows=[])
        review = attempt(
            lambda: review_statements(run.editor, sections), lambda error: unreviewed(run.dossier, sections, error)
        )
        run.save("fact-review", review)
        if withheld := review.statements("withheld"):
            outcome.detail = f"{len(withheld)} withheld"
