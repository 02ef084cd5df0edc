"""A finished dive as files in its folder, and as a report in the store."""

import json
from pathlib import Path

from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.results import Results
from assay.deepdive.stages import StageFiles
from assay.deepdive.study import Study
from assay.evidence.archive import archive_report
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.pdf import to_pdf


def publish_dive(study: Study, results: Results, stage_files: StageFiles, run_id: str) -> Path:
    """Returns the Markdown report's path."""
    report, dossier = build_report(study, results)
    markdown, stem = to_markdown(report), f"deepdive_{stage_files.name}"
    audit = [row.model_dump(mode="json") for row in results.review.audit]
    stage_files.publish_report(
        {
            f"{stem}.md": markdown.encode(),
            f"{stem}.html": to_html(report).encode(),
            f"{stem}.pdf": to_pdf(report),
            "audit.json": json.dumps(audit, indent=2, ensure_ascii=False).encode(),
            **picture_files(report),
        }
    )
    code = results.pairing.code
    archive_report(
        study.context.store,
        report,
        dossier,
        run_id=run_id,
        subject=study.paper.title,
        kind="written" if study.has_model else "evidence",
        folder=stage_files.folder,
        markdown=markdown,
        details={"code": code.url or code.name, "revision": code.revision or code.version},
    )
    return stage_files.folder / f"{stem}.md"
