"""Whether a sentence is copied, or nearly copied, from a source."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from assay.evidence.checker.models import OWN, Models
from assay.evidence.quantities import Quantity
from assay.evidence.strict.figures import names_all
from assay.evidence.strict.sources import Statement
from assay.evidence.strict.wording import FLIPPING, NEGATION, TELLING, Wording

FEWEST_PARTS = 2
LEAST_SHARE = 0.7
LONGEST_CUT = 3  # terms that a copy may drop between two that it keeps
Part = str | Quantity | Models


def is_a_copy(said: Wording, statement: Statement) -> bool:
    """Its terms, figures and models stand in the source's sentence in the same order, with nothing telling cut out."""
    source = statement.wording
    if not said.terms <= source.terms or (NEGATION in said.terms) != (NEGATION in source.terms):
        return False
    ours, theirs = _parts(said), _parts(source)
    if not names_all(statement, [models for models, _ in said.models]):
        return False
    # Makers write `we` or `the model` for their own, and a draft may write `it`.
    if said.models and not source.models:
        ours = ours[isinstance(ours[0], frozenset) :]
    elif not said.models and not (source.models[0][0] if source.models else statement.subject) & {OWN}:
        return False
    if said.figures and len(ours) < len(theirs) * LEAST_SHARE:
        return False  # the rest may say what the figure belongs to
    return len(ours) >= FEWEST_PARTS and any(_runs_through(ours, theirs[start:]) for start in range(len(theirs)))


def is_part_of(said: Wording, statement: Statement) -> bool:
    """With no figure and no word that can turn it round, it picks names from a short sentence on the same model."""
    source, names = statement.wording, [word for word in said.words if word.is_name]
    if (
        said.figures
        or not names
        or len(source.terms) < FEWEST_PARTS
        or (said.terms | source.terms) & FLIPPING - {"activ"}
        or len(said.models) > 1
    ):
        return False
    subject = said.models[0][0] if said.models else {OWN}
    is_about = statement.subject & subject and all(models & subject for models, _ in source.models)
    others = {word.term for word in source.words if word.is_name} - said.terms
    # Where the source has other names too, a plain word may belong to one of those, so it must stand by the same name.
    pairs = {frozenset([a.term, b.term]) for a, b in pairwise(source.words)}
    plain = [word for word in said.words if not word.is_name]
    is_tied = all(any({word.term, name.term} in pairs for name in names) for word in plain)
    return bool(is_about) and said.terms <= source.terms and (is_tied or not (others or len(names) > 1))


def resembles(said: Wording, other: Wording) -> bool:
    """It speaks of the same matter, whether or not it agrees."""
    shared = len(said.terms & other.terms)
    return shared > FEWEST_PARTS and shared >= len(said.terms) * 2 / 3


def _parts(wording: Wording) -> list[Part]:
    placed: list[tuple[float, Part]] = [(position, models) for models, position in wording.models]
    placed += [(position, figure) for figure, position in wording.figures.items()]
    placed += [(word.position, word.term) for word in wording.words]
    return [part for _, part in sorted(placed, key=lambda pair: pair[0])]


def _runs_through(ours: list[Part], theirs: list[Part]) -> bool:
    rest = iter(theirs)
    for number, part in enumerate(ours):
        cut = list(_until(part, rest))
        if cut[-1:] != [None] or len(cut) - 1 > (LONGEST_CUT if number else 0):
            return False
        if any(not isinstance(each, str) or each in TELLING for each in cut[:-1]):
            return False
    return True


def _until(part: Part, rest: Iterable[Part]) -> Iterator[Part | None]:
    """What stands before the part, then None if the part is found."""
    for other in rest:
        if isinstance(part, Quantity) and isinstance(other, Quantity):
            is_same = part.unit == other.unit and part.restates(other)
        else:
            is_same = part == other
        yield None if is_same else other
        if is_same:
            return
