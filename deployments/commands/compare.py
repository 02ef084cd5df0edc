"""`assay compare`: several releases side by side."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from assay.errors import UsageError
from deployments.commands.library import Csv
from deployments.listing import Json


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    models: Annotated[list[str], typer.Argument(help="Two or more Hub ids, links or local model folders.")],
    as_json: Json = False,
    as_csv: Csv = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write a page in DIR/comparisons/.")] = None,
) -> None:
    """Compare models' size, hardware, licence and scores. No language model is used, and no report is replaced."""
    from assay.context import open_context
    from assay.library.compare import compare_models
    from assay.library.compare_page import comparison_report, write_comparison
    from assay.library.spreadsheets import comparison_csv
    from assay.render.folder import check_writable
    from deployments.prefect_api import settings_without_a_flow
    from deployments.report_view import print_report
    from deployments.terminal import say

    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    if out:
        check_writable(out := out.expanduser().absolute())
    context = open_context(settings_without_a_flow(), use_models=False)
    with closing(context.store):
        comparison = compare_models(context, models)
    if as_json or as_csv:
        typer.echo(comparison.model_dump_json(indent=2) if as_json else comparison_csv(comparison), nl=as_json)
        for gap in comparison.gaps:
            say(f"assay: {gap}")
    else:
        print_report(comparison_report(comparison))
    if out:
        say(f"Page: {write_comparison(comparison, out)}")
