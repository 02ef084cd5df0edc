"""How a release's folder is told from a namesake's."""

import json
from pathlib import Path

from assay.release.bundle import AUDIT, DOSSIER, METADATA, NOTES, STATE
from assay.release.repos import Repo
from assay.render.folder import safe_name
from assay.reports.identity import Identity, marks_of
from assay.sources.model_ids import LOCAL

FILE_PATTERNS = ("research_report.*", "*_Deep_Research_Report.pdf", "brief_*.md", NOTES, METADATA, AUDIT, STATE)


def report_folder(out: str, model_id: str) -> Path:
    """Unless a namesake has it."""
    return Path(out).joinpath(*map(safe_name, model_id.split("/")))


def identity_of(release: Repo, wanted: Path) -> Identity:
    """All revisions of a repo are one subject. A model folder's id is only its last name, so its path counts too."""
    is_local = release.folder is not None and release.organisation == LOCAL

    def recognises(folder: Path) -> bool:
        try:
            model_id = json.loads((folder / METADATA).read_bytes())["model_id"]
            return bool(model_id.lower() == release.id.lower()) and (not is_local or _was_read(folder, release))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return False

    marks = marks_of(str(release.folder) if is_local else release.id.lower())
    return Identity(wanted, marks, recognises, FILE_PATTERNS)


def _was_read(folder: Path, release: Repo) -> bool:
    """Whether the report in `folder` rests on this very card and config."""
    read = {holding["source"]["sha256"] for holding in json.loads((folder / DOSSIER).read_bytes())["holdings"]}
    return {source.sha256 for source in (release.card, release.config) if source} <= read
