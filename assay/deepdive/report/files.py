"""A finished dive as files in its folder, and as a report in the store."""

import json
from pathlib import Path

from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.gates import validate
from assay.deepdive.report.results import Results
from assay.deepdive.stages import StageFiles
from assay.deepdive.study import Study
from assay.errors import AssayError
from assay.evidence.archive import archive_report
from assay.evidence.gates import WAIVERS, blocking, read_waivers
from assay.render.folder import publish
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.pdf import to_pdf
from assay.render.stamps import stamped


def publish_dive(study: Study, results: Results, stage_files: StageFiles, run_id: str) -> Path:
    """Returns the Markdown report's path. One that fails a gate is left as a draft, beside the last good one."""
    report, dossier = build_report(study, results)
    faults = validate(report, dossier, read_waivers(stage_files.folder))
    report = stamped(report, faults, draft=bool(blocking(faults)))
    markdown, stem = to_markdown(report), f"deepdive_{stage_files.name}"
    if failed := blocking(faults):
        draft = f"draft/{stem}.md"
        pictures = {f"draft/{name}": content for name, content in picture_files(report).items()}
        publish(stage_files.folder, {draft: markdown.encode(), **pictures}, keep_others=True)
        raise AssayError(
            f"Not exported: {failed[0]} Mend that, or waive it in {WAIVERS}. See {stage_files.folder / draft}."
        )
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
