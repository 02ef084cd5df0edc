"""`assay mcp`: Assay's tools, for a coding agent."""

import typer


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp() -> None:
    """Serve the Model Context Protocol on stdin and stdout. No model key is needed."""
    from deployments.mcp_server import build_server

    build_server().run("stdio")
