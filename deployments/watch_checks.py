"""`assay watch check`: by the service if there is one, whose keys and caps are the ones that count, or else here."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import httpx

from assay.errors import AssayError
from assay.settings import Settings
from assay.store.database import Store
from assay.watch.check import WatchStatus, watch_statuses
from deployments.launch import launch
from deployments.prefect_api import running_server, server_client
from deployments.terminal import Board, say

PATIENCE = 900
ENDED = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")


def statuses(settings: Settings) -> list[WatchStatus]:
    with closing(Store(settings.store_url)) as store:
        return watch_statuses(store)


def run_check(settings: Settings) -> None:
    def load(_: Board) -> Callable[[], str]:
        from flows.watch import watch

        run = partial(watch, return_state=True)
        return lambda: "" if (state := run()).is_completed() else str(state.message)

    problem = _by_the_service(settings)
    if problem is None:
        problem = launch(settings, load, with_models=False)
    if problem and not any(watch.error for watch in statuses(settings)):
        raise AssayError(f"The check failed. {problem}")


def _by_the_service(settings: Settings) -> str | None:
    """What went wrong, or nothing. None if the watcher is not being served."""
    if (variables := running_server(settings)) is None:
        return None
    try:
        with server_client(variables) as client:
            found = client.get("/deployments/name/watch/watch")
            if not found.is_success or found.json()["status"] != "READY" or found.json()["paused"]:
                return None
            say("Asking the service to check…", "dim")
            run = client.post(f"/deployments/{found.json()['id']}/create_flow_run", json={}).raise_for_status().json()
            deadline = time.monotonic() + PATIENCE
            while run["state_type"] not in ENDED:
                if time.monotonic() > deadline:
                    return f"It has not ended in {PATIENCE // 60} minutes. See the flow run {run['name']} in the UI."
                time.sleep(0.5)
                run = client.get(f"/flow_runs/{run['id']}").raise_for_status().json()
    except httpx.HTTPError as error:
        return f"The Prefect server stopped answering ({type(error).__name__})."
    return "" if run["state_type"] == "COMPLETED" else run["state"]["message"] or run["state_name"]
