"""`assay doctor`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from deployments.listing import Json, print_json

if TYPE_CHECKING:
    from assay.doctor import Diagnosis, Outcome
    from assay.settings import Settings

COLOURS = {"ok": "green", "off": None, "warning": "yellow", "failed": "red"}


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(as_json: Json = False) -> None:
    """Check the settings, keys, models, PDF engine, store, mail and server. Each model is asked for one word."""
    from deployments.terminal import printable

    found = []
    for diagnosis in _diagnoses():
        found.append(diagnosis)
        if not as_json:
            status = typer.style(f"{diagnosis.status:<8}", fg=COLOURS[diagnosis.status])
            typer.echo(f"{status} {diagnosis.check:<15} {printable(diagnosis.detail)}")
    if as_json:
        print_json(found)
    raise typer.Exit(1 if any(diagnosis.status == "failed" for diagnosis in found) else 0)


def _diagnoses() -> Iterator["Diagnosis"]:
    from assay.doctor import Diagnosis, diagnose, examine
    from assay.errors import AssayError
    from assay.settings import load_settings
    from deployments.prefect_api import settings_in_force

    settings = None
    try:
        settings = load_settings()
        settings = settings_in_force()
        yield Diagnosis(check="settings", status="ok", detail=f"state is in {settings.home}")
    except AssayError as error:
        yield Diagnosis(check="settings", status="failed", detail=str(error))
    if (known := settings) is not None:
        yield diagnose("server", lambda: _server(known))
        yield from examine(known)


def _server(settings: "Settings") -> "Outcome":
    from deployments.prefect_api import running_server, server_client

    if (variables := running_server(settings)) is None:
        return "off", "Commands start a temporary one. `assay serve` adds the UI, the blocks and the schedule."
    with server_client(variables) as client:
        answer = client.post("/deployments/filter", json={})
        address = str(client.base_url.copy_with(userinfo=b"")).removesuffix("/api/")
    if not answer.is_success:
        return "failed", f"{address} refuses ({answer.status_code}). Check PREFECT_API_AUTH_STRING."
    if served := sorted(row["name"] for row in answer.json() if row["status"] == "READY" and not row["paused"]):
        return "ok", f"{address} serves {', '.join(served)}"
    return "warning", f"{address} answers, but nothing runs its deployments. Start `assay serve` or a worker."
