"""What a report is about, once it is settled."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from assay.release.lineage import Lineage
from assay.release.repos import Repo
from assay.sources.source import Source

Step = Literal["papers", "predecessor"]


class Scope(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    release: Repo
    predecessor: Repo | None = None
    lineage: Lineage = Lineage()
    papers: list[Source] = []
    """The release's own reports, the main one first."""
    predecessor_papers: list[Source] = []
    failures: dict[Step, str] = {}
    """Faults that `mend_scope` might mend. The step's results are then missing or incomplete."""
    step_notes: dict[Step, list[str]] = {}
    named_predecessor: str | None = None
    named_papers: list[str] = []

    @property
    def contents(self) -> list[str]:
        """The hashes of all its sources."""
        repos = [repo for repo in (self.release, self.predecessor) if repo]
        files = [source for repo in repos for source in (repo.card, repo.config) if source]
        return [source.sha256 for source in (*files, *self.papers, *self.predecessor_papers)]

    @property
    def notes(self) -> list[str]:
        """What was looked for and is absent."""
        repos = [*self.release.notes, *(self.predecessor.notes if self.predecessor else [])]
        steps = [note for _, notes in sorted(self.step_notes.items()) for note in notes]
        return list(dict.fromkeys([*repos, *self.lineage.notes, *steps]))
