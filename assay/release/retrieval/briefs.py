"""A cluster's brief: what it read, what it found, and what it could not confirm."""

from typing import Literal

from pydantic import BaseModel

from assay.evidence.dossier import Holding
from assay.evidence.model import Claim, Score
from assay.evidence.prose import AuditRow

Topic = Literal["architecture", "training", "benchmarks", "deployment", "lineage", "limitations"]
ClusterState = Literal["done", "empty", "failed"]
ENOUGH_SOURCES = 3


class Fact(BaseModel):
    claim: Claim
    topic: Topic
    weight: float = 1.0
    """How much a report would lose without it."""


class Brief(BaseModel):
    cluster: str
    state: ClusterState
    error: str = ""
    read: list[str] = []
    """Aliases of the sources."""
    holdings: list[Holding] = []
    """The sources that this cluster brought in."""
    scores: list[Score] = []
    origins: dict[str, str] = {}
    """Names of earlier work, each with the alias of its paper's record."""
    findings: list[Fact] = []
    """The reading model's, once checked."""
    excerpts: list[Fact] = []
    """The sources' own sentences, chosen by rule."""
    tables: list[str] = []
    unconfirmed: list[str] = []
    """The reading model's open points. They guide look-ups, and are never published."""
    remarks: list[str] = []
    """Code's: what was looked for and is absent."""
    rejected: list[AuditRow] = []

    @property
    def facts(self) -> list[Fact]:
        return self.findings or self.excerpts
