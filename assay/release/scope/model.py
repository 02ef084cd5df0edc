"""What a report is about, once it is settled."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from assay.release.lineage import Lineage
from assay.release.repos import Repo
from assay.sources.addresses import HUB_HOST
from assay.sources.http import Fetcher
from assay.sources.privacy import Private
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
    def repos(self) -> list[Repo]:
        return [repo for repo in (self.release, self.predecessor) if repo]

    @property
    def private(self) -> list[Private]:
        """What of it the public cannot read."""
        found = [*(repo.privacy for repo in self.repos), *(paper.privacy for paper in self.papers)]
        return list(dict.fromkeys(filter(None, found)))

    def declare(self, fetcher: Fetcher) -> None:
        """A run that resumes read all this in another process, so its guard must be told again."""
        for private in self.private:
            fetcher.guard.hold(private)
        for repo in self.repos:
            repo.declare(fetcher)
        relatives = {relative.id for relative in self.lineage.timeline} | {one.id for one in self.lineage.candidates}
        fetcher.guard.cite(relatives - {repo.id for repo in self.repos})

    @property
    def contents(self) -> list[str]:
        """The hashes of all its sources."""
        files = [source for repo in self.repos for source in (repo.card, repo.config) if source]
        return [source.sha256 for source in (*files, *self.papers, *self.predecessor_papers)]

    @property
    def notes(self) -> list[str]:
        """What was looked for and is absent, and what was not looked for."""
        repos = [*self.release.notes, *(self.predecessor.notes if self.predecessor else [])]
        steps = [note for _, notes in sorted(self.step_notes.items()) for note in notes]
        withdrawn = [paper.withdrawal for paper in (*self.papers, *self.predecessor_papers) if paper.withdrawal]
        return list(dict.fromkeys([*withdrawn, *self._unsearched(), *repos, *self.lineage.notes, *steps]))

    def _unsearched(self) -> list[str]:
        if not self.private:
            return []
        left_out = ["the origins of techniques that are cited without an arXiv id"]
        if any(private.site != HUB_HOST for private in self.private):
            left_out.append("the cards of baselines")
        if self.release.privacy:
            left_out += ["other papers", "blog posts", "GitHub pages", "serving recipes"]
        return [
            f"{'; '.join(map(str, self.private))}. Nothing private was sent to another site, so these were not "
            f"looked up, and may well exist: {', '.join(left_out)}."
        ]
