"""What the reader's marks change: a concept's route and length, and which kinds of passage are trimmed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from assay.render.annotations import Annotation
from assay.xray.reader.profile import Profile

PassageKind = Literal["story", "intuition", "math", "evidence", "practice"]
ROUTES = {
    "first principles": "from the problem to the idea",
    "numbers": "start from one tiny concrete case, follow it by hand, and only then generalise",
    "analogy": "build one everyday analogy, map each of its parts to the mechanism, and say where it breaks",
    "picture": "lead with a step-through figure, and let the text walk through it",
    "code": "describe the few lines of code that do it, and the shape of each tensor on the way",
}
USUAL_ROUTE = next(iter(ROUTES))
REPEATED = 2
BACKGROUNDS = {
    "school": "The reader knows school maths: explain vectors, matrices and gradients where they come up.",
    "university": "The reader knows linear algebra and calculus.",
    "research": "The reader reads proofs with ease: skip textbook maths.",
    "none": "The reader has never trained a model.",
    "user": "The reader has trained and fine-tuned models with libraries.",
    "builder": "The reader builds training and serving systems: skip the basics of practice.",
}


@dataclass(frozen=True)
class Adaptation:
    background: str = ""
    known: tuple[str, ...] = ()
    lost: tuple[Annotation, ...] = ()
    """Oldest first."""
    trimmed: tuple[str, ...] = ()

    @property
    def concepts(self) -> list[str]:
        return list(dict.fromkeys([*self.known, *(mark.concept for mark in self.lost)]))

    def knows(self, concept: str) -> bool:
        return same_concept(concept) in map(same_concept, self.known)

    def losses(self, concept: str) -> list[Annotation]:
        return [mark for mark in self.lost if same_concept(mark.concept) == same_concept(concept)]


def adaptation_for(profile: Profile, marks: Sequence[Annotation]) -> Adaptation:
    """Of `lost` and `got it` on one concept, the later counts."""
    latest = {same_concept(mark.concept): mark for mark in marks if mark.concept and mark.kind != "too long"}
    known = {name: mark.concept for name, mark in latest.items() if mark.kind == "got it"}
    long = Counter(mark.passage for mark in marks if mark.kind == "too long")
    return Adaptation(
        background=" ".join(BACKGROUNDS[answer] for answer in (profile.maths, profile.practice) if answer),
        known=tuple(known.values()),
        lost=tuple(m for m in marks if m.kind == "lost" and m.concept and same_concept(m.concept) not in known),
        trimmed=tuple(kind for kind in get_args(PassageKind) if long[kind] >= REPEATED),
    )


def next_route(losses: Sequence[Annotation]) -> str:
    """A route that has not lost this reader, or else the one that did so longest ago."""
    failed = {mark.route or USUAL_ROUTE: number for number, mark in enumerate(losses)}
    return min(ROUTES, key=lambda route: failed.get(route, -1))


def same_concept(name: str) -> str:
    """Case, hyphens and plurals do not make another concept."""
    return " ".join(word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.casefold()))
