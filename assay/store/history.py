"""Past runs, as `assay runs` lists them."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, func, select

from assay.store.calls import usage_of
from assay.store.database import Store
from assay.store.liveness import mark_crashed
from assay.store.mails import mail_state
from assay.store.runs import cluster_states
from assay.store.tables import ReportRow, RunRow


class RunSummary(BaseModel):
    id: str
    kind: str
    subject: str
    state: str
    error: str | None
    started_at: datetime
    ended_at: datetime | None
    clusters: dict[str, str]
    calls: int
    tokens: int
    cost_usd: float | None
    folder: str | None
    email: str | None
    """`unsent`, `sending`, `sent` or `uncertain`. None if none was asked for."""


def recent_runs(store: Store, most: int, matching: str = "") -> list[RunSummary]:
    """Newest first. `matching` is part of a subject, or the start of an id."""
    mark_crashed(store)
    wanted = matching.strip().lower()
    named = func.lower(RunRow.subject).contains(wanted, autoescape=True)
    query = select(RunRow).where(named | col(RunRow.id).startswith(wanted, autoescape=True))
    with store.read() as session:
        runs = session.exec(query.order_by(col(RunRow.started_at).desc()).limit(most)).all()
    return [_summary(store, run) for run in runs]


def _summary(store: Store, run: RunRow) -> RunSummary:
    usage = usage_of(store, run.id)
    with store.read() as session:
        folder = session.exec(select(ReportRow.folder).where(ReportRow.run_id == run.id)).first()
    return RunSummary(
        **run.model_dump(include=set(RunSummary.model_fields)),
        clusters=cluster_states(store, run.id),
        calls=usage.calls,
        tokens=usage.tokens,
        cost_usd=usage.cost_usd,
        folder=folder,
        email=(mail_state(store, run.id) or "unsent") if run.options.get("email") else None,
    )
