"""Critique and refine: two reviewers, one repair, one edit of the whole, and the review of what code states."""

from functools import partial

from assay.evidence.editor import as_repaired
from assay.evidence.exhibits import loose_pointers
from assay.evidence.gates import lint_paragraph
from assay.evidence.prose import Draft
from assay.release.assembly.assembler import sections_of
from assay.release.fact_review import review_statements, unreviewed
from assay.release.options import Mode
from assay.release.packaging import material_of
from assay.release.run import Drafts, ReleaseRun
from assay.release.writing.completeness import Completion, find_gaps
from assay.release.writing.editing import edit_whole
from tasks.runtime import attempt, stage_task, state_of, step


@stage_task("review-claims")
def review_claims(run_id: str) -> None:
    """The analyst's sentences are reviewed with the writers'. What gets no verdict is not published."""
    run = state_of(run_id, ReleaseRun)
    drafts = [*run.written, run.notes.summaries, run.analysis.reasons]
    with step(run_id, "critique", "claims"):
        reviewed = attempt(lambda: run.editor.review_together(drafts, "review the claims"), lambda _: drafts)
        run.save("reviewed", Drafts(drafts=reviewed))


@stage_task("repair")
def repair(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    drafts = run.needed("reviewed", Drafts).drafts
    with step(run_id, "refine", "repair"):
        revisions = attempt(lambda: run.editor.repairs(drafts, partial(_lint, run), "repair the draft"), lambda _: [])
        run.save("repaired", Drafts(drafts=drafts, revisions=revisions))


@stage_task("review-completeness")
def review_completeness(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    repaired = run.needed("repaired", Drafts)
    drafts = as_repaired(repaired.drafts, repaired.revisions)
    completion = Completion()
    if run.options.mode is not Mode.QUICK and any(line.check.publishable for d in drafts for line in d.lines()):
        with step(run_id, "critique", "completeness"):
            completion = attempt(
                lambda: find_gaps(run.editor, run.notes, run.plan.shards, drafts),
                lambda error: Completion(failure=error),
            )
    run.save("completion", completion)


@stage_task("refine")
def refine(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    repaired = run.needed("repaired", Drafts)
    with step(run_id, "refine", "review") as outcome:
        refined = attempt(
            lambda: run.editor.revised(repaired.drafts, repaired.revisions, "review the repairs"),
            lambda _: [run.editor.pruned(draft) for draft in repaired.drafts],
        )
        run.save("refined", Drafts(drafts=refined))
        if removed := sum(row.outcome == "removed" for draft in refined for row in draft.audit):
            outcome.detail = f"{removed} removed"


@stage_task("edit")
def edit(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    refined = drafts = run.needed("refined", Drafts).drafts
    if run.options.mode is not Mode.QUICK:
        gaps = run.needed("completion", Completion).gaps
        with step(run_id, "refine", "edit"):
            drafts = attempt(lambda: edit_whole(run.supplies, refined, gaps, partial(_lint, run)), lambda _: refined)
    run.save("edited", Drafts(drafts=drafts))


@stage_task("review-facts")
def review_facts(run_id: str) -> None:
    """It follows the repairs, so that code's statements are set against prose that has passed its own review."""
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "critique", "facts") as outcome:
        sections = sections_of(run.store, material_of(run, "refined"), graded=[], rows=[])
        review = attempt(
            lambda: review_statements(run.editor, sections), lambda error: unreviewed(run.dossier, sections, error)
        )
        run.save("fact-review", review)
        if withheld := review.statements("withheld"):
            outcome.detail = f"{len(withheld)} withheld"


def _lint(run: ReleaseRun, draft: Draft, text: str) -> list[str]:
    return [*lint_paragraph(text), *loose_pointers(run.store, run.dossier, draft, text)]
