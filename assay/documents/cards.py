"""Model cards and READMEs: Markdown with front matter and hand-written HTML."""

import html
import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from assay.documents.builder import DocumentBuilder
from assay.documents.flow import LINE, Flow
from assay.documents.markup import BLOCKS, parse_html
from assay.documents.model import Document
from assay.documents.plain import parse_yaml
from assay.documents.text import decode
from assay.errors import UnreadableError

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_BLOCK_TAG = re.compile(rf"<({'|'.join(sorted(BLOCKS))})(?=[\s>]|$)", re.I)
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_TABLE_TAG = re.compile(r"\s*</?(?:table|thead|tbody|tfoot|tr|td|th)\b", re.I)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_DELIMITER_ROW = re.compile(r"\s*+\|?(?:\s*+:?-++:?\s*+\|)+(?:\s*+:?-++:?)?\s*+")
_PIPE = re.compile(r"(?<!\\)\|")
_INLINE_TAGS = frozenset(
    "a abbr b big br cite code del em font i img ins kbd mark math nobr picture s samp script small source span "  # noqa: SIM905
    "strike strong style sub sup svg tt u var video audio iframe".split()
)


def read_card(content: bytes) -> Document:
    builder = DocumentBuilder()
    builder.document.front_matter, text = split_front_matter(decode(content), builder.warn)
    markdown = _markdown()
    notes: dict[str, Any] = {}
    tokens = markdown.parse(_mend_tables(text), notes)
    _mark_lines(tokens)
    page = parse_html(f"<body>{markdown.renderer.render(tokens, markdown.options, notes)}")
    Flow(builder).walk(page)
    document = builder.document
    document.title = next((section.title for section in document.sections[:1] if section.level == 1), "")
    return document


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    return markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)


def split_front_matter(text: str, warn: Callable[[str], None] = lambda _: None) -> tuple[dict[str, Any], str]:
    """The fields, and the text with blank lines in their place, so that line numbers hold."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    try:
        fields = parse_yaml(match[1] or "") or {}
    except UnreadableError as error:
        warn(f"The front matter was not read. {error}")
        return {}, text
    if not isinstance(fields, dict):  # prose between two rules
        return {}, text
    return json.loads(json.dumps(fields, default=str, skipkeys=True)), "\n" * match[0].count("\n") + text[match.end() :]


def _mend_tables(text: str) -> str:
    """Keeps the cells that Markdown would lose: indented HTML rows, and rows wider than their header."""
    lines = text.split("\n")
    fenced, end = False, 0
    for index, line in enumerate(lines):
        fenced ^= bool(_FENCE.match(line))
        if fenced:
            continue
        if _TABLE_TAG.match(line):
            lines[index] = line.lstrip()
        elif index > end and "|" in lines[index - 1] and _DELIMITER_ROW.fullmatch(line):
            end = next((i for i in range(index, len(lines)) if "|" not in lines[i]), len(lines))
            width = max(len(_cells(row)) for row in lines[index - 1 : end])
            header, indent = _cells(lines[index - 1]), line[: len(line) - len(line.lstrip())]
            if not len(header) == len(_cells(line)) == width:
                lines[index - 1] = f"{indent}|{'|'.join(header + [' '] * (width - len(header)))}|"
                lines[index] = f"{indent}|{'-|' * width}"
    return "\n".join(lines)


def _cells(row: str) -> list[str]:
    return _PIPE.split(row.strip().removeprefix("|").removesuffix("|"))


def _mark_lines(tokens: Sequence[Token]) -> None:
    for token in tokens:
        if token.type == "html_block" and token.map:
            lines = enumerate(token.content.split("\n"), token.map[0] + 1)
            token.content = "\n".join(_BLOCK_TAG.sub(rf'<\1 {LINE}="{number}"', line) for number, line in lines)
        elif token.type in ("fence", "code_block", "math_block", "math_block_label") and token.map:
            tag, name = ("div", "math") if token.type.startswith("math") else ("pre", "code")
            token.content = f'<{tag} class="{name}" {LINE}="{token.map[0] + 1}">{html.escape(token.content)}</{tag}>'
            token.type = "html_block"
        elif token.nesting == 1 and token.map:
            token.attrSet(LINE, token.map[0] + 1)
        for child in token.children or []:
            # `<think>`, a lone `<s>` and their like are a model's special tokens, not markup.
            tag_name = _TAG.match(child.content) if child.type == "html_inline" else None
            opens_sequence = child.content == "<s>" and "</s>" not in token.content
            if tag_name and (opens_sequence or tag_name[1].lower() not in _INLINE_TAGS | BLOCKS):
                child.type = "text"
