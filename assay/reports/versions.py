"""A report's other versions: whole copies under `versions/`, each of which `assay validate` and `export` can open."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from assay.evidence.gates import WAIVERS
from assay.render.folder import MANIFEST, STATE, published, write_files, write_subfolder
from assay.render.markdown.syntax import image_paths
from assay.reports.record import Edition, Record, digest, read_record
from assay.store.tables import now

VERSIONS = "versions"


@dataclass(frozen=True)
class Version:
    folder: Path
    page: Path
    """The file that a reader opens: the HTML if there is one."""
    edition: Edition
    replaced_at: datetime | None
    """None for a result that never was the folder's report, because a better one stood there."""


def earlier_versions(folder: Path) -> list[Version]:
    """Every version of the report in `folder` but the present one, newest first. It only reads."""
    versions = []
    for manifest in (folder / VERSIONS).glob(f"*/{STATE}/{MANIFEST}"):
        kept = manifest.parents[1]
        if (record := read_record(kept)).editions:
            name, edition = max(record.editions.items(), key=lambda item: item[1].written_at)
            html = (kept / name).with_suffix(".html")
            versions.append(Version(kept, html if html.is_file() else kept / name, edition, record.replaced_at))
    return sorted(versions, key=lambda version: (version.edition.written_at, version.folder), reverse=True)


def present_files(folder: Path) -> dict[str, bytes]:
    """Our files as they are now, with whatever the user has done to them."""
    return {name: (folder / name).read_bytes() for name in published(folder) if (folder / name).is_file()}


def keep_version(home: Path, folder: Path, files: Mapping[str, bytes]) -> Path:
    """Keeps `files`, the report in `folder`, among the versions of `home`. One that is there already is not doubled."""
    record = read_record(folder).model_copy(update={"replaced_at": now()})
    files = {**_companions(folder, files), **files}
    for version in earlier_versions(home):
        if version.replaced_at and present_files(version.folder) == files:
            write_files(version.folder, {}, keep=files, state=record.as_state())
            return version.folder
    return add_version(home, files, record)


def add_version(home: Path, files: Mapping[str, bytes], record: Record) -> Path:
    latest = max(record.editions.values(), key=lambda edition: edition.written_at, default=None)
    label = "files" if latest is None else "draft" if latest.draft else latest.kind
    stem = f"{VERSIONS}/{(latest.written_at if latest else now()).astimezone():%Y-%m-%d-%H%M}-{label}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(name for name in names if not (home / name).exists())
    write_subfolder(home, name, files, record.as_state())
    return home / name


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(name, content) for name, content in files.items()}


def _companions(folder: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The user's own files that the report needs: its waivers, and the images that were added to its Markdown."""
    texts = (content.decode(errors="replace") for name, content in files.items() if name.endswith(".md"))
    root = folder.resolve()
    names = [WAIVERS, *(name for text in texts for name in image_paths(text))]
    # An address need not be a possible file name, which `Path.is_file` raises on.
    paths = ((root / name).resolve() for name in names if os.path.isfile(root / name))  # noqa: PTH113
    inside = (path for path in paths if path.is_relative_to(root))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in inside}
