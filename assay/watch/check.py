"""One check of all watches, and where things stand."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session, col, select

from assay.llm.routing import routes_from
from assay.sources.http import Fetcher
from assay.store.database import Store
from assay.store.liveness import mark_crashed
from assay.store.tables import SightingRow, now
from assay.watch.allowance import caps_from
from assay.watch.queueing import Queued, latest_run, owed_runs, queue, queued_runs, requeue, unfinished_runs
from assay.watch.rules import Rule, watch_rows
from assay.watch.sightings import survey


class RepoStatus(BaseModel):
    model_id: str
    state: str
    """The sighting's, or once it has a run, the run's."""
    detail: str
    run_id: str | None = None


class WatchStatus(Rule):
    baseline: int | None
    """How many repos were there when it was added."""
    checked_at: datetime | None
    error: str | None
    repos: list[RepoStatus]
    """Those that came later, newest first."""


def check_watches(fetcher: Fetcher, at: datetime | None = None) -> list[Queued]:
    """Returns every run that is queued, those left by earlier checks too."""
    store, at = fetcher.store, at or now()
    mark_crashed(store)
    survey(fetcher, watch_rows(store), at)
    unfinished = unfinished_runs(store, at)
    owed = owed_runs(fetcher, at, with_model=routes_from(fetcher.settings) is not None)
    if unfinished or owed:
        caps = caps_from(fetcher.settings)
        for sighting in unfinished:
            requeue(store, sighting, caps, at)
        for run in owed:
            queue(store, run, caps, at)
    return queued_runs(store)


def watch_statuses(store: Store) -> list[WatchStatus]:
    mark_crashed(store)
    watches = watch_rows(store)
    with store.read() as session:
        rows = session.exec(select(SightingRow).order_by(col(SightingRow.seen_at).desc(), SightingRow.model_id)).all()
        return [
            WatchStatus(
                **watch.rule,
                baseline=None if watch.baseline is None else len(watch.baseline),
                checked_at=watch.checked_at,
                error=watch.error,
                repos=[_status(session, row) for row in rows if row.watch == watch.key],
            )
            for watch in watches
        ]


def _status(session: Session, row: SightingRow) -> RepoStatus:
    if (last := latest_run(session, row.key)) is None:
        return RepoStatus(model_id=row.model_id, state=row.state, detail=row.detail)
    watched, run = last
    detail = row.detail or run.error or " ".join(watched.notices)
    return RepoStatus(model_id=row.model_id, state=run.state, detail=detail, run_id=run.id)
