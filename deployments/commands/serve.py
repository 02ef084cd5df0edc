"""`assay serve`."""

from pathlib import Path
from typing import Annotated

import typer

from assay.errors import UsageError
from deployments.catalogue import HOURLY, POOL


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Annotated[str, typer.Option(help="Beyond loopback, ASSAY_SERVER_AUTH must be set.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4200,
    library_port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the next after --port.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The reports folder. Default: ASSAY_REPORTS.")] = None,
    cron: Annotated[str, typer.Option(help="When the watcher checks, in UTC. Default: as before, or hourly.")] = "",
    pool: Annotated[bool, typer.Option("--pool", help=f"Leave the runs to workers of the pool `{POOL}`.")] = False,
) -> None:
    """Start the library and the Prefect server, and run what is started there or scheduled."""
    from cronsim import CronSim, CronSimError

    from assay.settings import load_settings
    from assay.store.tables import now
    from deployments import service

    try:
        CronSim(cron or HOURLY, now())
    except CronSimError as error:
        raise UsageError(f"--cron {cron!r} is not a schedule ({error}). Write it like '{HOURLY}'.") from None
    service.serve(
        load_settings(**{"reports": out} if out else {}), host, port, library_port=library_port, cron=cron, pool=pool
    )
