"""Rerun: whether the report in the folder is still what this run would write."""

from assay.release.packaging import Published
from assay.release.rerun import standing_report
from assay.release.run import ReleaseRun
from assay.release.stages import SCOPE
from assay.store.reports import is_watched
from assay.store.runs import rename_run
from tasks.artifacts import show_gates
from tasks.runs import RunHandle, finish, opened
from tasks.runtime import stage_task
from tasks.steps import step


def starts_anew(handle: RunHandle) -> bool:
    """Not a retry, which is told what to redo, nor the watcher's run, which has seen a change."""
    run = opened(handle, ReleaseRun)
    return run.find(SCOPE) is None and not is_watched(run.store, run.id)


@stage_task("look-for-changes")
def unchanged_report(handle: RunHandle) -> Published | None:
    run = opened(handle, ReleaseRun)
    if standing := standing_report(run):
        with step(run, "package") as outcome:
            outcome.detail = "nothing has changed"
            rename_run(run.store, run.id, standing.model_id)
            finish(run, "completed")
            show_gates(standing.model_id, standing.findings, run.context.settings.report_link(run.id))
    return standing
