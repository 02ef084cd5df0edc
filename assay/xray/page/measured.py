"""The blocks that code makes alone: the reading sheet, and its parts that a written X-Ray shows too."""

from assay.evidence.exhibits import exhibit, quotation
from assay.evidence.model import Claim
from assay.evidence.report import Block, Entry, Grid, Notice, ReportSection
from assay.store.database import Store
from assay.xray.page.blocks import Panel
from assay.xray.sheet import Sheet
from assay.xray.sheet.signs import DISCLOSURES
from assay.xray.subject import Subject
from assay.xray.words import Words


def reading_sheet(store: Store, subject: Subject, words: Words) -> list[ReportSection]:
    sheet, dossier = subject.sheet, subject.dossier
    if sheet is None:
        return [
            ReportSection(title=paper.source.title, blocks=[quotation(dossier, f"{paper.alias}.{abstract.id}")])
            for paper in subject.holdings
            for abstract in paper.document.passages[-1:]
        ]
    document = subject.papers[0].document
    opening = next((p for p in document.passages if p.kind == "abstract"), None)
    equations: list[Block] = []
    parts = document.parts()
    for before, part in zip([None, *parts], parts, strict=False):
        if part in document.equations and (shown := exhibit(store, dossier, f"{sheet.alias}.{part.id}")):
            if before in document.passages and before:
                equations.append(quotation(dossier, f"{sheet.alias}.{before.id}", words=150))
            equations.append(shown)
    sections = {
        "insight": [quotation(dossier, f"{sheet.alias}.{opening.id}", words=250)] if opening else [],
        "equations": equations,
        "numbers": number_checks(subject, sheet, words),
        "disclosures": [disclosure_panel(subject, sheet, words, {}, titled=False)],
        "code": subject.code_blocks,
    }
    return [ReportSection(title=words[key], blocks=blocks) for key, blocks in sections.items() if blocks]


def number_checks(subject: Subject, sheet: Sheet, words: Words) -> list[Block]:
    items = subject.dossier.evidence
    headlines = [
        [
            Entry(text=row.figure, evidence=[row.stated_in]),
            Entry(
                text="; ".join(dict.fromkeys(items[name].place.split(", ")[0] for name in row.places))
                or words["nowhere"],
                evidence=row.places,
            ),
        ]
        for row in sheet.headlines
    ]
    gaps = [
        [Entry(text=gap.label, evidence=[gap.evidence.id]), Entry(text=f"{gap.clear} / {gap.comparisons}")]
        for gap in sheet.gaps
    ]
    grids = [
        Grid(caption=words["headlines"], header=[words["figure"], words["again"]], rows=headlines),
        Grid(caption=words["noise"], header=[words["table"], words["clear"]], rows=gaps),
    ]
    return [*(grid for grid in grids if grid.rows), *([] if gaps else [Notice(text=words["no_noise"])])]


def disclosure_panel(
    subject: Subject, sheet: Sheet, words: Words, written: dict[str, tuple[bool, list[Claim]]], *, titled: bool = True
) -> Panel:
    """`written` has the writer's word on whether each is reported, and why. Only a search can mark one unreported."""

    def searched(item: str) -> list[Claim]:
        names = [name for name in sheet.disclosures[item] if subject.dossier.evidence[name].kind != "table"]
        if not sheet.disclosures[item]:
            return [Claim(text=words["not_found"], grade="explanation")]
        if not names:
            return [Claim(text=words["in_table"], evidence=sheet.disclosures[item], grade="explanation")]
        quoted = [quotation(subject.dossier, name, DISCLOSURES[item], words=0) for name in names[:2]]
        return [Claim(text=f"“{q.text}”", evidence=[q.evidence], grade="explanation") for q in quoted]

    def told(item: str) -> list[Claim]:
        reported, claims = written.get(item, (False, []))
        if reported and any(claim.grade == "stated" for claim in claims):
            return claims
        return [*searched(item), *claims]

    return Panel(
        title=words["disclosures"] if titled else "",
        labels=[words[item] for item in DISCLOSURES],
        items=[told(item) for item in DISCLOSURES],
        passage="evidence",
    )
