"""A PDF's equations as TeX, copied from their crops by a model that sees images."""

from pydantic import BaseModel

from assay.documents.model import Equation
from assay.documents.pictures import picture_of
from assay.evidence.dossier import Holding
from assay.llm.gateway import Gateway
from assay.llm.messages import IMAGE_TOKENS, with_image, with_text
from assay.llm.prompts import Prompt
from assay.llm.routing import Tier
from assay.render.math import draw
from assay.render.spelling import symbols_in
from assay.store.database import Store
from assay.threads import in_parallel

PROMPT = Prompt("assay.reports", "transcribe")
TIERS: tuple[Tier, ...] = ("fast", "strong")
MOST_A_CALL, MOST_EQUATIONS = 12, 48


class Copy(BaseModel):
    id: str
    tex: str


class Copies(BaseModel):
    equations: list[Copy]


def with_transcripts(gateway: Gateway, store: Store, paper: Holding) -> Holding:
    """Unchanged if it is no PDF or no model sees images. Raises ModelError."""
    wanted = [equation for equation in paper.document.equations if not equation.latex][:MOST_EQUATIONS]
    tier = next((tier for tier in TIERS if wanted and gateway.sees_images(tier)), None)
    if tier is None:
        return paper
    crops = [(equation.id, png) for equation in wanted if (png := picture_of(store, paper.source, equation))]
    size = max(1, min(MOST_A_CALL, (gateway.room(tier) - PROMPT.tokens) // (IMAGE_TOKENS + 50)))

    def copied(start: int) -> list[Copy]:
        messages = PROMPT()
        for name, png in crops[start : start + size]:
            messages = with_image(with_text(messages, f"{name}:"), png)
        return gateway.ask(tier, messages, Copies, purpose="copy equations").equations

    copies = {c.id: c.tex.strip("$ \n") for found in in_parallel(copied, range(0, len(crops), size)) for c in found}
    equations = [
        equation.model_copy(update={"transcript": tex})
        if is_copy_of(equation, tex := copies.get(equation.id, ""))
        else equation
        for equation in paper.document.equations
    ]
    return paper.model_copy(update={"document": paper.document.model_copy(update={"equations": equations})})


def is_copy_of(equation: Equation, tex: str) -> bool:
    """When typeset, it has just the letters, digits and signs that the PDF's text has. Their places are not checked."""
    drawing = draw(tex, True)
    if drawing is None:
        return False
    copied, printed = symbols_in(drawing.glyphs), symbols_in(equation.text)
    # Tall bars, roots and rows of dots are printed in pieces, which the text may lack.
    return not any(sign not in "|√⋯" for sign in (copied - printed) + (printed - copied))
