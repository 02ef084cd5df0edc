"""Figures that are not scores: the place must cover the sentence's words, and no other value may fit them as well."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from assay.evidence.checker.models import Models
from assay.evidence.checker.places import figures_of
from assay.evidence.checker.verdicts import contradicted, supported
from assay.evidence.checker.words import stems
from assay.evidence.model import Check
from assay.evidence.quantities import Quantity
from assay.evidence.strict.sources import IN_HEADING, IN_SENTENCE, Sources, Spot, Statement
from assay.evidence.strict.wording import CONTRASTS, DIRECTIONS, FLIPPING, NEGATION, TELLING, Word, Wording

FAR_WORD = 0.4  # what a word of the draft counts for when it is far from the figure, against 1 beside it
LEAST_FIT = 0.33
# What a missing word costs, against 1 for each that is found: one that no source uses, any other, and the subject.
OWN_WORD, SOURCES_WORD, SUBJECT_WORD = 0.5, 1, 4
CLOSE_RIVAL, SAME_FIT, NEARER = 0.85, 0.02, 0.15
FARTHEST_RIVAL = 2000  # times larger or smaller, beyond which it measures something else
NUDGE = 0.06  # for naming the subject, and against a telling word that the sentence lacks
OPENINGS = ("", "The", "Each", "Every", "Its", "A", "An")
PARTS, SIZE = stems("head layer expert"), stems("size")
TRIALS = stems("ablation baseline variant")
BESIDE = 0.8  # a term that is worth this much to a figure says what the figure counts


class FigureReading:
    """One figure of a draft's sentence, held against every figure of the sources."""

    def __init__(self, figure: Quantity, said: Wording, subject: Models, sources: Sources) -> None:
        self._figure, self._said, self._subject, self._sources = figure, said, subject, sources
        counted_by_others = {said.counted(other) for other in said.figures} - {said.counted(figure)}
        nearness = {term: share for term, share in said.nearness(figure).items() if term not in counted_by_others}
        self._weights = {term: FAR_WORD + (1 - FAR_WORD) * share for term, share in nearness.items()}
        self._closest = sorted(nearness, key=nearness.__getitem__)[-3:]
        # In `80 layers and a hidden size of 6,144`, each figure has words of its own.
        others = [said.nearness(other) for other in said.figures if other != figure]
        self._elsewhere = {term for term, share in nearness.items() if any(other[term] > share for other in others)}

    def check(self, cited: Collection[str]) -> Check | None:
        """None if it cannot tell."""
        spots = self._sources.spots
        about = [spot for spot in spots if self._counts_the_same(spot) and is_about(spot, self._said, self._subject)]
        ranked = sorted(about, key=self._fit, reverse=True)
        printing = [spot for spot in ranked if self._is_printed(spot)]
        rivals = [spot for spot in ranked if not self._is_printed(spot) and self._is_a_rival(spot)]
        for spot in sorted(printing, key=lambda spot: spot.statement.place not in cited):
            if self._covers(spot) and not any(self._outdoes(rival, spot) for rival in rivals):
                return supported(f"{self._figure.text} is in [{spot.statement.place}].", spot.statement.place)
        return None if printing else self._conflict(rivals)

    def _fit(self, spot: Spot) -> float:
        weights = self._wanted(spot)
        found = sum(weight * spot.worth(term) for term, weight in weights.items())
        unsaid = sum(
            worth >= BESIDE and term not in self._weights for term, worth in spot.near.items() if term in TELLING
        )
        is_named = any(models & self._subject for models, _ in spot.statement.wording.models)
        is_a_trial = not TRIALS & self._said.terms and not TRIALS.isdisjoint(spot.statement.around)
        return found / sum(weights.values()) + NUDGE * (is_named - unsaid - is_a_trial)

    def _wanted(self, spot: Spot) -> dict[str, float]:
        """Prose must have all the words, since one figure may be another's condition. A config key has none."""
        own = {term: weight for term, weight in self._weights.items() if term not in self._elsewhere}
        return own if own and spot.statement.is_a_key else self._weights

    def _counts_the_same(self, spot: Spot) -> bool:
        return any(term in spot.near for term in self._closest)

    def _is_printed(self, spot: Spot) -> bool:
        figure, printed = self._figure, spot.figure
        if figure.unit == "seconds" and not printed.unit and spot.statement.value_start:
            # The unit stands in a header, where it is one of the terms that must be covered.
            return any(number.restates(printed) for number in figures_of(figure.text.split()[0]))
        is_a_share = figure.unit == "percent" and printed.value <= 1
        return figure.restates(printed) and (figure.unit == printed.unit or not figure.unit or is_a_share)

    def _is_a_rival(self, spot: Spot) -> bool:
        """Another value for the same kind of thing. The sentence's other figures have places of their own."""
        is_alike = spot.figure.unit == self._figure.unit or (spot.statement.value_start and not spot.figure.unit)
        return bool(is_alike) and not spot.figure.is_year and spot.figure.value != 0

    def _covers(self, spot: Spot) -> bool:
        statement, wanted = spot.statement, self._wanted(spot)
        label = {word.term for word in statement.wording.words if word.start < statement.value_start}
        if statement.place in self._sources.strangers and not statement.labelled and not label <= self._said.terms:
            return False
        missing = {word.term: word for word in self._said.words if word.term in wanted and not spot.worth(word.term)}
        is_named_whole = spot.statement.is_a_key and spot.statement.wording.terms <= self._said.terms
        needed = FLIPPING | TELLING & {self._said.counted(self._figure), *self._closest[-1:]}
        if any(word.is_name or word.term in FLIPPING or not word.term.isascii() for word in missing.values()):
            return False
        if any(spot.worth(term) < IN_HEADING for term in needed & wanted.keys() - self._elsewhere):
            return False
        return (
            sum(map(self._cost, missing.values())) <= len(wanted) - len(missing) + is_named_whole
            and (self._fit(spot) >= LEAST_FIT or is_named_whole)
            and (NEGATION in self._said.terms) == (spot.near.get(NEGATION, 0) > IN_SENTENCE + 0.1)
            and not any(self._contrasts(spot))
            and not self._is_swapped(spot)
            and not self._is_of_something_else(spot, missing.values())
        )

    def _cost(self, word: Word) -> float:
        """In `the indexer has 64 heads`, the first word says whose they are."""
        opening = self._said.sentence.text[: word.start].split()
        is_a_noun = not any(each.position == word.position + 1 for each in self._said.words)
        if (is_a_noun and " ".join(opening) in OPENINGS) or (word.term == "train" and len(self._weights) < 4):
            return SUBJECT_WORD
        return SOURCES_WORD if word.term in self._sources.terms else OWN_WORD

    def _is_of_something_else(self, spot: Spot, missing: Collection[Word]) -> bool:
        """The source's figure has a word of its own where the sentence has another, or is a size and not a count."""
        wording = spot.statement.wording
        unsaid = [word for word in wording.words if word.term not in self._weights and spot.near[word.term] >= BESIDE]
        if spot.statement.value_start and PARTS & self._weights.keys() and SIZE & {word.term for word in unsaid}:
            return True
        follows = any(0 < word.position - self._said.figures[self._figure] < 3 for word in missing)
        is_replaced = follows and any(word.start > spot.figure.start for word in unsaid)
        return is_replaced or bool(
            missing and self._figure.spelled and self._figure.scale == 1 and not self._figure.unit
        )

    def _contrasts(self, spot: Spot) -> Iterator[str]:
        """The terms by the source's figure that stand where the sentence has their opposites."""
        for group in CONTRASTS:
            if said := group & self._weights.keys():
                best = max(map(spot.worth, said))
                yield from (term for term in group - said if spot.worth(term) >= best and spot.worth(term))

    def _is_swapped(self, spot: Spot) -> bool:
        """In a comparison or a change, the two sides must come in the source's order."""
        leading = {self._said.word_before(self._figure.start), spot.statement.wording.word_before(spot.figure.start)}
        if leading == {"from", "to"}:
            return True
        (first, second), (former, latter) = _around_than(self._said), _around_than(spot.statement.wording)
        if first & latter and second & former:
            return True
        if self._figure.unit not in ("times", "percent") and not self._said.terms & DIRECTIONS.keys():
            return False
        ours, theirs = _sides(self._said, self._figure), _sides(spot.statement.wording, spot.figure)
        shared = [name for name in ours if name in theirs]
        return any((ours[a] - ours[b]) * (theirs[a] - theirs[b]) < 0 for a, b in combinations(shared, 2))

    def _outdoes(self, rival: Spot, spot: Spot) -> bool:
        """It fits better, or nearly as well and with a word that the place lacks."""
        ours, theirs = abs(spot.figure.value), abs(rival.figure.value)
        if rival.figure.restates(spot.figure) or (ours and not 1 / FARTHEST_RIVAL < theirs / ours < FARTHEST_RIVAL):
            return False
        if theirs == 1 and rival.statement is not spot.statement:
            return False
        if any(f.restates(rival.figure) for f in self._said.figures):
            mine = self._weights.keys() - self._elsewhere  # the sentence has both figures, each with its own words
            return sum(rival.worth(term) - spot.worth(term) for term in mine) > 0
        fit, own = self._fit(rival), self._fit(spot)
        if fit < own * CLOSE_RIVAL or any(self._contrasts(rival)):
            return False
        wanted = self._wanted(spot)
        if rival.statement.place == spot.statement.place:
            mine = wanted.keys() - self._elsewhere if spot.statement.place.startswith("calc.") else set()
            if any(rival.worth(term) > spot.worth(term) + NEARER for term in mine):
                return True  # in a computed list, each word belongs to one item
            return fit > own + SAME_FIT or any(term in rival.near and term not in spot.near for term in wanted)
        if spot.statement.value_start and not spot.statement.is_a_key and not spot.statement.wording.models:
            # The next column of a table may be another model's, under a name that code does not know.
            is_beside = rival.statement.place.rpartition("c")[0] == spot.statement.place.rpartition("c")[0]
            if is_beside and fit > own - SAME_FIT:
                return True
        # With a word of the sentence in neither, a rival that fits as well may be the one meant.
        margin = SAME_FIT if all(map(spot.worth, wanted)) or spot.statement.value_start else -2 * SAME_FIT
        is_closer = fit > own + margin and (rival.statement.is_a_key or not spot.statement.is_a_key)
        return is_closer or any(rival.worth(term) and not spot.worth(term) for term in wanted)

    def _conflict(self, rivals: Sequence[Spot]) -> Check | None:
        """Plain only where every place that has all the sentence's words by one figure gives the same other value."""
        whole = [spot for spot in rivals if self._said.terms <= spot.near.keys() and self._covers(spot)]
        if len(self._said.figures) > 1 or len({spot.figure.value for spot in whole}) != 1 or self._figure.hedge:
            return None
        right, place = whole[0].figure, whole[0].statement.place
        if self._figure.spelled or right.unit != self._figure.unit or self._fit(whole[0]) < BESIDE - NUDGE:
            return None
        return contradicted(f"[{place}] gives {right.text}, not {self._figure.text}.", right.text, place)


