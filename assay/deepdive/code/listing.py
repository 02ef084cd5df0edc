"""Code as a prompt shows it: numbered, by file, without blank lines or the bulk of long docstrings."""

from collections.abc import Iterable

from assay.deepdive.code.outline import Outline
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Span
from assay.llm.messages import estimate_tokens

COMMENT_LINES = 2
LONGEST_LINE = 200


def numbered(repository: Repository, spans: Iterable[Span], tokens: int) -> str:
    """The spans that fit, the most wanted given first. The first is cut short rather than left out."""
    shown: dict[str, dict[int, str]] = {}
    for span in spans:
        known = shown.get(span.file, {})
        rows = {n: row for n, row in _rows(repository.outline(span.file), span).items() if n not in known}
        while not shown and rows and estimate_tokens("\n".join(rows.values())) > tokens:
            rows = dict(list(rows.items())[: len(rows) * 3 // 4])
        if rows and (size := estimate_tokens("\n".join([span.file, *rows.values()]))) <= tokens:
            shown[span.file] = known | rows
            tokens -= size
    return "\n\n".join("\n".join([f"### {file}", *(rows[n] for n in sorted(rows))]) for file, rows in shown.items())


def _rows(outline: Outline, span: Span) -> dict[int, str]:
    rows, remarks = {}, 0
    for number in range(span.line, min(span.end_line, len(outline.lines)) + 1):
        text = outline.lines[number - 1].rstrip()
        remarks = 0 if outline.bare[number - 1] else remarks + bool(text.strip(" \t\"'"))
        if text.strip(" \t\"'") and remarks <= COMMENT_LINES:
            rows[number] = f"{number}|{text[:LONGEST_LINE]}"
    return rows
