"""Ranks the repos that could be a release's predecessor. Each rule gives points, and words for the reader."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from assay.release.lineage.kinship import (
    Member,
    days_between,
    order,
    related,
    share_special_task,
    size_gap,
    tasks_conflict,
)
from assay.release.lineage.mentions import Mention, Mentions
from assay.release.lineage.model import Candidate, Relation
from assay.sources.model_names import tier_distance

# For the generation just before the release, the one before that, and so on. Skipping a release makes old things
# look new, but a much larger gap in size is worse still.
RECENCY = (4.0, 2.0, 1.0)
# Sizes whose ratio has a logarithm below these are about the same, and within one class.
SAME_SIZE, SIZE_CLASS = 0.3, 0.7
_MENTIONS: dict[Mention, tuple[float, str]] = {
    "succeeds": (3.5, "is named by the makers as the model that this one follows"),
    "derives": (2.0, "belongs to the generation that the makers say this one was built from"),
    "compares": (1.0, "belongs to a generation that the makers compare against in their tables"),
    "names": (0.5, "belongs to a generation that the makers mention"),
}

Point = tuple[float, str]


@dataclass(frozen=True)
class Pairing:
    release: Member
    other: Member
    mention: Mention | None
    steps_back: int
    """How many later generations of its line also precede the release."""


def rank(release: Member, others: Sequence[Member], mentions: Mentions) -> list[Candidate]:
    """Best first, leaving out whatever cannot be the predecessor."""
    eligible = [other for other in others if _eligible(release, other, mentions)]
    candidates = []
    for other in eligible:
        later = {o.generation for o in eligible if o.line == other.line and _supersedes(o, other)}
        mention = "succeeds" if _adopted(release, other, mentions) else mentions.of(other.repo.id)
        points = [point for rule in _RULES for point in rule(Pairing(release, other, mention, len(later)))]
        candidates.append(
            Candidate(
                id=other.repo.id,
                created=other.repo.created,
                points=round(sum(value for value, _ in points), 2),
                relation=_relation(release, other, mention),
                reasons=[words for value, words in points if words and value >= 0],
                doubts=[words for value, words in points if words and value < 0],
            )
        )
    return sorted(candidates, key=lambda candidate: (-candidate.points, len(candidate.id), candidate.id))


def continues(release: Member, name_words: Sequence[str]) -> bool:
    """Whether a name holds an earlier version of the release's family, as `foo-Acme2` does for `Acme3`."""
    versions = [after for word, after in pairwise(name_words) if word == release.name.family]
    return any(
        all(part.isdecimal() for part in version.split("."))
        and tuple(map(int, version.split("."))) < release.name.version
        for version in versions
    )


def _relation(release: Member, other: Member, mention: Mention | None) -> Relation:
    if _points_here(other, release) or (_same_purpose(release, other) and _same_line(release, other)):
        return "predecessor"
    if _is_base(other, release):
        return "base"
    return "predecessor" if mention == "succeeds" and _same_purpose(release, other) else "relative"


def _same_purpose(release: Member, other: Member) -> bool:
    ours, theirs = release.name.specialities, other.name.specialities
    return not tasks_conflict(other, release) and (ours == theirs or share_special_task(other, release))


def _same_line(release: Member, other: Member) -> bool:
    """Under the same name, or under a changed one whose versions count on. A fine-tune borrows its base's name."""
    ours, theirs = release.name, other.name
    if other.repo.organisation != release.repo.organisation and _is_base(other, release):
        return False
    renamed = related(other, release) and bool(theirs.version) and theirs.version < ours.version
    return continues(release, theirs.words) or (
        ours.series == theirs.series and (ours.family == theirs.family or renamed)
    )


def _supersedes(newer: Member, older: Member) -> bool:
    """Date stamps such as `0905` do not sort across a new year, so within a version the dates decide."""
    age = days_between(older.repo.created, newer.repo.created)
    if newer.generation[:2] == older.generation[:2] and age is not None:
        return newer.generation != older.generation and age > 0 and (size_gap(newer, older) or 0) < SIZE_CLASS
    return newer.generation > older.generation


def _adopted(release: Member, other: Member, mentions: Mentions) -> bool:
    is_foreign = other.repo.organisation != release.repo.organisation
    return is_foreign and mentions.calls_predecessor(other.repo.name)


def _points_here(other: Member, release: Member) -> bool:
    return (other.repo.new_version or "").lower() == release.repo.id.lower()


def _is_base(other: Member, release: Member) -> bool:
    return other.repo.id.lower() in map(str.lower, release.repo.base_model)


