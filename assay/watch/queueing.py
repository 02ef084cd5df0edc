"""Turns sightings into queued runs.

A run is queued in the transaction that takes its release and counts it against the caps. So a release has one run,
however checks overlap, and a check that dies leaves the run queued for the next check to start.
"""

import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, select

from assay.errors import AssayError
from assay.llm.budget import OUT_OF_MONEY, OUT_OF_TOKENS
from assay.release.options import ResearchOptions
from assay.release.stages import SCOPE
from assay.sources.http import Fetcher
from assay.store.database import Store
from assay.store.memo import fingerprint
from assay.store.reports import stored_report
from assay.store.stages import get_stage
from assay.store.tables import MailRow, RunRow, SightingRow, WatchRow, WatchRunRow
from assay.watch.allowance import IN_FLIGHT, Caps, hindrance, left_today, spent_by
from assay.watch.changes import changes_since
from assay.watch.rules import Rule

FOLLOWED_FOR = timedelta(days=60)
MOST_TRIES = 6
FIRST_PAUSE = timedelta(hours=1)
"""Before a failed run is tried again. It doubles each time."""
PUBLISHED = ("completed", "partial", "draft")


@dataclass(frozen=True)
class Owed:
    """A run that a release should get."""

    sighting: str
    cause: str
    notices: tuple[str, ...] = ()
    after: str | None = None
    """The release's latest run."""


@dataclass(frozen=True)
class Queued:
    run_id: str
    model_id: str
    tries: int


def latest_run(session: Session, sighting: str, *states: str) -> tuple[WatchRunRow, RunRow] | None:
    runs = select(WatchRunRow, RunRow).join(RunRow).where(WatchRunRow.sighting == sighting)
    runs = runs.where(col(RunRow.state).in_(states)) if states else runs
    return session.exec(runs.order_by(col(WatchRunRow.queued_at).desc(), col(RunRow.started_at).desc())).first()


def owed_runs(fetcher: Fetcher, at: datetime, *, with_model: bool) -> list[Owed]:
    """New releases first, each in the order in which it was seen."""
    with fetcher.store.read() as session:
        rows = _watched(session)
        owed = [Owed(row.key, "release") for row in rows if row.state == "due"]
        runs = [(row, latest_run(session, row.key), latest_run(session, row.key, *PUBLISHED)) for row in rows]
    for row, last, published in runs:
        if not last or not published or not _is_over(*last):
            continue
        watched, run = published
        revision, changes = _changes(fetcher, run.id) if at - row.seen_at <= FOLLOWED_FOR else (None, [])
        if changes:
            notice = f"Updated since the report of {(run.ended_at or at).date()}. {' '.join(changes)}"
            owed.append(Owed(row.key, fingerprint(revision, changes), (notice,), last[1].id))
        elif with_model and not _had_model(fetcher.store, watched):
            owed.append(Owed(row.key, "model", after=last[1].id))
    return owed


def queue(store: Store, owed: Owed, caps: Caps, at: datetime) -> None:
    with store.write() as session:
        row, last = session.get(SightingRow, owed.sighting), latest_run(session, owed.sighting)
        watch = session.get(WatchRow, row.watch) if row else None
        if not row or not watch or row.state not in ("due", "taken") or owed.after != (last[1].id if last else None):
            return  # another check, or the user, came first
        if last and (last[0].cause == owed.cause or not _is_over(*last)):
            return
        if waiting := hindrance(session, caps, at, new_run=True):
            row.detail = f"{'its refresh ' * bool(last)}waits its turn: {waiting}"
            return
        rule = Rule.model_validate(watch.rule)
        options = ResearchOptions(model=row.model_id, out=rule.out, mode=rule.mode, email=rule.email)
        run_id, stored = uuid.uuid4().hex[-12:], options.model_dump(mode="json")
        session.add(run := RunRow(id=run_id, kind="research", subject=row.model_id, state="queued", options=stored))
        session.flush()
        notices = [*owed.notices, *_siblings(session, row.key)]
        facts: dict[str, Any] = {"cause": owed.cause, "notices": notices, "with_model": caps.with_model}
        session.add(watched := WatchRunRow(run_id=run_id, sighting=row.key, queued_at=at, **facts))
        caps.grant(watched, run, caps.share)
        row.state, row.detail = "taken", ""


