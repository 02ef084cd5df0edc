"""A region's words as a grid of cells."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from assay.documents.pdf.page import Box
from assay.documents.pdf.spelling import Speller
from assay.documents.pdf.tables.body import body_matrix, body_rows
from assay.documents.pdf.tables.columns import find_columns, place, spread_values
from assay.documents.pdf.tables.header import Matrix, header_matrix, split_header
from assay.documents.pdf.tables.pieces import Piece, by_baseline, phrases, stack
from assay.documents.pdf.tables.regions import Region
from assay.documents.pdf.words import gather_lines
from assay.documents.tables import MAX_COLUMNS, GridCell

MOST_WORDS = 5000
"""More than a page can hold in readable type."""


@dataclass
class Grid:
    """In the form that `build_table` takes."""

    rows: list[list[GridCell]]
    width: int
    header_rows: int
    rules: list[int]

    def extend(self, rest: "Grid") -> None:
        """Adds the part on the next page, less its repeat of the header."""
        repeats = [cell.text for cell in self.rows[0]] == [cell.text for cell in rest.rows[0]]
        skipped = max(1, rest.header_rows) if repeats else 0
        self.rules += [len(self.rows) + rule - skipped for rule in rest.rules if rule > skipped]
        self.rows += rest.rows[skipped:]


def read_grid(region: Region, speller: Speller) -> Grid | None:
    if not 0 < len(region.words) <= MOST_WORDS:
        return None
    rules = [rule for rule in region.rules if not _underlines_a_word(rule, region)]
    dividers = _dividers(rules, region.box)
    header, body = split_header(phrases(region.words, region.bars), dividers)
    columns = find_columns(body, header)
    if len(columns) > MAX_COLUMNS:
        return None
    if len(columns) == 1 or _is_running_text(header + body, region.box):
        return _text_box(region, dividers, speller)
    cells = stack(place(body, columns, rules), rules)
    spread_values(cells, columns)
    rows = body_rows(cells, columns, rules)
    headings = header_matrix(stack(place(header, columns, rules), rules), columns, rules) if header else []
    ruled = {len(headings) + sum(row.top < y for row in rows) for y in dividers}
    if len(ruled) > max(4, 0.8 * len(rows)):
        ruled &= {len(headings)}  # a rule under every row marks out nothing
    return Grid(
        rows=_spanning(headings, speller) + _spanning(body_matrix(rows, len(columns)), speller, downwards=False),
        width=len(columns),
        header_rows=len(headings),
        rules=sorted(rule for rule in ruled if 0 < rule < len(headings) + len(rows)),
    )


def _is_running_text(pieces: list[Piece], table: Box) -> bool:
    """Most lines start at the left edge and have no cell beside them, whatever gaps their formulas leave."""
    lines = [line for line in by_baseline(pieces) if any(len(word.text) > 1 for piece in line for word in piece.words)]
    parted = sum(
        any(b.box.x0 - a.box.x1 > 0.9 * a.size or (a.is_number and b.is_number) for a, b in pairwise(line))
        for line in lines
    )
    crossing = sum(line[0].box.x0 < table.x0 + 20 and line[0].box.x1 > table.x for line in lines)
    return 5 * parted < len(lines) and crossing > max(1, parted)


def _text_box(region: Region, dividers: list[float], speller: Speller) -> Grid:
    """A prompt or an example set as a table: one cell between each rule and the next."""
    lines = gather_lines(region.words, 0)
    bands = groupby(lines, lambda line: sum(y < line.baseline for y in dividers))
    return Grid([[GridCell(speller.join(line.text for line in band))] for _, band in bands], 1, 0, [])


def _underlines_a_word(rule: Box, region: Region) -> bool:
    """A second-best score is underlined, and a fraction has a bar."""
    words = [word for word in region.words if 0 < rule.y - word.baseline < 0.4 * word.style.size]
    covered = sum(max(0, word.box.shared_width(rule)) for word in words)
    return rule.width < 12 or (covered > 0.8 * rule.width and rule.width < 0.5 * region.box.width)


def _dividers(rules: list[Box], table: Box) -> list[float]:
    """A rule may be drawn in parts. Those under spanning headings leave out the first column."""
    levels = [list(level) for _, level in groupby(sorted(rules, key=lambda rule: rule.y), lambda rule: round(rule.y))]
    return [
        level[0].y
        for level in levels
        if sum(rule.width for rule in level) > 0.88 * table.width and min(rule.x0 for rule in level) < table.x0 + 12
    ]


def _spanning(matrix: Matrix, speller: Speller, *, downwards: bool = True) -> list[list[GridCell]]:
    """As HTML has it: a cell appears once, with the rows and columns that it covers."""
    grid: list[list[GridCell]] = []
    for index, row in enumerate(matrix):
        grid.append([])
        for piece, places in groupby(range(len(row)), row.__getitem__):
            columns = list(places)
            if piece is None:
                grid[-1] += [GridCell("") for _ in columns]
            elif not (downwards and index and matrix[index - 1][columns[0]] is piece):
                height = sum(below[columns[0]] is piece for below in matrix[index:]) if downwards else 1
                bold = " ".join(word.text for word in piece.words if word.style.bold)
                grid[-1].append(GridCell(speller.join(piece.texts), height, len(columns), bold))
    return grid
