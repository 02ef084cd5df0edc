"""What the paper says of a value in the code: the same, something else, or nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from assay.deepdive.code.defaults import Default
from assay.deepdive.paper import Paper
from assay.deepdive.words import coverage, prints, prose_stems, stems
from assay.documents.sentences import split_sentences
from assay.evidence.model import Evidence
from assay.evidence.quantities import find_quantities

MOST_OF_A_NAME = 0.45
"""Of its words, weighed by their rarity in the paper."""
RARE = 0.01
"""A smaller value is seldom in the training setup by chance, though the paper may call it by a Greek letter."""
NEAR = 60
"""Characters. A number further than this from a setting's words is about something else."""


@dataclass(frozen=True)
class Mention:
    """A sentence or a table's row that may give a setting another value. Only a reader can tell whether it does."""

    evidence: str
    text: str


def stating(paper: Paper, default: Default) -> list[Evidence]:
    """The parts in which one sentence or table row has both the setting's words and its value."""
    wanted = {stem: paper.rarity[stem] for stem in stems(default.name) if stem in paper.rarity}

    def gives(text: str) -> bool:
        present = set(prose_stems(text))
        if default.number is None:
            return len(wanted) == len(set(stems(default.name))) and present >= {*wanted, *stems(default.choice)}
        enough = 0.2 if default.number >= 100 else 0.5  # a large number is seldom there by chance
        return coverage(wanted, present) >= enough and prints(text, default.number)

    likely = (item for item in paper.parts if wanted.keys() & paper.stems[item.id].keys())
    found = [item for item in likely if any(map(gives, statements(item)))]
    if not found and default.number and 0 < default.number < RARE:
        return [item for item in paper.setup if prints(item.text, default.number)]
    return found


def other_value(paper: Paper, default: Default) -> Mention | None:
    """Where the paper has a setting's words beside another value. In its training setup, most of them will do."""
    words, setup = set(stems(default.name)), {item.id for item in paper.setup}
    wanted = {stem: paper.rarity[stem] for stem in words if stem in paper.rarity}
    found: list[tuple[float, bool, Mention]] = []
    for item in (item for item in paper.parts if words & paper.stems[item.id].keys()):
        for text in statements(item):
            if default.number is not None:
                stretches = list(_beside_numbers(text, default.number))
            else:
                stretches = [text] if default.choice and item.id in setup else []
            shared = max((words & set(prose_stems(stretch)) for stretch in stretches), key=len, default=set())
            is_most = len(shared) >= len(words) / 2 and coverage(wanted, shared) >= MOST_OF_A_NAME
            if shared == words or (is_most and item.id in setup and default.number is not None):
                found.append((len(shared), item.id in setup, Mention(item.id, text)))
    return max(found, key=lambda entry: entry[:2])[2] if found else None


def gives_a_number_like(text: str, value: float) -> bool:
    return any(_beside_numbers(text, value))


def sentences_in(items: Iterable[Evidence]) -> Iterator[Mention]:
    return (Mention(item.id, text) for item in items for text in statements(item))


@cache
def statements(item: Evidence) -> list[str]:
    return item.text.splitlines() if item.kind in ("table", "code") else split_sentences(item.text)


def _beside_numbers(text: str, like: float) -> Iterator[str]:
    """The words around each number that could stand for `like`: a count for a count, a fraction for a fraction."""
    for found in find_quantities(text):
        is_count = found.value % 1 == 0 and not found.unit
        fits = is_count if like > 1 and like % 1 == 0 else like in (0, 1) or not is_count
        if fits and not found.is_year and not found.spelled:
            yield text[max(0, found.start - NEAR) : found.end + NEAR]
