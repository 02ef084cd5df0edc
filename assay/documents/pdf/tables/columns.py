"""A table's columns, found from its body, and the fitting of text to them."""

from itertools import groupby, pairwise

from assay.documents.pdf.page import Box, around, union
from assay.documents.pdf.tables.pieces import Piece, by_baseline

ALIGNED = 2.5
"""In points."""


def find_columns(body: list[Piece]) -> list[Box]:
    """The fullest rows set the columns, so that spanning cells cannot run two together."""
    lines = by_baseline(body)
    columns: list[Box] = []
    for line in sorted(lines, key=lambda line: -len(line)):
        for piece in line:
            hits = _overlapped(piece.box, columns)
            outside = not columns or piece.box.x1 < columns[0].x0 or piece.box.x0 > columns[-1].x1
            if not hits and (len(line) > 1 or outside):
                columns = sorted([*columns, piece.box], key=lambda box: box.x0)
            elif len(hits) == 1 and (len(line) > 1 or hits[0] == 0):
                columns[hits[0]] = union([columns[hits[0]], piece.box])
    return _without_false_gaps(columns, lines)


def _without_false_gaps(columns: list[Box], lines: list[list[Piece]]) -> list[Box]:
    """Justified text has wide spaces, but other lines run across them."""
    merged = columns[:1]
    for right in columns[1:]:
        left = merged[-1]
        crossing = parted = 0
        for line in lines:
            touched = [(p.box.shared_width(left) > 0, p.box.shared_width(right) > 0) for p in line]
            crossing += (True, True) in touched
            parted += (True, False) in touched and (False, True) in touched
        numbers = any(p.is_number and len(p.words) == 1 and right.x0 <= p.box.x <= right.x1 for x in lines for p in x)
        if crossing > parted and not (numbers and 3 * parted > crossing):
            merged[-1] = union([left, right])
        else:
            merged.append(right)
    return merged


def with_headed_columns(columns: list[Box], body: list[Piece], header: list[Piece]) -> list[Box]:
    """Joins neighbours that stand under one heading and never share a row: cells aligned this way and that."""
    lines = by_baseline(body)
    for index, (left, right) in reversed(list(enumerate(pairwise(columns)))):
        over = [{piece for piece in header if piece.box.shared_width(side) > 0} for side in (left, right)]
        shared = any(all(any(side.x0 <= p.box.x <= side.x1 for p in line) for side in (left, right)) for line in lines)
        if not shared and over[0] and over[0] == over[1]:
            columns[index : index + 2] = [union(columns[index : index + 2])]
    return columns


def place(pieces: list[Piece], columns: list[Box]) -> list[Piece]:
    """Gives each piece its columns, first parting any that are really neighbours set very close."""
    placed = [part for piece in pieces for part in _parted(piece, columns)]
    for piece in placed:
        hits = _overlapped(piece.box, columns) or [_nearest(piece.box, columns)]
        aligned = [hit for hit in hits if is_aligned(piece.box, columns[hit], edges=False)]
        if len(hits) == 2 and aligned:  # a wide heading over narrow numbers brushes the next column
            hits = aligned
        piece.first, piece.last = hits[0], hits[-1]
    return placed


def is_aligned(box: Box, column: Box, *, edges: bool = True) -> bool:
    flush = min(abs(box.x0 - column.x0), abs(box.x1 - column.x1)) < ALIGNED / 2
    return abs(box.x - column.x) < ALIGNED or (edges and flush)


def _parted(piece: Piece, columns: list[Box]) -> list[Piece]:
    if len(piece.words) == 1 or len(_overlapped(piece.box, columns)) < 2:
        return [piece]
    groups = [(index, list(words)) for index, words in groupby(piece.words, lambda word: _nearest(word.box, columns))]
    if all(is_aligned(around(words), columns[index]) for index, words in groups):
        return [Piece([words]) for _, words in groups]
    return [piece]


def _overlapped(box: Box, columns: list[Box]) -> list[int]:
    return [index for index, column in enumerate(columns) if column.shared_width(box) > 0]


def _nearest(box: Box, columns: list[Box]) -> int:
    return max(range(len(columns)), key=lambda index: columns[index].shared_width(box))
