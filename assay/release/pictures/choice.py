"""Which of a release's pictures may hold scores. A wrong guess costs a look, and states nothing."""

import re
from posixpath import basename

from assay.documents.model import Document, Figure
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.scores import find_benchmarks

MOST_READ = 6
MOST_SHOWN = 3
_OF_RESULTS = re.compile(r"bench|eval|result|perf(?!ect)|score|accura|leaderboard|评测|评估|性能", re.IGNORECASE)
# How likely a picture is to hold scores that are printed nowhere else.
SURE, LIKELY, POSSIBLE, UNLIKELY = 3, 2, 1, 0


def pictures_to_view(dossier: Dossier, *, can_read: bool) -> list[tuple[Holding, Figure]]:
    """The likeliest first. A model can tell what a picture holds, so with one the doubtful are looked at too."""
    ranked = [
        (rank, holding, figure)
        for holding in dossier.about(dossier.model_id, "card", "paper")
        for figure in holding.document.figures
        if (figure.images or figure.box) and (rank := _rank(holding, figure)) >= (POSSIBLE if can_read else LIKELY)
    ]
    ranked.sort(key=lambda entry: -entry[0])
    return [(holding, figure) for _, holding, figure in ranked[: MOST_READ if can_read else MOST_SHOWN]]


def _rank(holding: Holding, figure: Figure) -> int:
    document = holding.document
    if holding.role == "paper":
        if figure.label.startswith("Table"):
            return SURE if _speaks_of_results(figure.caption) else POSSIBLE
        # A paper's later charts are of experiments, and its first repeats its tables if it has any.
        opens = figure is document.figures[0] or not document.tables
        return POSSIBLE if opens and _speaks_of_results(figure.caption) else UNLIKELY
    named = " ".join([figure.caption, figure.alt, *map(basename, figure.images)])
    headings = " ".join(section.title for section in document.trail(figure.section)[-2:])
    if _speaks_of_results(named):
        return SURE
    return LIKELY if _speaks_of_results(headings) or _is_led_in_by_results(document, figure) else POSSIBLE


def _speaks_of_results(text: str) -> bool:
    return bool(_OF_RESULTS.search(text) or find_benchmarks(text))


def _is_led_in_by_results(document: Document, figure: Figure) -> bool:
    lead = next((passage.text for passage in document.passages if passage.order == figure.order - 1), "")
    return bool(_OF_RESULTS.search(lead) and find_benchmarks(lead))