def is_about(spot: Spot, said: Wording, subject: Models) -> bool:
    """The figure is the subject's, and the statement has every model and benchmark that the sentence names."""
    is_complete = names_all(spot.statement, [models for models, _ in said.models])
    scored = {mention.name for mention in spot.statement.wording.sentence.benchmarks}
    is_complete = is_complete and scored >= {mention.name for mention in said.sentence.benchmarks}
    return is_complete and (len(said.models) > 1 or bool(subject & spot.owner))


def names_all(statement: Statement, wanted: Sequence[Models]) -> bool:
    named = statement.subject.union(*(models for models, _ in statement.wording.models))
    return all(models & named for models in wanted)


def _around_than(wording: Wording) -> tuple[set[str], set[str]]:
    """The terms that stand only before `than`, and those that stand only after it."""
    middle = wording.sentence.text.find(" than ")
    before, after = ({w.term for w in wording.words if (w.start > middle) == side} for side in (False, True))
    return before - after, after - before


def _sides(wording: Wording, figure: Quantity) -> dict[str, float]:
    """Where each name stands nearest the figure. What is `compared to` counts as last, wherever it stands."""
    names = [(word.term, word.start) for word in wording.words if word.is_name or ":" in figure.text]
    names += [(min(mention.models), mention.start) for mention in wording.sentence.models if mention.release]
    names.sort(key=lambda name: -abs(name[1] - figure.start))
    end = len(wording.sentence.text)
    return {name: start + end * (wording.word_before(start) in ("to", "than")) for name, start in names}
