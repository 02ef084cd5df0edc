"""Triangulate: code joins the sources' figures, diffs the configs and sizes the model."""

from assay.release.measuring import measure
from assay.release.run import ReleaseRun
from assay.release.triangulation import Quotes
from tasks.runtime import stage_task, state_of, step


@stage_task("triangulate")
def triangulate(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "triangulate") as outcome:
        measures = measure(run.context, run.scope, run.retrieved, run.saved("quotes", Quotes))
        run.save("measures", measures)
        found = measures.triangulation
        outcome.detail = f"{len(found.published):,} scores, {len(found.conflicts)} disagreements"
