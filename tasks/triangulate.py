"""Triangulate: code joins the sources' figures, diffs the configs and sizes the model."""

from assay.release.measuring import Measures, measure
from assay.release.run import ReleaseRun
from assay.release.stages import MEASURES, QUOTES
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("triangulate")
def triangulate(handle: RunHandle) -> Measures:
    run = opened(handle, ReleaseRun)
    with step(run, "triangulate") as outcome:
        measures = measure(run.context, run.scope, run.retrieved, run.get(QUOTES))
        found = measures.triangulation
        outcome.detail = f"{len(found.published):,} scores, {len(found.conflicts)} disagreements"
    return run.put(MEASURES, measures)
