"""An anatomy in the terminal. Every string goes through `_text`, so none from a source is read as markup."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assay.evidence.report import Entry, Grid
from assay.release.anatomy import Anatomy, architecture_grid, diff_grid, memory_grid, parameters_grid

PIPED_WIDTH = 120


def print_anatomy(anatomy: Anatomy, reason: str) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = max(console.width, PIPED_WIDTH)
    console.print(_text(" against ".join(model.sizing.model_id for model in anatomy.specimens), "bold"))
    for line in filter(None, [reason, _verdict(anatomy)]):
        console.print(_text(line))
    memory = memory_grid(anatomy)
    for grid in filter(None, [diff_grid(anatomy), architecture_grid(anatomy), parameters_grid(anatomy), memory]):
        console.print(
            _text(f"\n{grid.caption}", "bold"), _table(grid), *(_text(n, "dim") for n in grid.notes), sep="\n"
        )
    for model in [] if memory else anatomy.specimens:
        for note in model.sizing.notes:
            console.print(_text(f"{model.name}: {note}"))
    if anatomy.oddities:
        console.print(_text("\nWhat does not add up", "bold"))
    for claim in anatomy.oddities:
        console.print(_text(claim.text, "yellow"))


def _verdict(anatomy: Anatomy) -> str:
    if anatomy.diff:
        return next(item.text for item in anatomy.evidence if item.id == "calc.config-diff")
    if not anatomy.predecessor:
        return "To compare it with another model, name that as the second argument."
    lacking = " and ".join(model.name for model in anatomy.specimens if not model.architecture)
    why = f"there is none for {lacking}" if lacking else "they do not both describe a network"
    return f"The configs cannot be compared: {why}."


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in grid.header:
        table.add_column(_text(title), overflow="fold")
    for row in grid.rows:
        table.add_row(*([_text(row[0].text, "bold cyan")] if len(row) == 1 else map(_cell, row)))
    return table


def _cell(entry: Entry) -> Text:
    is_code = entry.text.startswith("`")
    return _text(entry.text[1:-1] if is_code else entry.text, "bold" if entry.bold else "")


def _text(text: str, style: str = "") -> Text:
    return Text("".join(char if char.isprintable() or char == "\n" else " " for char in text), style=style)
