"""Figures that no source prints and no formula explains: one step of arithmetic on those the sentence is about.

Two numbers that give almost any third can be found in a paper. So the wording must ask for the operation, and the
inputs must be the sentence's own or the ones its words point to.
"""

import re
from collections.abc import Iterator
from itertools import permutations, product

from assay.evidence.model import Check
from assay.evidence.parser.directions import direction_of
from assay.evidence.parser.facts import Fact
from assay.evidence.parser.figures import BESIDE, NEAR, Binding
from assay.evidence.parser.models import OWN, PREDECESSOR
from assay.evidence.parser.reading import contradicted, supported
from assay.evidence.parser.stages import Accord
from assay.evidence.parser.wording import is_reversed
from assay.evidence.parser.words import stem, term_set
from assay.evidence.quantities import Quantity, show

SUM = re.compile(
    r"\b(?:add(?:s|ing)? up|total\w*|together|combined|in all|sums?|altogether|plus|overall)\b|共|合计", re.IGNORECASE
)
DIFFERENCE = re.compile(
    r"\b(?:by|(?:more|fewer|less)(?! than \d)|extra|additional|remain\w*|other|rest|leav\w+|adds?|gap|difference)\b",
    re.IGNORECASE,
)
RATE = re.compile(r"\b(?:per|each(?= \w)|every|shar\w+|ratio|apiece|one in|for every)\b|每", re.IGNORECASE)
SHARE = re.compile(r" of (?:the|its) ")
OF_THE_WEIGHTS = re.compile(r" of (?:\S+ ){0,3}(?:parameters|weights)\b")
IN_USE = re.compile(r"\bactiv|\b(?:per|each|every|single|given) token\b")
NOT_IN_USE = re.compile(r"\b(?:not|idle|unused|inactive|skip\w*)\b")
ACTIVE, TOTAL, PARAMETER = map(stem, ("active", "total", "parameter"))
RATE_WORDS = term_set("per each every")
MOST_INPUTS, ENOUGH_FOR_AN_INPUT, ENOUGH_FOR_A_PAIR, NEAR_THE_BEST = 20, 0.15, 0.33, 0.8


def results(figure: Quantity, text: str, a: float, b: float) -> Iterator[tuple[float, str]]:
    """What the wording could have made of two values, with the working."""
    x, y = show(a), show(b)
    if not b or (not figure.unit and (figure.admits(a) or figure.admits(b)) and not figure.spelled):
        return
    if figure.unit == "times":
        yield a / b, f"{x} / {y}"
    elif figure.unit == "percent":
        direction = direction_of(text, figure)
        is_change = direction and not re.search(r"\bto (?:\w+ )?$", text[: figure.start])
        if direction and is_change and (direction.is_merit or direction.sign * (a - b) > 0):
            yield abs(a - b) / b * 100, f"({x} - {y}) / {y}"
        if not is_change or text[figure.end :].startswith(" of"):
            yield a / b * 100, f"{x} / {y}"
    else:
        if SUM.search(text) and min(a, b) > figure.step:
            yield a + b, f"{x} + {y}"
        if a > b and (figure.unit == "points" or DIFFERENCE.search(text)):
            yield a - b, f"{x} - {y}"
        if RATE.search(text) and b != 1:
            yield a / b, f"{x} / {y}"
            yield a * b, f"{x} × {y}"


def asks_for_a_sum(text: str) -> bool:
    return bool(SUM.search(text) or DIFFERENCE.search(text))


def from_the_paragraph(binding: Binding) -> Check | None:
    """From figures already borne out in this sentence or the one before."""
    reading, figure = binding.reading, binding.figure
    values = dict.fromkeys(
        [*reading.established, *(value for earlier in reading.earlier[:1] for value in earlier.established)]
    )
    for a, b in permutations(list(values)[:8], 2):
        for value, working in results(figure, reading.text, a, b):
            if figure.admits(value):
                return supported(f"{working} gives {figure.text}.")
    return None


