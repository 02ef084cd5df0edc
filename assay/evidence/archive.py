"""Files a published report in the store, with its citations and its sources' passages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assay.evidence.dossier import Dossier
from assay.evidence.report import Quotation, Report, claim_groups
from assay.store.database import Store
from assay.store.reports import Searchable, index_source, save_report
from assay.store.tables import CitationRow, ReportRow


def archive_report(
    store: Store,
    report: Report,
    dossier: Dossier,
    *,
    run_id: str,
    subject: str,
    kind: str,
    folder: Path,
    markdown: str,
    details: dict[str, Any],
) -> None:
    for holding in dossier.holdings:
        held = (item for item in dossier.evidence.values() if item.source == holding.alias and item.kind != "cell")
        index_source(store, holding.source.sha256, (Searchable(item.locator, item.place, item.text) for item in held))
    row = ReportRow(
        run_id=run_id,
        subject=subject,
        title=report.title,
        kind=kind,
        folder=str(folder),
        markdown=markdown,
        details=details,
    )
    # What code computed and the report does not cite has had no review, or was withheld by it.
    published = dossier.model_copy(update={"computed": [c for c in dossier.computed if c.id in report.evidence]})
    save_report(store, row, list(_citations(report, run_id)), list(_paragraphs(report)), published.model_dump_json())


def _citations(report: Report, run_id: str) -> Iterator[CitationRow]:
    for claim in report.claims():
        for item in (report.evidence[name] for name in claim.evidence if name in report.evidence):
            source = report.sources.get(item.source or "")
            yield CitationRow(
                run_id=run_id,
                claim=claim.text,
                evidence_id=item.id,
                source_sha256=source.sha256 if source else None,
                locator=item.locator,
            )


def _paragraphs(report: Report) -> Iterator[Searchable]:
    yield Searchable("title", "", report.title)
    for number, section in enumerate(report.sections, 1):
        for block in section.blocks:
            texts = [" ".join(claim.text for claim in group) for group in claim_groups(block)]
            for text in [block.text] if isinstance(block, Quotation) else texts:
                yield Searchable(str(number), section.title, text)
