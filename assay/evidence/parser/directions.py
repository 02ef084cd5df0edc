"""Which way a sentence says that something went."""

import re
from dataclasses import dataclass

from assay.evidence.parser.words import DIRECTIONS, WORD, stem
from assay.evidence.quantities import Quantity

NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|cannot|fails? to|without)\b|n't\b", re.IGNORECASE)
PASSIVE = re.compile(r"\b(?:is|are|was|were|gets?|being) (?:\w+ly )?$")
AGENT = re.compile(r"(?:ed|en) (?:only )?by \D")
PHRASAL_VERB = re.compile(r"(?:[a-z]-|\b(?:warm|add|mak|made|set|end)\w* )$")
# Here the word is part of a bound, a name or an idiom.
NO_DIRECTION = re.compile(
    r"(?:up|lead\w*|led|add\w*) (?:up )?to\b|(?:more|less|fewer) than (?:\$?\d|half|twice|a\b|double)|(?:above"
    r"|below|exceed\w*) \$?\d|leading\b|top\b|loss|edge\b"
    r"|(?:up|down)[-_]|DROP|Drop[a-z]|fall\w* (?:back|within|into|between)",
)
SIZES = ("smaller", "larger", "bigger", "greater")
CHANGE_IS = re.compile(r"\b(?:gain|lead|rise|improvement|drop|fall|decline)s? [^,;:]*\b(?:is|are|was|were) (?:\w+ )?$")
CLAUSE = re.compile(r"[;，；]|\b(?:but|while|whereas|though|although|yet|and)\b")


@dataclass(frozen=True, slots=True)
class Direction:
    word: str
    start: int
    end: int
    sign: int
    is_merit: bool
    """Better or worse, not higher or lower."""
    negated: bool

    def expects(self, *, lower_is_better: bool) -> int:
        """The sign of the subject's value less the other's."""
        return -self.sign if self.is_merit and lower_is_better else self.sign


def find_directions(text: str) -> list[Direction]:
    found = []
    for match in WORD.finditer(text):
        kind = DIRECTIONS.get(stem(match[0]))
        if not kind or NO_DIRECTION.match(text, match.start()) or _sizes_a_change(text, match):
            continue
        before = text[max(0, match.start() - 30) : match.start()]
        if match[0] in ("up", "down") and PHRASAL_VERB.search(before):
            continue
        is_merit, sign = kind in ("better", "worse"), 1 if kind in ("up", "better") else -1
        if is_merit and PASSIVE.search(before) and AGENT.match(text, match.end() - 2):
            sign = -sign
        negated = bool(NEGATION.search(CLAUSE.split(before)[-1]))
        found.append(Direction(match[0], *match.span(), sign, is_merit, negated))
    return found


def _sizes_a_change(text: str, word: re.Match[str]) -> bool:
    """In `the gain is smaller: 7 points`, it is still a gain."""
    return word[0] in SIZES and text.startswith(":", word.end()) and bool(CHANGE_IS.search(text, 0, word.start()))


def direction_of(text: str, figure: Quantity) -> Direction | None:
    """The word that says which way a difference goes: `a 3-point gain`, `3 points behind`, `falls by 3`."""
    directions = find_directions(text)
    following = next((d for d in directions if d.start >= figure.end), None)
    if following and re.fullmatch(r"\s?(?:(?!and|but|while|to|on|in)\w+ )?", text[figure.end : following.start]):
        return following
    preceding = [d for d in directions if d.end <= figure.start]
    is_cut_off = preceding and re.search(r";|\b(?:but|while|whereas)\b", text[preceding[-1].end : figure.start])
    return preceding[-1] if preceding and not is_cut_off else None
