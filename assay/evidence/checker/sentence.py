"""A sentence, a writer's or a source's, taken apart into figures, terms and the models it names."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from assay.evidence.checker.benchmarks import BenchmarkMention
from assay.evidence.checker.models import Attribution, ModelMention, attribute
from assay.evidence.checker.words import COUNTED, Term
from assay.evidence.quantities import Quantity

Weights = dict[str, float]

# A word beyond one of these, or beyond another figure, is less likely to describe the figure.
CLAUSE_BREAK = re.compile(r"[,;()，；]\s?|\b(?:and|but|while|whereas|with|which|then)\b")
BREAK_COST = 2.5
FARTHEST = 0.4
NOUN_PHRASE = re.compile(
    r"(?:[-\s$]*(?!(?:per|of|in|on|at|for|to|and|or|with|that|which|are|is|by|from|each|the|a|as)\b)[\w/]+){0,4}"
)
PER_TIME = re.compile(r"[^,;.]{0,24}?(?:\bper |/|\ban? )(?:\w+[- ](?:per )?)?(second|minute|hour|day|month|year)\b")


@dataclass
class Sentence:
    text: str
    figures: list[Quantity]
    terms: list[Term]
    models: list[ModelMention]
    benchmarks: list[BenchmarkMention]
    _marks: list[int] = field(init=False)
    _breaks: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self._marks = sorted({term.start for term in self.terms})
        breaks = [match.start() for match in CLAUSE_BREAK.finditer(self.text) if not self._in_figure(match.start())]
        self._breaks = sorted([*breaks, *(figure.start for figure in self.figures)])

    @property
    def words(self) -> frozenset[str]:
        return frozenset(term.text for term in self.terms)

    @property
    def releases(self) -> list[ModelMention]:
        return [mention for mention in self.models if mention.release]

    def around(self, figure: Quantity) -> Weights:
        """How closely each term is tied to a figure, from 1 beside it down to `FARTHEST`. Other figures are terms too."""
        weights: Weights = {}
        others = [Term(figure_term(other), other.start, other.end) for other in self.figures if other != figure]
        for term in [*self.terms, *others]:
            low, high = (term.start + 1, figure.start) if term.start < figure.start else (figure.end, term.start)
            distance = _between(self._marks, low, high) + BREAK_COST * _between(self._breaks, low, high)
            weights[term.text] = max(weights.get(term.text, FARTHEST), 1 / (1 + 0.13 * distance))
        return weights

    def phrase(self, figure: Quantity) -> list[str]:
        """The terms of the noun phrase that a figure opens: `routed`, `expert` for `256 routed experts`."""
        match = NOUN_PHRASE.match(self.text, figure.end)
        end = min([match.end() if match else 0, *(f.start for f in self.figures if f.start >= figure.end)])
        return [term.text for term in self.terms if figure.end <= term.start < end]

    def counted(self, figure: Quantity) -> str:
        """What a bare figure counts, if that is one of the things usually counted."""
        return "" if figure.unit else next((term for term in self.phrase(figure) if term in COUNTED), "")

    def period(self, figure: Quantity) -> str:
        """`hour` for `$2 per GPU hour`."""
        match = PER_TIME.match(self.text, figure.end)
        return match[1] if match else ""

    def owner(self, figure: Quantity) -> Attribution:
        return attribute(self.text, figure, self.releases)

    def between(self, start: int, end: int) -> frozenset[str]:
        return frozenset(term.text for term in self.terms if start <= term.start < end)

    def _in_figure(self, position: int) -> bool:
        return any(figure.start <= position < figure.end for figure in self.figures)


def figure_term(figure: Quantity) -> str:
    """The same for 128K and 131,072."""
    in_1024s = figure.value >= 4096 and figure.value % 1024 == 0 and figure.scale == 1
    return f"#{figure.value / 1.024 if in_1024s else figure.value:.3g}"


def weigh(*layers: tuple[Iterable[str], float]) -> Weights:
    """Each term with the greatest weight of the layers that hold it."""
    return {term: weight for terms, weight in sorted(layers, key=lambda layer: layer[1]) for term in terms}


def _between(positions: Sequence[int], low: int, high: int) -> int:
    return max(0, bisect_left(positions, high) - bisect_left(positions, low))
