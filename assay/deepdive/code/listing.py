"""Code as a prompt shows it: numbered, by file, and never without the lines elsewhere that decide its values."""

import re
from collections.abc import Iterable, Iterator

from assay.deepdive.code.outline import Outline, Symbol
from assay.deepdive.code.repository import Repository
from assay.deepdive.code.values import Values
from assay.deepdive.model import Span
from assay.llm.messages import estimate_tokens

COMMENT_LINES = 2
LONGEST_LINE = 200
LONGEST_CONSTANT = 8
MOST_LEFT_OUT = 12
TARGET = re.compile(r"\s*([\w.]+)\s*(?::[^=]+)?[-+*/]?=(?!=)")

Rows = dict[tuple[str, int], str]


def numbered(repository: Repository, values: Values, spans: Iterable[Span], tokens: int) -> str:
    """The spans that fit, the most wanted given first. The first is cut short rather than left out.

    What was cut or left out is named, so that the model never takes it for an absence.
    """
    shown: Rows = {}
    left_out: list[Span] = []
    for whole in spans:
        span, rows = whole, _with_deciding_lines(repository, values, whole, shown)
        while not shown and span.end_line > span.line and _size(rows) > tokens:
            span = span.model_copy(update={"end_line": span.line + (span.end_line - span.line) * 3 // 4})
            rows = _with_deciding_lines(repository, values, span, shown)
        if _size(rows) > tokens:
            left_out.append(whole)
            continue
        shown |= rows
        tokens -= _size(rows)
        if span != whole:
            left_out.append(whole.model_copy(update={"line": span.end_line + 1}))
    files = dict.fromkeys(file for file, _ in shown)
    blocks = ["\n".join([f"### {file}", *(shown[at] for at in sorted(shown) if at[0] == file)]) for file in files]
    missing = [f"{s.file}:{s.line}-{s.end_line} {s.symbol}".strip() for s in left_out if s.end_line > s.line]
    note = f"Not shown, for lack of room: {'; '.join(missing[:MOST_LEFT_OUT])}" if missing else ""
    return "\n\n".join(filter(None, [*blocks, note]))


def deciding_lines(repository: Repository, values: Values, span: Span) -> Iterator[Span]:
    """The constants and settings that a span reads, where its attributes are set, and what later changes its own."""
    outline = repository.outline(span.file)
    names = outline.names_in(Symbol(span.file, span.symbol, "file", span.line, span.end_line))
    for constant in filter(None, (repository.constant(span.file, name) for name in names)):
        last = min(constant.end_line, constant.line + LONGEST_CONSTANT)
        yield Span(file=constant.file, line=constant.line, end_line=last)
    elsewhere = list(_assignments(outline, span, names))
    yield from (Span(file=span.file, line=line, end_line=line) for line in elsewhere)
    code = [*outline.bare[span.line - 1 : span.end_line], *(outline.bare[line - 1] for line in elsewhere)]
    yield from setting_lines(values, "\n".join(code))


def setting_lines(values: Values, text: str) -> list[Span]:
    """Each line that sets a setting which a text names."""
    words = set(re.findall(r"\w+", text))
    return [default.span for name in values.names if name in words for default in values.lines(name)]


def _assignments(outline: Outline, span: Span, names: list[str]) -> Iterator[int]:
    function = outline.around(span.line)
    owner = outline.named(function.name.rpartition(".")[0]) or function
    own = {target[1] for line in outline.bare[span.line - 1 : span.end_line] if (target := TARGET.match(line))}
    attributes = {".".join(name.split(".")[:2]) for name in names if name.startswith("self.")}
    for number in range(owner.line, owner.end_line + 1):
        if not span.line <= number <= span.end_line and (target := TARGET.match(outline.bare[number - 1])):
            is_later = span.end_line < number <= function.end_line and target[1] in own
            if is_later or target[1] in attributes:
                yield number


def _with_deciding_lines(repository: Repository, values: Values, span: Span, known: Rows) -> Rows:
    parts = [span, *deciding_lines(repository, values, span)]
    rows = {(part.file, n): row for part in parts for n, row in _rows(repository.outline(part.file), part).items()}
    return {at: row for at, row in rows.items() if at not in known}


def _size(rows: Rows) -> int:
    return estimate_tokens("\n".join([*{file for file, _ in rows}, *rows.values()]))


def _rows(outline: Outline, span: Span) -> dict[int, str]:
    """Without blank lines or the bulk of long docstrings."""
    rows, remarks = {}, 0
    for number in range(span.line, min(span.end_line, len(outline.lines)) + 1):
        text = outline.lines[number - 1].rstrip()
        remarks = 0 if outline.bare[number - 1] else remarks + bool(text.strip(" \t\"'"))
        if text.strip(" \t\"'") and remarks <= COMMENT_LINES:
            rows[number] = f"{number}|{text[:LONGEST_LINE]}"
    return rows
