"""What faults left undone in a run, grouped by cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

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


def by_cause(undone: Iterable[tuple[str, str]]) -> list[Loss]:
    """From pairs of a purpose and its cause."""
    purposes: defaultdict[str, set[str]] = defaultdict(set)
    for purpose, cause in undone:
        purposes[cause].add(purpose)
    return [Loss(sorted(lost), cause) for cause, lost in sorted(purposes.items())]
