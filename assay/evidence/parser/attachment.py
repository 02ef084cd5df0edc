"""Whether the words that a claim ties to a figure are tied to that figure in the source, or to one beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

from assay.evidence.parser.facts import KEY_FILLER, Fact
from assay.evidence.parser.figures import BESIDE, NEAR, RARE, Binding
from assay.evidence.parser.polarity import denied
from assay.evidence.parser.scorebook import in_line
from assay.evidence.parser.sentence import FARTHEST, Sentence
from assay.evidence.parser.words import CONFIG_MEANINGS, PLAIN, stem, term_set
from assay.evidence.quantities import Quantity

MARGIN = 0.3
"""How much closer a word must stand to another figure to be that figure's."""
FAR_BETTER, TRADED = 1.4, 0.08
PART_OF_A_WHOLE = re.compile(r"\d\w? (?:out )?of (?:its |the )?\d")
BELOW = re.compile(r"\b(?:below|less than|fewer than) $")
IN_A_RANGE = re.compile(r"\bbetween (?:\S+ and )?$")
MINIMUM, MAXIMUM = stem("minimum"), stem("maximum")
PARTS, SIZES = term_set("head expert layer"), term_set("dimension size rank")


def has_anothers_word(binding: Binding, fact: Fact) -> bool:
    """`12 runs on A`, where the place has `40 runs on A` and says nothing of A by the 12."""
    ours = binding.words_of(fact)
    sentence = binding.reading.sentence
    if IN_A_RANGE.search(sentence.text[: binding.figure.start]) or (fact.is_score and sentence.benchmarks):
        return False
    near = {word for word, w in binding.near.items() if w >= NEAR and word[0] != "#" and not binding.is_anothers(word)}
    claimed = near - PLAIN - denied(sentence.text)
    scene = {word for word in claimed & sentence.frame if word not in ours and binding.lexicon.rarity(word) >= RARE}
    strangers = [rival.fact for rival in binding.rivals if rival.share >= FAR_BETTER * binding.share(fact)]

    def mass(words: list[str]) -> float:
        return sum(binding.lexicon.rarity(word) ** 2 for word in words)

    neighbours = [] if fact.evidence.kind in ("config", "computed", "code") else binding.facts.beside(fact)
    for other in _alike(binding, fact, [*neighbours, *strangers]):
        leans = [(other.words.get(word, 0) - ours.get(word, 0), word) for word in claimed]
        theirs = [word for lean, word in leans if lean >= MARGIN and other.words[word] >= BESIDE]
        mine = [word for lean, word in leans if lean <= -MARGIN and ours[word] >= NEAR]
        if (theirs and mass(theirs) >= mass(mine)) or (fact.counted and other.counted and scene & other.words.keys()):
            return True
    return False


def has_traded_places(binding: Binding, fact: Fact) -> bool:
    """`A takes 5 and B takes 9`, where the source's sentence has `A takes 9 and B takes 5`."""
    claim, figure = binding.reading.sentence, binding.figure
    if "respectively" in claim.text + (fact.sentence.text if fact.sentence else "") or PART_OF_A_WHOLE.search(
        claim.text
    ):
        return False
    place = fact.place if fact.evidence.kind == "config" else fact.evidence.id
    beside = [other for other in binding.facts.cited([place]) if other.sentence is fact.sentence]
    for ours in claim.figures:
        is_alike = (ours.unit, claim.counted(ours)) == (figure.unit, binding.counted)
        if not is_alike or ours.restates(fact.figure) or claim.counterpart(figure) == ours:
            continue
        # Positive where the words that lean to one figure in the claim lean to the same one in the source.
        leans = [
            sum(
                (weight - claim.around(ours).get(word, 0)) * (fact.words.get(word, 0) - other.words.get(word, 0))
                for word, weight in claim.around(figure).items()
                if word[0] != "#"
            )
            for other in beside
            if ours.restates(other.figure)
        ]
        if leans and max(leans) < -TRADED:
            return True
    return False


def is_not_the_peak(binding: Binding, fact: Fact) -> bool:
    """The claim calls a value the peak, the place does not, and a larger one of the same thing stands by it."""
    if binding.near.get(MAXIMUM, 0) < BESIDE or fact.words.get(MAXIMUM, 0) >= NEAR or not fact.sentence:
        return False
    measured = {word for word, w in binding.near.items() if min(w, fact.words.get(word, 0)) >= NEAR}
    return any(
        other.place == fact.place
        and fact.figure.value < other.figure.value < 1000 * fact.figure.value
        and any(other.words.get(word, 0) >= BESIDE for word in measured)
        for other in _alike(binding, fact, binding.facts.beside(fact))
    )


