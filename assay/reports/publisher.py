"""The one way in which a report reaches its folder and the store.

What it replaces is kept as a version first. A poorer result does not replace a better one unasked, and nothing
replaces a file that Assay did not write: such a result becomes a version itself.
"""

import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay.evidence.archive import archive_report
from assay.evidence.dossier import Dossier
from assay.evidence.report import Report
from assay.render.annotations import carried_over
from assay.render.folder import STATE, owning, published, write_files
from assay.reports.record import Edition, Record, digest, read_record
from assay.reports.versions import add_version, digests_of, earlier_versions, keep_version, present_files
from assay.store.database import Store
from assay.store.reports import move_reports

DRAFTS = "draft"


@dataclass(frozen=True)
class Publication:
    page: str
    """The report's main file."""
    files: Mapping[str, bytes]
    edition: Edition
    no_llm: bool = False
    """Whether the user asked for a report without a model."""
    volatile: Collection[str] = ()
    """Files that hold a run's id or times, and so differ even when the report is the same."""
    staying: Collection[str] = ()
    """Files of the last report that remain beside this one."""


@dataclass(frozen=True)
class Filing:
    """What the store keeps of a report."""

    store: Store
    run_id: str
    subject: str
    report: Report
    dossier: Dossier
    markdown: str
    details: dict[str, Any]


@dataclass(frozen=True)
class Placement:
    folder: Path
    """Where the new report is."""
    remark: str = ""
    """For the user: what became of the report that was there."""


def publish(folder: Path, publication: Publication, filing: Filing | None = None) -> Placement:
    """A draft is not filed in the store."""
    with owning(folder):
        standing = read_record(folder).editions.get(publication.page)
        if publication.edition.draft:
            has_room = not published(folder) or (standing is not None and standing.draft)
            return _place(folder, folder if has_room else folder / DRAFTS, publication)
        if standing and (shortfall := _shortfall(publication, standing)):
            placement = _hold_back(folder, publication, f"The report in {folder} stays, because {shortfall}")
        else:
            placement = _place(folder, folder, publication)
        if placement.folder == folder:
            _retire_draft(folder)
        if filing:
            _file(filing, folder, placement.folder, publication.edition)
    return placement


def amend(folder: Path, files: Mapping[str, bytes], source: str) -> Placement:
    """Writes files that were rebuilt from the file `source`, which may be among them. A draft ceases to be one."""
    with owning(folder):
        record = read_record(folder)
        present = {name: (folder / name).read_bytes() for name in (source, *files) if (folder / name).is_file()}
        rebuilt = {name: content for name, content in files.items() if name != source}
        remark = ""
        if _would_lose(present, record, rebuilt, volatile=rebuilt, staying=[source]):
            remark = _kept(keep_version(folder, folder, present_files(folder) | present))
        for edition in record.editions.values():
            edition.draft = False
        record.digests |= digests_of(rebuilt)
        _write(folder, files, record, present, published(folder))
    return Placement(folder, remark)


def _shortfall(publication: Publication, standing: Edition) -> str:
    """How the new result is poorer than the standing one in a way that nobody asked for, if it is."""
    new = publication.edition
    if standing.draft:
        return ""
    if standing.kind == "written" and new.kind == "evidence" and not publication.no_llm:
        return "a model wrote it and none wrote this one (--no-llm would replace it)"
    is_fuller = (new.kind, standing.kind) == ("written", "evidence") or new.reads_more_than(standing)
    return "this one has more gaps" if new.gaps > standing.gaps and not is_fuller else ""


def _place(home: Path, folder: Path, publication: Publication) -> Placement:
    with owning(folder):
        record, present = read_record(folder), present_files(folder)
        if foreign := _foreign_file(folder, publication.files):
            return _hold_back(home, publication, f"Assay did not write {foreign}, and leaves it alone")
        remark = ""
        if _would_lose(present, record, publication.files, publication.volatile, publication.staying):
            remark = _kept(keep_version(home, folder, present))
        editions = {page: edition for page, edition in record.editions.items() if page in publication.staying}
        digests = {name: value for name, value in record.digests.items() if name in publication.staying}
        record.editions = editions | {publication.page: publication.edition}
        record.digests = digests | digests_of(publication.files)
        _write(folder, publication.files, record, present, publication.staying)
    return Placement(folder, remark)


def _hold_back(home: Path, publication: Publication, why: str) -> Placement:
    """Makes the result a version, or finds it among those that were held back before."""
    files, volatile = publication.files, publication.volatile
    for version in earlier_versions(home):
        present, record = present_files(version.folder), read_record(version.folder)
        if not version.replaced_at and not _would_lose(present, record, files, volatile, staying=()):
            folder = _place(home, version.folder, publication).folder
            break
    else:
        record = Record(editions={publication.page: publication.edition}, digests=digests_of(files))
        folder = add_version(home, files, record)
    return Placement(folder, f"{why}. This run's report is in {folder}.")


def _would_lose(
    present: Mapping[str, bytes],
    record: Record,
    files: Mapping[str, bytes],
    volatile: Collection[str],
    staying: Collection[str],
) -> bool:
    """Whether writing `files` would take away anything but an earlier run's id and times."""
    for name, content in present.items():
        if name not in files:
            if name not in staying:
                return True
            continue
        expendable = [digest(name, files[name]), record.digests.get(name) if name in volatile else None]
        if digest(name, content) not in expendable:
            return True
    return False


def _foreign_file(folder: Path, files: Mapping[str, bytes]) -> Path | None:
    """A file of the user's that has the name of a new one, and other content."""
    ours = [folder / name for name in published(folder) if (folder / name).exists()]
    for name, content in files.items():
        path = folder / name
        if not os.path.lexists(path):
            continue
        # Where case does not count, one of ours may answer to another spelling.
        is_ours = path.is_file() and any(own.name.lower() == path.name.lower() and own.samefile(path) for own in ours)
        if not is_ours and not (path.is_file() and path.read_bytes() == content):
            return path
    return None


def _write(
    folder: Path, files: Mapping[str, bytes], record: Record, present: Mapping[str, bytes], staying: Collection[str]
) -> None:
    """A page that replaces another takes over its reader's annotations."""
    pages = {
        name: carried_over(present[name], files[name]) for name in files.keys() & present if name.endswith(".html")
    }
    write_files(folder, {**files, **pages}, keep=staying, state=record.as_state(), expected=present)


def _kept(version: Path) -> str:
    return f"The report that was there is kept, with any edits and annotations, in {version}."


def _retire_draft(home: Path) -> None:
    """A draft that a good report has overtaken becomes a version. Files of the user's stay where they are."""
    folder = home / DRAFTS
    if not published(folder):
        return
    with owning(folder):
        if present := present_files(folder):
            keep_version(home, folder, present)
        write_files(folder, {}, expected=present)
    shutil.rmtree(folder / STATE, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


def _file(filing: Filing, home: Path, folder: Path, edition: Edition) -> None:
    # All versions are gone through, which also makes up for a run that died between the folder and the store.
    versions = (version for version in earlier_versions(home) if not version.edition.draft)
    for replaced_at, kept in sorted(
        (version.replaced_at, version.folder) for version in versions if version.replaced_at
    ):
        move_reports(filing.store, str(home), str(kept), written_before=replaced_at)
    archive_report(
        filing.store,
        filing.report,
        filing.dossier,
        run_id=filing.run_id,
        subject=filing.subject,
        kind=edition.kind,
        folder=folder,
        markdown=filing.markdown,
        details=filing.details,
    )
