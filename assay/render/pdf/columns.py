"""Fits a table to the page: smaller type first, then the margins, a landscape page, and last several parts.

Settling the widths here is also what keeps typesetting fast, as the engine need not measure every cell twice.
"""

import re
from dataclasses import dataclass

from assay.evidence.inline import spans
from assay.evidence.report import Grid
from assay.render import grids
from assay.render.charts import text_width
from assay.render.citations import GridMarks, Place, runs
from assay.render.html.text import LONG_NAME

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
    Setting("tiny wide", 6.4, 4, TEXT_WIDTH + 76),
    Setting("tight landscape", 7.3, 6, LANDSCAPE_WIDTH),
    Setting("tiny landscape", 6.4, 4, LANDSCAPE_WIDTH),
)


@dataclass(frozen=True)
class Part:
    setting: Setting
    widths: dict[int, float]
    """By column."""


def fit(grid: Grid, marks: GridMarks, *, margins: bool = True) -> list[Part]:
    """Every part repeats the first column. Without `margins`, all stay within the text's width."""
    extents = [_column(grid, marks, column) for column in range(grids.width(grid))]
    others = list(range(1, len(extents)))
    for count in range(1, len(others) + 1):
        size = -(-len(others) // count)
        shares = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
        for setting in SETTINGS if count == 1 and margins else SETTINGS[:3]:
            if all(sum(extents[c][0] * setting.size + setting.padding for c in s) <= setting.width for s in shares):
                return [Part(setting, _widths({c: extents[c] for c in share}, setting)) for share in shares]
    return [Part(SETTINGS[0], {0: TEXT_WIDTH})]


def _widths(extents: dict[int, tuple[float, float]], setting: Setting) -> dict[int, float]:
    least, most = ({c: pair[side] * setting.size + setting.padding for c, pair in extents.items()} for side in (0, 1))
    if (spare := setting.width - sum(most.values())) >= 0:
        return {column: width + spare / len(most) for column, width in most.items()}
    # Short columns get their whole width first, so that it is prose that wraps and not names or figures.
    widths, spare = dict(least), setting.width - sum(least.values())
    waiting = sorted(extents, key=lambda column: most[column] - least[column])
    for index, column in enumerate(waiting):
        wants = [(most[other] - least[other]) ** 0.5 for other in waiting[index:]]
        share = max(spare * wants[0] / (sum(wants) or 1), spare / len(wants) if most[column] < 110 else 0)
        given = min(most[column] - least[column], share)
        widths[column] += given
        spare -= given
    return widths


def _column(grid: Grid, marks: GridMarks, column: int) -> tuple[float, float]:
    """The least and the most width that a column can use, in ems."""
    title = grid.header[column] if column < len(grid.header) else ""
    head, whole_head = _extent(title, marks.columns.get(column, []), bold=True)
    cells = [
        _extent(row[column].text, marks.cells.get((number, column), []), bold=row[column].bold)
        for number, row in enumerate(grid.rows)
        if column < len(row) and not grids.is_group(grid, row)
    ]
    most = max([head, whole_head * 0.6, *(whole for _, whole in cells)])
    least = max([1, head, min(most / 4, 11), *(word for word, _ in cells)])
    return least, max(least, most, whole_head if whole_head < 12 else 0)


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
    labels = [text_width(f"{label},", 0.75) for label, _ in runs(places)]
    words = [word for word in words if word] or [0]
    words[-1] += labels[0] if labels else 0
    return min(max(words), LONGEST_WORD), whole + sum(labels)
