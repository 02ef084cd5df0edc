"""`assay digest`: one page on what was researched lately."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

RUNNING = "A model that you run, to set each release against. Repeat it. Default: ASSAY_MY_MODELS."


def register(app: typer.Typer) -> None:
    app.command()(digest)


def digest(
    since: Annotated[str, typer.Option(metavar="PERIOD", help="Such as 7d, 36h or 2w, or a date.")] = "7d",
    running: Annotated[list[str] | None, typer.Option(metavar="ID", help=RUNNING)] = None,
    email: Annotated[str, typer.Option(metavar="ADDRESS", help="Also send it here.")] = "",
    out: Annotated[Path, typer.Option(metavar="DIR", help="The page goes in DIR/digests/<date>/.")] = Path(),
) -> None:
    """Sum up the releases researched lately, against the models that you run. No language model is used."""
    from assay.context import open_context
    from assay.library.digest import build_digest, start_of
    from assay.library.digest_page import digest_report, write_digest
    from assay.mail.delivery import check_mail
    from assay.render.folder import check_writable
    from deployments.prefect_api import settings_without_a_flow
    from deployments.report_view import print_report
    from deployments.terminal import say

    start, settings, out = start_of(since), settings_without_a_flow(), out.expanduser().absolute()
    check_writable(out)
    if email:
        check_mail(settings, email)
    context = open_context(settings, use_models=False)
    with closing(context.store):
        found = build_digest(context, start, running or settings.my_models)
    print_report(digest_report(found))
    typer.echo(f"\n{write_digest(found, out)}")
    if email:
        from assay.library.digest_mail import mail_digest

        mail_digest(settings, found, email)
        say(f"Sent to {email}.")
