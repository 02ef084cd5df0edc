"""Stage 2: each innovation as the paper specifies it. Equations are copied by code, never retyped."""

from pydantic import BaseModel, Field

from assay.deepdive.figures import FigureReading, described_figure, figure_for, figure_picture, with_reading
from assay.deepdive.grounding import admitted, borne_out
from assay.deepdive.innovations import speaks_of
from assay.deepdive.model import CopiedEquation, FigureAnalysis, Hyperparameter, Innovation, Specification
from assay.deepdive.paper import Paper
from assay.deepdive.study import Study
from assay.deepdive.words import prints, squeezed
from assay.evidence.prose import Sentence, known_ids
from assay.evidence.quantities import find_quantities
from assay.llm.messages import IMAGE_TOKENS, estimate_tokens, with_image, with_text
from assay.llm.prompts import Prompt

SPECIFY = Prompt("assay.deepdive", "specify", "name", "passages", "figure")
MOST_TOKENS = 7_000
MOST_EQUATIONS = 3
HEADING_SLACK = 6


class SpecificationReply(BaseModel):
    mechanism: list[Sentence]
    motivation: Sentence
    hyperparameters: list[Hyperparameter] = []
    equations: list[str] = Field([], description="Ids.")
    figure: FigureReading | None = None


def specify(study: Study, innovation: Innovation, wishes: str) -> tuple[Specification, FigureAnalysis | None]:
    paper = study.paper
    figure = described_figure(paper, innovation.name, shown) if (shown := figure_for(paper, innovation)) else None
    specification = Specification(
        innovation=innovation.name,
        equations=_copied(paper, _from_its_heading(paper, innovation)),
        figure=figure.figure if figure else None,
    )
    reading = _read(study, innovation, figure, wishes) if study.has_model else None
    if reading is None:
        return specification, figure
    specification.mechanism = borne_out(study, reading.mechanism[:4])
    specification.motivation = borne_out(study, [reading.motivation])
    specification.hyperparameters = [
        given.model_copy(update={"evidence": cited})
        for given in reading.hyperparameters
        for cited in known_ids(paper.dossier, [given.evidence])
        if _is_printed(given.value, paper.evidence[cited].text) and admitted(study, given.name)
    ]
    specification.equations = _copied(paper, known_ids(paper.dossier, reading.equations)) or specification.equations
    if not (figure and reading.figure):
        return specification.model_copy(update={"figure": None}), None
    return specification, with_reading(study, innovation, figure, reading.figure)


def _read(
    study: Study, innovation: Innovation, figure: FigureAnalysis | None, wishes: str
) -> SpecificationReply | None:
    paper, gateway = study.paper, study.context.gateway
    picture = figure_picture(study, figure.figure) if figure and gateway and gateway.sees_images("fast") else None
    described = "\n".join([figure.caption, *(claim.text for claim in figure.mentions[:6])]) if figure else "None."
    room = study.room("fast", SPECIFY, MOST_TOKENS) - estimate_tokens(described + wishes) - IMAGE_TOKENS * bool(picture)
    values = paper.setup_of(innovation)[:3]
    passages = paper.shown([*paper.defining(innovation), *values, *paper.search(innovation.name, 3)], room)
    messages = SPECIFY(name=innovation.name, passages=passages, figure=described)
    messages = with_text(messages, wishes) if wishes else messages
    if figure and picture:
        messages, figure.seen = with_image(messages, picture), True
    return study.ask("fast", messages, SpecificationReply, f"specify {innovation.name}")


def _from_its_heading(paper: Paper, innovation: Innovation) -> list[str]:
    """Its defining parts, from the paragraph that opens with its name if there is one. A section may hold several."""
    parts = paper.defining(innovation)
    opening = len(innovation.name) + HEADING_SLACK
    start = next((n for n, item in enumerate(parts) if speaks_of(item.text[:opening], innovation)), 0)
    return [item.id for item in parts[start:]]


def _is_printed(value: str, text: str) -> bool:
    quantities = find_quantities(value)
    if quantities and not all(prints(text, quantity.value) for quantity in quantities):
        return False
    return bool(squeezed(value)) and squeezed(value) in squeezed(text)


def _copied(paper: Paper, names: list[str]) -> list[CopiedEquation]:
    """The equations among some parts, numbered ones sooner than others, in the paper's order."""
    found = [equation for equation in paper.document.equations if paper.id_of(equation.id) in names]
    kept = sorted(sorted(found, key=lambda equation: not equation.number)[:MOST_EQUATIONS], key=lambda e: e.order)
    return [CopiedEquation(evidence=paper.id_of(e.id), number=e.number, latex=e.latex, text=e.text) for e in kept]
