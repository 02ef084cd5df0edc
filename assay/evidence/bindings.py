"""The marks with which a model binds each figure of a sentence to its origin: `scores [[71.5|card.t1.r2]]`."""

import re
from typing import Annotated

from pydantic import Field

from assay.evidence.model import BoundFigure, Claim

SUPPOSED = "suppose"
_MARK = re.compile(
    r"\[\[(?P<text>\$[^$\[\]]+\$|(?:(?!\[\[|\]\]).)+?)"
    r"\s*\|\s*(?:=\s*(?P<formula>[^|\[\]]+)|\[?(?P<place>[\w-]+(?:\.[^\s|\[\]]+)*)\]??\s*(?:\|(?P<quote>.*?))?)\]\](?!\])"
    r"|\[\[(?P<bare>[^\[\]|,]*(?:,\d{3}[^\[\]|,]*)*)\]\]"
)

MarkedText = Annotated[
    str,
    Field(
        description="One sentence. Wrap each figure with the id of the passage, config key or table row that prints "
        "it, as in [[6.4 trillion|card.12]] or [[71.5|card.t1.r2]], or with arithmetic on numbers that the sentence "
        "cites, as in [[7.5|= 71.5 - 64.0]]."
    ),
]


def read_marks(marked: str) -> tuple[str, list[BoundFigure]]:
    """The sentence as a reader will see it, and its bindings."""
    text, figures, position = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        position = mark.end()
        if mark["text"]:
            figure = BoundFigure(
                text=mark["text"].strip(),
                start=len(text),
                place="" if mark["place"] == SUPPOSED else mark["place"] or "",
                quote=(mark["quote"] or "").strip(' "“”'),
                formula=(mark["formula"] or "").strip(),
            )
            figures.append(figure)
        text += (mark["text"] or mark["bare"]).strip()
    return text + marked[position:], figures


def with_marks(claim: Claim) -> str:
    """The sentence as a model would write it, so that one who repeats it can keep its bindings."""
    text = claim.text
    for figure in reversed(claim.figures):
        origin = f"= {figure.formula}" if figure.formula else figure.place or SUPPOSED
        text = f"{text[: figure.start]}[[{figure.text}|{origin}]]{text[figure.end :]}"
    return text
