"""A family's releases in order, one repo for each generation."""

from collections.abc import Sequence
from datetime import date

from assay.release.lineage.kinship import Member, order, related, size_gap, tasks_conflict
from assay.release.lineage.model import Milestone

MOST_EARLIER = 8
MOST_LATER = 3


def family_timeline(release: Member, others: Sequence[Member], predecessor: str | None) -> list[Milestone]:
    generations: dict[object, Member] = {}
    kin = [other for other in others if other.repo.id == predecessor or _belongs(other, release)]
    for other in sorted(kin, key=lambda other: (other.repo.id != predecessor, _unlikeness(other, release))):
        generations.setdefault((other.line, other.generation), other)
    dated = all(member.repo.created for member in generations.values())
    in_order = sorted(
        generations.values(), key=lambda m: (m.repo.created if dated else date.min, m.generation, m.repo.id)
    )
    earlier = [m for m in in_order if m.repo.id == predecessor or order(m, release) == "earlier"]
    later = [m for m in in_order if m not in earlier]
    shown = [m for m in earlier if m.repo.id == predecessor or m in earlier[-MOST_EARLIER:]]
    return [
        *(Milestone(id=m.repo.id, created=m.repo.created, role="predecessor" if m.repo.id == predecessor else "earlier")
          for m in shown),
        Milestone(id=release.repo.id, created=release.repo.created, role="release"),
        *(Milestone(id=m.repo.id, created=m.repo.created, role="later") for m in later[:MOST_LATER]),
    ]  # fmt: skip


def _belongs(other: Member, release: Member) -> bool:
    return (
        other.is_release
        and other.repo.organisation == release.repo.organisation
        and related(other, release)
        and other.name.specialities == release.name.specialities
        and not tasks_conflict(other, release)
        and order(other, release) in ("earlier", "later")
    )


def _unlikeness(other: Member, release: Member) -> tuple[int, bool, float, str]:
    ours, theirs = release.name, other.name
    gap = size_gap(other, release) or float(ours.tier != theirs.tier)
    return len(theirs.extras), theirs.variant != (ours.variant or "instruct"), gap, other.repo.id
