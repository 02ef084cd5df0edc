"""A release's folder. With `bundle.json` and `sources/dossier.json`, it can be checked and exported on its own."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from assay.documents.text import decode
from assay.errors import AssayError, UnreadableError
from assay.evidence.gates import Finding, read_waivers
from assay.evidence.gates.numbers import Verdicts
from assay.evidence.report import Report
from assay.release.gates import ReleaseDraft, validate
from assay.render.citations import Citations, with_evidence
from assay.render.folder import locked, safe_name
from assay.render.fulltext import full_text
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.render.markdown.reader import from_markdown, restamp, styled_from_markdown
from assay.render.markdown.writer import Writer
from assay.render.pdf import to_pdf
from assay.render.stamps import stamped
from assay.reports.publisher import Filing, Placement, Publication, amend, publish
from assay.reports.record import Edition
from assay.reports.rendering import rendered_once
from assay.store.database import Store

__all__ = ["REPORT", "Bundle", "export_bundle", "pdf_name", "read_bundle", "validate", "write_bundle"]

FORMAT = 1
REPORT, PAGE, NOTES = "research_report.md", "research_report.html", "research_notes.md"
METADATA, AUDIT, STATE, DOSSIER = "metadata.json", "audit.json", "bundle.json", "sources/dossier.json"
STATE_FIELDS = {"report", "checks", "mode", "inherited", "sections_read", "sections_skipped"}
SUFFIXES = {"config": "json", "json": "json", "yaml": "yaml", "markdown": "md", "pdf": "pdf"}


class Bundle(ReleaseDraft):
    """All that a release's folder holds."""

    briefs: dict[str, str] = Field(default_factory=dict)
    """Markdown, by cluster."""
    audit: dict[str, Any] = Field(default_factory=dict)
    originals: dict[str, bytes] = Field(default_factory=dict)
    """By alias, the sources to keep as they were fetched. Of the others, the text is kept."""


def pdf_name(model_id: str) -> str:
    return f"{safe_name(model_id.rstrip('/').rpartition('/')[2], 120)}_Deep_Research_Report.pdf"


def write_bundle(
    folder: Path,
    bundle: Bundle,
    export: bool,
    findings: Sequence[Finding] | None = None,
    *,
    store: Store | None = None,
    no_llm: bool = False,
) -> Placement:
    """Without `export` it is a draft. `no_llm` says that the user asked for an evidence report."""
    findings = validate(bundle, read_waivers(folder)) if findings is None else findings
    report = stamped(bundle.report, findings, draft=not export)
    markdown = to_markdown(report)
    state = {
        "format": FORMAT,
        "report_sha256": _digest(markdown),
        "citations_sha256": _markers(report),
        **bundle.model_dump(mode="json", include=STATE_FIELDS),
    }
    files = {
        REPORT: _encoded(markdown),
        NOTES: _encoded(bundle.notes),
        METADATA: _json(bundle.metadata),
        AUDIT: _json(bundle.audit),
        STATE: _json(state, indent=None),
        DOSSIER: bundle.dossier.model_dump_json().encode(),
        **{f"brief_{safe_name(cluster)}.md": _encoded(brief) for cluster, brief in bundle.briefs.items()},
        **_sources(bundle),
        **picture_files(report),
    }
    if export and store:
        files[_pdf_of(bundle)] = rendered_once(store, report, markdown, "pdf", lambda: to_pdf(report))
        files[PAGE] = rendered_once(store, report, markdown, "html", lambda: _page(report))
    elif export:
        files |= _exports(bundle, report)
    run = bundle.metadata.get("run", {})
    volatile = {METADATA, STATE, DOSSIER, _pdf_of(bundle)}
    publication = Publication(REPORT, files, Edition.of_release(run, draft=not export), no_llm, volatile)
    subject = bundle.metadata.get("model_id", "")
    filing = (
        Filing(store, run["id"], subject, bundle.report, bundle.dossier, markdown, bundle.metadata) if store else None
    )
    return publish(folder, publication, filing)


