"""The one place where a grid with spans becomes a Table: which rows and columns are headers, which rows are groups."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from assay.documents.model import Table
from assay.documents.text import squeeze
from assay.errors import UnreadableError

MAX_COLUMNS = 200
MAX_CELLS = 500_000
_MOST_HEADER_ROWS = 4
_MOST_HEADER_COLUMNS = 3
_NUMBER = re.compile(
    r"[\s$*(\[~≈<>≤≥+±−–-]*(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:e[-+−]?\d+)?+"
    r"(?:\s?(?:[KMBGTkmsx×]|[KMGT]i?B|ms|pp|h))?(?![\w.]|-[A-Za-z]| [A-Za-z]{3})"
)
_COMMA_NUMBER = re.compile(r"\D{0,2}(\d+),(\d+)(?:\D{0,4}|\s?±\s?[\d,]+)")
_PLACEHOLDER = re.compile(r"[-–—−/_*?\s]*|n/?a", re.I)


@dataclass(frozen=True, eq=False)
class GridCell:
    """As in HTML: the rows below leave out the places that a cell covers."""

    text: str
    rows: int = 1
    columns: int = 1
    bold: str = ""
    """The part of the text that is set in bold."""


Grid = list[list[GridCell]]


def is_number(text: str) -> bool:
    """Whether a cell starts with a figure (`85.5*`, `671B`, `1.2 ± 0.1`), not with a name (`5-shot`, `2Wiki`)."""
    return bool(_NUMBER.match(text))


def build_table(
    grid: Sequence[Sequence[GridCell | str]],
    *,
    header_rows: int | None = None,
    rules: Collection[int] = (),
    **fields: Any,
) -> Table:
    """`header_rows` is how many rows the source marks as headers, if it does; more may be found.

    `rules` are the indexes of the rows that have a full horizontal line above them. `fields` are the Table's
    others: `id`, `label`, `caption`, `notes` and its place.
    """
    placed = _lay_out(grid)
    kept = [index for index, row in enumerate(placed) if any(cell.text for cell in row)]
    rows = _without_blank_columns([placed[index] for index in kept])
    ruled = {sum(index < rule for index in kept) for rule in rules}
    marked = None if header_rows is None else sum(index < header_rows for index in kept)
    depth = _header_depth(rows, marked, ruled)
    body = rows[depth:]
    groups = [index for index in range(len(body) - 1) if _is_group(body[index], body)]
    texts = [_group_row(row) if index in groups else [cell.text for cell in row] for index, row in enumerate(body)]
    texts = _with_decimal_points(texts)
    header_columns = _header_columns([row for index, row in enumerate(texts) if index not in groups])
    _spread_labels(texts, header_columns, groups, {rule - depth for rule in ruled if rule > depth})
    bold = [[squeeze(cell.bold) for cell in row] for row in body]
    return Table(
        header=[[cell.text for cell in row] for row in rows[:depth]],
        rows=texts,
        header_columns=header_columns,
        groups=groups,
        bold=bold if any(map(any, bold)) else [],
        **{"id": "", **fields},
    )


def _with_decimal_points(rows: list[list[str]]) -> list[list[str]]:
    """`71,5` is 71.5 where the table's values mostly have a comma that cannot part thousands, and none has a point."""
    values = [text for row in rows for text in row[1:] if is_number(text)]
    commas = [found for text in values if (found := _COMMA_NUMBER.fullmatch(text))]
    decimal = sum(len(found[2]) != 3 or found[1] == "0" for found in commas)
    if 2 * decimal <= len(commas) or 3 * len(commas) < len(values) or any("." in text for text in values):
        return rows
    return [[row[0], *(t.replace(",", ".") if _COMMA_NUMBER.fullmatch(t) else t for t in row[1:])] for row in rows]


def _lay_out(grid: Sequence[Sequence[GridCell | str]]) -> Grid:
    """A rectangle, in which a spanning cell is the same object in each place that it covers."""
    places: list[dict[int, GridCell]] = [{} for _ in grid]
    width = 0
    for index, row in enumerate(grid):
        column = 0
        for given in row:
            cell = GridCell(squeeze(given)) if isinstance(given, str) else replace(given, text=squeeze(given.text))
            while column in places[index]:
                column += 1
            end = column + max(1, min(cell.columns, MAX_COLUMNS - column))
            width = max(width, end)
            if width > MAX_COLUMNS or width * len(grid) > MAX_CELLS:
                raise UnreadableError(f"A table has over {MAX_COLUMNS} columns or over {MAX_CELLS:,} cells.")
            for covered in places[index : index + max(1, cell.rows)]:
                for place in range(column, end):
                    covered.setdefault(place, cell)
            column = end
    return [[row.get(column) or GridCell("") for column in range(width)] for row in places]


def _without_blank_columns(rows: Grid) -> Grid:
    """Drops spacer columns: those that show nothing but part of a cell that a neighbour shows too."""
    columns = list(zip(*rows, strict=True))
    index = len(columns) - 1
    while index >= 0 and len(columns) > 1:
        beside = [columns[other] for other in (index - 1, index + 1) if 0 <= other < len(columns)]
        if all(not cell.text or any(cell is other[row] for other in beside) for row, cell in enumerate(columns[index])):
            del columns[index]
        index -= 1
    return [list(row) for row in zip(*columns, strict=True)]


