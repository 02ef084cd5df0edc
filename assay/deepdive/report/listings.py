"""Listings, cut from the files by code."""

import textwrap
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import PurePosixPath

from assay.deepdive.cited import CitedCode
from assay.deepdive.code.outline import PYTHON, Outline, Symbol
from assay.deepdive.code.reach import WORKING_METHODS, span_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Span
from assay.evidence.report import Code

LONGEST_LISTING = 42
MOST_LISTINGS = 3
MARGIN, AROUND_NOTES = 2, 7
LONG_DOCSTRING = 6


def listing(repository: Repository, cited: CitedCode, span: Span, notes: Mapping[int, str] | None = None) -> Code:
    suffix = PurePosixPath(span.file).suffix.lower()
    lines = f"line {span.line}" if span.line == span.end_line else f"lines {span.line}–{span.end_line}"
    return Code(
        text=textwrap.dedent(repository.outline(span.file).text(span.line, span.end_line)),
        language="python" if suffix in PYTHON else suffix.lstrip("."),
        caption=", ".join(filter(None, [span.symbol and f"`{span.symbol}`", f"`{span.file}`", lines])),
        link=repository.codebase.permalink(span.file, span.line, span.end_line),
        first_line=span.line,
        annotations={line: note for line, note in (notes or {}).items() if span.line <= line <= span.end_line},
        evidence=[cited.cite(span.file, span.line, span.end_line)],
    )


def statement_at(outline: Outline, line: int) -> Span:
    """A line, with those that continue it."""
    last = line
    while last < min(line + 4, len(outline.lines)) and _is_open("".join(outline.bare[line - 1 : last])):
        last += 1
    return Span(
        file=outline.path,
        line=line,
        end_line=last,
        symbol=outline.around(line).name if outline.around(line).kind != "file" else "",
    )


def excerpts(outline: Outline, span: Span, noted: Collection[int]) -> list[Span]:
    """What to show of a symbol: for a class its constructor, its forward pass, and the method with the most notes."""
    whole = Symbol(span.file, span.symbol, "file", span.line, span.end_line)
    methods = [s for s in outline.symbols if s.kind == "method" and whole.holds(s) and s.size < whole.size]

    def interest(method: Symbol) -> tuple[bool, int]:
        return bool(WORKING_METHODS.fullmatch(method.short_name)), sum(
            method.line <= n <= method.end_line for n in noted
        )

    wanted = sorted((method for method in methods if any(interest(method))), key=interest, reverse=True)[:MOST_LISTINGS]
    shown = [span_of(method, span.role) for method in sorted(wanted, key=lambda method: method.line)] or [span]
    windows = [_window(outline, part, noted) for part in shown]
    if len(windows) == 1:  # one long function: a second listing takes the notes that the first could not hold
        rest = [n for n in noted if span.line <= n <= span.end_line and not windows[0].line <= n <= windows[0].end_line]
        windows += [_around_notes(_window(outline, shown[0], rest), rest, windows[0])] if rest and not methods else []
    return sorted(windows, key=lambda window: window.line)


def _around_notes(window: Span, noted: Collection[int], first: Span) -> Span:
    """Trimmed to the notes on one side of the first listing."""
    held = [line for line in noted if window.line <= line <= window.end_line] or [min(noted)]
    if before := [line for line in held if line < first.line]:
        lines = max(min(before) - MARGIN, 1), min(max(before) + MARGIN, first.line - 1)
    else:
        lines = max(min(held) - MARGIN, first.end_line + 1), max(held)
    return window.model_copy(update={"line": lines[0], "end_line": lines[1]})


def _window(outline: Outline, span: Span, noted: Collection[int]) -> Span:
    """Of a long function, the stretch with the most notes, cut down to what is around them."""
    span = _after_docstring(outline, span, noted)
    if span.end_line - span.line < LONGEST_LISTING:
        return span

    def worth(first: int) -> tuple[int, int, int]:
        notes = sum(first + MARGIN <= line < first + LONGEST_LISTING for line in noted)
        return notes, sum(map(bool, outline.bare[first - 1 : first + LONGEST_LISTING - 1])), first

    first = max(range(span.line, span.end_line - LONGEST_LISTING + 2), key=worth)
    last = first + LONGEST_LISTING - 1
    if held := [line for line in noted if first <= line <= last]:
        first, last = max(first, min(held) - AROUND_NOTES), min(last, max(held) + AROUND_NOTES)
    written = [number for number in range(first, last + 1) if outline.bare[number - 1]] or [first, last]
    return span.model_copy(update={"line": written[0], "end_line": written[-1]})


def _after_docstring(outline: Outline, span: Span, noted: Collection[int]) -> Span:
    """Starts below a long docstring, unless a line of the signature has a note."""
    written = [number for number in range(span.line, span.end_line + 1) if outline.bare[number - 1]]
    for before, after in pairwise(written):
        if outline.bare[before - 1].endswith(":"):
            skippable = after - before > LONG_DOCSTRING and not any(span.line <= line < after for line in noted)
            return span.model_copy(update={"line": after}) if skippable else span
    return span


def _is_open(code: str) -> bool:
    return sum(map(code.count, "([{")) > sum(map(code.count, ")]}"))
