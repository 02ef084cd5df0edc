"""What all tasks share: a run's record and context, and one retry policy."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import httpx
from prefect import Task, get_client, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.context import TaskRunContext
from prefect.exceptions import PrefectException
from prefect.runtime import deployment, flow_run
from prefect.states import Failed
from prefect.task_runners import ThreadPoolTaskRunner
from pydantic import BaseModel

from assay.context import Context, open_context
from assay.errors import AssayError, BudgetError, ModelError, TransientError
from assay.reports.index import write_index
from assay.settings import Settings, load_settings
from assay.sources.addresses import refuse_passwords
from assay.store.database import Store
from assay.store.liveness import beating
from assay.store.runs import RunState, end_run, start_run
from assay.store.tables import now
from blocks.overlay import PATH, QUERY, settings_under
from tasks.artifacts import show_results, showing_progress
from tasks.progress import Step, StepState, announce

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

PAUSES = [1.0, 4.0, 20.0]  # seconds before each retry
SOURCE_RETRIES = 2  # the fetcher has already honoured Retry-After, so a source does not get the long pause
WORKERS = 32  # most of them wait on a model, and the gateway limits the calls in flight

_contexts: dict[str, Context] = {}
_states: dict[str, Any] = {}
_lock = threading.Lock()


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


def short_of_done(name: str, message: str, result: Result) -> State[Result]:
    """A failed state, so that the UI offers Retry. A command reads its result; Prefect's runner would choke on one."""
    return Failed(name=name, message=message, data=None if deployment.id else result)


def is_first_try() -> bool:
    """False after the UI's Retry."""
    return bool(flow_run.run_count <= 1)


def thread_pool() -> ThreadPoolTaskRunner[Any]:
    return ThreadPoolTaskRunner(max_workers=WORKERS)


def flow_run_id() -> str:
    """The run's id follows from Prefect's, so the UI's Retry resumes the same run."""
    return uuid.UUID(flow_run.id).hex[-12:] if flow_run.id else uuid.uuid4().hex[-12:]


@contextmanager
def recorded_run(
    run_id: str,
    kind: str,
    subject: str,
    options: BaseModel,
    *,
    use_models: bool = True,
    fresh: bool = False,
    budget: float | None = None,
    token_cap: int | None = None,
) -> Iterator[Context]:
    """Opens the run for `context_of`, and records a failure. The flow records any other end with `end_run`."""
    stored = options.model_dump(mode="json")
    refuse_passwords(stored)
    fresh = fresh and is_first_try()  # what a fresh run fetched and paid for is its own
    settings = current_settings()
    if token_cap:
        settings = settings.model_copy(update={"max_tokens": min(token_cap, settings.max_tokens or token_cap)})
    context = open_context(
        settings, run_id=run_id, use_models=use_models, fresh_since=now() if fresh else None, budget=budget
    )
    with closing(context.store) as store:
        start_run(store, run_id, kind, subject, stored, flow_run.id)
        with _lock:
            _contexts[run_id] = context
        try:
            with (
                beating(store, run_id),
                showing_progress(run_id, ("scope", "retrieve", "synthesize", "write", "package")),
            ):
                announce(Step(run_id, "start", state="done", detail=f"run {run_id}"))
                if context.gateway:
                    context.gateway.on_hold = lambda why: announce(Step(run_id, "wait", state="done", detail=why))
                    context.gateway.preflight()
                yield context
        except BaseException as error:
            cause = str(error) if isinstance(error, AssayError) else type(error).__name__
            end_run(store, run_id, _state_after(error), cause)
            raise
        finally:
            with _lock:
                _contexts.pop(run_id, None)
                _states.pop(run_id, None)
            show_results(store, run_id)
    if stored.get("out"):
        with suppress(OSError):  # the report is safe, and the next run writes the index again
            write_index(Path(stored["out"]))


def _state_after(error: BaseException) -> RunState:
    if isinstance(error, Exception):
        return "stopped" if isinstance(error, BudgetError) else "failed"
    with suppress(httpx.HTTPError, PrefectException), get_client(sync_client=True) as client:
        state = client.read_flow_run(uuid.UUID(flow_run.id)).state
        if state and (state.is_cancelling() or state.is_cancelled()):
            return "cancelled"
    return "stopped"


def context_of(run_id: str) -> Context:
    return _contexts[run_id]


def state_of(run_id: str, build: Callable[[Context, str], Result]) -> Result:
    """One object that all of an open run's tasks share."""
    with _lock:
        if run_id not in _states:
            _states[run_id] = build(_contexts[run_id], run_id)
        state: Result = _states[run_id]
        return state


def attempt(work: Callable[[], Result], otherwise: Callable[[str], Result]) -> Result:
    """The work's result, or after its last failed try, what `otherwise` makes of the error."""
    try:
        return work()
    except TransientError as error:
        if will_be_retried(error):
            raise
        return otherwise(str(error))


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


@dataclass
class Outcome:
    state: StepState = "done"
    detail: str = ""


@contextmanager
def step(run_id: str, stage: str, name: str = "") -> Iterator[Outcome]:
    """Announces a piece of work as it starts and ends."""
    outcome = Outcome()
    announce(Step(run_id, stage, name))
    try:
        yield outcome
    except Exception as error:
        retrying = will_be_retried(error)
        announce(Step(run_id, stage, name, "retrying" if retrying else "failed", str(error) if retrying else ""))
        raise
    announce(Step(run_id, stage, name, outcome.state, outcome.detail))


def _retry_wanted(_: Any, task_run: Any, state: State[Any]) -> bool:
    return _worth_retrying(state.data, task_run.run_count)


def _worth_retrying(error: object, tries: int) -> bool:
    allowed = len(PAUSES) if isinstance(error, ModelError) else SOURCE_RETRIES
    return isinstance(error, TransientError) and error.worth_waiting and tries <= allowed