def _filled(row: Sequence[GridCell]) -> list[GridCell]:
    return list(dict.fromkeys(cell for cell in row if cell.text))


def _mostly_numbers(texts: Sequence[str]) -> bool:
    stated = [text for text in texts if not _PLACEHOLDER.fullmatch(text)]
    return 2 * sum(map(is_number, stated)) >= len(stated) > 0


def _holds_values(row: Sequence[GridCell]) -> bool:
    return _mostly_numbers([cell.text for cell in _filled(row) if cell is not row[0]])


def _header_depth(rows: Grid, marked: int | None, ruled: set[int]) -> int:
    if len(rows) < 2 or len(rows[0]) < 2:
        return 1 if marked and len(rows) > 1 else 0
    if (marked == 0 and len(rows[0]) == 2) or (not marked and _is_group(rows[0], rows) and _holds_values(rows[1])):
        return 0
    first_rule = min((rule for rule in ruled if 0 < rule < len(rows)), default=0)
    if marked:
        depth = min(marked, len(rows) - 1)
    elif 0 < first_rule <= _MOST_HEADER_ROWS and not any(map(_holds_values, rows[1:first_rule])):
        depth = first_rule
    elif _lacks_header(rows):
        return 0
    else:
        depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1) and _continues_header(rows, depth, depth in ruled):
        depth += 1
    while depth > 1 and _is_group(rows[depth - 1], rows) and rows[depth - 1][0].text:
        depth -= 1
    return depth


def _lacks_header(rows: Grid) -> bool:
    """A list of properties and their values, or figures from the first row on."""
    first = rows[0]
    if not first[0].text or len(_filled(first)) == 1:
        return False
    if len(first) == 2:
        return is_number(first[1].text) or not _mostly_numbers([row[1].text for row in rows[1:]])
    return _holds_values(first) and all("." in cell.text for cell in first[1:] if is_number(cell.text))


def _continues_header(rows: Grid, index: int, ruled_off: bool) -> bool:
    above, row = rows[index - 1], rows[index]
    if len(_filled(above)) == 1 and above[0] is above[-1]:  # a title across the top
        return len(row) > 2 and len(_filled(row)) > 1 and not _holds_values(row)
    if any(cell.text and cell is over for cell, over in zip(row, above, strict=True)):
        return True
    if _is_group(row, rows):
        return False
    divides = any(
        above[column].text and above[column] is above[column + 1] and row[column].text and row[column + 1].text
        and row[column] is not row[column + 1]
        for column in range(1, len(row) - 1)
    )  # fmt: skip
    labels = _header_columns([[cell.text for cell in below] for below in rows[index + 1 :]])
    unlabelled = not any(cell.text for cell in row[:labels])
    if _holds_values(row):  # sizes or years under a spanning header
        return divides and (unlabelled or not any(cell.text for cell in above[:labels])) and _whole_numbers(row)
    # Under a blank corner a row of words may also be the first property: `Architecture | Dense | MoE`.
    return (divides or (unlabelled and not ruled_off)) and any(map(_holds_values, rows[index:]))


def _whole_numbers(row: Sequence[GridCell]) -> bool:
    return not any(re.fullmatch(r"\d*\.\d+%?", cell.text) for cell in row)


def _is_group(row: Sequence[GridCell], rows: Grid) -> bool:
    filled = [cell for cell in _filled(row) if cell.rows == 1]
    if len(row) < 2 or len(filled) != 1 or len(_filled(row)) != 1:
        return False
    title = filled[0]
    if row[0] is title:
        return row[1] is title or (not is_number(title.text) and (len(row) > 2 or title.text.endswith(":")))
    if is_number(title.text) or _PLACEHOLDER.fullmatch(title.text):
        return False
    wide = 2 * row.count(title) > len(row)
    return wide or (len(row) > 3 and any(map(_holds_values, rows[:50])) and row[1] is title)


def _group_row(row: Sequence[GridCell]) -> list[str]:
    return [_filled(row)[0].text, *[""] * (len(row) - 1)]


def _header_columns(rows: list[list[str]]) -> int:
    """The leading columns of names, where columns of figures follow them; otherwise the first."""
    numeric = [_mostly_numbers(column) for column in zip(*rows, strict=True)]
    if len(numeric) < 2:
        return 0
    names = numeric.index(True, 1) if any(numeric[1:]) else 1
    if 2 * sum(numeric[names:]) < len(numeric) - names:
        return 1
    short = all(len(text) <= 80 for row in rows for text in row[1:names])
    return min(names, _MOST_HEADER_COLUMNS) if short else 1


def _spread_labels(rows: list[list[str]], header_columns: int, groups: list[int], rules: set[int]) -> None:
    """An outer label printed once stands for its whole block: between rules, or else down to the next label."""
    edges = sorted({0, len(rows), *groups, *(group + 1 for group in groups), *(r for r in rules if r < len(rows))})
    for start, end in pairwise(edges):
        block = rows[start:end]
        if header_columns < 2 or start in groups:
            continue
        labels = [row[0] for row in block if row[0]]
        label = labels[0] if len(labels) == 1 and rules else ""
        for row in block:
            label = row[0] or label
            if row[1] and any(map(str.isalnum, label)):  # a blank under a tick means "without"
                row[0] = label
