"""A release of the family that the makers' tables print between the predecessor and this model."""

from dataclasses import dataclass

from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.scores import parse_model, same_model, table_of


@dataclass(frozen=True)
class Version:
    """`Acme-V2.5-Mini-0905` is of the series `v`, numbered (2, 5), in the edition `mini`, and dated."""

    series: str
    number: tuple[int, ...]
    edition: tuple[str, ...]
    size: tuple[str, ...]
    dated: bool


def interim_scores(dossier: Dossier, published: list[Score]) -> list[Score]:
    """The scores of the latest such release, from the tables that also score this model."""
    new, old = _version(dossier.model_id or ""), _version(dossier.predecessor_id or "")
    if new is None or old is None:
        return []
    tables = {table_of(score) for score in published if score.whose == "own"}
    siblings = [score for score in published if score.whose == "sibling" and table_of(score) in tables]
    between = {s.model: v.number for s in siblings if (v := _version(s.model)) and _is_between(old, v, new)}
    latest = max(between, key=between.__getitem__, default=None)
    return [score for score in siblings if latest and same_model(score.model, latest)]


def _version(printed: str) -> Version | None:
    name = parse_model(printed)
    words = name.words[:-1] if name.stamp else name.words
    at = next((index for index, word in enumerate(words) if word.replace(".", "").isdecimal()), 0)
    if not at or name.remarks:
        return None
    number = tuple(map(int, words[at].split(".")))
    return Version(words[at - 1], number, words[at + 1 :], name.sizes[:1], bool(name.stamp))


def _is_between(old: Version, other: Version, new: Version) -> bool:
    """Another size or edition is no step on this model's line. A dated snapshot follows the undated release."""
    in_line = old.series == other.series == new.series and other.edition in (old.edition, new.edition)
    later = other.number > old.number or (other.number == old.number and other.dated and not old.dated)
    return in_line and other.size in (old.size, new.size) and later and other.number < new.number
