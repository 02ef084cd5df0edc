"""A report as Markdown, a page and a PDF: gated, rendered, put in its folder and filed in the store."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assay.evidence.gates import SHARED_GATES, Draft, Gate
from assay.evidence.prose import AuditRow
from assay.evidence.report import Report
from assay.render.folder import locked
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.pdf import to_pdf
from assay.reports.gating import gated
from assay.reports.publisher import Filing, Publication, publish
from assay.reports.record import Edition
from assay.reports.rendering import rendered_once
from assay.reports.run import Finished, Run
from assay.store.calls import usage_of

AUDIT = "audit.json"


@dataclass(frozen=True)
class Manuscript:
    draft: Draft
    subject: str
    stem: str
    """Of the files' names."""
    audit: Sequence[AuditRow]
    is_written: bool
    """By a model."""
    gates: Sequence[Gate[Draft]] = SHARED_GATES
    details: dict[str, Any] = field(default_factory=dict)
    other_files: Callable[[], Mapping[str, bytes]] = dict
    """Called while the folder is locked."""


def publish_manuscript(run: Run[Any], manuscript: Manuscript, home: Path, *, no_llm: bool = False) -> Finished:
    """`home` comes from `claim_folder`. A report that fails a gate is left as a draft, and raises."""
    checked, losses = gated(manuscript.draft, manuscript.gates, home), run.losses()
    report, markdown = checked.report, to_markdown(checked.report)
    page, pdf, html = (f"{manuscript.stem}.{suffix}" for suffix in ("md", "pdf", "html"))
    files = {page: markdown.encode(), **picture_files(report)}
    if not checked.is_draft:
        audit = [row.model_dump(mode="json") for row in manuscript.audit]
        files[AUDIT] = json.dumps(audit, indent=2, ensure_ascii=False).encode()
        files[pdf] = rendered_once(run.store, report, markdown, "pdf", lambda: to_pdf(report))
        files[html] = rendered_once(run.store, report, markdown, "html", lambda: _page(report))
    gaps = sum(len(loss.purposes) for loss in losses)
    edition = Edition(kind="written" if manuscript.is_written else "evidence", gaps=gaps, draft=checked.is_draft)
    dossier = manuscript.draft.dossier
    filing = Filing(run.store, run.id, manuscript.subject, report, dossier, markdown, manuscript.details)
    with locked(home):
        files |= manuscript.other_files()
        placement = publish(home, Publication(page, files, edition, no_llm, volatile=[pdf]), filing)
    checked.refuse_draft(placement.folder / page)
    return Finished(
        run_id=run.id,
        path=placement.folder / page,
        gaps=[str(loss) for loss in losses],
        usage=usage_of(run.store, run.id),
        placement=placement.remark,
    )


def _page(report: Report) -> bytes:
    return to_html(report, index="../index.html", adapts=True).encode()
