"""The verdict on a bound figure: it stands only if no other value of the same kind fits clearly better."""

import re

from assay.evidence.model import Check
from assay.evidence.parser.facts import PASSAGE, Fact
from assay.evidence.parser.figures import BESIDE, ENOUGH_FOR_A_LOOSE_MATCH, NEAR, RARE, Binding, Fit
from assay.evidence.parser.reading import contradicted, excerpt, supported, unsupported, where
from assay.evidence.parser.sentence import PART_OF, Weights, figure_term
from assay.evidence.quantities import Quantity

ENOUGH_TO_CONTRADICT = 0.5
"""The share of the claim's words that a rival must have."""
# How much better another value must fit: little where the two stand side by side, more across the dossier.
LEAD_OF_A_NEIGHBOUR, LEAD_OF_A_STRANGER, LEAD_OVER_A_CITATION = 0.025, 0.1, 0.04
DIFFERS = re.compile(r" (?:more|fewer|less|extra|additional)\b")


def check_figure(binding: Binding) -> Check:
    match, rivals = binding.match, binding.rivals
    if match:
        better = next((rival for rival in rivals if _outranks(binding, rival, match)), _named_cell(binding, match))
        if not better:
            return supported(f"{binding.figure.text} is in {where(match.fact.evidence)}.", match.fact.evidence.id)
        is_plausible = match.fact in binding.is_cited or (
            match.share >= ENOUGH_FOR_A_LOOSE_MATCH and better.fact.sentence
        )
        is_doubted_from_afar = is_plausible and not _same_part(better.fact, match.fact)
        is_clear = better.share > match.share * 1.4 and not is_doubted_from_afar
        if match.fact in binding.is_cited and _is_given_too(binding, better.fact):
            is_clear = is_clear and better.fact.sentence is not None
        elsewhere = f"{binding.figure.text} is said of something else in {where(match.fact.evidence)}"
        return _objection(binding, better, elsewhere, clear=is_clear)
    whose = f" for {binding.lexicon.roster.name(binding.named)}" if len(binding.named) == 1 else ""
    missing = f"No source gives {binding.figure.text}{whose} in this sense"
    if rivals:
        return _objection(binding, rivals[0], missing, clear=not any(map(binding.ownership, binding.held)))
    return unsupported(f"{missing}; cite the place, give a formula, or drop the figure.")


def _named_cell(binding: Binding, match: Fit) -> Fit | None:
    """Another cell of the match's table whose headers have all of the claim's words that its own do, and more."""
    if match.fact.evidence.kind != "cell" or not binding.reading.is_bare:
        return None

    def named(fact: Fact) -> set[str]:
        return {word for word in binding.near if fact.words.get(word) == 1 and binding.lexicon.rarity(word) >= RARE}

    ours = named(match.fact)
    cells = [f for f in binding.facts.cited([match.fact.place]) if f.evidence.kind == "cell" and binding.ownership(f)]
    others = [f for f in cells if named(f) > ours and f.figure.unit == match.fact.figure.unit]
    is_also_there = any(binding.figure.restates(fact.figure) for fact in others)
    return Fit(others[0], match.share) if others and not is_also_there else None


def _objection(binding: Binding, rival: Fit, lead: str, *, clear: bool) -> Check:
    fact = rival.fact
    quoted = excerpt(fact.sentence.text, fact.figure.start) if fact.sentence else excerpt(fact.evidence.text)
    reason = f"{lead}; {where(fact.evidence)} has {fact.figure.text}: {quoted}"
    # A figure that the writer may have worked out is not refuted by a printed one: a formula could still rescue it.
    is_derived = binding.figure.unit in ("percent", "times", "points", "bytes") and not binding.match
    is_derived = is_derived or (not binding.match and bool(DIFFERS.match(binding.reading.text, binding.figure.end)))
    # Nor is one that may be a part of what the rival counts, or that is said in passing.
    is_narrower = any(
        binding.near[word] >= BESIDE and word not in fact.words
        for word in binding.reading.sentence.phrase(binding.figure)
    )
    is_in_passing = binding.figure.spelled and binding.figure.value <= 2
    if clear and rival.share >= ENOUGH_TO_CONTRADICT and not (is_derived or is_narrower or is_in_passing):
        return contradicted(reason, fact.figure.text, fact.evidence.id)
    return unsupported(reason, fact.evidence.id)


