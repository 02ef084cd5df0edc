"""Tables, equations, figures and quotations, cut from their sources by id. No model types them."""

import base64
import re

from assay.documents.marks import as_notes, footnotes_of
from assay.documents.model import Equation, Figure, Table
from assay.documents.pictures import picture_of
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.ids import parse_id
from assay.evidence.prose import Draft
from assay.evidence.report import Block, Entry, Formula, Grid, Paragraph, Picture, Quotation
from assay.store.database import Store

QUOTATION_WORDS = 70
_PANEL = re.compile(r"\([b-f]\) ")
_CROSS_REFERENCE = re.compile(r"\b(?:Table|Figure|Section|Appendix|Fig\.|Tab\.) [A-Z\d]")
_POINTER = re.compile(
    r"\bas the (figure|diagram|chart|plot|equation) (?:below )?(?:shows|illustrates)"
    r"|\bthe (figure|diagram|chart|plot|equation) below",
    re.IGNORECASE,
)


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


def loose_pointers(store: Store, dossier: Dossier, draft: Draft, text: str) -> list[str]:
    """Notes for the writer on words in `text` that point at a picture or equation which the draft cannot show."""
    notes = []
    for pointer in _POINTER.finditer(text):
        kind = "equation" if "equation" in pointer[0].lower() else "figure"
        names = [name for p in draft.paragraphs for name in p.shows if dossier.evidence[name].kind == kind]
        if not any(exhibit(store, dossier, name) for name in names):
            notes.append(f"No {kind} can be shown here, so do without “{pointer[0]}”.")
    return notes


def exhibit(store: Store, dossier: Dossier, name: str) -> Block | None:
    """None for what is not a table, equation or figure, or has no picture."""
    item = dossier.evidence.get(name)
    holding = dossier.holding(item.source) if item else None
    if item is None or holding is None:
        return None
    part = next((part for part in holding.document.parts() if part.id == item.locator), None)
    if isinstance(part, Table):
        notes = as_notes(footnotes_of(holding.document, part))
        return table_grid(name, part).model_copy(update={"notes": notes})
    if isinstance(part, Equation) and part.latex:
        return Formula(latex=part.latex, number=part.number, evidence=[name])
    if not isinstance(part, Equation | Figure) or not (png := picture_of(store, holding.source, part)):
        return None
    picture = Picture(name=re.sub(r"\W+", "-", name), caption="", png=base64.b64encode(png).decode(), evidence=[name])
    if isinstance(part, Equation):
        return picture.model_copy(update={"equation": part.number})
    said, title = part.caption and f"“{_opening(part.caption, 1)}” ", holding.source.title or holding.document.title
    return picture.model_copy(update={"caption": f"{said}Reproduced from {part.label or 'a figure'} of “{title}”."})


def table_grid(name: str, table: Table) -> Grid:
    """A source's table, whole."""
    width = len((table.rows or table.header or [[]])[0])
    header = [" / ".join(table.column_headers(column)) for column in range(width)]
    cells = {(cell.row, cell.column): f"{parse_id(name).alias}.{cell.id}" for cell in table.cells()}
    rows = [
        [Entry(text=row[0])]
        if number - 1 in table.groups
        else [
            Entry(text=text, evidence=[cells[number, column]] if (number, column) in cells else [])
            for column, text in enumerate(row, 1)
        ]
        for number, row in enumerate(table.rows, 1)
    ]
    return Grid(
        caption=_opening(table.caption, 2),
        header=header if any(header) else ["Item", *["Value"] * (width - 1)],
        rows=rows,
        evidence=[name],
    )


def _opening(caption: str, count: int) -> str:
    """Its first sentences and those on further panels, without any that point into the source by its own numbers."""
    first, *rest = split_sentences(caption) or [""]
    wanted = [text for number, text in enumerate(rest, 2) if number <= count or _PANEL.match(text)]
    return " ".join([first, *(text for text in wanted if not _CROSS_REFERENCE.search(text))])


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
