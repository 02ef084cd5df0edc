"""A draft in Markdown or plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin

from assay.documents.cards import split_front_matter
from assay.documents.draft.model import DraftSentence, DraftText, Paragraph, cell_statements
from assay.documents.sentences import sentence_spans
from assay.documents.tables import build_table
from assay.documents.text import squeeze

UNSAID = re.compile(r"<!--.*?-->|(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n))+~~|<(del|s)>[^<]*</\1>", re.S)
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\((\S+?)(?: \"[^\"]*\")?\)")
EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=\S)([^*_]+?)(?<=\S)\1(?![\w*])")
FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")
ESCAPE = re.compile(r"\\([*_#|~.\[\]])")
# Slide notes put one point on a line, often with no full stop.
POINT_BREAK = re.compile(r"\n(?=[ \t]*[•▪◦–] )")
# How MkDocs, Jekyll, Quarto and MyST pull in another file.
INCLUDE = re.compile(r"-+8<-+|\{%-?\s*include|\{\{<\s*include|```\{include\}")
CODE_DIRECTIVES = ("{code", "{literalinclude", "{math", "{mermaid", "{include", "{python", "{r}", "{r ", "{.")


def read_markdown(text: str, *, is_plain: bool = False) -> DraftText:
    text = UNSAID.sub(lambda unsaid: "\n" * unsaid[0].count("\n"), text)
    fields, body = split_front_matter(text)
    # A first slide between two rules can parse as YAML too, but its keys are words of a sentence.
    text = body if all(key.replace("-", "_").isidentifier() and key.islower() for key in fields) else text
    lines = enumerate(text.split("\n"), 1)
    unread = [DraftSentence(f"What {row.strip()} includes was not read.", n) for n, row in lines if INCLUDE.search(row)]
    return DraftText([row for row in _paragraphs(text, is_plain) if row], unread, pictures=text.count("!["))


def _paragraphs(text: str, is_plain: bool = False) -> Iterator[Paragraph]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(admon_plugin)
    if is_plain:
        parser.disable("code")  # in plain text an indent is only an indent
    return _of_tokens([Token("start", "", 0), *parser.parse(text)])


def _of_tokens(tokens: list[Token]) -> Iterator[Paragraph]:
    rows: list[list[str]] = []
    lines: list[int] = []
    above = ""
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
            above = token.content
            yield list(_sentences(token.content, line))
        elif token.type == "fence" and token.info.startswith("{") and not token.info.startswith(CODE_DIRECTIVES):
            yield from _paragraphs("\n" * (line - 1) + f"{token.info.partition('}')[2].strip()}\n{token.content}")
        elif token.type == "code_block" and above.startswith("==="):  # a tab's indented prose
            yield from _paragraphs("\n" * (line - 1) + dedent(token.content))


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
        yield from cell_statements(build_table([rows[0], row], header_rows=1, id="t1"), line)