def _outranks(binding: Binding, rival: Fit, match: Fit) -> bool:
    """Judged on the words that tell the two places apart."""
    theirs, ours = rival.fact, match.fact
    small, large = sorted(abs(fact.figure.value) for fact in (theirs, ours))
    is_the_whole = re.search(r"% of (?:the|its|all) $", binding.reading.text[: binding.figure.start])
    if large > small * 1e4 or (is_the_whole and ours in binding.is_cited):
        return False
    if ours in binding.is_cited and not ours.sentence and not _is_pointed_to(binding, theirs, ours):
        return False
    if theirs.evidence.kind == "computed" and ours.sentence and large < small * 1.1 and binding.figure.hedge:
        return False  # the makers' count and ours differ a little
    in_one_sentence = theirs.sentence is not None and theirs.sentence is ours.sentence
    if in_one_sentence and _names_the_rival(binding, theirs, ours):
        return True
    if _is_spoken_for(binding, theirs) or (in_one_sentence and _names_the_rival(binding, ours, theirs)):
        return False
    words = binding.words_of(ours) if theirs.place == ours.place else binding.pooled(match)
    if binding.accord(theirs) < binding.accord(ours):
        return False
    if binding.reading.is_bare and _casts_doubt(binding, rival, match, words):
        return True
    lead = rival.share - binding.fit(words) * binding.ownership(ours)
    against = binding.fit({word: max(0, weight - theirs.words.get(word, 0)) for word, weight in ours.words.items()})
    is_neighbour, is_parallel = _same_part(theirs, ours), _measure_the_same(binding, theirs, ours)
    if in_one_sentence and (is_parallel or theirs.figure.unit):
        needed = LEAD_OF_A_NEIGHBOUR
    elif is_parallel and is_neighbour:
        needed = 0 if _has_the_telling_word(binding, theirs.words, words) else LEAD_OF_A_NEIGHBOUR + against / 2
    else:
        needed = LEAD_OF_A_STRANGER * (1 if is_parallel else 1.8) + against
    if ours in binding.is_cited:
        needed += LEAD_OVER_A_CITATION * (1 if is_neighbour else 3)
    return lead > needed


def _is_pointed_to(binding: Binding, theirs: Fact, ours: Fact) -> bool:
    """Whether the claim has a word for the rival, against a cited cell, key or header, that no other figure takes."""
    if ours.evidence.kind == "table" and theirs.evidence.kind == "cell":
        # A header's figure is a condition of the cells, and holds where the claim's other figures stand under it.
        return not any(figure_term(ours.figure) in fact.words for fact in _given_beside(binding, theirs))
    sentence = binding.reading.sentence

    def is_taken(word: str) -> bool:
        return any(
            sentence.around(other).get(word, 0) >= binding.near[word] + 0.1
            and any(other.restates(f.figure) and f.words.get(word, 0) >= NEAR for f in _given_beside(binding, theirs))
            for other in sentence.figures
        )

    is_named = ours.evidence.kind == "config" and any(
        weight >= BESIDE and ours.words.get(word) == 1 for word, weight in binding.near.items()
    )
    words = [word for word, weight in binding.near.items() if weight >= NEAR or not is_named]
    return any(theirs.words.get(word, 0) >= ours.words.get(word, 0) + 0.25 and not is_taken(word) for word in words)


