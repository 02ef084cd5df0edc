"""A table's columns, found from its body, and the fitting of text to them."""

from itertools import groupby, pairwise

from assay.documents.pdf.page import Box, around, union
from assay.documents.pdf.tables.pieces import Piece, by_baseline

ALIGNED = 1.2
"""In points."""


def find_columns(body: list[Piece], header: list[Piece]) -> list[Box]:
    """The fullest rows set the columns, so that spanning cells cannot run two together."""
    lines = by_baseline(body)
    columns: list[Box] = []
    for line in sorted(lines, key=lambda line: -len(line)):
        for piece in line:
            hits = _overlapped(piece.box, columns)
            outside = not columns or piece.box.x1 < columns[0].x0 or piece.box.x0 > columns[-1].x1
            headed = not header or any(_touches(heading, piece.box) for heading in header)
            if not hits and (outside or (len(line) > 1 and (headed or len(line) >= len(columns)))):
                columns = sorted([*columns, piece.box], key=lambda box: box.x0)
            elif len(hits) == 1 and (
                hits[0] == 0
                or (len(line) > 1 and _is_aligned(piece.box, columns[hits[0]]))
                or len(line) >= len(columns) - 1
            ):
                columns[hits[0]] = union([columns[hits[0]], piece.box])
    return _with_headed_columns(_without_false_gaps(columns, lines, header), lines, header)


def _without_false_gaps(columns: list[Box], lines: list[list[Piece]], header: list[Piece]) -> list[Box]:
    """Justified text has wide spaces, but other lines run across them."""
    merged = columns[:1]
    for right in columns[1:]:
        left = merged[-1]
        crossing = sum(_touches(piece, left) and _touches(piece, right) for line in lines for piece in line)
        parted = [pair for line in lines for pair in _either_side(line, left, right)]
        headings = [pair for line in by_baseline(header) for pair in _either_side(line, left, right)]
        headed = any(not second.style.math for _, second in headings)
        drawn_apart = any(abs(b.words[0].index - a.words[-1].index) > 1 for a, b in parted)
        unheaded = (
            header and not any(_touches(piece, right) for piece in header) and not any(b.is_number for _, b in parted)
        )
        if crossing > (0 if unheaded else len(parted)) and not (
            headed or drawn_apart or any(a.is_number and b.is_number for a, b in parted)
        ):
            merged[-1] = union([left, right])
        else:
            merged.append(right)
    return merged


def _touches(piece: Piece, column: Box) -> bool:
    return piece.box.shared_width(column) > 0


def _either_side(line: list[Piece], left: Box, right: Box) -> list[tuple[Piece, Piece]]:
    return [
        (a, b)
        for a, b in pairwise(line)
        if _touches(a, left) and _touches(b, right) and not (_touches(a, right) or _touches(b, left))
    ]


def _with_headed_columns(columns: list[Box], lines: list[list[Piece]], header: list[Piece]) -> list[Box]:
    """Joins neighbours that stand under one heading and never share a row: cells aligned this way and that."""
    for index, (left, right) in reversed(list(enumerate(pairwise(columns)))):
        over = [{piece for piece in header if piece.box.shared_width(side) > 0} for side in (left, right)]
        shared = any(all(any(side.x0 <= p.box.x <= side.x1 for p in line) for side in (left, right)) for line in lines)
        if not shared and over[0] and over[0] == over[1]:
            columns[index : index + 2] = [union(columns[index : index + 2])]
    return columns


def place(pieces: list[Piece], columns: list[Box], rules: list[Box]) -> list[Piece]:
    """Gives each piece its columns, first parting any that are really neighbours set very close."""
    placed = [part for piece in pieces for part in _parted(piece, columns, rules)]
    for piece in placed:
        hits = _overlapped(piece.box, columns) or [_nearest(piece.box, columns)]
        aligned = [hit for hit in hits if abs(piece.box.x - columns[hit].x) < 2 * ALIGNED]
        if len(hits) == 2 and aligned:  # a wide heading over narrow numbers brushes the next column
            hits = aligned
        piece.first, piece.last = hits[0], hits[-1]
    return placed


def spread_values(cells: list[Piece], columns: list[Box]) -> None:
    """A value that has neighbouring columns to itself, and is centred over them, stands for them all."""
    lines = [line for line in by_baseline(cells) if len(line) > 1]
    sparse = sum(len(line) == 2 for line in lines) >= 2
    for line in lines:
        for piece in line[1:] if len(line) < len(columns) else ():
            taken = {
                c
                for other in cells
                if other is not piece
                and not other.distance(piece.top - 0.7 * piece.size, piece.bottom + 0.7 * piece.size)
                for c in other.columns
            }
            own = union(columns[piece.first : piece.last + 1])
            if piece.first == piece.last and _is_aligned(piece.box, own) and not (sparse and len(line) == 2):
                continue
            spans = [
                (first, last)
                for first in range(1, piece.first + 1)
                for last in range(piece.last, len(columns))
                if taken.isdisjoint(range(first, last + 1))
                and abs((columns[first].x0 + columns[last].x1) / 2 - piece.box.x)
                < max(0.8 * piece.size, abs(own.x - piece.box.x) / 2)
            ]
            if spans:
                piece.first, piece.last = max(spans, key=lambda span: span[1] - span[0])


def _is_aligned(box: Box, column: Box) -> bool:
    return min(abs(box.x0 - column.x0), abs(box.x - column.x), abs(box.x1 - column.x1)) < ALIGNED


def _parted(piece: Piece, columns: list[Box], rules: list[Box]) -> list[Piece]:
    if len(piece.words) == 1 or len(covered := _overlapped(piece.box, columns)) < 2:
        return [piece]
    under = [rule for rule in rules if 0 < rule.y - piece.bottom < piece.size and rule.x0 > columns[0].x1]
    if any(
        rule.x0 - 1 <= piece.box.x0 and piece.box.x1 <= rule.x1 + 1 and abs(rule.x - piece.box.x) < 4 for rule in under
    ):
        return [piece]
    nearest = groupby(piece.words, lambda word: min(max(_nearest(word.box, columns), covered[0]), covered[-1]))
    groups = [(index, list(words)) for index, words in nearest]
    spaces = [right.box.x0 - left.box.x1 for left, right in pairwise(piece.words)]
    evenly_spaced = len(piece.words) > len(groups) and max(spaces) - min(spaces) < 0.05
    # A phrase can fall in line with two or three columns by chance, but hardly with more.
    if (len(groups) > 3 or not evenly_spaced) and all(
        _is_aligned(around(words), columns[index]) for index, words in groups
    ):
        return [Piece([words]) for _, words in groups]
    return [piece]


def _overlapped(box: Box, columns: list[Box]) -> list[int]:
    return [index for index, column in enumerate(columns) if column.shared_width(box) > 0]


def _nearest(box: Box, columns: list[Box]) -> int:
    return max(range(len(columns)), key=lambda index: columns[index].shared_width(box))
