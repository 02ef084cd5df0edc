"""Which stage of training a piece of text is about: by its kind, its place in a sequence, and its own name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from assay.evidence.parser.words import VOCABULARY, term_set

KINDS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in VOCABULARY["stages"].items()}
PLACES = {"first": "1", "initial": "1", "second": "2", "third": "3", "fourth": "4", "final": "last", "last": "last"}
MODIFIER = r"(?!(?:the|this|that|a|an|of|in|its|each|every|and|for|with|during|to|at|by|via|through|our)\b)[\w-]+"
ORDINAL = re.compile(
    rf"\b({'|'.join(PLACES)})[ ,-]+(?:{MODIFIER} ){{0,3}}(?:stage|phase)\b|\b(?:stage|phase)[ -](\d)\b"
    rf"|\b({'|'.join(PLACES)}) of (?:\S+ ){{1,4}}(?:stages|phases)\b"
    r"|^\((\d)\) (?=.{{0,30}}stage)",
    re.IGNORECASE,
)
NAMED = re.compile(
    rf"(?:^|(?<=[\w’']s )|(?<=\bthe )|(?<=\bits )|(?<=\bthis )|(?<=\) ))((?:{MODIFIER} ){{1,3}}?)(?:stage|phase|RL)\b",
    re.IGNORECASE,
)
NOT_A_NAME = term_set(f"{' '.join(PLACES)} two three four five multi training main stage rl same next later whole")
# A stage that is only a landmark or a contrast is not the one spoken of.
ELSEWHERE = re.compile(
    r"\b(?:after|before|following|without|than|unlike|instead of|prior to)(?: the| any| its| completing)* $",
    re.IGNORECASE,
)
CLAUSE_BREAK = re.compile(r"[;:]|,(?!\d)|\b(?:and|but|while|whereas|then|followed by)\b")


class Accord(IntEnum):
    """How a place's stage stands to a claim's."""

    CONFLICT = 0
    UNSAID = 1
    RELATED = 2
    SAME = 3


@dataclass(frozen=True, slots=True)
class Stage:
    kinds: frozenset[str] = frozenset()
    """Paths, such as `post-training/rl`."""
    places: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.kinds or self.places or self.names)

    def __or__(self, other: "Stage") -> "Stage":
        return Stage(self.kinds | other.kinds, self.places | other.places, self.names | other.names)

    def within(self, wider: "Stage") -> "Stage":
        """What this leaves unsaid is taken from the text around it."""
        is_general = all(any(kind.startswith(f"{own}/") for kind in wider.kinds) for own in self.kinds)
        kinds = self.kinds | wider.kinds if is_general else self.kinds
        moves_on = self.places and wider.places and self.places != wider.places
        return Stage(kinds, self.places or wider.places, self.names if moves_on else self.names | wider.names)

    def accord(self, place: "Stage") -> Accord:
        """Of a claim's stage with a place's: the worst of what the claim states."""
        found = []
        if self.kinds:
            pairs = [(ours, theirs) for ours in self.kinds for theirs in place.kinds]
            found.append(max((_kinship(*pair) for pair in pairs), default=Accord.UNSAID))
        if self.places:
            is_open = not place.places or (
                "last" in self.places ^ place.places and "1" not in self.places | place.places
            )
            found.append(Accord.SAME if self.places & place.places else Accord.UNSAID if is_open else Accord.CONFLICT)
        if self.names and not (self.places & place.places):
            is_open = not place.names
            shared = self.names & place.names
            is_open = is_open and found[:1] != [Accord.RELATED]  # a part that goes by another name
            found.append(Accord.SAME if shared else Accord.UNSAID if is_open else Accord.CONFLICT)
        return min(found, default=Accord.UNSAID)


def _kinship(claimed: str, stated: str) -> Accord:
    if claimed == stated:
        return Accord.SAME
    if stated.startswith(f"{claimed}/"):
        return Accord.RELATED
    return Accord.UNSAID if claimed.startswith(f"{stated}/") else Accord.CONFLICT


def _mentions(text: str) -> Iterator[tuple[int, Stage]]:
    for kind, pattern in KINDS.items():
        yield from ((match.start(), Stage(kinds=frozenset({kind}))) for match in pattern.finditer(text))
    for match in ORDINAL.finditer(text):
        place = next(filter(None, match.groups())).lower()
        yield match.start(), Stage(places=frozenset({PLACES.get(place, place)}))
    for match in NAMED.finditer(text):
        name = re.split(r"['’]s ", match[1])[-1]
        for pattern in KINDS.values():
            name = pattern.sub(" ", name)
        if not any(pattern.search(match[1]) for kind, pattern in KINDS.items() if "/" in kind):
            yield match.start(), Stage(names=term_set(name) - NOT_A_NAME)


@lru_cache(maxsize=4096)
def _spoken_of(text: str) -> list[tuple[int, Stage]]:
    return [(at, stage) for at, stage in _mentions(text) if stage and not ELSEWHERE.search(text[max(0, at - 30) : at])]


def _joined(stages: Iterable[Stage]) -> Stage:
    whole = Stage()
    for stage in stages:
        whole |= stage
    # `pre-training's long-context phase` is the part, not the whole.
    kinds = frozenset(kind for kind in whole.kinds if not any(other.startswith(f"{kind}/") for other in whole.kinds))
    return Stage(kinds, whole.places, whole.names)


def stage_of(text: str) -> Stage:
    return _joined(stage for _, stage in _spoken_of(text))


def stage_at(text: str, position: int) -> Stage:
    """What the clause at a position says, else the nearest clause before it, else the rest of the sentence."""
    mentions = _spoken_of(text)
    if not mentions:
        return Stage()
    edges = [0, *(match.start() for match in CLAUSE_BREAK.finditer(text)), len(text)]
    clauses = [(low, high) for low, high in pairwise(edges) if low <= position]
    stage = Stage()
    for low, high in [*reversed(clauses), (0, len(text))]:
        stage = _filled(stage, _joined(each for at, each in mentions if low <= at < high))
    return stage


def _filled(stage: Stage, wider: Stage) -> Stage:
    return Stage(stage.kinds or wider.kinds, stage.places or wider.places, stage.names or wider.names)


def stage_of_section(context: str) -> Stage:
    """From a trail of headings, the innermost that says."""
    stage = Stage()
    for heading in reversed(context.split(" > ")):
        # In `Fine-tuning: a start for RL`, the second stage is only what the first is for.
        stage = _filled(stage, stage_of(heading.partition(" for ")[0]) or stage_of(heading))
    return stage


def without_stages(text: str) -> str:
    for pattern in (ORDINAL, NAMED, *KINDS.values()):
        text = pattern.sub(" ", text)
    return text
