"""`assay validate` and `assay export`: check a report's folder, and rebuild its PDF and HTML. Both work offline."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from assay.evidence.gates import Finding
    from assay.release.bundle import Bundle

Folder = Annotated[Path, typer.Argument(metavar="REPORT_DIR", help="The folder that holds research_report.md.")]


def register(app: typer.Typer) -> None:
    app.command("validate")(validate)
    app.command("export")(export)


def validate(
    folder: Folder, strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False
) -> None:
    """Run the gates on a report, checking again whatever was edited by hand."""
    from assay.evidence.gates import blocking

    _, findings = _check(_folder(folder))
    for finding in findings:
        typer.echo(str(finding))
    failed = bool(blocking(findings, strict))
    typer.echo(f"{'Failed' if failed else 'Passed'}: {_tally(findings)}.")
    raise typer.Exit(int(failed))


def export(folder: Folder) -> None:
    """Validate a report, then rebuild its PDF and HTML from research_report.md."""
    from assay.errors import AssayError
    from assay.evidence.gates import WAIVERS, blocking
    from assay.release.bundle import export_bundle
    from assay.render.folder import locked

    folder = _folder(folder)
    with locked(folder):
        bundle, findings = _check(folder)
        for finding in findings:
            typer.echo(str(finding), err=True)
        if blocking(findings):
            raise AssayError(f"Not exported: {_tally(findings)}. Mend the errors, or waive a gate in {WAIVERS}.")
        paths, remark = export_bundle(folder, bundle, findings)
    for path in paths:
        typer.echo(path)
    if remark:
        typer.echo(remark, err=True)


def _folder(typed: Path) -> Path:
    """A file in the folder will do."""
    path = typed.expanduser()
    return path.parent if path.is_file() else path


def _check(folder: Path) -> tuple["Bundle", list["Finding"]]:
    from assay.evidence.gates import WAIVERS, read_waivers
    from assay.release import bundle as bundles
    from assay.release.gates import GATES

    bundle, waivers = bundles.read_bundle(folder), read_waivers(folder)
    names = [gate.name for gate in GATES]
    for name, justification in waivers.items():
        if name in names and not justification:
            typer.echo(f"assay: {WAIVERS} gives no `justification:` for {name}, so it is not waived.", err=True)
        elif name not in names and justification:
            typer.echo(f"assay: {WAIVERS} names no gate with “{name}”. The gates: {', '.join(names)}.", err=True)
    return bundle, bundles.validate(bundle, waivers)


def _tally(findings: list["Finding"]) -> str:
    errors, warnings = (sum(f.level == level and not f.waiver for f in findings) for level in ("error", "warning"))
    waived = len(findings) - errors - warnings
    tally = f"{errors} error{'s' * (errors != 1)}, {warnings} warning{'s' * (warnings != 1)}"
    return f"{tally}, {waived} waived" if waived else tally
