"""Two sentences with the same words may pair them differently: who beats whom, and what is used for what."""

import re

from assay.evidence.parser.directions import find_directions
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.words import PLAIN, term_set
from assay.evidence.quantities import Quantity

CONTRAST = re.compile(r"; |,? (?:while|whereas|but) ")
CLAUSE = re.compile(rf"{CONTRAST.pattern}|,? and |, then ")
FRONTED = re.compile(r"(?:While|Whereas) ((?:[^,]+, [a-z][^,]*, )?[^,]+), (.+)")
PARTICIPLE = re.compile(r"(?:\w+ly |also |still )?\w+ing\b")
THAN = re.compile(r"(?<!rather )(?<!other )\bthan\b")
SIDE_END = re.compile(r"[;(]|, |\. ")


def is_mixed_up(claim: str, source: str) -> bool:
    """Whether one clause of the claim joins words that the source keeps on the two sides of a `while`."""
    clauses = [term_set(clause) - PLAIN for clause in CLAUSE.split(claim)]
    if fronted := FRONTED.fullmatch(source):
        source = f"{fronted[1]}, whereas {fronted[2]}"
    for cut in CONTRAST.finditer(source):
        left, right = term_set(source[: cut.start()]), term_set(source[cut.end() :])
        mixed = [clause for clause in clauses if clause & (left - right) and clause & (right - left)]
        # `A cuts cost while keeping speed` says both of A, so there it takes two clauses that have traded words.
        has_own_subject = "while" in cut[0] or "whereas" in cut[0]
        if len(mixed) > 1 or (mixed and has_own_subject and not PARTICIPLE.match(source, cut.end())):
            return True
    return False


def has_sides_swapped(claim: str, source: str) -> bool:
    """`narrow beats wide`, where the source has `wide beats narrow`."""
    for sign, subject, rival in _comparisons(claim):
        alike = [(theirs, other) for way, theirs, other in _comparisons(source) if way == sign]
        is_kept = any(rival & other for _, other in alike)
        if not is_kept and any(subject & other and rival & theirs for theirs, other in alike):
            return True
    return False


def has_models_swapped(claim: Sentence, ours: Quantity, source: Sentence, theirs: Quantity) -> bool:
    """Whether the model that the claim is about is the one after the source's `than`, and its rival is not."""
    here, there = THAN.search(claim.text, ours.end), THAN.search(source.text, theirs.end)
    if not here or not there:
        return False
    ways = [
        [direction.sign for direction in find_directions(part.text[figure.end : pivot.start()])]
        for part, figure, pivot in ((claim, ours, here), (source, theirs, there))
    ]
    rival, their_rival = (
        next((mention.models for mention in part.releases if mention.start > pivot.start()), frozenset())
        for part, pivot in ((claim, here), (source, there))
    )
    return ways[0] == ways[1] and bool(claim.owner(ours).models & their_rival) and not rival & their_rival


def _comparisons(text: str) -> list[tuple[int, frozenset[str], frozenset[str]]]:
    """Each comparison's direction, with the terms that only its subject has and those that only its rival has."""
    found = []
    for direction in find_directions(text):
        than = THAN.search(text, direction.end)
        if not direction.negated and (than or direction.is_merit):
            before = term_set(SIDE_END.split(text[: direction.start])[-1])
            after = term_set(SIDE_END.split(text[than.end() if than else direction.end :])[0])
            found.append((direction.sign, before - after, after - before))
    return found
