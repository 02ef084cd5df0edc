"""Retrieve: one task run for each cluster."""

from contextlib import suppress

from prefect.futures import PrefectFutureList

from assay.errors import AssayError, UsageError
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.clusters import TECH_REPORT
from assay.release.run import ReleaseRun
from assay.store.runs import cluster_states, drop_briefs, put_brief
from tasks.progress import Step, announce
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


class ClusterFailedError(AssayError):
    """Fails the cluster's task run, so that the UI shows it. The flow carries on with what the brief holds."""


def clusters_to_read(handle: RunHandle, only: list[str]) -> list[str]:
    """Those named, or else all that failed; and any that has no brief yet."""
    run = opened(handle, ReleaseRun)
    planned = run.plan.clusters
    named = [name for name in planned if name in only or (TECH_REPORT in only and name.startswith(TECH_REPORT))]
    states = cluster_states(run.store, run.id)
    if unknown := [name for name in only if name not in [*planned, *states, TECH_REPORT]]:
        raise UsageError(f"Run {run.id} has no cluster {unknown[0]!r}. Its clusters: {', '.join(planned)}.")
    drop_briefs(run.store, run.id, keep=planned)
    wanted = [name for name in planned if name not in states or (name in named if only else states[name] == "failed")]
    for name in (name for name in planned if name not in wanted):
        announce(Step(run.id, "retrieve", name, "failed" if states[name] == "failed" else "done", "kept"))
    return wanted


@stage_task("retrieve", "{cluster}")
def retrieve(handle: RunHandle, cluster: str) -> Brief:
    run = opened(handle, ReleaseRun)
    with step(run, "retrieve", cluster) as outcome:
        brief = run.retriever.retrieve(cluster)
        put_brief(run.store, run.id, cluster, brief.state, brief)
        outcome.state, outcome.detail = brief.state, brief.error
    if brief.state == "failed":
        raise ClusterFailedError(brief.error)
    return brief


def wait_for_briefs(readings: PrefectFutureList[Brief]) -> None:
    readings.wait()
    for reading in readings:
        with suppress(ClusterFailedError):
            reading.result()
