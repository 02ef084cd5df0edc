"""Techniques, and what the sources show of where each came from."""

from typing import Literal

from pydantic import BaseModel

Area = Literal["architecture", "training", "data", "inference", "capability"]
Status = Literal["invented", "adopted", "inherited", "standard", "unknown"]
# Why a technique is listed as new. The makers `proposed` it as their work or `announced` it as a change; they describe
# it, and the predecessor's config (`configured`) or text (`featured`) lacks it; or a model `judged` so.
Basis = Literal["proposed", "announced", "configured", "featured", "judged"]


class Veto(BaseModel):
    """Why a technique is not new in this release."""

    status: Literal["inherited", "standard"]
    reason: str
    evidence: list[str] = []
    introduced_in: str | None = None
    """The earliest release of the family that the sources show using it."""
    firm: bool = True
    """False if it rests on common words alone: enough not to call it new, too little to call it inherited."""


class Candidate(BaseModel):
    name: str
    acronym: str = ""
    aliases: list[str] = []
    parts: list[str] = []
    """Components that the sources name, which are no techniques apart from it."""
    area: Area | None = None
    """Known only from the lexicon or the config."""
    sentence: str = ""
    """The source's sentence that introduces it best; blank if only the config shows it."""
    evidence: list[str] = []
    """Where this release describes it. The first holds `sentence`."""
    status: Status
    basis: Basis | None = None
    reason: str
    status_evidence: list[str] = []
    introduced_in: str | None = None
    featured: bool = False
    """Whether the release's summary names it and a section is given to it, though the config does not show it."""

    @property
    def is_new(self) -> bool:
        return self.status in ("invented", "adopted")

    @property
    def title(self) -> str:
        return f"{self.name} ({self.acronym})" if self.acronym else self.name
