"""A sentence, a writer's or a source's, taken apart into figures, terms and the models it names."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from assay.evidence.parser.benchmarks import BenchmarkMention
from assay.evidence.parser.models import Attribution, ModelMention, attribute
from assay.evidence.parser.words import COUNTED, Term, stem
from assay.evidence.quantities import Quantity

Weights = dict[str, float]

# A word beyond one of these, or beyond another figure, is less likely to describe the figure.
CLAUSE_BREAK = re.compile(r"[,;()，；]\s?|\b(?:and|but|while|whereas|with|which|then)\b")
BREAK_COST = 2.5
ANOTHER_CLAUSE, FARTHEST, FRAME = 0.25, 0.4, 0.72
STAGE = stem("stage")
RANGE = re.compile(r" (?:\(\w+\) )?to | ?(?:→|->|–) ?")
CONTRAST = re.compile(r"\b(?:from|against|versus|vs\.?|compared (?:with|to)|instead of|rather than) (?:\S+ )?$")
NEXT_IN_LIST = re.compile(r"(?: \w+)? (?:for|in|on|at|during|with) [^,;]{1,40}?(?:,|,? and) ")
# What follows this is the next item of a list, and belongs to that item's figure.
NEW_ITEM = re.compile(r"(?:,| and) (?:the|its|a) ")
PART_OF = re.compile(r" (?:out )?of (?:\S+ ){0,2}")
OPENING = re.compile(r"(?:In|On|During|For|At|With|After|Before|When|Under)\b[^,;]{3,70},|[^,;:]{3,50}:(?= )")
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
    _around: dict[Quantity, Weights] = field(default_factory=dict, init=False)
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
        """How closely each term is tied to a figure, from 1 beside it down to `FARTHEST`. Figures are terms too."""
        if figure not in self._around:
            self._around[figure] = self._weigh_around(figure)
        return self._around[figure]

    def _weigh_around(self, figure: Quantity) -> Weights:
        weights: Weights = {}
        others = [Term(figure_term(other), other.start, other.end) for other in self.figures if other != figure]
        anchors = [figure, *filter(None, [self.counterpart(figure)])]
        head = self._head_of_list(figure)
        for term in [*self.terms, *others]:
            shared = [head] if term.start < head.start else []
            nearness = max(self._nearness(term, anchor) for anchor in anchors + shared)
            weights[term.text] = max(weights.get(term.text, 0), nearness)
        return weights

    def _nearness(self, term: Term, figure: Quantity) -> float:
        low, high = (term.start + 1, figure.start) if term.start < figure.start else (figure.end, term.start)
        if ";" in self.text[low:high] and term.start >= self._frame_end:
            return ANOTHER_CLAUSE
        distance = _between(self._marks, low, high) + BREAK_COST * _between(self._breaks, low, high)
        if term.start > figure.start and NEW_ITEM.search(self.text, low, high):
            distance += BREAK_COST
        is_stage = term.start in self._stage_names
        return max(1 / (1 + 0.13 * distance), FRAME if term.start < self._frame_end or is_stage else FARTHEST)

    def _head_of_list(self, figure: Quantity) -> Quantity:
        """In `the rate is 1.0 for A and 0.6 for B`, the words before the first figure are said of both."""
        for first, second in reversed(list(pairwise(self.figures))):
            if (
                second == figure
                and first.unit == second.unit
                and NEXT_IN_LIST.fullmatch(self.text, first.end, second.start)
            ):
                figure = first
        return figure

    def span(self, figure: Quantity) -> tuple[Quantity, Quantity] | None:
        """The two ends, if the figure is one end of a `from ... to ...`."""
        other = self.counterpart(figure)
        first, second = sorted([figure, other or figure], key=lambda end: end.start)
        is_span = self.text[: first.start].endswith("from ") and self.text[: second.start].endswith(" to ")
        return (first, second) if other and is_span else None

    def counterpart(self, figure: Quantity) -> Quantity | None:
        """In `43 layers, down from 61` and `from 61 to 43 layers`, what describes one figure describes the other."""
        for first, second in pairwise(self.figures):
            if figure in (first, second) and first.unit == second.unit:
                gap = self.text[first.end : second.start]
                is_span = self.text[: first.start].endswith("from ") and gap.endswith(" to ")
                if (
                    RANGE.fullmatch(gap)
                    or is_span
                    or (figure == second and CONTRAST.search(gap) and not self.phrase(second))
                ):
                    return second if figure == first else first
        return None

    @cached_property
    def _frame_end(self) -> int:
        match = OPENING.match(self.text)
        return match.end() if match else 0

    @cached_property
    def _stage_names(self) -> frozenset[int]:
        """Where the words stand that name the one stage that the sentence is about: `the long-context phase`."""
        stages = [term.start for term in self.terms if term.text == STAGE]
        starts = sorted({*self._marks, *(figure.start for figure in self.figures)})
        return frozenset(
            [start for start in starts if stages[0] - 25 < start < stages[0]][-2:] if len(stages) == 1 else ()
        )

    @cached_property
    def frame(self) -> frozenset[str]:
        """The terms of an opening phrase that sets the scene for all that follows: `In the second stage,`."""
        return self.between(0, self._frame_end)

    def is_in_frame(self, figure: Quantity) -> bool:
        return figure.start < self._frame_end

    def phrase(self, figure: Quantity) -> list[str]:
        """The terms of the noun phrase that a figure opens: `routed`, `expert` for `256 routed experts`."""
        match = NOUN_PHRASE.match(self.text, figure.end)
        end = min([match.end() if match else 0, *(f.start for f in self.figures if f.start >= figure.end)])
        return [term.text for term in self.terms if figure.end <= term.start < end]

    def counted(self, figure: Quantity) -> str:
        """What a bare figure counts, if that is one of the things usually counted. `3 of 61 layers` counts layers."""
        wholes = (
            other for other in self.figures if PART_OF.fullmatch(self.text, figure.end, max(figure.end, other.start))
        )
        phrases = (self.phrase(each) for each in [figure, *wholes, self.counterpart(figure)] if each)
        counted = "" if figure.unit else next((term for phrase in phrases for term in phrase if term in COUNTED), "")
        if not counted and not figure.unit and figure.scale >= 1e6 and not self.phrase(figure):
            # `671 billion parameters, of which 37 billion` leaves the noun out.
            previous = [other for other in self.figures if other.start < figure.start][-1:]
            return next((self.counted(other) for other in previous if other.scale >= 1e6), "")
        return counted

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
