"""Dossiers about invented models, from Markdown written in the test."""

import json
from textwrap import dedent

from assay.documents.reader import read_bytes
from assay.evidence.dossier import Dossier, Holding
from assay.sources.source import Source

MODEL = "larkspur/Wren-2-8B-Instruct"
PREDECESSOR = "larkspur/Wren-1-8B-Instruct"


def holding(alias, content, subject):
    role = alias.removeprefix("prev-") if not alias.startswith("peer-") else "card"
    form = "config" if role == "config" else "markdown"
    text = json.dumps(content) if role == "config" else dedent(content)
    source = Source(url=f"https://example.org/{alias}", sha256="0" * 64, form=form)
    return Holding(alias=alias, role=role, subject=subject, source=source, document=read_bytes(text.encode(), form))


def dossier_of(model=MODEL, predecessor=PREDECESSOR, **contents):
    """Keywords are aliases: `card`, `paper`, `config`, and the same with `prev_`."""
    holdings = [
        holding(name.replace("_", "-"), content, predecessor if name.startswith("prev_") else model)
        for name, content in contents.items()
    ]
    return Dossier(model_id=model, predecessor_id=predecessor, holdings=holdings)


def table(*rows):
    """Rows with cells parted by `|`; the first is the header."""
    rule = "|".join(["---"] * (rows[0].count("|") + 1))
    return "\n".join(f"|{row}|" for row in [rows[0], rule, *rows[1:]]) + "\n\n"
