"""Binds a figure to the place in the dossier that the sentence describes.

A value that merely occurs somewhere proves little. So every printed figure is ranked by how well the words around it
fit the words around the claim's, and the claim stands only if no other value of the same kind fits clearly better.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from assay.evidence.checker.facts import PASSAGE, Fact, Facts
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.models import OWN, PREDECESSOR, Models
from assay.evidence.checker.reading import Reading, contradicted, excerpt, supported, unsupported, where
from assay.evidence.checker.scorebook import Setting, sole_setting
from assay.evidence.checker.sentence import PART_OF, Weights
from assay.evidence.checker.stages import Accord, stage_at, without_stages
from assay.evidence.checker.words import ALTERNATIVES, term_set
from assay.evidence.model import Check
from assay.evidence.quantities import Quantity

# Shares of the claim's words, weighted by rarity and nearness, that a place must have.
ENOUGH_FOR_A_PRECISE_VALUE, ENOUGH_FOR_A_ROUND_VALUE, ENOUGH_TO_CONTRADICT = 0.12, 0.22, 0.5
ENOUGH_FOR_A_LOOSE_MATCH = 0.33  # `half`, or a score whose benchmark the claim does not name
# How much better another value must fit: little where the two stand side by side, more across the dossier.
LEAD_OF_A_NEIGHBOUR, LEAD_OF_A_STRANGER, LEAD_OVER_A_CITATION = 0.025, 0.1, 0.04
# Weights of a word: next to a figure, in its clause, in the sentence before.
BESIDE, NEAR, EARLIER_SENTENCE = 0.75, 0.6, 0.2
RARE = 3.5  # the rarity of a word that tells places apart
CLAUSE = re.compile(r";|, (?:and|but|while|whereas) ")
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
        self._is_cited = set(self.cited)
        self._weights = {word: weight * lexicon.rarity(word) for word, weight in self.near.items()}
        self._total = sum(self._weights.values()) or 1
        for earlier in reading.earlier[:1]:
            for word in earlier.sentence.words - self.near.keys():
                self._weights[word] = EARLIER_SENTENCE * lexicon.rarity(word)
        said = sentence.owner(figure)
        self.named: Models = said.models
        if said.baseline and not said.attached:
            self.named |= {OWN, PREDECESSOR, *(key for mention in sentence.releases for key in mention.models)}
        self.assumed = self.named or reading.topic
        self.stage = stage_at(sentence.text, figure.start)
        self._stage_terms = sentence.words - term_set(without_stages(sentence.text)) if reading.is_bare else frozenset()

    def fit(self, words: Weights) -> float:
        """The share of the claim's words that a place has, weighted by rarity and by nearness on both sides."""
        return sum(weight * words[word] for word, weight in self._weights.items() if word in words) / self._total

    def share(self, fact: Fact) -> float:
        return self.fit(self._words(fact)) * self._ownership(fact)

    def _words(self, fact: Fact) -> Weights:
        """A place in the stage that the claim names has that stage's words, however far off its heading is."""
        if not self._stage_terms or self._accord(fact) != Accord.SAME:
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
        return [fit for fit in self._same_value if fit.fact in self._is_cited or self._is_enough(fit)]

    def _preference(self, fit: Fit) -> float:
        return fit.share + 0.15 * (fit.fact in self._is_cited) + 0.1 * self._accord(fit.fact)

    def _accord(self, fact: Fact) -> Accord:
        return self.stage.accord(fact.stage)

    @cached_property
    def _same_value(self) -> list[Fit]:
        return [Fit(fact, self.share(fact)) for fact in self.facts.restated_by(self.figure) if self._agrees(fact)]

    @cached_property
    def rivals(self) -> list[Fit]:
        """Other values for the same kind of thing, the best-fitting first."""
        ranked = sorted((Fit(fact, self.share(fact)) for fact in self.candidates), key=lambda fit: -fit.share)
        return [fit for fit in ranked[:40] if fit.share >= ENOUGH_FOR_A_ROUND_VALUE and self._competes(fit.fact)]

    def _is_enough(self, fit: Fit) -> bool:
        is_precise = len(re.sub(r"\D", "", self.figure.text).strip("0")) >= 3
        is_of_another = OWN not in self.named and self.named & fit.fact.owner
        enough = ENOUGH_FOR_A_PRECISE_VALUE if is_precise or is_of_another else ENOUGH_FOR_A_ROUND_VALUE
        is_loose = (self.figure.spelled and self.figure.unit) or (
            _tells_of_a_score(fit.fact) and not self.reading.sentence.benchmarks
        )
        if is_loose and self.reading.is_bare:
            enough = ENOUGH_FOR_A_LOOSE_MATCH
        return fit.share >= enough * (1.2 if self.reading.cited else 1) and self._is_measure(fit.fact)

    def _pooled(self, match: Fit) -> Weights:
        """A value that is stated in several places is described by all of them."""
        words = dict(self._words(match.fact))
        for fit in self._same_value:
            is_repeat = fit.fact.figure.value == match.fact.figure.value and fit.fact.counted == match.fact.counted
            if is_repeat and fit.share >= 0.7 * match.share and len(f"{self.figure.value:.0f}".strip("0")) > 1:
                words |= {word: max(words.get(word, 0), weight) for word, weight in fit.fact.words.items()}
        return words

    @cached_property
    def candidates(self) -> list[Fact]:
        """The places that the sentence could be about, whatever their values."""
        closest = sorted(self._weights, key=lambda word: (-self._weights[word], word))[:8]
        return list(dict.fromkeys([*self.cited, *self.facts.described_by(closest)]))

    def check(self) -> Check:
        match, rivals = self.match, self.rivals
        if match:
            better = next((rival for rival in rivals if self._outranks(rival, match)), self._named_cell(match))
            if not better:
                return supported(f"{self.figure.text} is in {where(match.fact.evidence)}.", match.fact.evidence.id)
            is_plausible = match.fact in self._is_cited or (
                match.share >= ENOUGH_FOR_A_LOOSE_MATCH and better.fact.sentence
            )
            is_doubted_from_afar = is_plausible and not _same_part(better.fact, match.fact)
            is_clear = better.share > match.share * 1.4 and not is_doubted_from_afar
            elsewhere = f"{self.figure.text} is said of something else in {where(match.fact.evidence)}"
            return self._objection(better, elsewhere, clear=is_clear)
        whose = f" for {self.lexicon.roster.name(self.named)}" if len(self.named) == 1 else ""
        missing = f"No source gives {self.figure.text}{whose} in this sense"
        if rivals:
            return self._objection(rivals[0], missing, clear=True)
        return unsupported(f"{missing}; cite the place, give a formula, or drop the figure.")

    def _named_cell(self, match: Fit) -> Fit | None:
        """Another cell of the match's table whose headers have all of the claim's words that its own do, and more."""
        if match.fact.evidence.kind != "cell" or not self.reading.is_bare:
            return None

        def named(fact: Fact) -> set[str]:
            return {word for word in self.near if fact.words.get(word) == 1 and self.lexicon.rarity(word) >= RARE}

        ours = named(match.fact)
        cells = [f for f in self.facts.cited([match.fact.place]) if f.evidence.kind == "cell" and self._ownership(f)]
        others = [f for f in cells if named(f) > ours and f.figure.unit == match.fact.figure.unit]
        is_also_there = any(self.figure.restates(fact.figure) for fact in others)
        return Fit(others[0], match.share) if others and not is_also_there else None

    def _objection(self, rival: Fit, lead: str, *, clear: bool) -> Check:
        fact = rival.fact
        quoted = excerpt(fact.sentence.text, fact.figure.start) if fact.sentence else excerpt(fact.evidence.text)
        reason = f"{lead}; {where(fact.evidence)} has {fact.figure.text}: {quoted}"
        # A figure that the writer may have worked out is not refuted by a printed one: a formula could still rescue it.
        is_derived = self.figure.unit in ("percent", "times", "points", "bytes") and not self.match
        # Nor is one that may be a part of what the rival counts, or that is said in passing.
        is_narrower = any(
            self.near[word] >= BESIDE and word not in fact.words for word in self.reading.sentence.phrase(self.figure)
        )
        is_in_passing = self.figure.spelled and self.figure.value <= 2
        if clear and rival.share >= ENOUGH_TO_CONTRADICT and not (is_derived or is_narrower or is_in_passing):
            return contradicted(reason, fact.figure.text, fact.evidence.id)
        return unsupported(reason, fact.evidence.id)

    def _ownership(self, fact: Fact) -> float:
        if not fact.owner or fact.owner & self.assumed:
            return 1
        if fact.also_named & self.assumed:
            return 0.85
        if self.named:
            return 0
        return 0.9 if fact in self._is_cited else 1 if OWN in fact.owner else 0

    def _agrees(self, fact: Fact) -> bool:
        """The same model, the same thing counted, over the same period."""
        if not self._ownership(fact) or self._is_of_the_alternative(fact):
            return False
        if self.reading.is_bare and not self._is_in_the_same_role(fact):
            return False
        if self.counted and fact.counted and self.counted != fact.counted:
            return fact.words.get(self.counted, 0) >= 0.5 or self.near.get(fact.counted, 0) >= NEAR
        periods = {
            self.reading.sentence.period(self.figure),
            fact.sentence.period(fact.figure) if fact.sentence else "",
        }
        return len(periods - {""}) < 2

    def _is_in_the_same_role(self, fact: Fact) -> bool:
        """Not of another stage or setting, not a count given as a multiple, and not a value since replaced."""
        if self._accord(fact) == Accord.CONFLICT or (self.stage.kinds and fact.evidence.kind in ("computed", "config")):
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
        if self.figure.spelled and self.figure.unit and self._ownership(fact) < 1:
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
            if is_claimed and fact.words.get(other, 0) >= max(0.7, fact.words.get(ours, 0) + 0.35):
                return True
        return False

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
        if self._accord(fact) == Accord.CONFLICT or (is_margin and "±" + other.text not in fact.evidence.text):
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

    def _outranks(self, rival: Fit, match: Fit) -> bool:
        """Judged on the words that tell the two places apart."""
        theirs, ours = rival.fact, match.fact
        small, large = sorted(abs(fact.figure.value) for fact in (theirs, ours))
        is_the_whole = re.search(r"% of (?:the|its|all) $", self.reading.text[: self.figure.start])
        if large > small * 1e4 or (is_the_whole and ours in self._is_cited):
            return False
        if theirs.evidence.kind == "computed" and ours.sentence and large < small * 1.1 and self.figure.hedge:
            return False  # the makers' count and ours differ a little
        in_one_sentence = theirs.sentence is not None and theirs.sentence is ours.sentence
        if in_one_sentence and self._names_the_rival(theirs, ours):
            return True
        if self._is_spoken_for(theirs) or (in_one_sentence and self._names_the_rival(ours, theirs)):
            return False
        words = self._words(ours) if theirs.place == ours.place else self._pooled(match)
        if self._accord(theirs) < self._accord(ours):
            return False
        if self.reading.is_bare and self._casts_doubt(rival, match, words):
            return True
        lead = rival.share - self.fit(words) * self._ownership(ours)
        against = self.fit({word: max(0, weight - theirs.words.get(word, 0)) for word, weight in ours.words.items()})
        is_neighbour, is_parallel = _same_part(theirs, ours), self._measure_the_same(theirs, ours)
        if in_one_sentence and (is_parallel or theirs.figure.unit):
            needed = LEAD_OF_A_NEIGHBOUR
        elif is_parallel and is_neighbour:
            needed = 0 if self._has_the_telling_word(theirs.words, words) else LEAD_OF_A_NEIGHBOUR + against / 2
        else:
            needed = LEAD_OF_A_STRANGER * (1 if is_parallel else 1.8) + against
        if ours in self._is_cited:
            needed += LEAD_OVER_A_CITATION * (1 if is_neighbour else 3)
        return lead > needed

    def _casts_doubt(self, rival: Fit, match: Fit, words: Weights) -> bool:
        """Without a citation, a rival need not fit better: only about as well, and with something the match lacks."""
        theirs, ours = rival.fact, match.fact
        if not self._measure_the_same(theirs, ours) and not (theirs.figure.unit or theirs.counted):
            return False
        accord = max(self._accord(fit.fact) for fit in self._same_value if self._is_enough(fit))
        if self._accord(theirs) > accord or self._ownership(theirs) > self._ownership(ours):
            return rival.share >= 0.8 * match.share
        has_more = any(theirs.words.get(word, 0) >= 0.7 and words.get(word, 0) <= PASSAGE for word in self.near)
        if has_more and rival.share >= match.share and _same_part(theirs, ours):
            return True
        is_configured = any(fit.fact.evidence.kind == "config" for fit in self._same_value)
        if theirs.evidence.kind == "config" and not is_configured and rival.share >= match.share:
            return True
        return rival.share >= 0.9 * match.share and any(
            weight >= NEAR
            and self.lexicon.rarity(word) >= RARE
            and theirs.words.get(word, 0) >= 0.7
            and word not in words
            for word, weight in self.near.items()
        )

    def _measure_the_same(self, first: Fact, second: Fact) -> bool:
        if first.counted and first.counted == second.counted and _same_part(first, second):
            return True
        close = NEAR if first.place == second.place else BESIDE
        return any(
            min(w, first.words.get(word, 0), second.words.get(word, 0)) >= close for word, w in self.near.items()
        )

    def _has_the_telling_word(self, theirs: Weights, ours: Weights) -> bool:
        """Whether a word close to the claim's figure belongs to the rival alone, and none to the match alone."""
        leans = [(weight, theirs.get(word, 0) - ours.get(word, 0)) for word, weight in self.near.items()]
        return any(weight >= 0.7 and lean >= 0.4 for weight, lean in leans) and all(lean > -0.25 for _, lean in leans)

    def _names_the_rival(self, theirs: Fact, ours: Fact) -> bool:
        """`3 dense layers`, where the source has `3 sparse layers and 1 dense layer`."""
        claimed = set(self.reading.sentence.phrase(self.figure))
        a, b = (set(fact.sentence.phrase(fact.figure)) if fact.sentence else set() for fact in (theirs, ours))
        return bool(claimed & (a - b) and b - a and not claimed & (b - a)) and theirs.counted == ours.counted

    def _is_spoken_for(self, fact: Fact) -> bool:
        """Whether another figure of the sentence has that value, and the better claim to it."""

        def nearness(figure: Quantity) -> float:
            return sum(w**2 * fact.words.get(word, 0) for word, w in self.reading.sentence.around(figure).items())

        others = (
            other
            for other in self.reading.sentence.figures
            if other.restates(fact.figure) or fact.figure.text.startswith(f"{other.text} ")
        )
        text = self.reading.text
        return any(
            PART_OF.fullmatch(text, other.end, max(other.end, self.figure.start))  # `8 of 256` share all their words
            or nearness(other) >= 0.8 * nearness(self.figure)
            for other in others
        )


def _setting(text: str, figure: Quantity) -> Setting:
    """What the figure's own clause says of tools, thinking and the like."""
    return sole_setting(CLAUSE.split(text[: figure.start])[-1] + CLAUSE.split(text[figure.start :])[0])


def _differ(first: Setting, second: Setting) -> bool:
    return any(first[facet] != second[facet] for facet in first.keys() & second.keys() & {"mode", "tools", "effort"})


def _tells_of_a_score(fact: Fact) -> bool:
    return bool(fact.sentence and fact.sentence.benchmarks and not fact.counted)


def _same_part(first: Fact, second: Fact) -> bool:
    """In one section, table or config."""
    a, b = first.evidence, second.evidence
    return first.place == second.place or (bool(a.source) and a.source == b.source and a.context == b.context)
