"""A table's header: where it ends, and which columns each heading covers."""

from collections import Counter
from itertools import takewhile

from assay.documents.pdf.page import Box, union
from assay.documents.pdf.tables.pieces import Piece, by_baseline, rule_between
from assay.documents.tables import is_number

TALLEST = 8
"""In ems."""
CENTRED = 4.0
"""In points."""

Matrix = list[list[Piece | None]]


def split_header(pieces: list[Piece], dividers: list[float]) -> tuple[list[Piece], list[Piece]]:
    """The header's pieces and the body's. `dividers` are the heights of the rules that cross the whole table."""
    lines = by_baseline(pieces)
    widest = max(map(len, lines))
    if widest == 1 or len(lines) == 1 or _holds_scores(lines[0]):
        return [], pieces
    cuts = sorted({count for y in dividers if 0 < (count := sum(line[0].top < y for line in lines)) < len(lines)})
    if widest == 2 and not all(piece.style.bold for piece in lines[0]) and len(cuts) > max(2, len(lines) / 2):
        return [], pieces  # perhaps properties and their values, which `build_table` can tell from the text
    floor = lines[0][0].top + TALLEST * lines[0][0].size
    cuts = [cut for cut in cuts if lines[cut - 1][0].top < floor and not any(map(_holds_scores, lines[:cut]))]
    if cuts:
        sparse = 2 * max(map(len, lines[: cuts[0]])) <= widest and sum(map(len, lines[: cuts[0]])) < widest - 1
        depth = cuts[1] if sparse and len(cuts) > 1 and cuts[1] - cuts[0] <= 3 else cuts[0]
        depth = _without_plain_row(lines[:depth])
    else:
        depth = _unruled_depth(lines)
    return [piece for line in lines[:depth] for piece in line], [piece for line in lines[depth:] for piece in line]


def _without_plain_row(lines: list[list[Piece]]) -> int:
    """Under bold headings, a row of figures in plain type is the body's first, though the rule comes after it."""
    bold = [all(piece.style.bold for piece in line) for line in lines]
    depth = bold.index(False) if False in bold else len(lines)
    rest = [piece for line in lines[depth:] for piece in line]
    figures = [piece for piece in rest if is_number(piece.texts[0])]
    if 2 * len(figures) <= len(rest) or any(piece.style.bold for piece in rest):
        return len(lines)
    labelled = min(rest, key=lambda piece: piece.box.x0) not in figures
    return depth if labelled and sum(map(len, lines[:depth])) > len(figures) else len(lines)


def _holds_scores(line: list[Piece]) -> bool:
    decimals = sum(piece.is_number and "." in piece.words[0].text and len(piece.words) == 1 for piece in line)
    return 2 * decimals >= len(line) > 1 and not _ascends(line)


def _ascends(line: list[Piece]) -> bool:
    """Settings tried in turn, such as 0.1, 0.2, 0.5, 1.0, head columns; scores have as many digits as each other."""
    texts = [piece.words[0].text for piece in line if piece.is_number]
    return len(texts) > 2 and texts == sorted(texts) and texts[0].startswith("0") and len(texts[0]) <= 3


def _unruled_depth(lines: list[list[Piece]]) -> int:
    bold = len(list(takewhile(lambda line: all(piece.style.bold for piece in line), lines)))
    while bold and len(lines[bold - 1]) == 1 and lines[bold - 1][0].box.x0 <= min(line[0].box.x0 for line in lines):
        bold -= 1  # a group's title, or a label's first line
    if 0 < bold < len(lines) and not any(map(_holds_scores, lines[:bold])):
        return bold
    left = min(piece.box.x1 for line in lines for piece in line)
    labelled = False
    for depth, line in enumerate(lines[:4]):
        has_label = line[0].box.x0 < left
        if depth and (_holds_scores(line) or (has_label and (labelled or len(line) == 1 or line[-1].is_number))):
            return depth
        labelled = labelled or has_label
    return 1


