"""The look-ups that any report can offer over its dossier."""

from collections.abc import Collection
from functools import partial

from assay.documents.model import Equation, Figure
from assay.documents.pictures import picture_of
from assay.errors import UsageError
from assay.evidence.arithmetic import evaluate
from assay.evidence.dossier import Dossier
from assay.evidence.lookup import Lookup
from assay.evidence.prose import known_ids
from assay.reports.investigation import Found, Tool
from assay.store.database import Store

HITS = 6


def source_tools(dossier: Dossier, lookup: Lookup, within: Collection[str] | None = None) -> list[Tool]:
    """`within` names the sources to search, by alias."""
    return [
        Tool(
            "search",
            "the passages and tables that best match some words, from the full text",
            lambda words: Found(evidence=lookup.search(words, limit=HITS, within=within)),
        ),
        Tool("read", "evidence by its ids, or a whole section by its title", partial(_read, dossier)),
        calculator(),
    ]


def calculator() -> Tool:
    return Tool("calculate", "the value of plain arithmetic. Part several with `;`", _calculate)


def figure_tool(store: Store, dossier: Dossier) -> Tool:
    """Offer it only to a model that sees images."""

    def look(name: str) -> Found:
        item = next((dossier.evidence[known] for known in known_ids(dossier, [name])), None)
        holding = dossier.holding(item.source) if item else None
        drawn: list[Figure | Equation] = [*holding.document.figures, *holding.document.equations] if holding else []
        figure = next((part for part in drawn if item and part.id == item.locator), None)
        if not (item and holding and figure):
            raise UsageError("That is no figure's id.")
        png = picture_of(store, holding.source, figure)
        return Found("" if png else "Its picture could not be had.", [item], png)

    return Tool("figure", "the picture of a figure or of a PDF's equation, by its id", look)


def _read(dossier: Dossier, wanted: str) -> Found:
    if names := known_ids(dossier, wanted.replace(",", " ").split()):
        return Found(evidence=[dossier.evidence[dossier.whole(name)] for name in names])
    title = wanted.lstrip("#§ ").rpartition(" > ")[2].casefold()
    parts = [item for item in dossier.evidence.values() if item.kind != "cell" and title]
    titled = [item for item in parts if title in item.context.casefold().split(" > ")]
    if found := titled or [item for item in parts if title in item.context.casefold()]:
        return Found(evidence=found)
    raise UsageError("No evidence has that id, and no section that title.")


def _calculate(formulas: str) -> Found:
    return Found("\n".join(f"{each.strip()} = {evaluate(each):.10g}" for each in formulas.split(";") if each.strip()))
