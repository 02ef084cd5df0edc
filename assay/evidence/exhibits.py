"""Tables, equations, figures and quotations, cut from their sources by id. No model types them."""

import base64
import re

from assay.documents.model import Equation, Figure, Table
from assay.documents.pictures import picture_of
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.prose import Draft
from assay.evidence.report import Block, Entry, Formula, Grid, Paragraph, Picture, Quotation
from assay.store.database import Store

QUOTATION_WORDS = 70


def draft_blocks(store: Store, dossier: Dossier, draft: Draft, shown: set[str]) -> list[Block]:
    """A refined draft's paragraphs and what they show. `shown` keeps an exhibit from appearing twice in a report."""
    blocks: list[Block] = []
    for paragraph in (paragraph for paragraph in draft.paragraphs if paragraph.lines):
        blocks.append(Paragraph(claims=[line.published() for line in paragraph.lines]))
        for name in paragraph.shows:
            if name not in shown and (block := exhibit(store, dossier, name)):
                shown.add(name)
                blocks.append(block)
    return blocks


def exhibit(store: Store, dossier: Dossier, name: str) -> Block | None:
    """None for what is not a table, equation or figure, or has no picture."""
    item = dossier.evidence.get(name)
    holding = dossier.holding(item.source) if item else None
    if item is None or holding is None:
        return None
    part = next((part for part in holding.document.parts() if part.id == item.locator), None)
    if isinstance(part, Table):
        return table_grid(name, part)
    if isinstance(part, Equation) and part.latex:
        return Formula(latex=part.latex, number=part.number, evidence=[name])
    if not isinstance(part, Equation | Figure) or not (png := picture_of(store, holding.source, part)):
        return None
    title = holding.source.title or holding.document.title
    label = f"Equation {part.number}".strip() if isinstance(part, Equation) else part.label or "a figure"
    said = " ".join(split_sentences(part.caption)[:1]) if isinstance(part, Figure) else ""
    caption = f"{said} Reproduced from {label} of “{title}”.".strip()
    return Picture(name=re.sub(r"\W+", "-", name), caption=caption, png=base64.b64encode(png).decode(), evidence=[name])


def table_grid(name: str, table: Table) -> Grid:
    """A source's table, whole."""
    width = len((table.rows or table.header or [[]])[0])
    header = [" / ".join(table.column_headers(column)) for column in range(width)]
    cells = {(cell.row, cell.column): f"{name.rpartition('.')[0]}.{cell.id}" for cell in table.cells()}
    rows = [
        [Entry(text=row[0])]
        if number - 1 in table.groups
        else [
            Entry(text=text, evidence=[cells[number, column]] if (number, column) in cells else [])
            for column, text in enumerate(row, 1)
        ]
        for number, row in enumerate(table.rows, 1)
    ]
    caption = " ".join(split_sentences(table.caption)[:2])
    return Grid(
        caption=caption,
        header=header if any(header) else ["Item", *["Value"] * (width - 1)],
        rows=rows,
        evidence=[name],
    )


def quotation(
    dossier: Dossier, name: str, around: re.Pattern[str] | None = None, words: int = QUOTATION_WORDS
) -> Quotation:
    """A short run of whole sentences from a passage, starting at the first that matches `around`."""
    sentences = split_sentences(dossier.evidence[name].text)
    start = next((n for n, sentence in enumerate(sentences) if around and around.search(sentence)), 0)
    kept = sentences[start : start + 1]
    for sentence in sentences[start + 1 :]:
        if _words(" ".join([*kept, sentence])) > words:
            break
        kept.append(sentence)
    return Quotation(text=" ".join(kept), evidence=name)


def _words(text: str) -> int:
    return len(text.split()) + len(re.findall(r"[\u4e00-\u9fff]", text)) // 2
