"""How two repos are related, judged by their names, dates and tasks."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Literal

from assay.sources.hub import Listed
from assay.sources.model_names import ModelName, parse_name

SAME_LAUNCH_DAYS = 21
# A repo is often made in private, well before its launch, and so before its predecessor's last siblings.
HEAD_START_DAYS = 45
# Tasks that one line of models moves between from release to release.
_TASK_GROUPS = (
    {"text-generation", "text2text-generation", "image-text-to-text", "any-to-any", "video-text-to-text",
     "audio-text-to-text", "image-to-text", "visual-question-answering"},
    {"feature-extraction", "sentence-similarity"},
    {"text-ranking", "text-classification"},
    {"text-to-image", "image-to-image"},
    {"text-to-video", "image-to-video"},
    {"text-to-speech", "text-to-audio"},
    {"automatic-speech-recognition", "audio-text-to-text"},
    {"zero-shot-image-classification", "image-feature-extraction", "image-classification"},
)  # fmt: skip

Order = Literal["earlier", "sibling", "later", "unknown"]


@dataclass(frozen=True)
class Member:
    """A repo with its parsed name, whose variant is filled in where the neighbours give it away."""

    repo: Listed
    name: ModelName

    @cached_property
    def generation(self) -> tuple[tuple[int, ...], bool, tuple[int, ...]]:
        """Sorts in order of release within one line."""
        version = self.name.version or (1,)
        return (*version, *(0,) * (3 - len(version))), not self.name.preview, self.name.update

    @property
    def line(self) -> tuple[str, str, frozenset[str]]:
        return self.name.family, self.name.series, self.name.specialities

    @property
    def is_release(self) -> bool:
        return not (self.repo.is_copy or self.name.accessory or self.repo.base_relation == "adapter")


def members(repos: Sequence[Listed]) -> list[Member]:
    names = [_own_name(repo) for repo in repos]
    variants: dict[ModelName, set[str]] = {}
    for name in names:
        variants.setdefault(replace(name, variant=""), set()).add(name.variant)
    return [
        Member(repo, replace(name, variant=name.variant or _implied_variant(repo, variants[name])))
        for repo, name in zip(repos, names, strict=True)
    ]


def _own_name(repo: Listed) -> ModelName:
    """Makers put their own name before the family in some releases and not in others."""
    name = parse_name(repo.name)
    first, _, rest = name.family.partition("-")
    maker = re.findall(r"[a-z0-9]+", repo.organisation.lower())
    return replace(name, family=rest) if rest and first in maker and name.version and not name.series else name


def _implied_variant(repo: Listed, twins: set[str]) -> str:
    if "base" in twins or any(parse_name(base).variant == "base" for base in repo.base_model):
        return "instruct"
    if "instruct" in twins:
        return "base"
    return "instruct" if "conversational" in repo.tags else ""


def related(first: Member, second: Member) -> bool:
    """The same family, or one renamed by adding to its name."""
    for ours, theirs in ((first.name, second.name), (parse_name(first.repo.name), parse_name(second.repo.name))):
        short, long = sorted((ours.family, theirs.family), key=len)
        if short == long or (len(short) >= 3 and (long.startswith(short) or long.endswith(short))):
            return True
    return False


def tasks_conflict(first: Member, second: Member) -> bool:
    tasks = {first.repo.pipeline_tag, second.repo.pipeline_tag}
    return None not in tasks and len(tasks) == 2 and not any(tasks <= group for group in _TASK_GROUPS)


def share_special_task(first: Member, second: Member) -> bool:
    """Both do something other than generate text, and the same thing, whatever their names say."""
    tasks = {first.repo.pipeline_tag, second.repo.pipeline_tag}
    return None not in tasks and not tasks & _TASK_GROUPS[0] and not tasks_conflict(first, second)


def size_gap(first: Member, second: Member) -> float | None:
    """The logarithm of the ratio between their sizes, if both names give one."""
    return abs(math.log(first.name.size / second.name.size)) if first.name.size and second.name.size else None


def days_between(earlier: date | None, later: date | None) -> int | None:
    return (later - earlier).days if earlier and later else None


def order(other: Member, release: Member) -> Order:
    """Where `other` stands in time, seen from the release."""
    age = days_between(other.repo.created, release.repo.created)
    comparable = related(other, release) and other.name.series == release.name.series
    if comparable and other.name.family != release.name.family and age is not None:
        comparable = False  # another line counts its versions in its own way
    if comparable and other.generation[:2] != release.generation[:2]:
        too_new = age is not None and age < -HEAD_START_DAYS
        return "later" if other.generation > release.generation or too_new else "earlier"
    if age is None:
        if comparable and other.generation != release.generation:
            return "earlier" if other.generation < release.generation else "later"
        return "sibling" if comparable else "unknown"
    if abs(age) <= SAME_LAUNCH_DAYS and (other.generation == release.generation or abs(age) <= 1):
        return "sibling"
    if comparable and _differs_only_in_build(other.name, release.name):
        return "sibling"
    return "earlier" if age > 0 else "later"


def _differs_only_in_build(first: ModelName, second: ModelName) -> bool:
    """Another size of one release, or its base model, however much later it came out."""
    same_marks = all(getattr(first, mark) == getattr(second, mark) for mark in ("update", "extras", "specialities"))
    return same_marks and ("thinking" not in (first.variant, second.variant) or first.variant == second.variant)