def is_another_threshold(binding: Binding, fact: Fact) -> bool:
    """`at least 200` rounds a count of 240, but misstates a source's own `at least 240`."""
    figure = binding.figure
    if (
        BELOW.search(binding.reading.text[: figure.start])
        and not fact.figure.hedge
        and fact.figure.value >= figure.value
    ):
        return True
    if figure.hedge not in ("over", "under") or replace(figure, hedge="about").restates(replace(fact.figure, hedge="")):
        return False
    is_a_limit = figure.hedge == "over" and MINIMUM in binding.near and fact.words.get(MINIMUM, 0) >= FARTHEST
    return is_a_limit or fact.figure.hedge == figure.hedge


def is_a_fraction(binding: Binding, fact: Fact) -> bool:
    """`40 runs` is no rounding of a score of 39.8."""
    figure = binding.figure
    return bool(
        binding.counted and not fact.counted and figure.step == 1 and fact.figure.value % 1 and not figure.hedge
    )


def lacks_the_condition(binding: Binding, fact: Fact) -> bool:
    """`On 2 nodes, it is 5 times as fast`, where the passage with the 5 has no such count of nodes."""
    sentence = binding.reading.sentence
    conditions = [figure for figure in sentence.figures if sentence.is_in_frame(figure) and not figure.is_year]
    if fact.evidence.kind not in ("passage", "figure") or not binding.figure.unit or binding.figure in conditions:
        return False
    printed = [other for other in binding.facts.cited([fact.place]) if other is not fact]
    return any(
        not any(
            figure.restates(other.figure) and (figure.value > 8 or sentence.frame & other.words.keys() - PLAIN)
            for other in printed
        )
        for figure in conditions
        if not figure.spelled
    )


def is_crossed(binding: Binding, fact: Fact) -> bool:
    """`a wide layer for every 3 narrow layers`, where the source has `a narrow layer for every 3 wide layers`."""
    if not fact.sentence or len(fact.sentence.figures) > 1:
        return False
    ours = set(_contrasts(binding.reading.sentence, binding.figure))
    phrase = binding.reading.sentence.phrase(binding.figure)
    return any((after, before) in ours and before in phrase for before, after in _contrasts(fact.sentence, fact.figure))


def is_another_setting(binding: Binding, fact: Fact) -> bool:
    """A config's value, which is the size of the thing counted, or of whose key the claim has nothing else."""
    if fact.evidence.kind != "config":
        return False
    key = fact.evidence.locator.rpartition(".")[2]
    if binding.counted in PARTS and term_set(key) & SIZES and not SIZES & binding.near.keys():
        return True
    meaning = term_set(CONFIG_MEANINGS.get(key, "")) - {binding.counted}
    return bool(meaning) and not (term_set(key) - KEY_FILLER | meaning) & binding.near.keys()


def is_in_another_row(binding: Binding, fact: Fact) -> bool:
    """The table has another of the claim's figures too, but in neither the row nor the column of this one."""
    if fact.evidence.kind != "cell":
        return False
    cells = [each for each in binding.facts.cited([fact.place]) if each.evidence.kind == "cell"]
    for figure in binding.reading.sentence.figures:
        printed = [each for each in cells if each.figure.text == figure.text]
        if figure != binding.figure and printed and figure.unit != binding.figure.unit:
            ids = {each.evidence.id for each in printed}
            if fact.evidence.id not in ids and not any(in_line(fact.evidence.id, name) for name in ids):
                return True
    return False


def _alike(binding: Binding, fact: Fact, others: list[Fact]) -> Iterator[Fact]:
    """The values of the same kind as a fact, for the same model, that the claim does not give."""
    figures = binding.reading.sentence.figures
    for other in others:
        is_alike = other.figure.unit == fact.figure.unit and _are_commensurate(other, fact)
        if (
            is_alike
            and (other.evidence.kind == "cell") == (fact.evidence.kind == "cell")
            and (not other.owner or not fact.owner or other.owner & fact.owner)
            and not (other.figure.is_year or (other.figure.spelled and other.figure.value <= 2))
            and not any(figure.restates(other.figure) or other.figure.restates(figure) for figure in figures)
        ):
            yield other


def _are_commensurate(first: Fact, second: Fact) -> bool:
    small, large = sorted(abs(fact.figure.value) for fact in (first, second))
    if first.counted != second.counted:
        return not (first.counted and second.counted) and large <= 10 * small
    return large < 1 or (small >= 1 and large <= 1000 * small)


def _contrasts(sentence: Sentence, figure: Quantity) -> Iterator[tuple[str, str]]:
    """The words that set two uses of one noun apart: the one before the figure, and the one after it."""
    terms = sorted(sentence.terms, key=lambda term: term.start)
    joined = [(a, b) for a, b in pairwise(terms) if re.fullmatch("[- ]", sentence.text[a.end : b.start])]
    for (before, noun), (after, again) in permutations(joined, 2):
        if noun.text == again.text and before.text != after.text and before.start < figure.start < after.start:
            yield before.text, after.text
