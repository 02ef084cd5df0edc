"""The current reports in the store, newest first, filtered and paged in SQL."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from assay.errors import NotFoundError, UsageError
from assay.evidence.dossier import Dossier
from assay.evidence.scores.benchmarks import name_key
from assay.release.bundle import DOSSIER
from assay.release.sizing.hardware import GB, assumptions
from assay.reports.versions import Version, earlier_versions
from assay.sources.model_ids import hub_ref
from assay.store.catalogue import stored_dossier
from assay.store.database import Store
from assay.store.tables import CatalogueRow, ReportRow

NEWEST_FIRST = (col(CatalogueRow.written_at).desc(), col(CatalogueRow.folder))


class Filters(BaseModel):
    """A report whose size is not known passes no filter on size."""

    text: str = ""
    """Part of the subject or the title."""
    kind: str | None = None
    organisation: str = ""
    task: str = ""
    licence: str = ""
    min_billions: float | None = Field(default=None, ge=0, le=1e6)
    max_billions: float | None = Field(default=None, ge=0, le=1e6)
    gpu_gb: float | None = Field(default=None, gt=0, le=1e6)
    """It must fit one GPU with this much memory, by the same rule as in its report."""
    since: datetime | None = None


class Listing(BaseModel):
    """One report."""

    run_id: str
    kind: str
    subject: str
    """A model's id, or a paper's title."""
    title: str
    folder: Path
    written_at: datetime
    written_by_model: bool
    organisation: str | None
    task: str | None
    licence: str | None
    parameters: int | None
    memory_bytes: int | None
    new: list[str]
    """The techniques that the release introduces, each with a short account."""

    @property
    def new_names(self) -> list[str]:
        return [entry.partition(" - ")[0] for entry in self.new]

    def versions(self) -> list[Version]:
        return earlier_versions(self.folder)


class Page(BaseModel):
    listings: list[Listing]
    total: int
    """On all pages."""


class Choices(BaseModel):
    """The values that a filter can take."""

    organisations: list[str]
    tasks: list[str]
    licences: list[str]


def list_reports(store: Store, filters: Filters | None = None, *, limit: int = 50, offset: int = 0) -> Page:
    conditions = _conditions(filters or Filters())
    wanted = select(CatalogueRow).where(*conditions).order_by(*NEWEST_FIRST).limit(limit).offset(offset)
    with store.read() as session:
        total = session.exec(select(func.count()).select_from(CatalogueRow).where(*conditions)).one()
        return Page(listings=[listing_of(row) for row in session.exec(wanted)], total=total)


def filter_choices(store: Store) -> Choices:
    with store.read() as session:
        organisations, tasks, licences = (
            sorted(filter(None, session.exec(select(column).distinct())), key=str.casefold)
            for column in (col(CatalogueRow.organisation), col(CatalogueRow.task), col(CatalogueRow.licence))
        )
    return Choices(organisations=organisations, tasks=tasks, licences=licences)


def stored_release(store: Store, typed: str) -> Listing | None:
    """The newest report on a model, by its id or Hub address, or by its bare name if only one model has that."""
    ref = hub_ref(typed.strip())
    if ref is None or ref.revision:
        return None
    key, subject = ref.id.lower(), col(CatalogueRow.subject_key)
    named = subject == key if "/" in key else (subject == key) | subject.endswith(f"/{key}", autoescape=True)
    with store.read() as session:
        rows = session.exec(select(CatalogueRow).where(named, CatalogueRow.kind == "research").order_by(*NEWEST_FIRST))
        found = [listing_of(row) for row in rows]
    if len(subjects := {listing.subject.lower() for listing in found}) > 1:
        raise UsageError(f"{typed} could be {' or '.join(sorted(subjects))}. Give the whole id.")
    return found[0] if found else None


def releases_named_in(store: Store, text: str) -> list[Listing]:
    """Whatever their case and hyphens. `Acme-2` is not named by `Acme-2.5`, if both are stored."""
    with store.read() as session:
        subjects = session.exec(select(CatalogueRow.subject_key).where(CatalogueRow.kind == "research").distinct())
        names = {subject: name_key(subject.rpartition("/")[2]) for subject in subjects}
    rest, found = name_key(text), []
    for subject in sorted(names, key=lambda subject: (-len(names[subject]), subject)):
        if len(names[subject]) > 2 and names[subject] in rest:
            rest = rest.replace(names[subject], " ")
            found.append(stored_release(store, subject))
    return [listing for listing in found if listing]


def find_report(store: Store, typed: str) -> Listing:
    """By the id of the run that wrote it, its model or its paper's title."""
    named = (col(CatalogueRow.run_id) == typed) | (col(CatalogueRow.subject_key) == typed.lower())
    with store.read() as session:
        row = session.exec(select(CatalogueRow).where(named).order_by(*NEWEST_FIRST)).first()
    if found := listing_of(row) if row else stored_release(store, typed):
        return found
    raise NotFoundError(f"The store has no report on {typed[:100]!r}. `assay reports` lists those that it has.")


def markdown_of(store: Store, listing: Listing) -> str:
    """As it was published."""
    with store.read() as session:
        return session.exec(select(ReportRow.markdown).where(ReportRow.run_id == listing.run_id)).one()


def metadata_of(store: Store, listing: Listing) -> dict[str, Any]:
    """For a release, its metadata.json as it was published."""
    with store.read() as session:
        return dict(session.exec(select(ReportRow.details).where(ReportRow.run_id == listing.run_id)).one())


def dossier_of(store: Store, listing: Listing) -> Dossier | None:
    """An older report has it only in its folder, which the user may have moved."""
    try:
        content = stored_dossier(store, str(listing.folder)) or (listing.folder / DOSSIER).read_bytes()
        return Dossier.model_validate_json(content)
    except (OSError, ValidationError):
        return None


def listing_of(row: CatalogueRow) -> Listing:
    return Listing.model_validate(row, from_attributes=True)


def _conditions(filters: Filters) -> list[ColumnElement[bool]]:
    row = CatalogueRow
    named = [(row.kind, filters.kind), (row.organisation, filters.organisation)]
    named += [(row.task, filters.task), (row.licence, filters.licence)]
    conditions = [func.lower(column) == value.lower() for column, value in named if value]
    for word in filters.text.split():
        in_subject, in_title = (col(column).icontains(word, autoescape=True) for column in (row.subject, row.title))
        conditions.append(in_subject | in_title)
    if filters.min_billions is not None:
        conditions.append(col(row.parameters) >= round(filters.min_billions * 1e9))
    if filters.max_billions is not None:
        conditions.append(col(row.parameters) <= round(filters.max_billions * 1e9))
    if filters.gpu_gb is not None:
        conditions.append(col(row.memory_bytes) <= round(filters.gpu_gb * GB * assumptions()["usable_share"]))
    if filters.since is not None:
        conditions.append(col(row.written_at) >= filters.since)
    return conditions
