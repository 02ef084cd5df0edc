"""The watcher's tasks: check the Hub, and hand the queued runs to Prefect."""

import uuid
from contextlib import closing
from datetime import timedelta
from typing import Any

from prefect import get_client, get_run_logger
from prefect.client.schemas.filters import FlowRunFilter
from prefect.states import Crashed

from assay.sources.http import Fetcher
from assay.store.database import Store
from assay.store.liveness import crashed_flow_runs
from assay.store.tables import now
from assay.watch.check import check_watches, watch_statuses
from assay.watch.editing import set_watch
from assay.watch.queueing import Queued, abandon_try, queued_runs, token_cap
from tasks.artifacts import show_table
from tasks.runtime import current_settings, opened_store, stage_task

WATCHED_DEPLOYMENT = "research-watched/research-watched"
STUCK = timedelta(minutes=15)


@stage_task("check")
def check() -> list[Queued]:
    settings = current_settings()
    with closing(Store(settings.store_url)) as store:
        bury_crashed(store)
        return check_watches(Fetcher(settings, store))


@stage_task("submit", "submit {queued.model_id}")
def submit(queued: Queued) -> None:
    """Asking twice for one try gives the same flow run, so every check may ask for all that are queued."""
    with get_client(sync_client=True) as client:
        state = client.create_flow_run_from_deployment(
            client.read_deployment_by_name(WATCHED_DEPLOYMENT).id,
            parameters={"run": queued.run_id, "model": queued.model_id},
            name=queued.model_id,
            idempotency_key=f"{queued.run_id}-{queued.tries}",
        ).state
    if state and (state.is_final() or (state.is_pending() and now() - state.timestamp > STUCK)):
        with opened_store() as store:
            abandon_try(store, queued, "cancelled" if state.is_cancelled() else "crashed", now())


@stage_task("set-watch")
def add_or_change(pattern: str, changes: dict[str, Any]) -> None:
    settings = current_settings()
    with closing(Store(settings.store_url)) as store:
        set_watch(Fetcher(settings, store), pattern, changes)


def tokens_granted(run_id: str) -> int | None:
    with opened_store() as store:
        return token_cap(store, run_id)


def still_queued(queued: Queued) -> bool:
    with opened_store() as store:
        return queued in queued_runs(store)


def show_watches() -> list[str]:
    """Returns the errors of the last check."""
    with opened_store() as store:
        watches = watch_statuses(store)
    rules = [[w.pattern, w.filters(), w.mode, w.email, w.baseline, w.error] for w in watches]
    header = ("pattern", "filters", "mode", "email", "repos when added", "error")
    show_table("watches", "What is watched", header, rules, "Nothing is watched. Run edit-watch to add a pattern.")
    if repos := [[repo.model_id, repo.state, repo.run_id, repo.detail] for w in watches for repo in w.repos]:
        show_table("releases", "Repos that are new", ("repo", "state", "run", "detail"), repos)
    errors = [f"{watch.pattern}: {watch.error}" for watch in watches if watch.error]
    for error in errors:
        get_run_logger().error("%s", error)
    return errors


def bury_crashed(store: Store) -> None:
    """Prefect learns of a killed process only from its parent, and a command has none that would tell."""
    if not (crashed := crashed_flow_runs(store)):
        return
    wanted = {"id": {"any_": [uuid.UUID(name) for name in crashed]}, "state": {"type": {"any_": ["RUNNING", "PAUSED"]}}}
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(wanted)):
            # A flow run that was retried a moment ago has not yet told the store.
            if run.state and run.state.timestamp < crashed[str(run.id)]:
                client.set_flow_run_state(run.id, Crashed(message="Its process is gone. Retry resumes it."), force=True)