def header_matrix(pieces: list[Piece], columns: list[Box], rules: list[Box]) -> Matrix:
    """One row for each level of heading. The lines of a heading are joined, and it reaches down to the body."""
    extents = [
        union(
            [column, *(piece.box for piece in pieces if piece.first == piece.last == index and _is_leaf(piece, pieces))]
        )
        for index, column in enumerate(columns)
    ]
    for line in reversed(by_baseline(pieces)):
        _widen(line, pieces, extents, rules)
    stacks: list[list[Piece]] = [[] for _ in columns]
    for piece in sorted(pieces, key=lambda piece: (round(piece.top), piece.box.x0)):
        above = stacks[piece.first][-1] if stacks[piece.first] else None
        if above and above.columns == piece.columns and stacks[piece.last][-1] is above and not above.is_number:
            above.absorb(piece)
            continue
        level = max(len(stacks[column]) for column in piece.columns)
        for column in piece.columns:
            stacks[column] += [*stacks[column][-1:] * (level - len(stacks[column])), piece]
    depth = max(map(len, stacks))
    return [[pile[min(level, len(pile) - 1)] if pile else None for pile in stacks] for level in range(depth)]


def _is_leaf(piece: Piece, pieces: list[Piece]) -> bool:
    return not any(other.top > piece.bottom + 0.8 * piece.size and piece.first in other.columns for other in pieces)


def _widen(line: list[Piece], pieces: list[Piece], extents: list[Box], rules: list[Box]) -> None:
    """A heading covers the columns that its short rule does, or else those over which it is centred."""
    guesses: dict[Piece, range] = {}
    for piece in line:
        lower = [other for other in pieces if other.top > piece.bottom + 0.8 * piece.size]
        beside = {c for other in pieces if other is not piece and other not in lower for c in other.columns
                  if other.bottom > piece.top - 0.8 * piece.size}  # fmt: skip
        free = ({column for other in lower for column in other.columns} - beside) | set(piece.columns)
        if underlined := _underlined(piece, lower, extents, rules, beside):
            piece.first, piece.last = underlined[0], underlined[-1]
        elif lower:
            guesses[piece] = _centred_over(piece, extents, free, guesses)
    covered = {column for piece in line for column in guesses.get(piece, piece.columns)}
    tiled = covered >= set(range(min(covered | {2}), len(extents) - 1))
    labels = Counter(" ".join(piece.texts) for piece in pieces)
    for piece, span in guesses.items():
        under = [" ".join(o.texts) for o in pieces if o.top > piece.bottom + 1 and o.first in span]
        repeated = len(set(under)) == len(under) and sum(labels[text] > 1 for text in under) > 1
        # One column's heading in two lines is also centred over three columns.
        could_be_single = piece.first == piece.last and abs(piece.box.x - extents[piece.first].x) < CENTRED
        if tiled or repeated or not could_be_single:
            piece.first, piece.last = span[0], span[-1]


def _underlined(piece: Piece, lower: list[Piece], extents: list[Box], rules: list[Box], beside: set[int]) -> list[int]:
    floor = min((other.top for other in lower), default=piece.bottom)
    for rule in rules:
        if rule_between([rule], piece.box.x, piece.bottom, floor) and rule.width > 0.8 * piece.box.width:
            covered = [index for index, extent in enumerate(extents) if rule.x0 <= extent.x <= rule.x1]
            if not beside.intersection(covered) and len(covered) < len(extents):
                return covered
    return []


def _centred_over(piece: Piece, extents: list[Box], free: set[int], settled: dict[Piece, range]) -> range:
    free = free - {column for span in settled.values() for column in span} | set(piece.columns)
    spans = [
        range(first, last + 1)
        for first in range(min(1, piece.first), piece.first + 1)
        for last in range(piece.last, len(extents))
        if free.issuperset(range(first, last + 1))
    ]

    def offset(span: range) -> float:
        return abs((extents[span[0]].x0 + extents[span[-1]].x1) / 2 - piece.box.x)

    if abs(piece.box.x0 - extents[piece.first].x0) < 1 < min(map(offset, spans)) and piece.first:  # set flush left
        return max((span for span in spans if span[0] == piece.first), key=len)
    best = min(map(offset, spans))
    return max((span for span in spans if offset(span) <= max(CENTRED, best)), key=len)
