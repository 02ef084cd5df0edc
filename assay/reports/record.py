"""What a report's folder remembers of itself, in `.assay/record.json`: whose it is, and how good its report is."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from assay.render.annotations import without_annotations
from assay.render.folder import STATE, published, sha256
from assay.store.tables import now

RECORD = "record.json"
RELEASE_PAGE = "research_report.md"
MODES = ("quick", "standard", "deep", "ultradeep")
"""From the one that reads least."""


class Edition(BaseModel):
    """One result of a run, as far as it takes to compare it with another."""

    kind: Literal["written", "evidence"]
    gaps: int = 0
    """How many of its parts were lost to a fault."""
    mode: str = ""
    """A release report's."""
    draft: bool = False
    written_at: AwareDatetime = Field(default_factory=now)

    @classmethod
    def of_release(cls, run: dict[str, Any], *, draft: bool) -> "Edition":
        """`run` is that field of metadata.json."""
        failed = sum(state == "failed" for state in (run.get("clusters") or {}).values())
        gaps = max(1, failed + len(run.get("fallback_sections") or [])) if run.get("state") == "partial" else 0
        return cls(kind=run.get("kind", "written"), gaps=gaps, mode=run.get("mode") or "", draft=draft)

    def reads_more_than(self, other: "Edition") -> bool:
        return self.mode in MODES and other.mode in MODES and MODES.index(self.mode) > MODES.index(other.mode)


class Record(BaseModel):
    format: int = 1
    subject: list[str] = []
    """The marks of its `Identity`. Empty until a subject claims the folder."""
    editions: dict[str, Edition] = {}
    """By the name of the report's main file. An X-Ray has one for each format."""
    digests: dict[str, str] = {}
    """Of each file as it was written."""
    replaced_at: AwareDatetime | None = None
    """Set in a version that once was the folder's report."""

    def as_state(self) -> dict[str, bytes]:
        return {RECORD: self.model_dump_json(indent=1).encode()}


def read_record(folder: Path) -> Record:
    try:
        record = Record.model_validate_json((folder / STATE / RECORD).read_bytes())
    except (OSError, ValidationError):
        record = Record()
    editions = record.editions or _editions_by_files(folder)
    record.editions = {page: edition for page, edition in editions.items() if (folder / page).is_file()}
    return record


def digest(name: str, content: bytes) -> str:
    """Annotations are no edit, since a page hands them on to the one that replaces it."""
    return sha256(without_annotations(content) if name.endswith(".html") else content)


def _editions_by_files(folder: Path) -> dict[str, Edition]:
    """For a folder from before there were records. In doubt it counts as written and complete, and so is guarded."""
    names = [name for name in published(folder) if "/" not in name and (folder / name).is_file()]
    edition = Edition(kind="written")
    if RELEASE_PAGE in names:
        pages = [RELEASE_PAGE]
        edition.draft = not any(name.endswith(".html") for name in names)
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            edition = Edition.of_release(
                json.loads((folder / "metadata.json").read_bytes())["run"], draft=edition.draft
            )
    else:
        pages = [name for name in names if name.endswith((".md", ".html"))]
        with suppress(OSError, ValueError):
            # The audit lists the sentences that a model wrote.
            edition.kind = "written" if json.loads((folder / "audit.json").read_bytes()) else "evidence"
    times = {page: datetime.fromtimestamp((folder / page).stat().st_mtime, UTC) for page in pages}
    return {page: edition.model_copy(update={"written_at": time}) for page, time in times.items()}