def unfinished_runs(store: Store, at: datetime) -> list[str]:
    """The sightings whose run is due another try."""
    with store.read() as session:
        return [row.key for row in _watched(session) if _resumable(session, row.key, at)]


def requeue(store: Store, sighting: str, caps: Caps, at: datetime) -> None:
    """The same run goes on, so nothing that it finished is paid for again."""
    with store.write() as session:
        if (last := _resumable(session, sighting, at)) is None:
            return
        (watched, run), row = last, session.get_one(SightingRow, sighting)
        if waiting := hindrance(session, caps, at, new_run=False):
            row.detail = f"waits its turn: {waiting}"
            return
        # A share may be too small for even one call, so a run that used its own up gets all that is left.
        more = left_today(session, caps, at) if _out_of_money(run) else caps.share
        budget = spent_by(session, caps, run.id) + more
        if caps.spending is not None and _out_of_money(run) and budget <= caps.granted(watched, run) + 1e-6:
            row.detail = "waits its turn: it needs more than is left of the daily budget"
            return
        caps.grant(watched, run, budget)
        run.state, run.error = "queued", None
        watched.tries, row.detail = watched.tries + 1, ""


def queued_runs(store: Store) -> list[Queued]:
    waiting = select(RunRow.id, RunRow.subject, WatchRunRow.tries).join(WatchRunRow).where(RunRow.state == "queued")
    with store.read() as session:
        return [Queued(*row) for row in session.exec(waiting.order_by(col(RunRow.started_at)))]


def token_cap(store: Store, run_id: str) -> int | None:
    with store.read() as session:
        return session.exec(select(WatchRunRow.token_cap).where(WatchRunRow.run_id == run_id)).first()


def abandon_try(store: Store, queued: Queued, state: str, at: datetime) -> None:
    """For a try that ended before it reached the store."""
    with store.write() as session:
        run = session.get_one(RunRow, queued.run_id)
        if run.state == "queued" and session.get_one(WatchRunRow, run.id).tries == queued.tries:
            run.state, run.error, run.ended_at = state, "It ended before it began. See Prefect's log.", at


def _watched(session: Session) -> list[SightingRow]:
    rows = select(SightingRow).where(col(SightingRow.state).in_(("due", "taken")))
    rows = rows.where(col(SightingRow.watch).in_(select(WatchRow.key)))
    return list(session.exec(rows.order_by(col(SightingRow.seen_at), SightingRow.model_id)))


def _resumable(session: Session, sighting: str, at: datetime) -> tuple[WatchRunRow, RunRow] | None:
    if (last := latest_run(session, sighting)) is None:
        return None
    watched, run = last
    if _out_of_money(run):
        return last
    unmailed = run.state == "completed" and run.options.get("email") and not session.get(MailRow, run.id)
    rested = at - (run.ended_at or at) >= FIRST_PAUSE * 2 ** (watched.tries - 1)
    again = run.state in ("crashed", "stopped") or ((run.state in ("failed", "partial") or unmailed) and rested)
    return last if again and watched.tries < MOST_TRIES else None


def _is_over(watched: WatchRunRow, run: RunRow) -> bool:
    """Whether it has published, or will not be tried again."""
    given_up = watched.tries >= MOST_TRIES and run.state not in IN_FLIGHT and not _out_of_money(run)
    return given_up or run.state in (*PUBLISHED, "cancelled")


def _had_model(store: Store, watched: WatchRunRow) -> bool:
    """A model may have been set up or taken away while the run was queued. A draft is not filed, so it cannot say."""
    report = stored_report(store, watched.run_id)
    return bool(report.details["run"]["models"]) if report else watched.with_model


def _out_of_money(run: RunRow) -> bool:
    return run.state == "stopped" and (run.error or "").startswith((OUT_OF_MONEY, OUT_OF_TOKENS))


def _changes(fetcher: Fetcher, run_id: str) -> tuple[str | None, list[str]]:
    scope = get_stage(fetcher.store, run_id, SCOPE)
    try:
        return changes_since(fetcher, scope) if scope else (None, [])
    except AssayError:  # the repo is gone or its host is down; the report stands, and the next check looks again
        return None, []


def _siblings(session: Session, lead: str) -> list[str]:
    names = sorted(session.exec(select(SightingRow.model_id).where(SightingRow.lead == lead)), key=str.lower)
    return [f"Published together with {', '.join(names)}. The figures here are this model's."] if names else []
