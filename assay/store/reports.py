"""Published reports, their citations, and the text that search runs over."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert
from sqlmodel import Session, col, delete, select, update

from assay.store.catalogue import enter_report, is_current
from assay.store.database import Store
from assay.store.tables import CitationRow, PassageRow, ReportRow, WatchRunRow


class Searchable(NamedTuple):
    locator: str
    place: str
    text: str


def report_owner(report: ReportRow) -> str:
    """A report replaces the one before it in the same folder, and so does its searchable text."""
    return f"report:{report.folder}"


def save_report(
    store: Store,
    report: ReportRow,
    citations: Iterable[CitationRow],
    passages: Iterable[Searchable],
    dossier: str = "",
) -> None:
    """`dossier` is JSON. A report that went straight among the versions is neither listed nor searched."""
    with store.write() as session:
        session.merge(report)
        session.exec(delete(CitationRow).where(col(CitationRow.run_id) == report.run_id))
        session.add_all(citations)
        if is_current(report.folder):
            session.exec(delete(PassageRow).where(col(PassageRow.owner) == report_owner(report)))
            _add_passages(session, report_owner(report), passages)
            enter_report(session, report, dossier)


def share_report(store: Store, run_id: str, with_run: str) -> None:
    """For a run that left an earlier run's report standing."""
    with store.write() as session:
        session.merge(ReportRow.model_validate(session.get_one(ReportRow, run_id), update={"run_id": with_run}))


def move_reports(store: Store, folder: str, moved_to: str, *, written_before: datetime) -> None:
    """Records where the reports that were replaced in `folder` can now be read."""
    replaced = (col(ReportRow.folder) == folder) & (col(ReportRow.written_at) < written_before)
    with store.write() as session:
        session.exec(update(ReportRow).where(replaced).values(folder=moved_to))


def stored_report(store: Store, run_id: str) -> ReportRow | None:
    with store.read() as session:
        return session.get(ReportRow, run_id)


def is_watched(store: Store, run_id: str) -> bool:
    with store.read() as session:
        return session.get(WatchRunRow, run_id) is not None


def notices_for(store: Store, run_id: str) -> list[str]:
    """What the watcher wants said on the first page of a run that it started."""
    with store.read() as session:
        row = session.get(WatchRunRow, run_id)
    return row.notices if row else []


def index_source(store: Store, sha256: str, passages: Iterable[Searchable]) -> None:
    with store.write() as session:
        if session.exec(select(PassageRow.id).where(PassageRow.owner == sha256).limit(1)).first() is None:
            _add_passages(session, sha256, passages)


def _add_passages(session: Session, owner: str, passages: Iterable[Searchable]) -> None:
    rows = [{**p._asdict(), "owner": owner, "text": p.text.replace("\0", "")} for p in passages]
    if rows:
        session.connection().execute(insert(PassageRow), rows)
