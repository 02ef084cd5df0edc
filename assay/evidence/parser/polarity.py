"""What a text denies, and which side of a comparison each of its names stands on."""

import re
from dataclasses import dataclass

from assay.evidence.parser.directions import CLAUSE, NEGATION, Direction, find_directions
from assay.evidence.parser.roles import has_sides_swapped, is_mixed_up
from assay.evidence.parser.words import find_terms, flatten, term_set

DENIED = re.compile(
    r"\b(?:without|w/o|(?:with|and|but) no|excluding) (?:(?:any|the|using|a|an) )*"
    r"(chain of thought|(?:(?!(?:on|in|at|for|the|it|its|and|is|to|of|by|than)\b)[\w@-]+ ?){1,2})",
    re.IGNORECASE,
)
GONE = r"(?:(?:left|taken) out|removed|omitted|dropped|excluded|skipped|ablated|disabled|(?:switched|turned) off)\b"
DOES_WITHOUT = re.compile(
    r"\b(?:avoid|omit|skip|eliminat|fore?go|abandon|exclud|lack)\w*|\b(?:instead of|rather than)\b|-free\b"
)
LEAVES_OUT = re.compile(r"\b(?:remov|drop|discard|free|un[a-z]+ed)")
NOT = re.compile(rf"(?!not only)(?:{NEGATION.pattern})|{DOES_WITHOUT.pattern}", re.IGNORECASE)
SCOPE_END = re.compile(rf"{CLAUSE.pattern}|[,.(]|\b(?:because|which|that|to (?:ensure|make))\b")
OBJECT_END = re.compile(rf"{SCOPE_END.pattern}|\b(?:in|to|from|for|of|with|used)\b")
ADDS = re.compile(r"(?<!not )\b(?:add|introduc|keep|kept|retain|adopt)(?:e?s|e|ed|ing)?\b")
REMOVES = re.compile(r"(?<!not )\b(?:remov|dropp?|discard|abandon)(?:e?s|e|ed|ing)?\b")
ORDER = re.compile(r"\b(before|prior to|after(?! every| each))((?: [\w-]+){1,4})", re.IGNORECASE)
SFT = re.compile(r"\bSFT\b|supervised fine-?tuning", re.IGNORECASE)
LEVEL = re.compile(r"\b(?:match\w*|equal\w*|comparable|on par|than|compared|relative to|versus|over)\b")
NAME = re.compile(r"\b[A-Za-z][a-z]*[A-Z\d][\w.-]*\w|(?<=[a-z,] )[A-Z][a-z]{2,}[\w-]*|^[A-Z][a-z]{2,}[\w-]*")


@dataclass(frozen=True, slots=True)
class Sides:
    subject: frozenset[str]
    rival: frozenset[str]
    sign: int
    """0 where the words give no direction, as in `matches`."""


def denied(text: str) -> frozenset[str]:
    """The terms of what a text says is left out: `without majority voting`."""
    spans = [match.span(1) for match in DENIED.finditer(text)]
    terms = find_terms(text) if spans else ()
    return frozenset(term.text for term in terms if any(start <= term.start < end for start, end in spans))


def without_denials(text: str) -> str:
    return DENIED.sub(" ", text)


def goes_against(claim: str, source: str, terms: frozenset[str], *, fewest_denied: int) -> bool:
    """Of two sentences with these terms in common: the opposite direction, or one denies what the other asserts."""
    if is_in_another_order(claim, source) or is_mixed_up(claim, source) or has_sides_swapped(claim, source):
        return True
    ours, theirs = find_directions(claim), find_directions(source)
    if len(ours) == 1 and theirs:
        if is_turned_round(claim, source):
            return True
        alike = [each for each in theirs if each.is_merit == ours[0].is_merit] or theirs
        if " than " not in claim and all(_way(each) != _way(ours[0]) for each in alike):
            return True
    we_deny, they_deny = negated(claim) & terms, negated(source) & terms
    if _undoes(claim, source, terms):
        return True
    if we_deny and they_deny:
        return we_deny.isdisjoint(they_deny)
    if we_deny:
        return we_deny <= term_set(source) and not (NOT.search(source) or LEAVES_OUT.search(source))
    return len(they_deny) >= fewest_denied and not (NOT.search(claim) or LEAVES_OUT.search(claim))


def is_in_another_order(claim: str, source: str) -> bool:
    """Whether one says `before` a thing and the other only `after` it."""
    ours, theirs = (
        {
            (term, match[1].lower() in ("before", "prior to"))
            for match in ORDER.finditer(text)
            for term in term_set(SFT.sub("fine-tuning", match[2]))
        }
        for text in (claim, source)
    )
    return not ours & theirs and any((term, not is_before) in theirs for term, is_before in ours)


def negated(text: str) -> frozenset[str]:
    return _terms_after(NOT, SCOPE_END, text)


def _terms_after(word: re.Pattern[str], end: re.Pattern[str], text: str) -> frozenset[str]:
    return term_set(" , ".join(end.split(text[match.end() :])[0] for match in word.finditer(text)))


def _undoes(claim: str, source: str, terms: frozenset[str]) -> bool:
    """Whether one adds what the other only removes."""
    we_add, they_add, we_remove, they_remove = (
        _terms_after(verb, OBJECT_END, text) for verb in (ADDS, REMOVES) for text in (claim, source)
    )
    return bool(terms & (we_add & (they_remove - they_add) | we_remove & (they_add - they_remove)))


def _way(direction: Direction) -> int:
    return -direction.sign if direction.negated else direction.sign


def is_turned_round(claim: str, source: str) -> bool:
    """Whether the claim says of A against B what the source says of B against A."""
    pairs = [(ours, theirs) for ours in _sides(claim) for theirs in _sides(source)]
    if any(ours.subject & theirs.subject and ours.rival & theirs.rival for ours, theirs in pairs):
        return False
    swapped = [(ours, theirs) for ours, theirs in pairs if ours.subject & theirs.rival and ours.rival & theirs.subject]
    return bool(swapped) and all(ours.sign * theirs.sign >= 0 for ours, theirs in swapped)


def _sides(text: str) -> list[Sides]:
    names = [(match.start(), flatten(match[0])) for match in NAME.finditer(text)]
    pivots = [(direction.start, direction.sign) for direction in find_directions(text)]
    pivots += [(match.start(), 0) for match in LEVEL.finditer(text)]
    found = []
    for position, sign in pivots:
        before = frozenset(name for start, name in names if start < position)
        after = frozenset(name for start, name in names if start > position)
        found.append(Sides(before - after, after - before, sign))
    return found
