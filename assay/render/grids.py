"""What the three forms need to know of a grid's shape."""

import re

from assay.evidence.inline import plain
from assay.evidence.report import Entry, Grid

FIGURE = re.compile(r"[~≈<>≤≥±+−$(\[-]*\s?\d[\d.,]*\s?(?:[%×xKMBT]|[KMGT]i?B|pts?)?(?:[\s\d.,±+−/()\[\]*†‡%≈?~-]|to)*")
BLANK = re.compile(r"[-–—?\s]*|n/?a|unknown", re.IGNORECASE)


def width(grid: Grid) -> int:
    return max([len(grid.header), *map(len, grid.rows), 1])


def is_group(grid: Grid, row: list[Entry]) -> bool:
    return len(row) == 1 and width(grid) > 1


def numeric_columns(grid: Grid) -> set[int]:
    """The columns that are set flush right."""
    found = set()
    for column in range(1, width(grid) if grid.layout == "table" else 0):
        texts = [plain(row[column].text) for row in grid.rows if column < len(row)]
        figures = [bool(FIGURE.fullmatch(text)) for text in texts if not BLANK.fullmatch(text)]
        if figures and sum(figures) >= 0.7 * len(figures):
            found.add(column)
    return found
