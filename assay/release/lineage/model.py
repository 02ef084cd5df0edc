"""What was decided about a release's ancestry, and why."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

Relation = Literal["predecessor", "base", "relative"]
"""A `base` is what the release was built from, and a `relative` the nearest release of another line. Either is
compared with when the line has no earlier release, and neither is called a predecessor."""


class Candidate(BaseModel):
    id: str
    created: date | None = None
    points: float
    relation: Relation = "predecessor"
    reasons: list[str]
    """Each completes the sentence "It ..."."""
    doubts: list[str] = []
    """Likewise, what counts against it."""


class Milestone(BaseModel):
    id: str
    created: date | None = None
    """When the repo was made, which can be weeks before the launch."""
    role: Literal["earlier", "predecessor", "release", "later"]


class Lineage(BaseModel):
    candidates: list[Candidate] = []
    """Best first."""
    chosen: str | None = None
    relation: Relation = "predecessor"
    decided_by: Literal["user", "model", "ranking"] = "ranking"
    reason: str = ""
    """Whole sentences, written by code. They also say when there is no predecessor."""
    runner_up: str | None = None
    timeline: list[Milestone] = []
    """One repo for each generation of the family, oldest first."""
    notes: list[str] = []
