"""A finished dive as files in its folder, and as a report in the store."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from assay.deepdive.dive import Dive
from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.gates import GATES, checks_of, written_sentences
from assay.evidence.gates import Draft
from assay.evidence.prose import AuditRow
from assay.render.folder import locked
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.pdf import to_pdf
from assay.reports.gating import gated, published_verdicts
from assay.reports.publisher import Filing, Publication, publish
from assay.reports.record import Edition
from assay.reports.run import Finished
from assay.store.calls import usage_of

AUDIT = "audit.json"


def publish_dive(dive: Dive) -> Finished:
    """One that fails a gate is left as a draft, and raises."""
    results, home = dive.results(), dive.files.folder
    is_scan = bool(dive.study.gaps or results.review.rejected) and not results.review.statements
    study = dive.without_models.study if is_scan else dive.study
    report, dossier = build_report(study, results)
    written = written_sentences(study.paper, results)
    audit = results.review.audit + (_still_standing(home, written, results.review.audit) if results.honoured else [])
    checks = checks_of(report.claims(), dossier, written, published_verdicts(audit))
    checked = gated(Draft(report=report, dossier=dossier, checks=checks), GATES, home)

    report, stem = checked.report, f"deepdive_{dive.files.name}"
    markdown, page, pdf = to_markdown(report), f"{stem}.md", f"{stem}.pdf"
    files = {page: markdown.encode(), **picture_files(report)}
    if not checked.is_draft:
        files[AUDIT] = json.dumps([row.model_dump(mode="json") for row in audit], indent=2, ensure_ascii=False).encode()
        files |= {f"{stem}.html": to_html(report, index="../index.html", adapts=True).encode(), pdf: to_pdf(report)}
    edition = Edition(kind="written" if study.has_model else "evidence", gaps=len(study.gaps), draft=checked.is_draft)
    code = results.pairing.code
    details = {"code": code.url or code.name, "revision": code.revision or code.version}
    filing = Filing(dive.store, dive.id, study.paper.title, report, dossier, markdown, details)
    with locked(home):
        files |= dive.files.contents(results)
        placement = publish(home, Publication(page, files, edition, dive.options.no_llm, volatile=[pdf]), filing)
    checked.refuse_draft(placement.folder / page)
    return Finished(
        run_id=dive.id,
        path=placement.folder / page,
        gaps=study.gaps_with_causes(),
        usage=usage_of(dive.store, dive.id),
        placement=placement.remark,
    )


def _still_standing(folder: Path, written: set[str], audit: list[AuditRow]) -> list[AuditRow]:
    """An edited file also holds sentences that the user left alone. They keep the verdict that an earlier run gave."""
    earlier: list[AuditRow] = []
    with suppress(OSError, ValueError):
        earlier = TypeAdapter(list[AuditRow]).validate_json((folder / AUDIT).read_bytes())
    wanted = written - published_verdicts(audit).keys()
    return [row for row in earlier if row.outcome == "published" and row.text in wanted]
