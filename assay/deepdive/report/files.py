"""A finished dive as files in its folder, and as a report in the store."""

from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from assay.deepdive.dive import Dive
from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.gates import GATES, checks_of, written_sentences
from assay.evidence.gates import Draft
from assay.evidence.prose import AuditRow
from assay.reports.files import AUDIT, Manuscript, publish_manuscript
from assay.reports.gating import published_verdicts
from assay.reports.run import Finished


def publish_dive(dive: Dive) -> Finished:
    """One that fails a gate is left as a draft, and raises."""
    results, home = dive.results(), dive.files.folder
    is_scan = bool(dive.study.gaps or results.review.rejected) and not results.review.statements
    study = dive.without_models.study if is_scan else dive.study
    report, dossier = build_report(study, results)
    written = written_sentences(study.paper, results)
    audit = results.review.audit + (_still_standing(home, written, results.review.audit) if results.honoured else [])
    checks = checks_of(report.claims(), dossier, written, published_verdicts(audit))
    code = results.pairing.code
    manuscript = Manuscript(
        Draft(report=report, dossier=dossier, checks=checks),
        subject=study.paper.title,
        stem=dive.files.stem,
        audit=audit,
        is_written=study.has_model,
        gates=GATES,
        details={"code": code.url or code.name, "revision": code.revision or code.version},
        other_files=lambda: dive.files.contents(results),
    )
    return publish_manuscript(dive, manuscript, home, no_llm=dive.options.no_llm)


def _still_standing(folder: Path, written: set[str], audit: list[AuditRow]) -> list[AuditRow]:
    """An edited file also holds sentences that the user left alone. They keep the verdict that an earlier run gave."""
    earlier: list[AuditRow] = []
    with suppress(OSError, ValueError):
        earlier = TypeAdapter(list[AuditRow]).validate_json((folder / AUDIT).read_bytes())
    wanted = written - published_verdicts(audit).keys()
    return [row for row in earlier if row.outcome == "published" and row.text in wanted]
