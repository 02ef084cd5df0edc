"""A table's body: its rows, its group rows, and the labels that stand for several rows."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from assay.documents.pdf.page import Box
from assay.documents.pdf.tables.header import Matrix
from assay.documents.pdf.tables.pieces import Piece, rule_between

MOST_LABEL_LINES = 4


@dataclass(eq=False)
class Row:
    top: float
    bottom: float
    """Its first and last baselines."""
    cells: dict[int, Piece] = field(default_factory=dict)
    is_group: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def put(self, piece: Piece) -> None:
        held = next((self.cells[column] for column in piece.columns if column in self.cells), None)
        if held:
            held.lines = sorted(held.lines + piece.lines, key=lambda line: (round(line[0].baseline), line[0].box.x0))
            held.measure()
        else:
            self.cells.update(dict.fromkeys(piece.columns, piece))


def body_rows(pieces: list[Piece], columns: list[Box], rules: list[Box]) -> list[Row]:
    """The fullest column gives the first rows, and each emptier one adds those that it alone has."""
    by_column = [sorted((p for p in pieces if p.first == index), key=lambda p: p.top) for index in range(len(columns))]
    order = sorted(range(len(columns)), key=lambda index: (-len(by_column[index]), -index))
    drops = sorted(b.top - a.bottom for a, b in pairwise(by_column[order[0]]))
    size = max(piece.size for piece in by_column[order[0]])
    pitch = max(size, drops[len(drops) // 4] if drops else 0)
    rows: list[Row] = []
    for column in order:
        for piece in by_column[column]:
            if _needs_row(piece, rows, pitch, rules):
                rows.append(Row(piece.top, piece.bottom))
    rows.sort(key=lambda row: row.top)
    homes = {piece: min(rows, key=lambda row: _offset(piece, row)) for piece in pieces}
    _mark_groups(homes, len(columns))
    for index, column_pieces in enumerate(by_column):
        is_outer = index < len(columns) - 1 and not any(piece.is_number for p in by_column[:index] for piece in p)
        for block in _blocks(rows, columns[index], rules):
            labels = [piece for piece in column_pieces if homes[piece] in block]
            spans = _spans(labels, block, pitch, is_outer, _is_sparse(index, by_column), homes)
            for piece, span in zip(labels, spans, strict=True):
                for row in span:
                    row.put(piece)
    return [row for row in rows if row.cells]


def body_matrix(rows: list[Row], width: int) -> Matrix:
    return [[row.cells.get(column) for column in range(width)] for row in rows]


def _offset(piece: Piece, row: Row) -> tuple[float, float]:
    return round(piece.distance(row.top, row.bottom)), min(abs(piece.middle - row.middle), abs(piece.top - row.top))


def _needs_row(piece: Piece, rows: list[Row], pitch: float, rules: list[Box]) -> bool:
    def parted(row: Row) -> bool:
        top, bottom = sorted((piece.middle, row.middle))
        return piece.distance(row.top, row.bottom) > 0 and rule_between(
            rules, piece.box.x, top, bottom - 0.5 * piece.size
        )

    reach = min(0.72 * pitch, 1.5 * piece.size)
    return all(piece.distance(row.top, row.bottom) > reach or parted(row) for row in rows)


def _mark_groups(homes: dict[Piece, Row], width: int) -> None:
    """A row with one piece of text, and no figure, titles the rows below it."""
    members: dict[Row, list[Piece]] = {}
    for piece, row in homes.items():
        members.setdefault(row, []).append(piece)
    last = max(members, key=lambda row: row.top)
    for row, (piece, *others) in members.items():
        brief = len(piece.lines) == 1 and not (piece.is_number and len(piece.words) == 1)
        in_place = piece.first < width - 1 or piece.last > piece.first or width > 2
        if not others and brief and in_place and width > 1 and row is not last:
            row.is_group = True
            row.cells = dict.fromkeys(range(width), piece)


def _blocks(rows: list[Row], column: Box, rules: list[Box]) -> list[list[Row]]:
    """Runs of rows that no rule or group row parts in this column."""
    if sum(rule_between(rules, column.x, a.bottom, b.top) for a, b in pairwise(rows)) > max(2, 0.8 * len(rows)):
        rules = []  # a rule under every row marks out nothing
    blocks: list[list[Row]] = []
    for is_group, run in groupby(rows, lambda row: row.is_group):
        previous = None
        for row in () if is_group else run:
            if previous is None or rule_between(rules, column.x, previous.bottom, row.top):
                blocks.append([])
            blocks[-1].append(row)
            previous = row
    return blocks


def _is_sparse(index: int, by_column: list[list[Piece]]) -> bool:
    return len(by_column[index]) <= 0.7 * max(map(len, by_column[index:]))


def _spans(
    labels: list[Piece], block: list[Row], pitch: float, is_outer: bool, is_sparse: bool, homes: dict[Piece, Row]
) -> list[list[Row]]:
    """The rows for which each piece of one column stands."""
    own = [[homes[label]] for label in labels]
    if not labels or len(labels) >= len(block) or any(len(label.lines) > MOST_LABEL_LINES for label in labels):
        return own
    between_rows = any(
        label.distance(row.top, row.bottom) > 0.25 * pitch for label, (row,) in zip(labels, own, strict=True)
    )
    categories = is_outer and is_sparse and all(map(_could_be_category, labels))
    if (categories or between_rows) and (centred := _centred(labels, block, pitch)):
        return centred
    if not categories:
        return [_straddled(label, block) or rows for label, rows in zip(labels, own, strict=True)]
    if len(labels) == 1 and (labels[0].first == 0 or own[0][0] is block[0]):
        return [block]
    if own[0][0] is block[0] or (labels[0].first == 0 and not between_rows):
        starts = [block.index(row) for (row,) in own]
        return [block[start : max(end, start + 1)] for start, end in pairwise([*starts, len(block)])]
    if labels[0].first == 0:
        nearest = [min(labels, key=lambda label: abs(label.middle - row.middle)) for row in block]
        return [[row for row, near in zip(block, nearest, strict=True) if near is label] or rows
                for label, rows in zip(labels, own, strict=True)]  # fmt: skip
    return own


def _could_be_category(label: Piece) -> bool:
    """A tick stands for its own row alone, and so does a figure outside the first column."""
    text = "".join(label.texts)
    return len(text) > 1 and any(map(str.isalnum, text)) and not (label.is_number and label.first)


def _straddled(label: Piece, block: list[Row]) -> list[Row]:
    """The two rows that a value stands midway between."""
    for above, below in pairwise(block):
        apart = label.distance(above.top, above.bottom) and label.distance(below.top, below.bottom)
        if apart and abs(label.middle - (above.middle + below.middle) / 2) < 0.2 * (below.middle - above.middle):
            return [above, below]
    return []


def _centred(labels: list[Piece], block: list[Row], pitch: float) -> list[list[Row]]:
    """The block cut so that each label is at the middle of its part, or nothing if that cannot be."""
    spans, start = [], 0
    for label in labels:
        if start == len(block):
            return []
        offsets = {
            end: abs((block[start].top + block[end].bottom) / 2 - label.middle) for end in range(start, len(block))
        }
        end = min(offsets, key=offsets.__getitem__)
        if offsets[end] > 0.4 * pitch:
            return []
        spans.append(block[start : end + 1])
        start = end + 1
    return spans if start == len(block) else []
