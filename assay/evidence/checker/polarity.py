"""What a text denies, and which side of a comparison each of its names stands on."""

import re
from dataclasses import dataclass

from assay.evidence.checker.directions import CLAUSE, NEGATION, Direction, find_directions
from assay.evidence.checker.words import flatten, term_set

DENIED = re.compile(
    r"\b(?:without|w/o|with no|excluding) (?:(?:any|the|using|a|an) )*"
    r"((?:(?!(?:on|in|at|for|the|it|its|and|is|to|of|by|than)\b)[\w@-]+ ?){1,2})",
    re.IGNORECASE,
)
DOES_WITHOUT = re.compile(
    r"\b(?:avoid|omit|skip|eliminat|fore?go|abandon|exclud|lack)\w*|\b(?:instead of|rather than)\b|-free\b"
)
LEAVES_OUT = re.compile(r"\b(?:remov|drop|discard|free|un[a-z]+ed)")
NOT = re.compile(rf"(?!not only)(?:{NEGATION.pattern})|{DOES_WITHOUT.pattern}", re.IGNORECASE)
SCOPE_END = re.compile(rf"{CLAUSE.pattern}|[,.(]|\b(?:because|which|that|to (?:ensure|make))\b")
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
    return term_set(" , ".join(DENIED.findall(text)))


def without_denials(text: str) -> str:
    return DENIED.sub(" ", text)


def goes_against(claim: str, source: str, terms: frozenset[str], *, fewest_denied: int) -> bool:
    """Of two sentences with these terms in common: the opposite direction, or one denies what the other asserts."""
    ours, theirs = find_directions(claim), find_directions(source)
    if len(ours) == 1 and theirs:
        if is_turned_round(claim, source):
            return True
        alike = [each for each in theirs if each.is_merit == ours[0].is_merit] or theirs
        if " than " not in claim and all(_way(each) != _way(ours[0]) for each in alike):
            return True
    we_deny, they_deny = _negated(claim) & terms, _negated(source) & terms
    if we_deny and they_deny:
        return we_deny.isdisjoint(they_deny)
    if we_deny:
        return we_deny <= term_set(source) and not (NOT.search(source) or LEAVES_OUT.search(source))
    return len(they_deny) >= fewest_denied and not (NOT.search(claim) or LEAVES_OUT.search(claim))


def _negated(text: str) -> frozenset[str]:
    return term_set(" , ".join(SCOPE_END.split(text[match.end() :])[0] for match in NOT.finditer(text)))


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
