"""Two scores side by side, as in `trails X, 71.5 to 75.7`, held against the row that the sentence cites."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from assay.evidence.parser.comparisons import CONTRAST
from assay.evidence.parser.directions import Direction, find_directions
from assay.evidence.parser.models import OWN, PREDECESSOR, ModelMention, Models
from assay.evidence.parser.reading import Reading
from assay.evidence.parser.scorebook import Pair
from assay.evidence.quantities import Quantity
from assay.evidence.scores import lower_is_better

LINK = re.compile(r" to |(?: of [a-z]+)?,? (?:against|versus|vs\.?) ")
NAMES_ITS_OWNER = re.compile(r" (?:for|of|by|from|in|with) (?:the )?(?:[a-z-]+ )?| ?\(")


@dataclass(frozen=True)
class Sides:
    first: Quantity
    second: Quantity
    subject: Models
    rival: Models
    """Empty if it is not named."""
    direction: Direction | None
    is_change: bool
    """`from 20.7 to 26.8`, where the subject has the second figure."""

    def oriented(self, pair: Pair) -> Pair | None:
        """The scores of the two figures, the subject's first, if they are the two sides' in the sentence's order."""
        ours, theirs = pair[::-1] if self.is_change else pair
        if self.is_change:  # between a release and its predecessor, neither end is open
            is_ablation = not {ours.model, theirs.model} & {OWN, PREDECESSOR}
            return (ours, theirs) if is_ablation and ours.model in self.subject | self.rival else None
        is_rival = theirs.model in self.rival if self.rival else theirs.model not in self.subject
        return (ours, theirs) if ours.model in self.subject and is_rival and ours.model != theirs.model else None

    def is_borne_out(self, pair: Pair) -> bool:
        """Whether the subject's score stands to the other as the sentence says."""
        ours, theirs = (entry.score for entry in pair)
        expected = self.direction.expects(lower_is_better=lower_is_better(ours)) if self.direction else 0
        return expected * (ours.value - theirs.value) >= 0


def find_sides(
    figure: Quantity, peers: Sequence[Quantity], reading: Reading, mentions: Sequence[ModelMention]
) -> Sides | None:
    text = reading.text
    subject: Models = reading.topic
    rival: Models = frozenset()
    start = 0
    for first, second in pairwise(peers):
        if not LINK.fullmatch(text, first.end, second.start):
            continue
        directions = [d for d in find_directions(text) if d.end <= first.start and not text[: d.start].endswith("the ")]
        named = list({m.models: m for m in mentions if start <= m.start < first.start}.values())[-2:]
        if len(named) == 2:
            subject, rival = (mention.models for mention in sorted(named, key=lambda mention: mention.governed))
        elif named:
            verb = next((d for d in directions if start <= d.start), None)
            is_object = named[0].governed or (verb and not start and verb.end <= named[0].start)
            if is_object or (rival and not verb):  # `beats X on A, 2 to 1, and Y on B, 4 to 3`
                rival = named[0].models
            else:
                subject, rival = named[0].models, frozenset()
        start = second.end
        if figure not in (first, second):
            continue
        following = (m for m in mentions if m.start >= second.end)
        owner = next((m for m in following if NAMES_ITS_OWNER.fullmatch(text, second.end, m.start)), None)
        is_change = text[: first.start].endswith("from ")
        direction = directions[-1] if directions else None
        if direction and (
            direction.negated
            or not (direction.is_merit or is_change)
            or CONTRAST.search(text, direction.end, first.start)
        ):
            direction = None
        return Sides(first, second, subject, owner.models if owner else rival, direction, is_change)
    return None