def read_bundle(folder: Path) -> Bundle:
    """If the Markdown was edited, `report` is what it says now and `edits` holds what it said before."""
    if not (folder / STATE).is_file():
        cause = f"holds no {STATE}" if folder.is_dir() else "is not a folder"
        raise AssayError(f"{folder} {cause}. Give the folder that `assay research` wrote {REPORT} to.")
    with locked(folder):
        state = _read_json(folder / STATE)
        if state.get("format") != FORMAT:
            raise UnreadableError(f"{folder / STATE} is in a format that this Assay does not know. Upgrade Assay.")
        markdown = _read(folder / REPORT)
        fields = {name: state[name] for name in STATE_FIELDS if name in state} | {
            "dossier": _read_json(folder / DOSSIER),
            "metadata": _read_json(folder / METADATA),
            "audit": _read_json(folder / AUDIT) if (folder / AUDIT).exists() else {},
            "notes": _read(folder / NOTES) if (folder / NOTES).exists() else "",
            "briefs": {path.stem.removeprefix("brief_"): _read(path) for path in sorted(folder.glob("brief_*.md"))},
        }
    try:
        bundle = Bundle.model_validate(fields)
    except ValidationError as error:
        name = DOSSIER if error.errors()[0]["loc"][0] == "dossier" else STATE
        raise UnreadableError(f"{folder / name} is damaged. Run `assay research` again to rewrite it.") from None
    if _digest(markdown) != state.get("report_sha256"):
        # A folder without this digest has lettered markers, which the reader upgrades.
        if state.get("citations_sha256") not in (None, _markers(bundle.report)):
            raise UnreadableError(
                f"{folder / REPORT} was edited, and this version of Assay numbers its citations differently. "
                "Use the version that wrote it, or run `assay research` again, which keeps a copy of your edits."
            )
        report, bundle.edits = from_markdown(markdown, bundle.report)
        bundle.report = with_evidence(report, bundle.dossier)
    return bundle


def export_bundle(folder: Path, bundle: Bundle, findings: Sequence[Finding]) -> tuple[list[Path], str]:
    """Rebuilds the PDF and the HTML, and gives them with the publisher's remark.

    Of the user's Markdown, only the stamps under the title change.
    """
    with locked(folder):
        saved, markdown = (folder / REPORT).read_bytes(), _read(folder / REPORT)
        report = stamped(_as_exported(bundle, markdown, folder), findings, edited=bundle.edits is not None)
        files = _exports(bundle, report)
        if (restamped := restamp(markdown, report.stamps)) != markdown:
            files[REPORT] = _encoded(restamped.replace("\n", "\r\n") if b"\r\n" in saved else restamped)
        remark = amend(folder, files, source=REPORT).remark
    return [folder / name for name in files if name != REPORT], remark


def _as_exported(bundle: Bundle, markdown: str, folder: Path) -> Report:
    if bundle.edits is None:
        return bundle.report
    for _, claim, check in Verdicts(bundle):
        if not claim.evidence and claim.text not in bundle.checks and check.verdict == "supported":
            claim.evidence = check.evidence  # a new sentence cites what bore it out
    report = styled_from_markdown(markdown, bundle.edits.earlier, folder)
    for styled, checked in zip(report.claims(), bundle.report.claims(), strict=False):
        styled.evidence = checked.evidence
    return with_evidence(report, bundle.dossier)


def _exports(bundle: Bundle, report: Report) -> dict[str, bytes]:
    citations = Citations(report, bundle.edits.earlier if bundle.edits else None)
    return {_pdf_of(bundle): to_pdf(report, citations), PAGE: _page(report, citations)}


def _page(report: Report, citations: Citations | None = None) -> bytes:
    return _encoded(to_html(report, citations, index="../../index.html", adapts=True))


def _pdf_of(bundle: Bundle) -> str:
    return pdf_name(bundle.dossier.model_id or bundle.report.title)


def _sources(bundle: Bundle) -> dict[str, bytes]:
    files = {}
    for holding in bundle.dossier.holdings:
        stem, suffix = f"sources/{safe_name(holding.alias)}", SUFFIXES.get(holding.source.form)
        if suffix and holding.alias in bundle.originals:
            files[f"{stem}.{suffix}"] = bundle.originals[holding.alias]
        if holding.role != "config" or holding.alias not in bundle.originals:
            files[f"{stem}.txt"] = _encoded(full_text(holding))
    return files


def _digest(markdown: str) -> str:
    """The same whatever its stamps, and however it was saved."""
    return hashlib.sha256(restamp(decode(_encoded(markdown)), []).strip().encode()).hexdigest()


def _markers(report: Report) -> str:
    """Edits are read through the markers, so they can be read only while those mean what they did."""
    return hashlib.sha256(_encoded("\n".join(Writer(Citations(report)).bibliography()))).hexdigest()


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _json(value: Any, indent: int | None = 2) -> bytes:
    return _encoded(json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False) + "\n")


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}. Restore it.") from None
    except UnreadableError as error:
        raise UnreadableError(f"Cannot read {path}. {error}") from None


def _read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}. Restore it.") from None
    except ValueError as error:
        raise UnreadableError(f"{path} is not valid JSON: {error}. Mend it, or research the model again.") from None
    if not isinstance(value, dict):
        raise UnreadableError(f"{path} does not hold a JSON object. Mend it, or research the model again.")
    return value
