"""A figure as typed fields. The text overrules the picture: a field that only the picture shows is marked low."""

import re
from collections.abc import Sequence
from typing import Final

from pydantic import BaseModel

from assay.deepdive.code.repository import Repository
from assay.deepdive.grounding import admitted
from assay.deepdive.model import Confidence, FigureAnalysis, FigureField, Innovation, Span
from assay.deepdive.paper import Paper, sentences_of
from assay.deepdive.study import Study
from assay.deepdive.words import pattern, prose_stems, stems
from assay.documents.model import Figure
from assay.documents.pictures import picture_of
from assay.evidence.model import Claim

MOST_FIELDS = 12
LONGEST_FIELD = 120
KINDS: Final = ("component", "connection", "shape")


class FigureReading(BaseModel):
    components: list[str] = []
    connections: list[str] = []
    shapes: list[str] = []


def figure_for(paper: Paper, innovation: Innovation) -> Figure | None:
    """The diagram that an innovation's text refers to, or whose caption names it. Where it floats means nothing."""
    defining = paper.defining(innovation)
    names = [set(stems(name)) for name in [innovation.name, *innovation.aliases]]

    def aptness(figure: Figure) -> float:
        named = any(name and name <= set(stems(figure.caption)) for name in names)
        near = any(_reference(figure).search(item.text) for item in defining if item.kind == "passage")
        is_diagram, is_plot = (bool(pattern("captions", kind).search(figure.caption)) for kind in ("diagram", "plot"))
        return named + near + 0.5 * is_diagram - 1.5 * is_plot

    best = max(paper.document.figures, key=aptness, default=None)
    return best if best and aptness(best) >= 1.5 else None


def figure_picture(study: Study, name: str) -> bytes | None:
    paper, context = study.paper, study.context
    figure = next((figure for figure in paper.document.figures if paper.id_of(figure.id) == name), None)
    return picture_of(context.store, paper.holding.source, figure, context.fetcher) if figure else None


def described_figure(paper: Paper, innovation: str, figure: Figure) -> FigureAnalysis:
    reference, name = _reference(figure), paper.id_of(figure.id)
    referring = sentences_of(item for item in paper.parts if reference.search(item.text))
    mentions = [Claim(text=text, evidence=[item.id]) for text, item in referring if reference.search(text)]
    return FigureAnalysis(innovation=innovation, figure=name, caption=paper.evidence[name].text, mentions=mentions)


def with_reading(
    study: Study, innovation: Innovation, figure: FigureAnalysis, reading: FigureReading
) -> FigureAnalysis:
    paper = study.paper
    texts = [figure.figure, *(item.id for item in paper.defining(innovation))]
    texts += [name for claim in figure.mentions for name in claim.evidence]
    fields = []
    for kind, written in zip(KINDS, (reading.components, reading.connections, reading.shapes), strict=True):
        for label in written[:MOST_FIELDS]:
            if len(label) <= LONGEST_FIELD and (admitted(study, label) or _is_in_code(study, label)):
                wanted = set(prose_stems(label))
                borne = [name for name in texts if wanted and wanted <= paper.stems[name].keys()][:1]
                confidence: Confidence = "MEDIUM" if borne and figure.seen else "LOW"  # unseen, it is a guess
                fields.append(FigureField(kind=kind, text=label, confidence=confidence, evidence=borne))
    return figure.model_copy(update={"fields": fields})


def _is_in_code(study: Study, label: str) -> bool:
    """A label that the paper's text lacks is still worth keeping if the code has all its words."""
    return bool(re.fullmatch(r"[A-Za-z_ ]+", label)) and all(map(study.repository.mentions, label.lower().split()))


def looked_up(figure: FigureAnalysis, repository: Repository, spans: Sequence[Span]) -> FigureAnalysis:
    """With each uncorroborated field tied to the first line of the located code that has all its words."""
    lines = [
        (f"{span.file}:{number}", set(stems(line)))
        for span in spans
        for number, line in enumerate(repository.outline(span.file).bare[span.line - 1 : span.end_line], span.line)
    ]

    def found(field: FigureField) -> FigureField:
        wanted = set(stems(field.text)) if field.confidence == "LOW" else set()
        return field.model_copy(update={"in_code": next((at for at, has in lines if wanted and wanted <= has), None)})

    return figure.model_copy(update={"fields": list(map(found, figure.fields))})


def _reference(figure: Figure) -> re.Pattern[str]:
    number = re.escape(figure.label.rpartition(" ")[2]) if figure.label else "(?!)"
    return re.compile(rf"\bFig(?:ure|\.)?s?[\s~]*{number}(?!\.?\d)", re.I)
