"""The marks in a source's table, and what the source says that they mean."""

import re
import unicodedata
from collections.abc import Collection

from assay.documents.model import Document, Table
from assay.documents.sentences import split_sentences

LONGEST_NOTE = 320
# Inside a word or a number an asterisk multiplies: `4*10`.
MARK = re.compile(r"(?<![^\W_])[*∗]+|[*∗]+(?![A-Za-z\d])|†+|‡+|§(?! ?\d)|¶")
# A raised number or letter that ends a word. After a lone letter or a ten it is a power: `R^2`, `10^3`.
NUMBERED_MARK = re.compile(
    r"(?<=\S[\w)%*†‡])(?<!\b10)(?:\^(?:\d\d?(?:,\d\d?)*|[a-zα-ω](?:,[a-z])*|\[\d+\])|[⁰¹²³⁴-⁹]+)(?![\w.-])"
)
EXPLAINS = re.compile(r"\b(?:mark|denot|indicat|mean|signif|represent|asterisk|dagger)|表示|标记|标注", re.IGNORECASE)


def footnotes_of(document: Document, table: Table) -> dict[str, str]:
    """By mark: its explanation in the table's notes, its caption or its section. A mark with none is left out."""
    nearby = [p.text for p in document.passages if p.section == table.section and p.kind != "code"]
    cells = " ".join(cell for row in [*table.header, *table.rows] for cell in row)
    found = {}
    for mark in marks_in(cells):
        said = [note for note in table.notes if mark in marks_in(note)]
        said += [s for text in [*table.notes, table.caption] for s in split_sentences(text) if mark in marks_in(s)]
        said += [s for text in nearby for s in split_sentences(text) if _explains(s, mark)]
        if note := next((text for text in said if len(text) <= LONGEST_NOTE), None):
            found[mark] = re.sub(r"\^| (?=\.$)", "", note)
    return found


def as_notes(footnotes: dict[str, str]) -> list[str]:
    """For under a reproduced table. One note may explain several marks."""
    return [f"From the source: {note}" for note in dict.fromkeys(footnotes.values())]


def marks_in(text: str) -> list[str]:
    return list(dict.fromkeys(mark.replace("∗", "*") for mark in MARK.findall(text)))


def split_marks(text: str) -> tuple[str, list[str]]:
    """A label or value apart from its note marks: `Acme-2^4*` is `Acme-2`, with `4` and `*`."""
    raised = (unicodedata.normalize("NFKC", mark).strip("^[]") for mark in NUMBERED_MARK.findall(text))
    bare = MARK.sub("", NUMBERED_MARK.sub("", text))
    return " ".join(bare.split()).rstrip("^"), [*(one for mark in raised for one in mark.split(",")), *marks_in(text)]


def keeping_marks(text: str, explained: Collection[str]) -> str:
    """A cell's text without the marks that nothing explains."""
    if not MARK.search(text):
        return text
    return MARK.sub(lambda mark: mark[0] * (marks_in(mark[0])[0] in explained), text.replace("^", "")).strip()


def _explains(sentence: str, mark: str) -> bool:
    """In running text an asterisk may be anything, so the sentence has to open with it or speak of marking."""
    return mark in marks_in(sentence) and (bool(MARK.match(sentence.lstrip("^("))) or bool(EXPLAINS.search(sentence)))
