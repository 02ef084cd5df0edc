"""Redoes clusters of a release run, and what depends on them."""

from prefect import flow
from prefect.states import State

from assay.release.packaging import Published
from flows.release import pipeline
from tasks.runtime import thread_pool
from tasks.scope import stored_options


@flow(name="retry", flow_run_name="retry {run}", task_runner=thread_pool())
def retry(run: str, clusters: list[str] | None = None, budget: float | None = None) -> State[Published]:
    """Redo clusters of an earlier research run, at the same revision and with the same options."""
    run_id, options = stored_options(run, budget)
    return pipeline(run_id, options, only=clusters or [])
