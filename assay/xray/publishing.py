"""A finished X-Ray as files in its folder, and as a report in the store."""

import json
from pathlib import Path

from assay.evidence.gates import SHARED_GATES, Draft
from assay.evidence.prose import AuditRow
from assay.render.folder import locked, published
from assay.reports.gating import checks_for, gated, published_verdicts
from assay.reports.identity import Identity, claim_folder, folder_for, marks_of, may_be_about, paper_marks
from assay.reports.publisher import Filing, Publication, publish
from assay.reports.record import Edition
from assay.reports.rendering import rendered_once
from assay.reports.run import Finished
from assay.store.calls import usage_of
from assay.store.memo import code_version
from assay.xray.explanation import Explanation
from assay.xray.page import measured
from assay.xray.page.assembly import build_report
from assay.xray.page.html import to_html
from assay.xray.page.markdown import figure_files, to_markdown
from assay.xray.reader.profile import Format
from assay.xray.subject import Subject

AUDIT = "audit.json"


class Explained(Finished):
    is_sheet: bool
    published: int
    removed: int


def page_path(out: Path, subject: Subject, form: Format) -> Path:
    return folder_for(_identity(out, subject)) / _page_name(subject, form)


def publish_explanation(
    explanation: Explanation, out: Path, form: Format, run_id: str, *, no_llm: bool = False
) -> Explained:
    """The other format's files stay. `no_llm` says that the user asked for the reading sheet.

    One that fails a gate is left as a draft, and raises.
    """
    subject, words, store = explanation.subject, explanation.words, explanation.context.store
    folder = claim_folder(_identity(out, subject))
    checked = gated(_draft(explanation), SHARED_GATES, folder)
    report = checked.report
    page, markdown = _page_name(subject, form), to_markdown(report, words)
    audit = json.dumps([row.model_dump(mode="json") for row in _audit(explanation)], indent=2, ensure_ascii=False)
    files = {AUDIT: audit.encode()}
    if form == "html":
        is_written = bool(explanation.plan)
        variant = f"x-ray {code_version('assay.xray')} {words.code} {words.language} {is_written}"
        files[page] = rendered_once(
            store, report, markdown, variant, lambda: to_html(report, words, is_written=is_written).encode()
        )
    else:
        files |= {page: markdown.encode(), **figure_files(report)}
    edition = Edition(
        kind="written" if explanation.plan else "evidence", gaps=len(explanation.gaps), draft=checked.is_draft
    )
    details = {"format": form, "language": words.code}
    filing = Filing(store, run_id, subject.title, report, subject.dossier, markdown, details)
    with locked(folder):
        others = [name for name in published(folder) if name != AUDIT and name.endswith(".html") == (form == "md")]
        placement = publish(folder, Publication(page, files, edition, no_llm, staying=others), filing)
    checked.refuse_draft(placement.folder / page)
    survived, removed = (
        sum(row.outcome == end for row in explanation.reviewed.audit) for end in ("published", "removed")
    )
    return Explained(
        run_id=run_id,
        usage=usage_of(store, run_id),
        path=placement.folder / page,
        is_sheet=not explanation.plan,
        gaps=explanation.gaps,
        published=survived,
        removed=removed,
        placement=placement.remark,
    )


def _draft(explanation: Explanation) -> Draft:
    subject, report = explanation.subject, build_report(explanation)
    searched = measured.disclosure_panel(subject, subject.sheet, explanation.words, {}).items if subject.sheet else []
    written = subject.code_checks | published_verdicts(explanation.reviewed.audit)
    checks = checks_for(report, written, by_code=(claim.text for claims in searched for claim in claims))
    return Draft(report=report, dossier=subject.dossier, checks=checks)


def _page_name(subject: Subject, form: Format) -> str:
    return f"xray_{subject.name}.{form}"


def _identity(out: Path, subject: Subject) -> Identity:
    wanted = out / f"xray_{subject.name}"
    patterns = (AUDIT, "xray_*", "figures")
    if subject.parts:
        return Identity(wanted, marks_of("topic", subject.title.lower()), lambda folder: folder == wanted, patterns)
    paper = subject.papers[0]
    return Identity(
        wanted, paper_marks(paper), lambda folder: folder == wanted and may_be_about(folder, paper), patterns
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
    rejected = [row for notes in explanation.notes for row in notes.rejected]
    return [*explanation.reviewed.audit, *unshown, *rejected]
