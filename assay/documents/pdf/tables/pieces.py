"""A table's words, gathered into the pieces of text that become cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

from assay.documents.pdf.page import Box, Word, around, commonest_style

BARE_NUMBER = re.compile(r"[-+−]?\d*[.,]?\d+[%*†‡]?(±[\d.]+)?|[-–—]")
SPACE, MONOSPACE = 0.48, 0.75
"""In ems: a wider gap parts two cells."""
FORMULA_MEMORY = 6


@dataclass(eq=False)
class Piece:
    lines: list[list[Word]]
    first: int = 0
    last: int = 0
    """The columns it covers."""

    def __post_init__(self) -> None:
        self.measure()

    def measure(self) -> None:
        self.words = [word for line in self.lines for word in line]
        self.box = around(self.words)
        self.style = commonest_style(self.words)
        self.size = max(word.style.size for word in self.words)
        self.top, self.bottom = _baseline(self.lines[0]), _baseline(self.lines[-1])

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def columns(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def texts(self) -> list[str]:
        return [" ".join(word.text for word in line) for line in self.lines]

    @property
    def is_number(self) -> bool:
        return len(self.lines) == 1 and bool(BARE_NUMBER.fullmatch(self.words[0].text))

    def distance(self, top: float, bottom: float) -> float:
        """From its baselines to a range of baselines."""
        return max(0, self.top - bottom, top - self.bottom)

    def absorb(self, other: "Piece") -> None:
        """Adds text that stands after it, on its last line or below."""
        if abs(other.top - self.bottom) < 0.55 * self.size:
            self.lines = [*self.lines[:-1], self.lines[-1] + other.lines[0], *other.lines[1:]]
        else:
            self.lines = self.lines + other.lines
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        self.measure()


def _baseline(line: list[Word]) -> float:
    return max(line, key=lambda word: (not word.style.tall, word.style.size)).baseline


def phrases(words: list[Word], bars: list[Box]) -> list[Piece]:
    """Words that follow one another at the distance of a space, and formulas with all their parts."""
    runs = [[word] for word in words[:1]]
    for left, right in pairwise(words):
        if _one_phrase(left, right, bars) or _one_formula(runs[-1][-FORMULA_MEMORY:], right):
            runs[-1].append(right)
        else:
            runs.append([right])
    return [Piece([run]) for run in runs]


def _one_formula(run: list[Word], word: Word) -> bool:
    size = max(other.style.size for other in [*run, word])
    if not any(other.style.tall or other.style.size < 0.85 * size for other in (run[-1], word)):
        return False
    if not any(other.style.math for other in [*run, word]):
        return False
    box = around(run)
    return (
        word.box.shared_width(box) > -0.6 * size
        and word.box.shared_height(box) > -0.6 * size
        and word.box.x1 > box.x1 - 5 * size
    )


def _one_phrase(left: Word, right: Word, bars: list[Box]) -> bool:
    size = max(left.style.size, right.style.size)
    gap = right.box.x0 - left.box.x1
    space = MONOSPACE if left.style.mono or right.style.mono else SPACE
    if not (left.upright and right.upright) or abs(left.baseline - right.baseline) > 0.5 * size:
        return False
    if not -size < gap < space * size:
        return False
    if all("." in word.text and BARE_NUMBER.fullmatch(word.text) for word in (left, right)):
        return False
    return not any(left.box.x1 - 1 < bar.x < right.box.x0 + 1 and bar.y0 < right.box.y < bar.y1 for bar in bars)


def by_baseline(pieces: list[Piece]) -> list[list[Piece]]:
    """Top to bottom, and each line left to right."""
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if lines and piece.top - lines[-1][0].top < 0.3 * piece.size:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.box.x0) for line in lines]


def rule_between(rules: list[Box], x: float, top: float, bottom: float) -> bool:
    return any(top < rule.y < bottom and rule.x0 <= x <= rule.x1 for rule in rules)


def stack(pieces: list[Piece], rules: list[Box]) -> list[Piece]:
    """Joins the lines of each cell. They were drawn one after another, which lines of different rows were not."""
    pieces = sorted(pieces, key=lambda piece: piece.words[0].index)
    down_columns = sum(a.is_number and b.is_number and _is_under(a, b, []) for a, b in pairwise(pieces))
    drawn_by_column = down_columns > max(1, sum(piece.is_number for piece in pieces) / 2)
    cells: list[Piece] = []
    for piece in pieces:
        cell = cells[-1] if cells else None
        if cell and cell.first <= piece.last and piece.first <= cell.last:
            beside = abs(piece.top - cell.bottom) < 0.55 * cell.size
            under = _is_under(cell, piece, rules) and not (drawn_by_column or (cell.is_number and piece.is_number))
            if beside or (under and not _titles_rows(cell, piece, pieces)):
                cell.absorb(piece)
                continue
        cells.append(piece)
    return cells


def _is_under(above: Piece, piece: Piece, rules: list[Box]) -> bool:
    near = 0 < piece.top - above.bottom < 1.75 * max(above.size, piece.size)
    return (
        near and above.box.shared_width(piece.box) > 0 and not rule_between(rules, piece.box.x, above.bottom, piece.top)
    )


def _titles_rows(above: Piece, piece: Piece, pieces: list[Piece]) -> bool:
    """A group's title has its line to itself, and the label under it is level with a row of values."""
    others = [other for other in pieces if other.last < above.first or other.first > piece.last]
    if len(above.lines) > 1 or any(other.distance(above.top, above.top) < 0.8 * above.size for other in others):
        return False
    set_apart = (above.style.bold, above.style.italic) != (piece.style.bold, piece.style.italic)
    set_apart = set_apart or above.words[-1].text.endswith(":")
    if not any(other.distance(piece.top, piece.top) < 0.3 * piece.size for other in others):
        return set_apart and bool(others)
    following = next((other for other in pieces if other.words[0].index > piece.words[-1].index), None)
    centred_on_values = following is not None and _is_under(piece, following, []) and following.first == piece.first
    return set_apart or not centred_on_values
