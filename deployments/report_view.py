"""A report's tables and sentences in the terminal. Every string goes through `text_of`, so none is read as markup."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assay.evidence.inline import plain
from assay.evidence.report import Bullets, Entry, Grid, Notice, Report, claim_groups

PIPED_WIDTH = 120


def wide_console() -> Console:
    console = Console()
    if not console.is_terminal:
        console.width = max(console.width, PIPED_WIDTH)
    return console


def print_report(report: Report) -> None:
    console = wide_console()
    console.print(text_of(plain(report.title), "bold"))
    for section in report.sections:
        if section.title:
            console.print(text_of(f"\n{plain(section.title)}", "bold cyan"))
        for block in section.blocks:
            if isinstance(block, Grid):
                print_grid(console, block)
            elif isinstance(block, Notice):
                console.print(text_of(plain(block.text), "yellow" if block.tone == "warning" else "dim"))
            for group in claim_groups(block):
                console.print(text_of("• " * isinstance(block, Bullets) + " ".join(plain(one.text) for one in group)))


def print_grid(console: Console, grid: Grid) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(grid.header))
    for title in grid.header:
        table.add_column(text_of(title), overflow="fold")
    for row in grid.rows:
        table.add_row(*([text_of(row[0].text, "bold cyan")] if len(row) == 1 else map(_cell, row)))
    caption = [text_of(f"\n{grid.caption}", "bold")] if grid.caption else []
    console.print(*caption, table, *(text_of(note, "dim") for note in grid.notes), sep="\n")


def text_of(text: str, style: str = "") -> Text:
    return Text("".join(char if char.isprintable() or char == "\n" else " " for char in text), style=style)


def _cell(entry: Entry) -> Text:
    is_code = entry.text.startswith("`")
    return text_of(entry.text[1:-1] if is_code else entry.text, "bold" if entry.bold else "")
