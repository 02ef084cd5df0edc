"""Runs, and the briefs of their clusters."""

from contextlib import suppress
from typing import Any, Literal, TypeVar
from uuid import UUID

from pydantic import BaseModel
from sqlmodel import col, delete, or_, select

from assay.errors import AssayError, UsageError
from assay.store.database import Store
from assay.store.journal import forget_last_try
from assay.store.liveness import is_alive, this_process
from assay.store.stages import digest_of
from assay.store.tables import BriefRow, RunRow, now

Value = TypeVar("Value", bound=BaseModel)

# partial: published, with a failed cluster. draft: a gate failed. stopped: by the budget or a signal.
# queued: by the watcher. cancelled: in the UI. crashed: its process is gone.
RunState = Literal["queued", "running", "completed", "partial", "draft", "stopped", "cancelled", "failed", "crashed"]


class RunBusyError(AssayError):
    """Another process is working on the run."""


def run_id_of(flow_run: UUID) -> str:
    """A run's id follows from that of its first flow run, so the UI's Retry resumes the same run."""
    return flow_run.hex[-12:]


def stored_run(store: Store, run_id: str) -> RunRow | None:
    with store.read() as session:
        return session.get(RunRow, run_id)


def start_run(
    store: Store, run_id: str, kind: str, subject: str, options: dict[str, Any], flow_run_id: str | None = None
) -> RunRow:
    """Records a new run, or reopens an old one under the given options."""
    with store.write() as session:
        run = session.get(RunRow, run_id)
        if run and run.state == "running" and is_alive(run):
            raise RunBusyError(f"Run {run_id} is still running. Wait for it to end.")
        run = run or RunRow(id=run_id, kind=kind, subject=subject)
        run.options, run.state, run.error, run.ended_at = options, "running", None, None
        run.flow_run_id, run.process, run.alive_at = flow_run_id, this_process(), now()
        session.add(run)
        forget_last_try(session, run_id)
    return run


def rename_run(store: Store, run_id: str, subject: str) -> None:
    with store.write() as session:
        session.get_one(RunRow, run_id).subject = subject


def end_run(store: Store, run_id: str, state: RunState, error: str | None = None) -> None:
    with store.write() as session:
        run = session.get_one(RunRow, run_id)
        run.state, run.error, run.ended_at = state, error, now()


def stop_own_runs(store: Store, why: str) -> None:
    """Ends those that this process is running."""
    with store.write() as session:
        for run in session.exec(select(RunRow).filter_by(state="running", process=this_process())).all():
            run.state, run.error, run.ended_at = "stopped", why, now()


def find_run(store: Store, typed: str) -> RunRow:
    """By id, by the start of one, or by the id or the page of its flow run in Prefect."""
    with store.read() as session:
        matching = select(RunRow).where(col(RunRow.id).startswith(typed.strip().lower(), autoescape=True))
        with suppress(ValueError):
            flow_run = UUID(typed.strip().partition("?")[0].rpartition("/")[2])
            ids = [typed, run_id_of(flow_run)]
            matching = select(RunRow).where(or_(RunRow.flow_run_id == str(flow_run), col(RunRow.id).in_(ids)))
        runs = session.exec(matching.limit(2)).all() if typed.strip() else []
    if len(runs) != 1:
        problem = "Several runs start with" if runs else "There is no run"
        raise UsageError(f"{problem} {typed!r}. `assay runs` lists them.")
    return runs[0]


def put_brief(store: Store, run_id: str, cluster: str, state: str, brief: BaseModel) -> None:
    text = brief.model_dump_json()
    row = BriefRow(run_id=run_id, cluster=cluster, state=state, value=text, digest=digest_of(text))
    with store.write() as session:
        session.merge(row)


def get_briefs(store: Store, run_id: str, shape: type[Value]) -> dict[str, Value]:
    with store.read() as session:
        rows = session.exec(select(BriefRow).where(BriefRow.run_id == run_id)).all()
    return {row.cluster: shape.model_validate_json(row.value) for row in rows}


def cluster_states(store: Store, run_id: str) -> dict[str, str]:
    with store.read() as session:
        rows = session.exec(select(BriefRow.cluster, BriefRow.state).where(BriefRow.run_id == run_id)).all()
    return dict(sorted(rows))


def drop_briefs(store: Store, run_id: str, keep: list[str]) -> None:
    with store.write() as session:
        session.exec(delete(BriefRow).where(col(BriefRow.run_id) == run_id, col(BriefRow.cluster).not_in(keep)))
