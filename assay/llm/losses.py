"""What faults left undone in a run, grouped by cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from assay.store.journal import Journal

MOST_NAMED = 15


@dataclass(frozen=True)
class Loss:
    purposes: list[str]
    """Each as a verb and its object, such as "write training"."""
    cause: str

    def __str__(self) -> str:
        unnamed = len(self.purposes) - MOST_NAMED
        named = ", ".join(self.purposes[:MOST_NAMED]) + (f" and {unnamed} more" if unnamed > 0 else "")
        return f"{named} ({self.cause.rstrip('.')})" if self.cause else named


def note_loss(journal: Journal, purpose: str, cause: str, *, call: str = "") -> None:
    """A call is lost once, so a caller that notes it under a purpose of its own replaces the gateway's entry."""
    journal.write("loss", call or purpose, purpose=purpose, cause=cause)


def losses_in(journal: Journal) -> list[tuple[str, str]]:
    """Pairs of a purpose and its cause."""
    return [(entry["purpose"], entry["cause"]) for entry in journal.entries("loss")]


def by_cause(undone: Iterable[tuple[str, str]]) -> list[Loss]:
    """From pairs of a purpose and its cause."""
    purposes: defaultdict[str, set[str]] = defaultdict(set)
    for purpose, cause in undone:
        purposes[cause].add(purpose)
    return [Loss(sorted(lost), cause) for cause, lost in sorted(purposes.items())]
