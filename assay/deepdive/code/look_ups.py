"""What a model may ask to see of the code."""

import re
from collections.abc import Iterable, Iterator, Sequence

from assay.deepdive.code.listing import LONGEST_LINE, numbered
from assay.deepdive.code.outline import Outline, Symbol
from assay.deepdive.code.reach import span_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.code.values import Values
from assay.deepdive.model import Span
from assay.deepdive.words import pattern
from assay.errors import UsageError
from assay.reports.investigation import TOKENS_A_REQUEST, Found, Tool

MOST_FILES = 25
MOST_HITS, HITS_A_FILE = 60, 15
MOST_DEFINITIONS, MOST_CALLERS = 2, 8
BEFORE_A_CALL, AFTER_A_CALL = 6, 10
RANGE = re.compile(r"(?P<file>.+?)(?::\s*L?(?P<line>\d{1,7})(?:\s*[-–]\s*L?(?P<end_line>\d{1,7}))?)?", re.S)


class CodeLookUps:
    def __init__(self, repository: Repository, values: Values, near: Sequence[str]) -> None:
        """`near` are the method's own files, which are searched first: a library holds many copies of one name."""
        self._repository, self._values, self._near = repository, values, near

    def tools(self) -> list[Tool]:
        return [
            Tool("symbol", "a class, function or constant: `Name`, `Class.method` or `path::Name`", self.symbol),
            Tool("lines", "a range of a file, as `path:120-180`; or with `path` alone, the whole file", self.lines),
            Tool("callers", "the code around each call of a function or class, by its name", self.callers),
            Tool("grep", "the lines of code, settings and scripts that hold some plain text", self.grep),
        ]

    def symbol(self, address: str) -> Found:
        path, _, name = address.strip("` ").rpartition("::")
        outlines = [self._outline(path)] if path else self._holding(name.rpartition(".")[2])
        found = [symbol for outline in outlines for symbol in _defined(outline, name)]
        if not found:
            raise UsageError("Nothing of that name is defined. Try `grep`.")
        others = ", ".join(f"{s.file}::{s.name}" for s in found[MOST_DEFINITIONS:][:MOST_CALLERS])
        shown = self._shown(span_of(symbol, "part") for symbol in found[:MOST_DEFINITIONS])
        return Found(f"{shown}\nAlso defined as: {others}" if others else shown)

    def lines(self, address: str) -> Found:
        if not (wanted := RANGE.fullmatch(address.strip("` "))):
            raise UsageError("Name a file, as `path:120-180`.")
        outline = self._outline(wanted["file"])
        first = max(1, int(wanted["line"] or 1))
        last = min(int(wanted["end_line"] or wanted["line"] or len(outline.lines)), len(outline.lines))
        if first > last:
            raise UsageError(f"{outline.path} has lines 1 to {len(outline.lines)}.")
        return Found(self._shown([Span(file=outline.path, line=first, end_line=last)]))

    def callers(self, address: str) -> Found:
        name = address.strip("`() ").rpartition(":")[2].removesuffix(".__init__").rpartition(".")[2]
        call = re.compile(rf"(?<!def )(?<!class )\b{re.escape(name)}\(")
        sites = [(o, n) for o in self._holding(name) for n, line in enumerate(o.bare, 1) if call.search(line)]
        if not sites:
            raise UsageError("No call by that name was found. It may be called under another name: try `grep`.")
        listed = "\n".join(f"{o.path}:{number} in {o.around(number).name}" for o, number in sites[: MOST_HITS // 2])
        shown = self._shown(_around_call(*site) for site in sites[:MOST_CALLERS])
        return Found(f"Calls found: {len(sites)}\n{listed}\n\n{shown}")

    def grep(self, text: str) -> Found:
        wanted, rows = text.strip("` ").casefold(), list[str]()
        for outline in self._holding(wanted):
            hits = [(number, line) for number, line in enumerate(outline.lines, 1) if wanted in line.casefold()]
            rows += [f"{outline.path}:{number}|{line.strip()[:LONGEST_LINE]}" for number, line in hits[:HITS_A_FILE]]
            rows += [f"({len(hits) - HITS_A_FILE} more in {outline.path})"] if len(hits) > HITS_A_FILE else []
        is_cut = len(rows) > MOST_HITS or len(self._repository.containing(wanted)) > MOST_FILES
        return Found("\n".join([*rows[:MOST_HITS], *["(There are more. Ask for a longer text.)"] * is_cut]))

    def _outline(self, name: str) -> Outline:
        if not (path := self._repository.file_named(name)):
            raise UsageError("No one file has that path. Give it from the repository's root, or find it with `grep`.")
        return self._repository.outline(path)

    def _holding(self, text: str) -> list[Outline]:
        if not text.strip():
            raise UsageError("Say what to look for.")

        def distance(path: str) -> tuple[int, bool]:
            rank = self._near.index(path) if path in self._near else len(self._near)
            return rank, bool(pattern("paths", "aside").search(path))

        paths = sorted(self._repository.containing(text), key=distance)
        return [self._repository.outline(path) for path in paths[:MOST_FILES]]

    def _shown(self, spans: Iterable[Span]) -> str:
        return numbered(self._repository, self._values, spans, TOKENS_A_REQUEST)


def _defined(outline: Outline, name: str) -> Iterator[Symbol]:
    yield from (symbol for symbol in outline.symbols if name in (symbol.name, symbol.short_name))
    if name in outline.constants:
        yield outline.constants[name]


def _around_call(outline: Outline, line: int) -> Span:
    caller = outline.around(line)
    first, last = max(caller.line, line - BEFORE_A_CALL), min(caller.end_line, line + AFTER_A_CALL)
    return Span(file=outline.path, line=first, end_line=last)
