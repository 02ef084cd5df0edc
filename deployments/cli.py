"""The `assay` command. Results go to stdout; progress, warnings and errors go to stderr."""

import errno
import sys
from importlib import import_module

import typer

from assay.errors import AssayError, UsageError

# Each is a module of `deployments.commands` with a `register(app)`.
COMMANDS: list[str] = [
    "research",
    "diff",
    "compare",
    "ask",
    "digest",
    "verify",
    "gates",
    "deepdive",
    "xray",
    "reader",
    "serve",
    "watch",
    "library",
    "mcp",
    "doctor",
]


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="assay",
        help="Reports on model releases and papers, with every figure checked against its source.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for name in COMMANDS:
        import_module(f"deployments.commands.{name}").register(app)
    return app


def main() -> None:
    try:
        build_app()()
    except AssayError as error:
        print(f"assay: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        # Any write may be the one that fills the disk: a download, a temporary file, a log.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        where = f" that holds {error.filename}" if error.filename else ""
        sys.exit(f"assay: The disk{where} is full. Free some space and run the command again; finished work is kept.")


if __name__ == "__main__":
    main()