def _given_beside(binding: Binding, like: Fact) -> list[Fact]:
    """The cited places of the same kind that print the claim's other figures."""
    others = [figure for figure in binding.reading.sentence.figures if figure != binding.figure]
    alike = (fact for fact in binding.cited if fact.evidence.kind == like.evidence.kind)
    return [
        fact for fact in alike if any(f.restates(fact.figure) or f.text.split()[0] == fact.figure.text for f in others)
    ]


def _is_given_too(binding: Binding, fact: Fact) -> bool:
    return any(figure.restates(fact.figure) for figure in binding.reading.sentence.figures)


def _casts_doubt(binding: Binding, rival: Fit, match: Fit, words: Weights) -> bool:
    """Without a citation, a rival need not fit better: only about as well, and with something the match lacks."""
    theirs, ours = rival.fact, match.fact
    if not _measure_the_same(binding, theirs, ours) and not (theirs.figure.unit or theirs.counted):
        return False
    accord = max(binding.accord(fit.fact) for fit in binding.same_value if binding.is_enough(fit))
    if binding.accord(theirs) > accord or binding.ownership(theirs) > binding.ownership(ours):
        return rival.share >= 0.8 * match.share
    has_more = any(theirs.words.get(word, 0) >= 0.7 and words.get(word, 0) <= PASSAGE for word in binding.near)
    if has_more and rival.share >= match.share and _same_part(theirs, ours):
        return True
    is_configured = any(fit.fact.evidence.kind == "config" for fit in binding.same_value)
    if theirs.evidence.kind == "config" and not is_configured and rival.share >= match.share:
        return True
    return rival.share >= 0.9 * match.share and any(
        weight >= NEAR
        and binding.lexicon.rarity(word) >= RARE
        and theirs.words.get(word, 0) >= 0.7
        and word not in words
        for word, weight in binding.near.items()
    )


def _measure_the_same(binding: Binding, first: Fact, second: Fact) -> bool:
    if first.counted and first.counted == second.counted and _same_part(first, second):
        return True
    close = NEAR if first.place == second.place else BESIDE
    return any(min(w, first.words.get(word, 0), second.words.get(word, 0)) >= close for word, w in binding.near.items())


def _has_the_telling_word(binding: Binding, theirs: Weights, ours: Weights) -> bool:
    """Whether a word close to the claim's figure belongs to the rival alone, and none to the match alone."""
    leans = [(weight, theirs.get(word, 0) - ours.get(word, 0)) for word, weight in binding.near.items()]
    return any(weight >= 0.7 and lean >= 0.4 for weight, lean in leans) and all(lean > -0.25 for _, lean in leans)


def _names_the_rival(binding: Binding, theirs: Fact, ours: Fact) -> bool:
    """`3 dense layers`, where the source has `3 sparse layers and 1 dense layer`."""
    claimed = set(binding.reading.sentence.phrase(binding.figure))
    a, b = (set(fact.sentence.phrase(fact.figure)) if fact.sentence else set() for fact in (theirs, ours))
    return bool(claimed & (a - b) and b - a and not claimed & (b - a)) and theirs.counted == ours.counted


def _is_spoken_for(binding: Binding, fact: Fact) -> bool:
    """Whether another figure of the sentence has that value, and the better claim to it."""

    def nearness(figure: Quantity) -> float:
        return sum(w**2 * fact.words.get(word, 0) for word, w in binding.reading.sentence.around(figure).items())

    others = (
        other
        for other in binding.reading.sentence.figures
        if other.restates(fact.figure) or fact.figure.text.startswith(f"{other.text} ")
    )
    text = binding.reading.text
    return any(
        PART_OF.fullmatch(text, other.end, max(other.end, binding.figure.start))  # `8 of 256` share all their words
        or nearness(other) >= 0.8 * nearness(binding.figure)
        for other in others
    )


def _same_part(first: Fact, second: Fact) -> bool:
    """In one section, table or config."""
    a, b = first.evidence, second.evidence
    return first.place == second.place or (bool(a.source) and a.source == b.source and a.context == b.context)
