"""What all flows and tasks share: the settings in force, the task runner, and one retry policy."""

import uuid
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import httpx
from prefect import Task, get_client, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.context import TaskRunContext
from prefect.runtime import deployment, flow_run
from prefect.task_runners import ThreadPoolTaskRunner

from assay.errors import ModelError, TransientError
from assay.settings import Settings, load_settings
from assay.store.database import Store
from blocks.overlay import PATH, QUERY, settings_under

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

PAUSES = [1.0, 4.0, 20.0]  # seconds before each retry
SOURCE_RETRIES = 2  # the fetcher has already honoured Retry-After, so a source does not get the long pause
WORKERS = 32  # most of them wait on a model, and the gateway limits the calls in flight


def current_settings() -> Settings:
    """The environment's, under the server's blocks. They are read anew for each run."""
    settings = load_settings()
    if not settings.use_blocks:
        return settings
    with get_client(sync_client=True) as client:
        try:
            return settings_under(client.request("POST", PATH, json=QUERY))
        except httpx.HTTPStatusError as refusal:
            return settings_under(refusal.response)


def opened_store() -> closing[Store]:
    return closing(Store(current_settings().store_url))


def output_folder(out: str, *, served: bool = False) -> Path:
    """A deployment's run has no current folder worth the name, so it starts from the reports folder."""
    folder = Path(out.strip()).expanduser()
    return (current_settings().reports_folder / folder if served or deployment.id else folder).absolute()


def name_flow_run(name: str) -> None:
    with get_client(sync_client=True) as client:
        client.set_flow_run_name(uuid.UUID(flow_run.id), name)


def thread_pool() -> ThreadPoolTaskRunner[Any]:
    return ThreadPoolTaskRunner(max_workers=WORKERS)


def stage_task(
    name: str, run_name: str | None = None
) -> Callable[[Callable[Parameters, Result]], Task[Parameters, Result]]:
    """A task that is retried, with backoff, on transient faults only. The store is the memo, so it has no cache."""
    return task(
        name=name,
        task_run_name=run_name or name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(PAUSES),
        retry_delay_seconds=PAUSES,
        retry_condition_fn=_retry_wanted,
    )


def will_be_retried(error: object) -> bool:
    """Whether raising this error gets the running task another try. If not, it is time to fall back."""
    running = TaskRunContext.get()
    return running is not None and _worth_retrying(error, running.task_run.run_count)


def _retry_wanted(_: Any, task_run: Any, state: State[Any]) -> bool:
    return _worth_retrying(state.data, task_run.run_count)


def _worth_retrying(error: object, tries: int) -> bool:
    allowed = len(PAUSES) if isinstance(error, ModelError) else SOURCE_RETRIES
    return isinstance(error, TransientError) and error.worth_waiting and tries <= allowed
