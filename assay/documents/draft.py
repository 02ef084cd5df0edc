"""Someone's draft as sentences, each with the line it starts on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from assay.documents.model import Passage, Table
from assay.documents.reader import read_bytes
from assay.documents.sentences import sentence_spans
from assay.documents.tables import build_table
from assay.documents.text import decode, squeeze
from assay.errors import UnreadableError
from assay.sources.source import Form

LONGEST_DRAFT = 2 * 2**20
UNSAID = re.compile(r"<!--.*?-->|(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n))+~~|<(del|s)>[^<]*</\1>", re.S)
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\((\S+?)(?: \"[^\"]*\")?\)")
EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=\S)([^*_]+?)(?<=\S)\1(?![\w*])")
FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")
ESCAPE = re.compile(r"\\([*_#|~.\[\]])")
# Slide notes put one point on a line, often with no full stop.
POINT_BREAK = re.compile(r"\n(?=[ \t]*[•▪◦–] )")


@dataclass(frozen=True)
class DraftSentence:
    text: str
    line: int
    """In a PDF, the page."""
    is_heading: bool = False


Paragraph = list[DraftSentence]


def read_draft(content: bytes, form: Form) -> list[Paragraph]:
    """A table gives one statement a cell. Code blocks, comments, struck text and front matter make no claims."""
    if form in ("pdf", "latex", "html", "arxiv-html"):
        return list(_of_document(content, form))
    if len(content) > LONGEST_DRAFT:
        raise UnreadableError(f"The draft is larger than the limit of {LONGEST_DRAFT // 2**20} MB. Split it.")
    if content.startswith(b"{\\rtf"):
        raise UnreadableError("The file is a rich text (RTF) file, not text. Save it as UTF-8 text.")
    text = UNSAID.sub(lambda unsaid: "\n" * unsaid[0].count("\n"), decode(content))
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(front_matter_plugin)
    if form != "markdown":
        parser.disable("code")  # in plain text an indent is only an indent
    return [paragraph for paragraph in _of_tokens(parser.parse(text)) if paragraph]


def _of_tokens(tokens: list[Token]) -> Iterator[Paragraph]:
    rows: list[list[str]] = []
    lines: list[int] = []
    for previous, token in pairwise(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "tr_open":
            rows.append([])
            lines.append(line)
        elif token.type == "table_close":
            yield from _of_table(rows, lines)
            rows, lines = [], []
        elif token.type == "inline" and rows:
            rows[-1].append(_plain(token.content))
        elif token.type == "inline" and previous.type == "heading_open":
            yield [DraftSentence(_plain(token.content), line, is_heading=True)]
        elif token.type == "inline":
            yield list(_sentences(token.content, line))


def _sentences(text: str, line: int) -> Iterator[DraftSentence]:
    for point in POINT_BREAK.split(text):
        for start, end in sentence_spans(point):
            if sentence := _plain(point[start:end]):
                yield DraftSentence(sentence, line + point.count("\n", 0, start))
        line += point.count("\n") + 1


def _plain(text: str) -> str:
    text = LINK.sub(lambda link: f"{link[1]} ({link[2]})" if "://" in link[2] else link[1], FOOTNOTE_MARK.sub("", text))
    return squeeze(ESCAPE.sub(r"\1", EMPHASIS.sub(r"\2", text)).replace("**", "")).lstrip("•▪◦ ")


def _of_table(rows: list[list[str]], lines: list[int]) -> Iterator[Paragraph]:
    for row, line in zip(rows[1:], lines[1:], strict=True):
        yield from _cells(build_table([rows[0], row], header_rows=1, id="t1"), line)


def _cells(table: Table, line: int) -> Iterator[Paragraph]:
    for cell in table.cells():
        yield [DraftSentence(f"{', '.join(cell.row_headers + cell.column_headers)}: {cell.text}", line)]


def _of_document(content: bytes, form: Form) -> Iterator[Paragraph]:
    document = read_bytes(content, form)
    for part in document.parts():
        line = part.page or part.line or 1
        if isinstance(part, Table):
            yield from _cells(part, line)
        elif isinstance(part, Passage) and part.kind != "code":
            yield [DraftSentence(part.text[start:end], line) for start, end in sentence_spans(part.text)]
