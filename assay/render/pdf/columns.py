"""Fits a table to the page: smaller type first, then a landscape page, and last several parts.

Settling the widths here is also what keeps typesetting fast, as the engine need not measure every cell twice.
"""

import re
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from assay.evidence.inline import spans
from assay.evidence.report import Grid
from assay.render import grids
from assay.render.charts import text_width
from assay.render.citations import GridMarks, Place
from assay.render.html.text import LONG_NAME
from assay.render.marks import by_source

TEXT_WIDTH, LANDSCAPE_WIDTH = 470.0, 750.0
WORD = re.compile(r"[^\s/-]*[/-]?")
CODE_WORD = re.compile(r"[^\s_./-]*[_./-]?")
MONO_ADVANCE, LONGEST_WORD = 0.55, 13.0


@dataclass(frozen=True)
class Setting:
    """In points, as in print.css."""

    name: str
    size: float
    padding: float
    width: float


SETTINGS = (
    Setting("roomy", 8.3, 9, TEXT_WIDTH),
    Setting("tight", 7.3, 6, TEXT_WIDTH),
    Setting("tiny", 6.4, 4, TEXT_WIDTH),
    Setting("tight landscape", 7.3, 6, LANDSCAPE_WIDTH),
    Setting("tiny landscape", 6.4, 4, LANDSCAPE_WIDTH),
)


class Extent(NamedTuple):
    """In ems: a column's longest word, its mean cell and its longest cell."""

    least: float
    usual: float
    most: float


@dataclass(frozen=True)
class Part:
    setting: Setting
    widths: dict[int, float]
    """By column."""


def fit(grid: Grid, marks: GridMarks, *, landscape: bool = True) -> list[Part]:
    """Every part repeats the first column. Without `landscape`, all fit an upright page."""
    extents = [_column(grid, marks, column) for column in range(grids.width(grid))]
    roomy = SETTINGS[0]
    cramped = sum(max(e.least, min(1.2 * e.usual, 12)) * roomy.size + roomy.padding for e in extents) > roomy.width
    others = list(range(1, len(extents)))
    for count in range(1, len(others) + 1):
        size = -(-len(others) // count)
        shares = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
        for setting in SETTINGS[cramped:] if count == 1 and landscape else SETTINGS[:3]:
            if all(sum(extents[c].least * setting.size + setting.padding for c in s) <= setting.width for s in shares):
                return [Part(setting, _widths({c: extents[c] for c in share}, setting)) for share in shares]
    return [Part(SETTINGS[0], {0: TEXT_WIDTH})]


def _widths(extents: dict[int, Extent], setting: Setting) -> dict[int, float]:
    """The spare room goes where most text would wrap, and what is still left is shared equally."""
    widths = {column: extent.least * setting.size + setting.padding for column, extent in extents.items()}
    wants = {column: (extent.most - extent.least) * setting.size for column, extent in extents.items()}
    weights = {column: min(extent.usual, 30) + 1 for column, extent in extents.items()}
    spare = setting.width - sum(widths.values())
    waiting = sorted(extents, key=lambda column: wants[column] / weights[column])
    for index, column in enumerate(waiting):
        given = min(wants[column], spare * weights[column] / sum(weights[other] for other in waiting[index:]))
        widths[column] += given
        spare -= given
    return {column: width + spare / len(widths) for column, width in widths.items()}


def _column(grid: Grid, marks: GridMarks, column: int) -> Extent:
    title = grid.header[column] if column < len(grid.header) else ""
    head, whole_head = _extent(title, marks.columns.get(column, []), bold=True)
    cells = [
        _extent(row[column].text, marks.cells.get((number, column), []), bold=row[column].bold)
        for number, row in enumerate(grid.rows)
        if column < len(row) and not grids.is_group(grid, row)
    ]
    most = max([head, whole_head * 0.6, *(whole for _, whole in cells)])
    least = max([1, head, min(most / 5, 9), *(word for word, _ in cells)])
    usual = fmean([whole for _, whole in cells] or [0])
    return Extent(least, usual, max(least, most, whole_head if whole_head < 12 else 0))


def _extent(text: str, places: list[Place], bold: bool) -> tuple[float, float]:
    words: list[float] = []
    whole = 0.0
    for span in spans(text):
        if span.kind == "code":
            pieces = CODE_WORD.findall(span.text) if len(span.text) > LONG_NAME else [span.text]
            words += [MONO_ADVANCE * len(piece) for piece in pieces]
            whole += MONO_ADVANCE * len(span.text)
        else:
            words += [text_width(word, 1, bold) for word in WORD.findall(span.text)]
            whole += text_width(span.text, 1, bold)
    labels = [text_width(f"{word} ", 0.75) for mark in by_source(places) for word in mark.label.split()]
    words = [word for word in words if word] or [0]
    words[-1] += labels[0] if labels else 0
    return min(max(words), LONGEST_WORD), whole + sum(labels)
