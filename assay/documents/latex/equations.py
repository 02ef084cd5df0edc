"""Display math, split into the equations that the paper numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.documents.formulas import tidy_math
from assay.documents.latex.tokens import Token, is_mark, source_of
from assay.documents.latex.tree import Node

_ONE_NUMBER = ("equation", "multline", "dmath", "displaymath")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
_UNNUMBERED = re.compile(r"\\(?:nonumber|notag)(?![A-Za-z])")
_ROW_SPACING = re.compile(r"^\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")


@dataclass(frozen=True)
class Formula:
    latex: str
    start: Token
    counted: bool
    tag: str
    labels: list[str]


def formulas(node: Node) -> Iterator[Formula]:
    """A row without a number goes with the next numbered row."""
    numbered = bool(node.name) and not node.name.endswith("*") and node.name != "displaymath"
    rows = [row for row in _rows(node.tokens) if tidy_math(source_of(row))]
    pending: list[list[Token]] = []
    for index, row in enumerate(rows):
        pending.append(row)
        source = source_of(row)
        ends = _TAG.search(source) or (numbered and not _UNNUMBERED.search(source))
        if index == len(rows) - 1 or (ends and not node.name.startswith(_ONE_NUMBER)):
            whole = " ".join(map(source_of, pending))
            tag = _TAG.search(whole)
            start = next(token for token in pending[0] if token.kind != "space")
            labels = _LABEL.findall(source_of(node.tokens) if len(pending) == len(rows) else whole)
            yield Formula(_joined(pending), start, bool(ends) and not tag, tag[1] if tag else "", labels)
            pending = []


def _outermost(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    depth = 0
    for token in tokens:
        depth += is_mark(token, "{") + (token.text == "\\begin") - is_mark(token, "}") - (token.text == "\\end")
        yield token, depth == 0


def _rows(tokens: list[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    for token, outermost in _outermost(tokens):
        if outermost and token.text == "\\\\":
            rows.append([])
        else:
            rows[-1].append(token)
    return rows


def _joined(rows: list[list[Token]]) -> str:
    if len(rows) == 1:
        rows = [[token for token, outermost in _outermost(rows[0]) if not (outermost and is_mark(token, "&"))]]
    lines = [tidy_math(_ROW_SPACING.sub("", source_of(row))) for row in rows]
    return lines[0] if len(lines) == 1 else "\\begin{aligned} " + " \\\\ ".join(lines) + " \\end{aligned}"
