"""Binds a figure to the places in the dossier that the sentence describes.

A value that merely occurs somewhere proves little. So every printed figure is ranked by how well the words around it
fit the words around the claim's: those with its value, and their rivals.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from assay.evidence.parser.asides import without_asides
from assay.evidence.parser.facts import Fact, Facts
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.models import OWN, PREDECESSOR, Attribution, Models, attribute
from assay.evidence.parser.reading import Reading
from assay.evidence.parser.scorebook import Setting, sole_setting
from assay.evidence.parser.sentence import Weights
from assay.evidence.parser.stages import Accord, stage_at, without_stages
from assay.evidence.parser.words import ALTERNATIVES, stem, term_set
from assay.evidence.quantities import Quantity

# Shares of the claim's words, weighted by rarity and nearness, that a place must have.
ENOUGH_FOR_A_PRECISE_VALUE, ENOUGH_FOR_A_ROUND_VALUE = 0.12, 0.22
ENOUGH_FOR_A_LOOSE_MATCH = 0.33  # `half`, or a score whose benchmark the claim does not name
# Weights of a word: next to a figure, in its clause, in the sentence before.
BESIDE, NEAR, EARLIER_SENTENCE = 0.75, 0.6, 0.2
RARE = 3.5  # the rarity of a word that tells places apart
COMPARATIVE = re.compile(r" (?:higher|lower|larger|smaller|longer|shorter|more|less|fewer|better|worse)\b")
CLAUSE = re.compile(r";|, (?:and|but|while|whereas) ")
TOKEN, VOCABULARY = stem("token"), stem("vocabulary")
MULTIPLIERS = term_set("factor scale ratio multiplier")
EARLIER = term_set("start first original default native before previous earlier old minimum base")


@dataclass(frozen=True)
class Fit:
    fact: Fact
    share: float


class Binding:
    """One figure of one claim, against the dossier."""

    def __init__(self, figure: Quantity, reading: Reading, facts: Facts, lexicon: Lexicon) -> None:
        self.figure, self.reading, self.facts, self.lexicon = figure, reading, facts, lexicon
        sentence = reading.sentence
        self.near = dict(sentence.around(figure))
        for other in (sentence.around(other) for other in sentence.figures if other != figure):
            # A word that stands much closer to another figure describes that one.
            self.near |= {word: w * 0.6 for word, w in self.near.items() if other.get(word, 0) >= w + 0.3 and w < NEAR}
        self.counted = sentence.counted(figure)
        self.cited = facts.cited(reading.cited)
        self._implied = list(facts.in_implied_units(self.cited)) if figure.unit else []
        self.cited += self._implied
        self.is_cited = set(self.cited)
        self._weights = {word: weight * lexicon.rarity(word) for word, weight in self.near.items()}
        self._total = sum(self._weights.values()) or 1
        for earlier in reading.earlier[:1]:
            for word in earlier.sentence.words - self.near.keys():
                self._weights[word] = EARLIER_SENTENCE * lexicon.rarity(word)
        said = self._owner()
        self.named: Models = said.models
        if said.baseline and not said.attached:
            self.named |= {OWN, PREDECESSOR, *(key for mention in sentence.releases for key in mention.models)}
        self.assumed = self.named or reading.topic
        self.stage = stage_at(sentence.text, figure.start)
        self._stage_terms = sentence.words - term_set(without_stages(sentence.text)) if reading.is_bare else frozenset()

    @cached_property
    def held(self) -> list[Fact]:
        """The cited places that print the figure, in whatever sense."""
        return [fact for fact in self.cited if self.figure.restates(fact.figure)]

    def _owner(self) -> Attribution:
        """A model that is named in passing yields to the one that the cited place gives the figure to."""
        sentence = self.reading.sentence
        said = sentence.owner(self.figure)
        owners = frozenset[str]().union(*(fact.owner for fact in self.held))
        if not owners or owners & said.models:
            return said
        plain = attribute(sentence.text, self.figure, without_asides(sentence.text, self.figure, sentence.releases))
        return plain if owners & (plain.models or self.reading.topic) else said

    def fit(self, words: Weights) -> float:
        """The share of the claim's words that a place has, weighted by rarity and by nearness on both sides."""
        return sum(weight * words[word] for word, weight in self._weights.items() if word in words) / self._total

    def share(self, fact: Fact) -> float:
        return self.fit(self.words_of(fact)) * self.ownership(fact)

    def words_of(self, fact: Fact) -> Weights:
        """A place in the stage that the claim names has that stage's words, however far off its heading is."""
        if self.counted == TOKEN and not fact.counted and fact.words.get(VOCABULARY, 0) >= BESIDE:
            return fact.words | {TOKEN: 1}  # `Vocab size: 32,000` leaves its unit unsaid
        if not self._stage_terms or self.accord(fact) != Accord.SAME:
            return fact.words
        return fact.words | {
            term: max(BESIDE, fact.words.get(term, 0)) for term in self._stage_terms & term_set(self.reading.text)
        }

    @cached_property
    def match(self) -> Fit | None:
        """The place that best bears the figure out. A cited one needs no words in common, since the writer chose it."""
        return max(self.places, key=self._preference, default=None)

    @cached_property
    def places(self) -> list[Fit]:
        """All that print the figure in a sense that could be the claim's."""
        return [fit for fit in self.same_value if fit.fact in self.is_cited or self.is_enough(fit)]

    def _preference(self, fit: Fit) -> float:
        return fit.share + 0.15 * (fit.fact in self.is_cited) + 0.1 * self.accord(fit.fact)

    def accord(self, fact: Fact) -> Accord:
        return self.stage.accord(fact.stage)

    @cached_property
    def same_value(self) -> list[Fit]:
        found = [*self.facts.restated_by(self.figure), *(fact for fact in self._implied if fact in self.held)]
        return [Fit(fact, self.share(fact)) for fact in found if self._agrees(fact)]

    @cached_property
    def rivals(self) -> list[Fit]:
        """Other values for the same kind of thing, the best-fitting first."""
        ranked = sorted((Fit(fact, self.share(fact)) for fact in self.candidates), key=lambda fit: -fit.share)
        return [fit for fit in ranked[:40] if fit.share >= ENOUGH_FOR_A_ROUND_VALUE and self._competes(fit.fact)]

    def is_enough(self, fit: Fit) -> bool:
        is_precise = len(re.sub(r"\D", "", self.figure.text).strip("0")) >= 3
        is_of_another = OWN not in self.named and self.named & fit.fact.owner
        enough = ENOUGH_FOR_A_PRECISE_VALUE if is_precise or is_of_another else ENOUGH_FOR_A_ROUND_VALUE
        is_loose = (self.figure.spelled and self.figure.unit) or (
            _tells_of_a_score(fit.fact) and not self.reading.sentence.benchmarks
        )
        if is_loose and self.reading.is_bare:
            enough = ENOUGH_FOR_A_LOOSE_MATCH
        return fit.share >= enough * (1.2 if self.reading.cited else 1) and self._is_measure(fit.fact)

    def pooled(self, match: Fit) -> Weights:
        """A value that is stated in several places is described by all of them."""
        words = dict(self.words_of(match.fact))
        for fit in self.same_value:
            is_repeat = fit.fact.figure.value == match.fact.figure.value and fit.fact.counted == match.fact.counted
            if is_repeat and fit.share >= 0.7 * match.share and len(f"{self.figure.value:.0f}".strip("0")) > 1:
                words |= {word: max(words.get(word, 0), weight) for word, weight in fit.fact.words.items()}
        return words

    @cached_property
    def candidates(self) -> list[Fact]:
        """The places that the sentence could be about, whatever their values."""
        closest = sorted(self._weights, key=lambda word: (-self._weights[word], word))[:8]
        return list(dict.fromkeys([*self.cited, *self.facts.described_by(closest)]))

    def ownership(self, fact: Fact) -> float:
        if not fact.owner or fact.owner & self.assumed:
            return 1
        if fact.also_named & self.assumed:
            return 0.85
        if self.named:
            return 0
        return 0.9 if fact in self.is_cited else 1 if OWN in fact.owner else 0

    def _agrees(self, fact: Fact) -> bool:
        """The same model, the same thing counted, over the same period."""
        if not self.ownership(fact) or self._is_of_the_alternative(fact):
            return False
        if self._is_a_relative_change() and fact.evidence.kind in ("computed", "config") and not fact.figure.unit:
            return False  # a gap in points, or a factor
        if self.reading.is_bare and not self._is_in_the_same_role(fact):
            return False
        # A cited cell's fraction counts nothing, whatever nouns its headers have.
        is_measurement = fact in self.is_cited and fact.evidence.kind == "cell" and self.figure.value % 1
        if self.counted and fact.counted and self.counted != fact.counted and not is_measurement:
            return fact.words.get(self.counted, 0) >= 0.5 or self.near.get(fact.counted, 0) >= NEAR
        periods = {
            self.reading.sentence.period(self.figure),
            fact.sentence.period(fact.figure) if fact.sentence else "",
        }
        return len(periods - {""}) < 2

    def _is_a_relative_change(self) -> bool:
        return self.figure.unit == "percent" and bool(COMPARATIVE.match(self.reading.text, self.figure.end))

    def _is_in_the_same_role(self, fact: Fact) -> bool:
        """Not of another stage or setting, not a count given as a multiple, and not a value since replaced."""
        if self.accord(fact) == Accord.CONFLICT or (self.stage.kinds and fact.evidence.kind in ("computed", "config")):
            return False
        if (
            self.figure.unit == "times"
            and not fact.figure.unit
            and not any(fact.words.get(w, 0) >= NEAR for w in MULTIPLIERS)
        ):
            return False
        if fact.sentence and _differ(
            _setting(self.reading.text, self.figure), _setting(fact.sentence.text, fact.figure)
        ):
            return False
        if (
            fact.evidence.kind == "computed"
            and _tells_of_a_score(fact)
            and not self.figure.unit
            and fact.figure.value % 1
        ):
            return False  # it retells a table's cell, without the headers
        if self.figure.spelled and self.figure.unit and self.ownership(fact) < 1:
            return False
        ends = fact.sentence.span(fact.figure) if fact.sentence else None
        if not ends or fact.figure != ends[0] or OWN not in self.assumed:
            return True
        sentence = self.reading.sentence
        return bool(
            sentence.counterpart(self.figure) or sentence.owner(self.figure).baseline or EARLIER & sentence.words
        )

    def _is_of_the_alternative(self, fact: Fact) -> bool:
        """Whether the claim says `prefill` of a figure that the place gives for `decoding`."""
        for words in ALTERNATIVES:
            ours, other = sorted(words, key=lambda word: (-self.near.get(word, 0), word))
            is_claimed = self.near.get(ours, 0) >= max(NEAR, self.near.get(other, 0) + 0.2)
            if (
                is_claimed
                and not self.is_anothers(ours)
                and fact.words.get(other, 0) >= max(0.7, fact.words.get(ours, 0) + 0.35)
            ):
                return True
        return False

    def is_anothers(self, word: str) -> bool:
        """Whether the word stands closer to another of the claim's figures."""
        sentence = self.reading.sentence
        others = (other for other in sentence.figures if other not in (self.figure, sentence.counterpart(self.figure)))
        return any(
            other.unit == self.figure.unit and sentence.around(other).get(word, 0) >= self.near[word] + 0.1
            for other in others
        )

    def _is_measure(self, fact: Fact) -> bool:
        """Whether the words next to the claim's figure stand near the source's too, or they share a unit."""
        if self.figure.unit and self.figure.unit == fact.figure.unit:
            return True
        if self.counted:
            return fact.words.get(self.counted, 0) >= 0.35 or self.share(fact) >= 0.35
        return any(weight >= 0.7 and fact.words.get(word, 0) >= 0.45 for word, weight in self.near.items())

    def _competes(self, fact: Fact) -> bool:
        """Whether a place gives another value for the same kind of thing."""
        other = fact.figure
        if (
            other.unit != self.figure.unit
            or other.is_year
            or self.figure.restates(other)
            or other.restates(self.figure)
        ):
            return False
        if fact.sentence and (end := fact.sentence.counterpart(other)) and self.figure.restates(end):
            return False  # the other end of a range
        is_margin = self.reading.text[: self.figure.start].endswith("±")
        if self.accord(fact) == Accord.CONFLICT or (is_margin and "±" + other.text not in fact.evidence.text):
            return False
        if _tells_of_a_score(fact) and not (
            self.reading.sentence.benchmarks or (self.match and _tells_of_a_score(self.match.fact))
        ):
            return False  # a score, where the claim names no benchmark
        if other.spelled and other.value <= 2:
            return False
        if self.counted and fact.counted:
            return self.counted == fact.counted
        if self.counted:
            is_a_count = other.value >= 1 and other.value % 1 == 0 and not other.spelled
            return is_a_count and fact.words.get(self.counted, 0) >= BESIDE
        shared = sum(min(weight, fact.words.get(word, 0)) >= BESIDE for word, weight in self.near.items())
        if fact.counted:
            return self.near.get(fact.counted, 0) >= BESIDE or shared > 1
        return bool(other.unit or shared)


def _setting(text: str, figure: Quantity) -> Setting:
    """What the figure's own clause says of tools, thinking and the like."""
    return sole_setting(CLAUSE.split(text[: figure.start])[-1] + CLAUSE.split(text[figure.start :])[0])


def _differ(first: Setting, second: Setting) -> bool:
    return any(first[facet] != second[facet] for facet in first.keys() & second.keys() & {"mode", "tools", "effort"})


def _tells_of_a_score(fact: Fact) -> bool:
    return bool(fact.sentence and fact.sentence.benchmarks and not fact.counted)
