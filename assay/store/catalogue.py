"""Keeps the catalogue in step with the reports that are filed."""

import zlib
from pathlib import PurePath

from sqlmodel import Session, col, delete

from assay.store.database import Store
from assay.store.tables import CatalogueRow, DossierRow, ReportRow, RunRow


def is_current(folder: str) -> bool:
    """A version's folder is named for its date, which tells it from a model of an organisation called `versions`."""
    return not PurePath(folder).match("versions/????-??-??-????-*")


def enter_report(session: Session, report: ReportRow, dossier: str) -> None:
    """It takes the place of the report that stood in its folder."""
    run, details = session.get_one(RunRow, report.run_id), report.details
    session.merge(
        CatalogueRow(
            folder=report.folder,
            run_id=report.run_id,
            kind=run.kind,
            subject=report.subject,
            subject_key=report.subject.lower(),
            title=report.title,
            written_by_model=report.kind == "written",
            organisation=details.get("organization"),
            task=details.get("modality"),
            licence=details.get("license"),
            parameters=details.get("parameters", {}).get("total"),
            memory_bytes=details.get("memory_bytes"),
            new=details.get("novelty", {}).get("genuinely_novel_this_release", []),
            written_at=report.written_at,
        )
    )
    session.exec(delete(DossierRow).where(col(DossierRow.folder) == report.folder))
    if dossier:
        session.add(DossierRow(folder=report.folder, content=zlib.compress(dossier.encode())))


def stored_dossier(store: Store, folder: str) -> bytes | None:
    """JSON. None for a report from before the store kept them."""
    with store.read() as session:
        row = session.get(DossierRow, folder)
    return zlib.decompress(row.content) if row else None
