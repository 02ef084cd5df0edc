"""Package: gates, files, and the record in the store."""

from assay.release.packaging import Published, publish_run
from assay.release.run import KEPT_STAGES, ReleaseRun
from assay.store.runs import drop_stages, end_run
from tasks.artifacts import show_gates
from tasks.runtime import stage_task, state_of, step


@stage_task("package")
def package(run_id: str) -> Published:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "package"):
        published = publish_run(run)
        drop_stages(run.store, run_id, keep=KEPT_STAGES)
        end_run(run.store, run_id, published.state)
        show_gates(published.model_id, published.findings)
    return published
