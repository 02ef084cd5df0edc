"""A finished dive as files in its folder, and as a report in the store."""

import json
from pathlib import Path

from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.gates import validate
from assay.deepdive.report.results import Results
from assay.deepdive.stages import StageFiles
from assay.deepdive.study import Study
from assay.errors import AssayError
from assay.evidence.gates import WAIVERS, blocking, read_waivers
from assay.render.folder import locked
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.pdf import to_pdf
from assay.render.stamps import stamped
from assay.reports.publisher import Filing, Publication, publish
from assay.reports.record import Edition


def publish_dive(
    study: Study, results: Results, stage_files: StageFiles, run_id: str, *, no_llm: bool = False
) -> tuple[Path, str]:
    """The Markdown report's path, and the publisher's remark. One that fails a gate is left as a draft, and raises."""
    report, dossier = build_report(study, results)
    faults = validate(report, dossier, read_waivers(stage_files.folder))
    failed = blocking(faults)
    report = stamped(report, faults, draft=bool(failed))
    markdown, stem = to_markdown(report), f"deepdive_{stage_files.name}"
    page, pdf = f"{stem}.md", f"{stem}.pdf"
    files = {page: markdown.encode(), **picture_files(report)}
    if not failed:
        audit = [row.model_dump(mode="json") for row in results.review.audit]
        files["audit.json"] = json.dumps(audit, indent=2, ensure_ascii=False).encode()
        files |= {f"{stem}.html": to_html(report).encode(), pdf: to_pdf(report)}
    edition = Edition(kind="written" if study.has_model else "evidence", gaps=len(study.gaps), draft=bool(failed))
    code = results.pairing.code
    details = {"code": code.url or code.name, "revision": code.revision or code.version}
    filing = Filing(study.context.store, run_id, study.paper.title, report, dossier, markdown, details)
    with locked(stage_files.folder):
        publication = Publication(page, files | stage_files.contents(), edition, no_llm, volatile=[pdf])
        placement = publish(stage_files.folder, publication, filing)
    if failed:
        raise AssayError(
            f"Not exported: {failed[0]} Mend that, or waive it in {WAIVERS}. See {placement.folder / page}."
        )
    return placement.folder / page, placement.remark
