"""Puts a release's bundle together, and falls back where a gate fails."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import takewhile
from statistics import fmean
from typing import Any

from assay.evidence.dossier import Dossier
from assay.evidence.gates import Finding, blocking
from assay.evidence.model import Claim
from assay.evidence.prose import AuditRow, Draft
from assay.evidence.report import APPENDIX, Grid, Quotation, Report, ReportSection, claim_groups
from assay.release.analysis.model import VERDICTS
from assay.release.assembly.headlines import Headline, headlines
from assay.release.assembly.material import Material
from assay.release.assembly.metadata import RunFacts, metadata_of
from assay.release.assembly.sections import Sections, reading_warnings
from assay.release.assembly.terms import glossary_grid, glossary_terms
from assay.release.bundle import Bundle, validate
from assay.release.fact_review import FactReview, Withholding
from assay.release.gates import GLOSSARY, NOTES_COVERAGE, WHATS_NEW
from assay.release.synthesis.files import brief_markdown, notes_markdown
from assay.release.synthesis.notes import Group
from assay.release.writing.parts import BODY, SUMMARY
from assay.render.citations import with_evidence
from assay.reports.gating import checks_for, published_verdicts
from assay.store.database import Store
from assay.store.memo import get_blob

AUDIT_VERSION = 1
_UNDER = {"architecture": "training", "benchmarks": VERDICTS}  # drafts that stand in another's section
_METRIC = re.compile(r"\(([^()]*)\)")


def gated_bundle(
    store: Store, material: Material, run: RunFacts, review: FactReview, waivers: Mapping[str, str]
) -> tuple[Bundle, list[Finding]]:
    """A section that fails a gate gives up its prose. The findings are those that stand after that."""
    bundle = assemble(store, material, run, review)
    findings = validate(bundle, waivers)
    first = [asdict(finding) for finding in blocking(findings)]
    while barred := _drafts_to_bar(blocking(findings), material):
        material = replace(material, barred=material.barred | barred)
        bundle = assemble(store, material, run, review)
        bundle.audit["gates_before_fallback"] = first
        findings = validate(bundle, waivers)
    return bundle, findings


def sections_of(store: Store, material: Material, graded: list[Headline], rows: list[AuditRow]) -> list[ReportSection]:
    """All but the glossary, which follows from them."""
    build = Sections(store, material)
    return [
        *build.summary(),
        *build.whats_new(),
        *build.architecture(),
        *build.benchmarks(graded),
        *build.deployment(),
        *build.lineage(),
        *build.limitations(rows),
        *build.appendix(),
    ]


def assemble(store: Store, material: Material, run: RunFacts, review: FactReview) -> Bundle:
    withholding = Withholding(review, material.dossier, material.notes.techniques)
    rows = [withholding.audited(row) for row in _audit_rows(material)]
    claims = {"checked": len(rows), "removed": sum(row.outcome == "removed" for row in rows)}
    material = replace(material, notes=withholding.notes(material.notes))
    graded = headlines(material)
    sections = withholding.sections(sections_of(store, material, graded, rows))
    body = list(takewhile(lambda section: section.title != APPENDIX, sections))
    terms = glossary_terms(material, _running_text(sections))
    (glossary,) = withholding.sections([ReportSection(title=GLOSSARY, blocks=[glossary_grid(terms)])])
    dossier = withholding.dossier()
    release = material.scope.release
    report = Report(
        title=f"{release.name}: {'Research' if material.written else 'Evidence'} Report",
        subtitle=release.id + (f" at revision {release.revision[:7]}" if release.revision else ""),
        byline="Written by a model, checked by code"
        if material.written
        else "Computed facts and quotations, with no written analysis",
        sections=[section for section in [*body, glossary, *sections[len(body) :]] if section.blocks],
    )
    written = material.code_checks | published_verdicts(rows)
    configs = [holding for holding in material.dossier.holdings if holding.role == "config"]
    return Bundle(
        report=with_evidence(report, dossier),
        dossier=dossier,
        checks=checks_for(report, written, by_code=_copied(report, dossier)),
        metadata=withholding.metadata(metadata_of(material, terms, graded, run, claims)),
        notes=_notes(material, dossier),
        briefs={brief.cluster: brief_markdown(brief, material.dossier) for brief in material.briefs},
        audit=_audit(material, rows) | withholding.audit(),
        mode=material.mode.value,
        inherited={technique.name: technique.names[1:] for technique in material.notes.inherited},
        sections_read=material.shards.read,
        sections_skipped=material.shards.skipped,
        originals={holding.alias: get_blob(store, holding.source.sha256) for holding in configs},
    )


def _copied(report: Report, dossier: Dossier) -> list[str]:
    """The sentences that are the very words of what they cite: a computed value's, or a source's."""
    known = dossier.evidence
    return [c.text for c in report.claims() if any(c.text in known[name].text for name in c.evidence if name in known)]


def _drafts_to_bar(errors: list[Finding], material: Material) -> set[str]:
    """Prose that outruns the notes is no one section's fault, so the least grounded gives way, one at a time."""
    if barred := {key for error in errors for key in _drafts_under(error.section, material)} - material.barred:
        return barred
    standing = [draft for key in material.drafts if (draft := material.prose(key))]
    if standing and any(error.gate == NOTES_COVERAGE for error in errors):
        return {min(standing, key=lambda draft: (draft.key == SUMMARY.key, _grounding(draft))).key}
    return set()


