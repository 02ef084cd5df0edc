"""The research notes: all the facts that the writers may draw on."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from assay.evidence.prose import Draft
from assay.release.novelty.model import Area, Basis
from assay.release.retrieval.briefs import Brief, Fact, Topic

TOPIC_TITLES: dict[Topic, str] = {
    "architecture": "Architecture",
    "training": "Training and data",
    "benchmarks": "Benchmarks",
    "deployment": "Use, deployment and licence",
    "lineage": "Lineage, prior work and competitors",
    "limitations": "Limitations and safety",
}
Status = Literal["invented", "adopted", "inherited"]


class Technique(BaseModel):
    name: str
    acronym: str = ""
    aliases: list[str] = []
    parts: list[str] = []
    """Its named components."""
    status: Status
    basis: Basis = "judged"
    """For a new one, why it is listed so."""
    area: Area | None = None
    is_textbook: bool = False
    """Well known, and new only to this family."""
    evidence: list[str] = []
    """What explains it, best first."""
    builds_on: list[str] = []
    introduced_in: str | None = None
    """For an inherited one, the earliest release known to have it."""
    inherited_by: list[str] = []
    """For an inherited one, the evidence of that."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.acronym})" if self.acronym and self.acronym not in self.name else self.name

    @property
    def key(self) -> str:
        return "new-" + "-".join(re.findall(r"\w+", self.name.lower()))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.name, self.acronym, *self.aliases])))

    @property
    def mention(self) -> re.Pattern[str]:
        spelled = (r"[-\s]+".join(map(re.escape, re.split(r"[-\s]+", name))) for name in self.names)
        return re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(spelled)})s?(?![A-Za-z0-9])", re.I)


class Group(BaseModel):
    topic: Topic
    heading: str
    facts: list[Fact]


class Notes(BaseModel):
    techniques: list[Technique] = []
    summaries: Draft = Draft(key="novelty")
    """One paragraph for each of the new techniques, in their order, when a model judged them."""
    groups: list[Group] = []
    remarks: list[str] = []

    @property
    def new(self) -> list[Technique]:
        return [technique for technique in self.techniques if technique.status != "inherited"]

    @property
    def inherited(self) -> list[Technique]:
        return [technique for technique in self.techniques if technique.status == "inherited"]

    def facts(self, *topics: Topic) -> list[Fact]:
        return [fact for group in self.groups if not topics or group.topic in topics for fact in group.facts]


def gathered_groups(briefs: Sequence[Brief]) -> list[Group]:
    """The briefs' facts by topic, each once."""
    facts = {(fact.topic, fact.claim.text): fact for brief in briefs for fact in brief.facts}.values()
    return [Group(topic=topic, heading="", facts=[f for f in facts if f.topic == topic]) for topic in TOPIC_TITLES]