def from_the_sources(binding: Binding) -> Check | None:
    figure, sentence = binding.figure, binding.reading.sentence
    allowed = binding.assumed | {key for mention in sentence.models for key in mention.models}
    if direction_of(sentence.text, figure) or figure.unit == "times":
        allowed |= {OWN, PREDECESSOR} if len(allowed) < 2 else set()
    fits = [(binding.fit(fact.words), fact) for fact in binding.candidates if not fact.owner or fact.owner & allowed]
    fits = [(fit, fact) for fit, fact in fits if fit >= ENOUGH_FOR_AN_INPUT and not fact.figure.is_year]
    if binding.reading.is_bare:
        fits = [(fit, fact) for fit, fact in fits if _is_on_the_subject(binding, fact)]
    if figure.unit == "percent" and (found := _active_share(binding)):
        return found
    inputs = [
        fact for _, fact in sorted(fits, key=lambda entry: -entry[0] - 0.2 * (entry[1] in binding.cited))[:MOST_INPUTS]
    ]
    if figure.unit == "percent" and (found := _from_a_multiple(binding, inputs[:3])):
        return found
    pairs = [(_joint_fit(binding, a, b), a, b) for a, b in permutations(inputs, 2) if _belong_together(a, b, figure)]
    best = max((fit for fit, _, _ in pairs), default=0)
    stated = max((fit for fit, fact in fits if figure.unit and fact.figure.unit == figure.unit == "times"), default=0)
    objection = None
    for fit, a, b in sorted(pairs, key=lambda pair: -pair[0]):
        if fit < max(ENOUGH_FOR_A_PAIR, best * NEAR_THE_BEST, stated) and not (
            a in binding.cited and b in binding.cited
        ):
            continue
        for value, working in results(figure, sentence.text, a.figure.value, b.figure.value):
            if not figure.admits(value) or ("×" in working and not _multiply(binding, a, b)):
                continue
            if (
                not figure.unit
                and binding.reading.is_bare
                and "/" in working
                and (fit < best * 0.95 or not _divides(binding, a, b))
            ):
                continue
            if figure.unit in ("times", "percent") and is_reversed(sentence, figure, a, b):
                places = " and ".join(f"[{fact.evidence.id}] has {fact.figure.text}" for fact in (a, b))
                reason = f"It is the other way round: {places}."
                objection = contradicted(
                    reason, f"{show(b.figure.value / a.figure.value)} times", a.evidence.id, b.evidence.id
                )
            else:
                return supported(f"{working} gives {figure.text}.", a.evidence.id, b.evidence.id)
    return objection


def _is_on_the_subject(binding: Binding, fact: Fact) -> bool:
    """An input is of the stage and the benchmark that the sentence names."""
    sentence = binding.reading.sentence
    titles = [sentence.between(mention.start, mention.end) for mention in sentence.benchmarks]
    is_of_it = not titles or any(all(fact.words.get(term, 0) >= NEAR for term in title) for title in titles)
    return is_of_it and binding.accord(fact) != Accord.CONFLICT


def _active_share(binding: Binding) -> Check | None:
    """`a tenth of its weights run for each token`: the active parameters over all of them."""
    text = binding.reading.text
    if not OF_THE_WEIGHTS.match(text, binding.figure.end) or not IN_USE.search(text) or NOT_IN_USE.search(text):
        return None

    def counts(word: str, other: str) -> list[Fact]:
        facts = (f for f in binding.facts.described_by([word]) if f.counted == PARAMETER and f.owner & binding.assumed)
        return [fact for fact in facts if fact.words[word] >= max(BESIDE, fact.words.get(other, 0) + 0.1)]

    for part, whole in product(counts(ACTIVE, TOTAL), counts(TOTAL, ACTIVE)):
        a, b = part.figure.value, whole.figure.value
        if part.place == whole.place and part.owner == whole.owner and a < b and binding.figure.admits(100 * a / b):
            return supported(f"{show(a)} / {show(b)} gives {binding.figure.text}.", part.evidence.id, whole.evidence.id)
    return None


def _from_a_multiple(binding: Binding, inputs: list[Fact]) -> Check | None:
    """1.8 times as fast is 80% faster, and a quarter of the size is 75% smaller."""
    if not (direction := direction_of(binding.reading.text, binding.figure)):
        return None
    is_cut = direction.sign < 0 and direction.start >= binding.figure.end
    for fact in inputs:
        if fact.figure.unit == "times" and fact.figure.value > 1:
            changes = ((fact.figure.value - 1) * 100, (1 - 1 / fact.figure.value) * 100)
            if any(map(binding.figure.admits, changes)):
                return supported(
                    f"{binding.figure.text} follows from {fact.figure.text} in [{fact.evidence.id}].", fact.evidence.id
                )
        is_share = fact.figure.unit == "percent" and fact.sentence and SHARE.match(fact.sentence.text, fact.figure.end)
        if is_share and is_cut and binding.share(fact) >= 0.5 and binding.figure.admits(100 - fact.figure.value):
            return supported(f"100 - {show(fact.figure.value)} gives {binding.figure.text}.", fact.evidence.id)
    return None


def _multiply(binding: Binding, a: Fact, b: Fact) -> bool:
    """Two counts. Some `two` stands near almost any figure, so that takes a citation."""
    return bool(a.counted and b.counted) and not (binding.reading.is_bare and (a.figure.spelled or b.figure.spelled))


def _divides(binding: Binding, whole: Fact, parts: Fact) -> bool:
    """Whether the sentence names the divisor too: a word of it belongs to that figure and not to the other."""
    return any(
        parts.words.get(word, 0) >= BESIDE > whole.words.get(word, 0) + 0.2 for word in binding.near.keys() - RATE_WORDS
    )


def _joint_fit(binding: Binding, a: Fact, b: Fact) -> float:
    together = {word: max(a.words.get(word, 0), b.words.get(word, 0)) for word in binding.near}
    return 0.7 * binding.fit(together) + 0.3 * min(binding.fit(a.words), binding.fit(b.words))


def _belong_together(a: Fact, b: Fact, figure: Quantity) -> bool:
    if a.figure.value == b.figure.value or a.figure.unit != b.figure.unit:
        return False
    if a.evidence.kind == b.evidence.kind == "config":
        return a.place == b.place or a.evidence.locator == b.evidence.locator
    if a.counted and b.counted:
        return a.counted == b.counted or (a.place == b.place and not figure.unit)
    return a.place == b.place