def _grounding(draft: Draft) -> float:
    return fmean(line.check.verdict == "supported" for line in draft.lines())


def _drafts_under(section: str, material: Material) -> list[str]:
    if section == WHATS_NEW:
        return [material.notes.summaries.key, *(technique.key for technique in material.notes.new)]
    if section == GLOSSARY:
        return [material.glossary.draft.key]
    keys = [part.key for part in (SUMMARY, *BODY) if part.title == section]
    return [*keys, *(_UNDER[key] for key in keys if key in _UNDER)]


def _audit_rows(material: Material) -> list[AuditRow]:
    """One for each sentence that a model wrote for the report."""

    def rows(draft: Draft, used: bool) -> list[AuditRow]:
        gone = {"outcome": "removed", "reason": "Its section fell back to quotations."}
        return [row if used or row.outcome != "published" else row.model_copy(update=gone) for row in draft.rows()]

    tabled = (material.notes.summaries, material.analysis.printed_reasons(), material.glossary.draft)
    return [
        *(row for key, draft in material.drafts.items() for row in rows(draft, bool(material.prose(key)))),
        *(row for draft in tabled for row in rows(draft, draft.key not in material.barred)),
    ]


def _audit(material: Material, rows: list[AuditRow]) -> dict[str, Any]:
    findings = [
        *(row for b in material.briefs for row in b.rejected),
        *material.analysis.rejected(),
        *material.completion.rejected,
    ]
    drafts = [*material.drafts.values(), material.glossary.draft]
    failures = {draft.key: draft.failure for draft in drafts} | {"completeness": material.completion.failure}
    return {
        "schema_version": AUDIT_VERSION,
        "claims": [row.model_dump() for row in rows],
        "rejected_findings": [row.model_dump() for row in findings],
        "completeness": [
            {"finding": gap.claim.text, "evidence": gap.claim.evidence, "outcome": _outcome(gap.claim, rows)}
            for gap in material.completion.gaps
        ],
        "failures": {key: failure for key, failure in failures.items() if failure},
        "reading_warnings": reading_warnings(material),
    }


def _outcome(gap: Claim, rows: list[AuditRow]) -> str:
    is_cited = any(row.outcome == "published" and set(row.evidence) & set(gap.evidence) for row in rows)
    return "report" if is_cited else "notes"


def _notes(material: Material, dossier: Dossier) -> str:
    late = material.completion.gaps
    topics = dict.fromkeys(fact.topic for fact in late)
    groups = [
        Group(topic=t, heading="From the completeness review", facts=[f for f in late if f.topic == t]) for t in topics
    ]
    notes = material.notes.model_copy(update={"groups": [*material.notes.groups, *material.analysis.groups(), *groups]})
    return notes_markdown(notes, dossier, material.briefs, material.shards)


def _running_text(sections: list[ReportSection]) -> str:
    texts = []
    for block in (block for section in sections for block in section.blocks):
        texts += [claim.text for group in claim_groups(block) for claim in group]
        if isinstance(block, Quotation):
            texts.append(block.text)
        elif isinstance(block, Grid) and block.layout == "facts":
            texts += [entry.text for row in block.rows for entry in row]
        elif isinstance(block, Grid):  # the metrics that its rows are labelled with
            texts += [metric for row in block.rows for entry in row[:2] for metric in _METRIC.findall(entry.text)]
    return "\n".join(texts)