def _eligible(release: Member, other: Member, mentions: Mentions) -> bool:
    if other.repo.id.lower() == release.repo.id.lower() or not other.is_release:
        return False
    if _points_here(other, release):
        return True
    when = order(other, release)
    if _is_base(other, release) and (other.repo.organisation != release.repo.organisation or when != "sibling"):
        return not release.repo.is_copy
    if when in ("sibling", "later") or tasks_conflict(other, release):
        return False
    if mentions.of(other.repo.id) == "succeeds" or _adopted(release, other, mentions):
        return True
    if other.name.specialities - release.name.specialities and not share_special_task(other, release):
        return mentions.of(other.repo.id) == "derives"
    if not _same_purpose(release, other) and mentions.of(other.repo.id) is None:
        return False  # it shares only its makers' name
    if related(other, release) and other.repo.organisation == release.repo.organisation:
        return when == "earlier"
    return mentions.of(other.repo.id) is not None and (
        continues(release, other.name.words) or (related(other, release) and when == "earlier")
    )


def _family(pair: Pairing) -> Iterator[Point]:
    ours, theirs = pair.release.name, pair.other.name
    is_foreign = pair.other.repo.organisation != pair.release.repo.organisation
    if ours.family == theirs.family and ours.series == theirs.series:
        yield 6, "is an earlier release of the same family"
    elif is_foreign and continues(pair.release, theirs.words):
        yield 2, "carries an earlier version of the family's name"
    elif related(pair.release, pair.other):
        is_offshoot = len(theirs.family) > len(ours.family)
        yield 2.5 if is_offshoot else 3.5, "is an earlier release of a closely related line"
    if is_foreign:
        yield -1, "is published by another organisation"


def _recency(pair: Pairing) -> Iterator[Point]:
    if pair.steps_back == 0:
        is_kin = related(pair.release, pair.other)
        yield RECENCY[0], "is the last generation of its line before this release" if is_kin else ""
    else:
        yield RECENCY[pair.steps_back] if pair.steps_back < len(RECENCY) else 0, ""
        yield -0.01, "is not the latest generation of its line"
    age = days_between(pair.other.repo.created, pair.release.repo.created)
    yield -0.5 if age is None else -min(max(age, 0) / 365, 2), ""


def _purpose(pair: Pairing) -> Iterator[Point]:
    ours, theirs = pair.release.name.specialities, pair.other.name.specialities
    if tasks_conflict(pair.release, pair.other):
        yield -5, "serves another task"
    if theirs - ours:
        yield -5, "is specialised for something else"
    elif ours - theirs and share_special_task(pair.release, pair.other):
        yield -2, ""
        yield 0, "serves the same task"
    elif ours - theirs:
        yield -5, "lacks this model's speciality"
    elif ours and ours == theirs:
        yield 0, "has the same speciality"


def _size(pair: Pairing) -> Iterator[Point]:
    ours, theirs = pair.release.name, pair.other.name
    if (gap := size_gap(pair.release, pair.other)) is not None:
        words = "is of about the same size" if gap < SAME_SIZE else "differs in size" if gap > SIZE_CLASS else ""
        yield max(1 - 1.5 * gap, -3.5), words
        yield -0.75 * (bool(ours.active) != bool(theirs.active)), ""
    elif theirs.size and not ours.tier:  # a name without a size is usually the flagship's
        yield 0.1 * math.log10(theirs.size / 1e12), ""
    if ours.tier and theirs.tier:
        steps = tier_distance(ours.tier, theirs.tier)
        yield (-min(0.3 * steps, 2), "is in another size class") if steps else (1, "is in the same size class")
    elif ours.tier or theirs.tier:
        yield -1.5 if theirs.tier else -0.5, ""


def _variant(pair: Pairing) -> Iterator[Point]:
    ours, theirs = pair.release.name.variant, pair.other.name.variant
    if ours and ours == theirs:
        words = f"is also {'an' if ours == 'instruct' else 'a'} {ours} model"
        yield 1, "" if share_special_task(pair.release, pair.other) else words
    elif "base" in (ours, theirs) and theirs:
        yield -1.5 if ours else -0.5, "is a base model" if theirs == "base" else "is not a base model"


def _other_words(pair: Pairing) -> Iterator[Point]:
    """A word that the release's name lacks marks a side branch, unless the makers name that very branch."""
    ours, theirs = set(pair.release.name.extras), set(pair.other.name.extras)
    yield len(theirs & ours) + len(theirs - ours) * (0.25 if pair.mention == "succeeds" else -1), ""


def _testimony(pair: Pairing) -> Iterator[Point]:
    if _points_here(pair.other, pair.release):
        yield 6, "names this release as its new version"
    if pair.mention:
        yield _MENTIONS[pair.mention]
    if _is_base(pair.other, pair.release):
        yield 0.5, "is the base model that the card declares"
    yield min(math.log10(1 + pair.other.repo.likes) / 8, 0.5), ""  # parts a main repo from its experiments


_RULES: tuple[Callable[[Pairing], Iterator[Point]], ...] = (
    _family,
    _recency,
    _testimony,
    _purpose,
    _size,
    _variant,
    _other_words,
)
