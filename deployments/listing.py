"""Results on stdout: as JSON, or as columns that keep one row to a line for grep."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer
from pydantic import BaseModel

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(rows: Sequence[BaseModel]) -> None:
    typer.echo(json.dumps([row.model_dump(mode="json") for row in rows], indent=2))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len, set_cell_size

    from deployments.terminal import printable

    lines = [[printable(cell) for cell in row] for row in [header, *rows] if row]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        text = "  ".join(map(set_cell_size, line, widths)).rstrip()
        typer.secho(text, bold=bool(header) and line is lines[0])
