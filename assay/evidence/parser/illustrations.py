"""Numbers in a worked illustration: supposed ones are free, and what follows from them is recomputed."""

import re
from itertools import product

from assay.evidence.parser.formulas import gives
from assay.evidence.parser.reading import Reading
from assay.evidence.quantities import Quantity

SUPPOSING = re.compile(
    r"(?:^|[,:;] |\b(?:now|instead|and) )(?:suppose|imagine|picture|pretend|assume|say|let['’]s say|consider an?"
    r"|take an?"
    r"|think of|if (?:you|we|a|an|each|every|there))\b|\b(?:hypothetical|toy|made-up|as an illustration)\b|假设|假如"
    r"|想象|设想|比方",
    re.IGNORECASE,
)
VARYING = re.compile(r"(?:If|With|Now|Instead)\b(?=[^,]*\d[^,]*, )")
CONSEQUENCE = re.compile(
    r"\b(?:then|so|would|that (?:is|makes|gives|comes)|which (?:is|makes|gives)|giving|making|yield\w*"
    r"|in total)\b|[=≈]|那么|则"
)
MOST_VALUES = 10


def opens_illustration(text: str) -> bool:
    return bool(SUPPOSING.search(text))


def is_supposed(figure: Quantity, reading: Reading) -> bool:
    """Whether the figure is one of an illustration's givens. Nothing is supposed of a real model or benchmark."""
    cue = SUPPOSING.search(reading.text) or (reading.illustrative and VARYING.match(reading.text))
    if not cue or cue.start() > figure.start or reading.sentence.benchmarks:
        return False
    if reading.sentence.owner(figure).models or re.search(r"\b(?:it|the model) (?:scores|was trained)", reading.text):
        return False
    first = next(other for other in reading.sentence.figures if other.start >= cue.start())
    if cue[0].lower().startswith(("if", "with")) and ", " in reading.text[first.end : figure.start]:
        return False  # past the condition
    return not CONSEQUENCE.search(reading.text, first.end, max(first.end, figure.start))


def follows(figure: Quantity, reading: Reading) -> bool:
    """Whether the figure is one already in play, or one step of arithmetic from two of them."""
    values = [
        *reading.established,
        *(v for earlier in reading.earlier if earlier.illustrative for v in earlier.established),
    ]
    values = list(dict.fromkeys(values))[:MOST_VALUES]
    steps = (
        result
        for a, b in product(values, repeat=2)
        for result in (a + b, a - b, a * b, b and a / b, b and 1 - a / b, a * b / 100)
    )
    return any(gives(figure, value) for value in [*values, sum(values), *steps])
