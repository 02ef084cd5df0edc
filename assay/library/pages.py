"""What the library's own pages share: citing the ledger's cells, and reaching a folder."""

from collections.abc import Mapping
from pathlib import Path

from assay.evidence.ids import parse_id
from assay.evidence.model import Evidence
from assay.evidence.report import Report
from assay.library.reported import Reported
from assay.render.html import to_html
from assay.render.markdown import picture_files, to_markdown
from assay.reports.identity import Identity, claim_folder, marks_of
from assay.reports.publisher import Publication, publish
from assay.reports.record import Edition


def cite(report: Report, entry: Reported) -> list[str]:
    """Adds a score's place to the report's evidence, under an id of its own, since every release has a `card`."""
    if entry.source is None:
        return []
    alias = entry.source.sha256[:10]
    name = f"{alias}.{entry.locator}"
    report.sources[alias] = entry.source
    report.evidence[name] = Evidence(
        id=name,
        kind="cell" if parse_id(name).cell else "passage",
        text=entry.cell,
        source=alias,
        locator=entry.locator,
        place=entry.place,
    )
    return [name]


def write_page(wanted: Path, stem: str, subject: list[str], report: Report, others: Mapping[str, str]) -> Path:
    """Writes it as HTML and Markdown, and gives the HTML's path. A page that it replaces is kept as a version."""
    texts = {f"{stem}.html": to_html(report, index="../../index.html"), f"{stem}.md": to_markdown(report), **others}
    files = {name: text.encode(errors="replace") for name, text in texts.items()} | picture_files(report)
    folder = claim_folder(Identity(wanted, marks_of(stem, *subject), recognises=lambda _: False))
    return publish(folder, Publication(f"{stem}.html", files, Edition(kind="evidence"))).folder / f"{stem}.html"
