"""A `tabular` environment as a grid with spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from assay.documents.formulas import bold_in_math
from assay.documents.latex.inline import Printer
from assay.documents.latex.tokens import is_mark, source_of
from assay.documents.latex.tree import Node, descendants
from assay.documents.model import Table
from assay.documents.tables import MAX_COLUMNS, GridCell, build_table

_ROW_ENDS = frozenset({"\\\\", "\\tabularnewline", "\\cr"})
_RULES = frozenset({"\\hline", "\\toprule", "\\midrule", "\\bottomrule", "\\specialrule", "\\Xhline", "\\hdashline"})
_REPEATED_PART_ENDS = frozenset({"\\endhead", "\\endfoot", "\\endlastfoot"})
_BOLD_SWITCHES = frozenset({"\\bf", "\\bfseries", "\\boldmath"})
_INTEGER = re.compile(r"-?\d{1,4}")


@dataclass
class _Slot:
    text: str
    columns: int
    rows: int
    """As declared, negative for upwards. Authors adjust it to centre the text, so it is only an upper bound."""
    bold: str
    covered: bool = False


@dataclass
class _Row:
    ruled: bool = False
    cells: list[list[Node]] = field(default_factory=lambda: [[]])


def read_tabular(node: Node, printer: Printer) -> Table:
    rows = _rows(node.children)
    rules = {index for index, row in enumerate(rows) if row.ruled}
    slots = [_slots(row, printer) for row in rows]
    for index, row in enumerate(slots):
        for column, slot in row.items():
            if slot.rows < 0:
                _move_up(slots, index, column, rules)
    for index, row in enumerate(slots):
        for column, slot in row.items():
            slot.rows = _cover_below(slots, index, column, rules) if slot.text else 1
    grid = [[GridCell(s.text, s.rows, s.columns, s.bold) for s in row.values() if not s.covered] for row in slots]
    return build_table(grid, rules=rules)


def _rows(nodes: list[Node]) -> list[_Row]:
    rows = [_Row()]
    kept: int | None = None  # in a long table, the rows before its repeated head and foot
    for node in nodes:
        if node.name in _ROW_ENDS:
            rows.append(_Row())
        elif node.name in _RULES or (node.name == "\\noalign" and "rule" in node.word()):
            rows[-1].ruled = True
        elif node.name == "\\endfirsthead" or (node.name == "\\endhead" and kept is None):
            kept = len(rows) - 1
        elif node.name in _REPEATED_PART_ENDS and kept is not None:
            rows[kept:] = [_Row(ruled=True)]
        elif is_mark(node.token, "&"):
            rows[-1].cells.append([])
        elif node.name != "\\caption":
            rows[-1].cells[-1].append(node)
    return rows


def _slots(row: _Row, printer: Printer) -> dict[int, _Slot]:
    """By the column that each starts in."""
    slots, column = {}, 0
    for nodes in row.cells:
        columns = min(max(1, _count(nodes, "\\multicolumn")), MAX_COLUMNS)
        slots[column] = _Slot(printer.text(nodes), columns, _count(nodes, "\\multirow"), " ".join(_bold_parts(nodes)))
        column += columns
    return slots


def _bold_parts(nodes: list[Node]) -> Iterator[str]:
    """A printer of its own is used, so that a footnote in the cell is not gathered twice."""
    for index, node in enumerate(nodes):
        if node.name in _BOLD_SWITCHES:
            yield Printer().text(nodes[index:])
            return
        if node.name == "\\textbf":
            yield Printer().text(node.children)
        elif node.kind == "math":
            yield bold_in_math(source_of(node.tokens))
        else:
            yield from _bold_parts(node.children)


def _count(nodes: list[Node], command: str) -> int:
    for node in nodes:
        if node.kind != "environment":  # a nested tabular's spans are its own
            for inner in descendants([node]):
                if inner.kind == "environment":
                    break
                if inner.name == command and (number := _INTEGER.match(inner.word())):
                    return int(number[0])
    return 1


def _blanks(row: dict[int, _Slot], column: int, width: int) -> list[_Slot] | None:
    """The empty slots that fill exactly these columns."""
    slots = [slot for start, slot in row.items() if column <= start < column + width]
    fits = column in row and sum(slot.columns for slot in slots) == width
    return slots if fits and not any(slot.text or slot.covered for slot in slots) else None


def _move_up(slots: list[dict[int, _Slot]], index: int, column: int, rules: set[int]) -> None:
    slot, top = slots[index][column], index
    while top > max(0, index + slot.rows + 1) and top not in rules:
        if len(_blanks(slots[top - 1], column, slot.columns) or []) != 1:
            break
        top -= 1
    target = slots[top][column]
    text, slot.text, slot.rows = slot.text, "", 1
    target.text, target.rows = text, index - top + 1


def _cover_below(slots: list[dict[int, _Slot]], index: int, column: int, rules: set[int]) -> int:
    slot, height = slots[index][column], 1
    while height < slot.rows and index + height < len(slots) and index + height not in rules:
        if not (blanks := _blanks(slots[index + height], column, slot.columns)):
            break
        for blank in blanks:
            blank.covered = True
        height += 1
    return height
