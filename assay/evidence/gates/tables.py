"""The `table-shape` gate."""

from collections.abc import Iterator

from assay.evidence.gates.draft import Draft, blocks
from assay.evidence.gates.framework import Fault, excerpt
from assay.evidence.report import Grid


def table_shape(draft: Draft) -> Iterator[Fault]:
    for section, grid in blocks(draft.report):
        if not isinstance(grid, Grid):
            continue
        name = excerpt(grid.caption or " | ".join(grid.header) or "untitled", 60)
        headed = any(title.strip() for title in grid.header)
        if not headed and grid.layout == "table":
            yield Fault(f"The table {name} has no header.", section)
        width = len(grid.header) or max(map(len, grid.rows), default=0)
        for number, row in enumerate(grid.rows, 1):
            if len(row) not in (1, width):  # a row of one entry titles those below it
                yield Fault(f"Row {number} of the table {name} has {len(row)} cells, not {width}.", section)
                break
