"""All that a report is put together from."""

from dataclasses import dataclass, field

from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Check, Claim
from assay.evidence.prose import Draft
from assay.evidence.report import Block
from assay.llm.losses import Loss
from assay.release.analysis.model import Analysis
from assay.release.measuring import Measures
from assay.release.options import Mode
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.shards import Shards
from assay.release.scope import Scope
from assay.release.synthesis.notes import Notes, Technique
from assay.release.writing.completeness import Completion
from assay.release.writing.glossary import Glossary


@dataclass
class Material:
    scope: Scope
    mode: Mode
    dossier: Dossier
    shards: Shards
    briefs: list[Brief]
    measures: Measures
    notes: Notes
    analysis: Analysis
    origins: dict[str, str]
    """Names of earlier work, each with the alias of its paper's record."""
    drafts: dict[str, Draft] = field(default_factory=dict)
    """Edited, by the key of their part. Empty without a model."""
    glossary: Glossary = field(default_factory=Glossary)
    completion: Completion = field(default_factory=Completion)
    code: list[Block] = field(default_factory=list)
    """What the release's code does that its paper does not say."""
    code_checks: dict[str, Check] = field(default_factory=dict)
    """The verdict on each sentence of that."""
    remarks: list[str] = field(default_factory=list)
    """What the reader should know of how the run went."""
    losses: list[Loss] = field(default_factory=list)
    """What the models failed to do."""
    notices: list[str] = field(default_factory=list)
    """For the first page: what changed since the last report, and which sizes came with this one."""
    barred: set[str] = field(default_factory=set)
    """Keys of the drafts that failed a gate."""

    @property
    def name(self) -> str:
        return self.scope.release.name

    @property
    def fallen_back(self) -> list[str]:
        return [key for key in self.drafts if not self.prose(key)]

    @property
    def written(self) -> bool:
        return len(self.fallen_back) < len(self.drafts)

    @property
    def failed(self) -> list[Brief]:
        return [brief for brief in self.briefs if brief.state == "failed"]

    def prose(self, key: str) -> Draft | None:
        draft = self.drafts.get(key)
        return draft if draft and draft.holds and key not in self.barred else None

    def summary_of(self, technique: Technique) -> list[Claim]:
        """The model's one sentence on a new technique, if it survived."""
        paragraphs = dict(zip((t.key for t in self.notes.new), self.notes.summaries.paragraphs, strict=False))
        paragraph = None if self.notes.summaries.key in self.barred else paragraphs.get(technique.key)
        return [line.published() for line in paragraph.lines] if paragraph else []

    def origin_of(self, *names: str) -> Holding | None:
        wanted = {name.casefold() for name in names if name}
        aliases = (alias for name, alias in self.origins.items() if name.casefold() in wanted)
        return next(filter(None, map(self.dossier.holding, aliases)), None)

    def paper_of(self, technique: Technique) -> Holding | None:
        """The paper that introduced it."""
        if technique.status == "invented":
            return next(iter(self.dossier.about(self.dossier.model_id, "paper")), None)
        return self.origin_of(technique.title, *technique.names)

    def cited(self, *names: str) -> list[str]:
        return [name for name in names if name in self.dossier.evidence]

    def stated(self, name: str) -> list[Claim]:
        """A computed value as a sentence, if there is one of that id."""
        return [
            Claim(text=self.dossier.evidence[name].text, evidence=[name], grade="computed") for name in self.cited(name)
        ]


def short_reference(paper: Holding) -> str:
    source = paper.source
    return f"“{source.title or paper.document.title}”" + (f" ({source.published.year})" if source.published else "")


def opening_of(paper: Holding) -> list[str]:
    """The id by which a paper as a whole is cited."""
    return [f"{paper.alias}.{passage.id}" for passage in paper.document.passages[:1]]
