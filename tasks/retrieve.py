"""Retrieve: one task run for each cluster."""

from contextlib import suppress

from prefect.futures import PrefectFutureList

from assay.errors import AssayError, UsageError
from assay.release.retrieval.clusters import TECH_REPORT
from assay.release.run import ReleaseRun
from assay.store.runs import cluster_states, drop_briefs, put_brief
from tasks.progress import Step, announce
from tasks.runtime import stage_task, state_of, step, will_be_retried


class ClusterFailedError(AssayError):
    """Fails the cluster's task run, so that the UI shows it. The flow carries on with what the brief holds."""


def clusters_to_read(run_id: str, only: list[str]) -> list[str]:
    """Those named, or else all that failed; and any that has no brief yet."""
    run = state_of(run_id, ReleaseRun)
    planned = run.plan.clusters
    named = [name for name in planned if name in only or (TECH_REPORT in only and name.startswith(TECH_REPORT))]
    states = cluster_states(run.store, run_id)
    if unknown := [name for name in only if name not in [*planned, *states, TECH_REPORT]]:
        raise UsageError(f"Run {run_id} has no cluster {unknown[0]!r}. Its clusters: {', '.join(planned)}.")
    drop_briefs(run.store, run_id, keep=planned)
    wanted = [name for name in planned if name not in states or (name in named if only else states[name] == "failed")]
    for name in (name for name in planned if name not in wanted):
        announce(Step(run_id, "retrieve", name, "failed" if states[name] == "failed" else "done", "kept"))
    return wanted


@stage_task("retrieve", "{cluster}")
def retrieve(run_id: str, cluster: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "retrieve", cluster) as outcome:
        brief = run.retriever.retrieve(cluster, will_be_retried)
        put_brief(run.store, run_id, cluster, brief.state, brief)
        outcome.state, outcome.detail = brief.state, brief.error
    if brief.state == "failed":
        raise ClusterFailedError(brief.error)


def wait_for_briefs(readings: PrefectFutureList[None]) -> None:
    readings.wait()
    for reading in readings:
        with suppress(ClusterFailedError):
            reading.result()
