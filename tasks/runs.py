"""How a flow starts and ends a run, and how a task opens it in whichever process it finds itself."""

import gc
import logging
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import httpx
from prefect import get_client
from prefect.client.schemas.objects import State
from prefect.exceptions import FailedRun, PrefectException
from prefect.runtime import deployment, flow_run
from prefect.states import Completed, Failed
from pydantic import BaseModel

from assay.context import Context, open_context
from assay.errors import AssayError, BudgetError
from assay.llm.estimate import estimate
from assay.reports.index import write_index
from assay.reports.run import Finished, Run
from assay.sources.addresses import refuse_passwords
from assay.store.liveness import beating
from assay.store.reports import stored_report
from assay.store.runs import RunState, end_run, find_run, run_id_of, start_run, stored_run
from assay.store.stages import drop_stages
from assay.store.tables import now
from tasks import SELDOM
from tasks.advice import in_ui_words
from tasks.artifacts import show_results, showing_progress
from tasks.progress import Step, announce
from tasks.runtime import current_settings
from tasks.tries import mark_mended, note_try

Kind = TypeVar("Kind", bound=Run[Any])
Ending = TypeVar("Ending", bound=Finished)
Result = TypeVar("Result")

RETRY = "Retry redoes only that."
NO_MODEL = "There is no written analysis, because no model is configured. Set ASSAY_STRONG_MODEL and its key."
NO_MODEL_WANTED = "There is no written analysis, because --no-llm was chosen."


@dataclass(frozen=True)
class Limits:
    use_models: bool = True
    fresh: bool = False
    budget: float | None = None
    token_cap: int | None = None


@dataclass(frozen=True)
class RunHandle:
    """One try of a run: all that a task is given. It holds no settings, since those hold keys."""

    id: str
    limits: Limits
    began: datetime


def opened(handle: RunHandle, kind: type[Kind]) -> Kind:
    return cast(Kind, _run(handle, cast(Any, kind)))


# Both caches only save time. A process that has neither finds the same run in the store.
@lru_cache(maxsize=2)
def _run(handle: RunHandle, kind: type[Run[Any]]) -> Run[Any]:
    return kind(_context(handle), handle.id)


@lru_cache(maxsize=2)
def _context(handle: RunHandle) -> Context:
    settings, limits = current_settings(), handle.limits
    if cap := limits.token_cap:
        settings = settings.model_copy(update={"max_tokens": min(cap, settings.max_tokens or cap)})
    context = open_context(
        settings,
        run_id=handle.id,
        use_models=limits.use_models,
        fresh_since=handle.began if limits.fresh else None,
        budget=limits.budget,
    )
    if context.gateway:
        context.gateway.on_hold = lambda why: announce(Step(handle.id, "wait", state="done", detail=why))
    return context


def forget_opened() -> None:
    """Frees the dossiers and indexes that this process has built."""
    _run.cache_clear()
    _context.cache_clear()


def flow_run_id() -> str:
    return run_id_of(uuid.UUID(flow_run.id) if flow_run.id else uuid.uuid4())


def begin(run_id: str, kind: type[Run[Any]], subject: str, options: BaseModel, limits: Limits) -> RunHandle:
    """Records a new run, or a new try of an old one."""
    stored = options.model_dump(mode="json")
    refuse_passwords(stored)
    handle = RunHandle(run_id, limits, now())
    store = _context(handle).store
    before = stored_run(store, run_id)
    start_run(store, run_id, kind.kind, subject, stored, flow_run.id)
    drop_stages(store, run_id, keep=kind.kept)
    if flow_run.id:
        note_try(run_id, before.flow_run_id if before else None)
    return handle


@contextmanager
def recorded_run(
    run_id: str, kind: type[Run[Any]], subject: str, options: BaseModel, limits: Limits
) -> Iterator[RunHandle]:
    """Records a failure. The task that publishes records any other end, with `finish`."""
    gc.set_threshold(*SELDOM)
    if flow_run.run_count > 1:  # the UI's Retry: what a fresh run fetched and paid for is its own
        limits = replace(limits, fresh=False)
    handle = begin(run_id, kind, subject, options, limits)
    context = _context(handle)
    link = context.settings.report_link(run_id)
    with closing(context.store) as store:
        try:
            with beating(store, run_id), showing_progress(run_id, kind.steps):
                announce(Step(run_id, "start", state="done", detail=f"run {run_id}"))
                opened(handle, kind)  # before tasks race to
                if context.gateway:
                    context.gateway.preflight()
                if context.gateway and kind.usual_tokens:
                    announce(Step(run_id, "estimate", "", "done", estimate(context.gateway, kind.usual_tokens)))
                yield handle
            if find_run(store, run_id).state == "completed":
                mark_mended(run_id, link)
        except BaseException as error:
            cause = str(error) if isinstance(error, AssayError) else type(error).__name__
            end_run(store, run_id, _state_after(error), cause)
            raise
        finally:
            forget_opened()
            show_results(store, run_id, link)
    if out := getattr(options, "out", None):
        with suppress(OSError):  # the report is safe, and the next run writes the index again
            write_index(Path(out))


def finish(run: Run[Any], state: RunState) -> None:
    drop_stages(run.store, run.id, keep=run.kept)
    end_run(run.store, run.id, state)


def final_state(handle: RunHandle, finished: Ending) -> State[Ending]:
    if finished.gaps:
        news = f"Published, but could not: {'; '.join(finished.gaps)}. {RETRY} {finished.placement}"
        return ended(handle, "Partial", news, finished)
    return ended(handle, "Completed", f"Published {finished.path}. {finished.placement}", finished)


def ended(handle: RunHandle, name: str, news: str, result: Result) -> State[Result]:
    """The final state, with the report's link, and why there is no analysis if there is none."""
    context = _context(handle)
    link = context.settings.report_link(handle.id) if stored_report(context.store, handle.id) else None
    why = "" if context.gateway else NO_MODEL if handle.limits.use_models else NO_MODEL_WANTED
    message = " ".join(filter(None, [link and f"Report: {link}", in_ui_words(f"{why} {news}".strip())]))
    return Completed(message=message, data=result) if name == "Completed" else short_of_done(name, message, result)


def short_of_done(name: str, message: str, result: Result) -> State[Result]:
    """A failed state, so that the UI offers Retry. A command reads its result; Prefect's runner would choke on one."""
    logging.getLogger("prefect.flow_runs").addFilter(_is_news)
    return Failed(name=name, message=message, data=None if deployment.id else result)


def _is_news(record: logging.LogRecord) -> bool:
    """In a served run, Prefect raises the failed state that the flow returned, and logs that as unexpected."""
    return not (record.exc_info and isinstance(record.exc_info[1], FailedRun))


def _state_after(error: BaseException) -> RunState:
    if isinstance(error, Exception):
        return "stopped" if isinstance(error, BudgetError) else "failed"
    with suppress(httpx.HTTPError, PrefectException), get_client(sync_client=True) as client:
        state = client.read_flow_run(uuid.UUID(flow_run.id)).state
        if state and (state.is_cancelling() or state.is_cancelled()):
            return "cancelled"
    return "stopped"
