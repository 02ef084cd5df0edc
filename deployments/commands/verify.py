"""`assay verify`: the claim checker, for anyone's draft."""

import json
import re
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from assay.drafts import CheckedSentence
    from assay.evidence.dossier import Dossier

FILE = "A draft: Markdown, text, PDF, Word, LaTeX, HTML or a notebook."
MODEL = "The Hugging Face model that the draft is about."
SOURCE = "A file, URL or arXiv id to check against. Repeat it for several."
COLOURS = {"contradicted": "red", "unsupported": "yellow"}
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def register(app: typer.Typer) -> None:
    app.command("verify")(verify)


def verify(
    file: Annotated[Path, typer.Argument(help=FILE)],
    model: Annotated[str | None, typer.Option(metavar="ID", help=MODEL)] = None,
    source: Annotated[list[str] | None, typer.Option(help=SOURCE)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every sentence's verdict as JSON.")] = False,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Check by code alone, even if a model is set.")] = False,
) -> None:
    """Check a draft's figures, names and citations against the sources. Exits with 1 if any does not hold."""
    from assay.drafts import check_draft
    from deployments.prefect_api import settings_without_a_flow

    sentences, dossier = check_draft(file, model, source or [], llm=not no_llm, settings=settings_without_a_flow())
    failed = [sentence for sentence in sentences if not sentence.holds]
    if as_json:
        typer.echo(json.dumps([asdict(sentence) for sentence in sentences], indent=2))
    else:
        for sentence in failed:
            _print(file, sentence, dossier)
    counts = Counter(sentence.verdict for sentence in sentences)
    summary = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    typer.echo(f"{len(sentences)} sentence{'s' * (len(sentences) != 1)}: {summary}.", err=True)
    raise typer.Exit(1 if failed else 0)


def _print(file: Path, sentence: "CheckedSentence", dossier: "Dossier") -> None:
    verdict = typer.style(sentence.verdict, fg=COLOURS[sentence.verdict], bold=True)
    typer.echo(f"{file}:{sentence.line}: {verdict}: {CONTROL.sub(' ', sentence.reason)}")
    lines = [f"> {sentence.text}"]
    for item in filter(None, map(dossier.evidence.get, sentence.evidence[:3])):
        holding = dossier.holding(item.source)
        lines.append(f"[{item.id}] {f'{holding.source.url}, {item.place}' if holding else item.text}")
    for line in lines:
        typer.echo(f"    {CONTROL.sub(' ', line)}")
