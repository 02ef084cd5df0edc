"""A finished X-Ray as files in its folder, and as a report in the store."""

import json
from pathlib import Path

from pydantic import BaseModel

from assay.evidence.archive import archive_report
from assay.evidence.prose import AuditRow
from assay.render.folder import locked, publish, published
from assay.store.calls import Usage, usage_of
from assay.xray.explanation import Explanation
from assay.xray.page.assembly import build_report
from assay.xray.page.html import to_html
from assay.xray.page.markdown import figure_files, to_markdown
from assay.xray.reader.profile import Format
from assay.xray.subject import Subject


class Explained(BaseModel):
    run_id: str
    path: Path
    is_sheet: bool
    gaps: list[str]
    published: int
    removed: int
    usage: Usage


def page_path(out: Path, subject: Subject, form: Format) -> Path:
    stem = f"xray_{subject.name}"
    return out / stem / f"{stem}.{form}"


def publish_explanation(explanation: Explanation, out: Path, form: Format, run_id: str) -> Explained:
    """The other format's file stays, since the page may hold annotations."""
    report, subject, words = build_report(explanation), explanation.subject, explanation.words
    path, markdown = page_path(out, subject, form), to_markdown(report, words)
    files = {path.name: to_html(report, words).encode()} if form == "html" else {path.name: markdown.encode()}
    rows = _audit(explanation)
    audit = json.dumps([row.model_dump(mode="json") for row in rows], indent=2, ensure_ascii=False)
    files |= {"audit.json": audit.encode(), **(figure_files(report) if form == "md" else {})}
    with locked(path.parent):
        others = [name for name in published(path.parent) if name.endswith(".html") == (form == "md")]
        kept = {name: (path.parent / name).read_bytes() for name in others if (path.parent / name).is_file()}
        publish(path.parent, kept | files)
    archive_report(
        explanation.context.store,
        report,
        subject.dossier,
        run_id=run_id,
        subject=subject.title,
        kind="written" if explanation.plan else "evidence",
        folder=path.parent,
        markdown=markdown,
        details={"format": form, "language": words.code},
    )
    survived, removed = (
        sum(row.outcome == end for row in explanation.reviewed.audit) for end in ("published", "removed")
    )
    return Explained(
        run_id=run_id,
        usage=usage_of(explanation.context.store, run_id),
        path=path,
        is_sheet=not explanation.plan,
        gaps=explanation.gaps,
        published=survived,
        removed=removed,
    )


def _audit(explanation: Explanation) -> list[AuditRow]:
    unshown = [
        AuditRow(
            section=section.plan.key, text=f"Paragraph {n + 1}", verdict="unsupported", reason=why, outcome="removed"
        )
        for section in explanation.sections
        for n, faults in section.faults.items()
        for why in faults
    ]
    rejected = [row for _, notes in sorted(explanation.notes.items()) for row in notes.rejected]
    return [*explanation.reviewed.audit, *unshown, *rejected]
