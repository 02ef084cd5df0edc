"""Critique and refine: two reviewers, one repair, one edit of the whole, and the review of what code states."""

from functools import partial

from assay.evidence.editor import Revision, as_repaired
from assay.evidence.exhibits import loose_pointers
from assay.evidence.gates import lint_paragraph
from assay.evidence.prose import Draft
from assay.release.assembly.assembler import sections_of
from assay.release.fact_review import FactReview, Withholding, review_statements, unreviewed
from assay.release.options import Mode
from assay.release.packaging import draft_material
from assay.release.run import ReleaseRun
from assay.release.stages import COMPLETION, EDITED, FACT_REVIEW, REFINED, REPAIRS, REVIEWED
from assay.release.writing.completeness import Completion, find_gaps
from assay.release.writing.editing import edit_whole
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("review-claims")
def review_claims(handle: RunHandle) -> list[Draft]:
    """The analyst's sentences are reviewed with the writers'. What gets no verdict is not published."""
    run, purpose = opened(handle, ReleaseRun), "review the claims"
    drafts = [*run.written, run.notes.summaries, run.analysis.reasons]
    with step(run, "critique", "claims") as outcome:
        reviewed = outcome.attempt(purpose, lambda: run.editor.review_together(drafts, purpose), lambda _: drafts)
    return run.put(REVIEWED, reviewed)


@stage_task("repair")
def repair(handle: RunHandle) -> list[Revision]:
    run, purpose = opened(handle, ReleaseRun), "repair the draft"
    drafts, lint = _less_withheld(run, run.get(REVIEWED)), partial(_lint, run)
    with step(run, "refine", "repair") as outcome:
        revisions = outcome.attempt(purpose, lambda: run.editor.repairs(drafts, lint, purpose), lambda _: [])
    return run.put(REPAIRS, revisions)


@stage_task("review-completeness")
def review_completeness(handle: RunHandle) -> Completion:
    run = opened(handle, ReleaseRun)
    drafts, completion = as_repaired(_less_withheld(run, run.get(REVIEWED)), run.get(REPAIRS)), Completion()
    if run.options.mode is not Mode.QUICK and any(line.check.publishable for d in drafts for line in d.lines()):
        with step(run, "critique", "completeness") as outcome:
            completion = outcome.attempt(
                "review completeness",
                lambda: find_gaps(run.editor, run.notes, run.plan.shards, drafts),
                lambda cause: Completion(failure=cause),
            )
    return run.put(COMPLETION, completion)


@stage_task("refine")
def refine(handle: RunHandle) -> list[Draft]:
    run, purpose = opened(handle, ReleaseRun), "review the repairs"
    drafts = _less_withheld(run, run.get(REVIEWED))
    with step(run, "refine", "review") as outcome:
        refined = outcome.attempt(
            purpose,
            lambda: run.editor.revised(drafts, run.get(REPAIRS), purpose),
            lambda _: [run.editor.pruned(draft) for draft in drafts],
        )
        if removed := sum(row.outcome == "removed" for draft in refined for row in draft.audit):
            outcome.detail = f"{removed} removed"
    return run.put(REFINED, refined)


@stage_task("edit")
def edit(handle: RunHandle) -> list[Draft]:
    """A repair that still cites a withheld value goes first, so that the edit can close the gap."""
    run = opened(handle, ReleaseRun)
    refined = drafts = [run.editor.pruned(draft) for draft in _less_withheld(run, run.get(REFINED))]
    if run.options.mode is not Mode.QUICK:
        gaps, lint = run.get(COMPLETION).gaps, partial(_lint, run)
        with step(run, "refine", "edit") as outcome:
            drafts = outcome.attempt(
                "edit the report", lambda: edit_whole(run.supplies, refined, gaps, lint), lambda _: refined
            )
    return run.put(EDITED, drafts)


@stage_task("review-facts")
def review_facts(handle: RunHandle) -> FactReview:
    """Code's statements are set against the prose. It runs beside the prose's own review, so that both reach repair."""
    run = opened(handle, ReleaseRun)
    with step(run, "critique", "facts") as outcome:
        drafts = [draft.model_copy(deep=True) for draft in [*run.written, run.notes.summaries]]
        for line in (line for draft in drafts for line in draft.lines()):
            line.review = "accepted"  # in this copy only, which keeps all that passed code's check
        material = draft_material(run, [run.editor.pruned(draft) for draft in drafts])
        sections = sections_of(run.store, material, graded=[], rows=[])
        review = outcome.attempt(
            "review the facts",
            lambda: review_statements(run.editor, sections),
            lambda cause: unreviewed(run.dossier, sections, cause),
        )
        if withheld := review.statements("withheld"):
            outcome.detail = f"{len(withheld)} withheld"
    return run.put(FACT_REVIEW, review)


def _less_withheld(run: ReleaseRun, drafts: list[Draft]) -> list[Draft]:
    withholding = Withholding(run.get(FACT_REVIEW), run.dossier, run.notes.techniques)
    return [withholding.draft(draft) for draft in drafts]


def _lint(run: ReleaseRun, draft: Draft, text: str) -> list[str]:
    return [*lint_paragraph(text), *loose_pointers(run.store, run.dossier, draft, text)]
