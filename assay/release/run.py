"""One release run, and what is built from its stages' results."""

from assay.documents.model import Figure
from assay.errors import UsageError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.editor import Editor
from assay.evidence.prose import Draft
from assay.evidence.scores import Labelling, with_labels
from assay.evidence.scores.labelling import table_batches
from assay.evidence.scores.sheets import Sheet
from assay.llm.estimate import Tokens
from assay.release import stages
from assay.release.analysis.model import Analysis
from assay.release.bundle import PAGE
from assay.release.folders import identity_of, report_folder
from assay.release.gathering import Gathered
from assay.release.measuring import Measures
from assay.release.options import ResearchOptions
from assay.release.pictures import ViewedPictures
from assay.release.pictures.choice import pictures_to_view
from assay.release.pictures.transcripts import seeing_tiers
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.retriever import Plan, Retriever
from assay.release.scope import Scope, core_dossier
from assay.release.synthesis.notes import Notes
from assay.release.writing.parts import Part, parts_for
from assay.release.writing.supplies import Supplies
from assay.release.writing.writer import writes_alone
from assay.reports.identity import folder_for
from assay.reports.marks import wishes_in
from assay.reports.run import Run, derived
from assay.store import runs
from assay.store.database import Store
from assay.store.stages import BRIEFS


class ReleaseRun(Run[ResearchOptions]):
    kind, options_shape = "research", ResearchOptions
    steps = ("scope", "tables", "retrieve", "triangulate", "synthesize", "write", "critique", "refine", "package")
    usual_tokens = (("fast", Tokens(54_000, 15_000)), ("strong", Tokens(207_000, 19_000)))
    kept = (stages.SCOPE, stages.PLAN)

    @derived
    def scope(self) -> Scope:
        return self.get(stages.SCOPE)

    @derived
    def sources(self) -> Dossier:
        """The scope's sources, with their tables read by rule."""
        return core_dossier(self.context, self.scope)

    @derived
    def pictures(self) -> list[tuple[Holding, Figure]]:
        gateway = self.context.gateway
        return pictures_to_view(self.sources, can_read=bool(gateway and seeing_tiers(gateway)))

    @derived
    def with_pictures(self) -> Dossier:
        """The sources, with what was read from their pictures."""
        viewed = [self.get(stages.PICTURE.of(number)) for number in range(len(self.pictures))]
        return ViewedPictures(pictures=viewed).added_to(self.sources)

    @derived
    def table_batches(self) -> list[list[Sheet]]:
        return table_batches(self.context.gateway, self.with_pictures) if self.context.gateway else []

    @derived
    def core(self) -> Dossier:
        """The sources and pictures, with the labels that a model gave their tables."""
        batches = (self.get(stages.TABLES.of(number)) for number in range(len(self.table_batches)))
        return with_labels(self.with_pictures, Labelling.joined(batches))

    @derived
    def plan(self) -> Plan:
        return self.get(stages.PLAN)

    @derived
    def retriever(self) -> Retriever:
        return Retriever(self.context, self.scope, self.core, self.plan, self.options.mode)

    @derived
    def briefs(self) -> list[Brief]:
        """In the plan's order, whichever finished first."""
        self._rests_on(BRIEFS)
        found = runs.get_briefs(self.store, self.id, Brief)
        return [found[name] for name in self.plan.clusters]

    @derived
    def retrieved(self) -> Dossier:
        holdings = [holding for brief in self.briefs for holding in brief.holdings]
        return self.core.extended(holdings, scores=[score for brief in self.briefs for score in brief.scores])

    @derived
    def measures(self) -> Measures:
        return self.get(stages.MEASURES)

    @derived
    def measured(self) -> Dossier:
        return self.measures.added_to(self.retrieved)

    @derived
    def analysis(self) -> Analysis:
        return self.get(stages.ANALYSIS)

    @derived
    def chosen(self) -> Measures:
        """The measures, with the rivals that the analyst chose."""
        records = self.analysis.records
        return self.measures if records is None else self.measures.against(records)

    @property
    def notes(self) -> Notes:
        return self.analysis.notes

    @derived
    def traced(self) -> Gathered:
        return self.get(stages.TRACED)

    @derived
    def origins(self) -> dict[str, str]:
        return {name: alias for brief in self.briefs for name, alias in brief.origins.items()} | self.traced.origins

    @derived
    def dossier(self) -> Dossier:
        further = [item for item in self.chosen.triangulation.evidence if item.id not in self.measured.evidence]
        return self.analysis.added_to(self.measured).extended(self.traced.holdings, computed=further)

    @derived
    def editor(self) -> Editor:
        assert self.context.gateway, "only the stages that ask a model have an editor"
        return Editor(self.context.gateway, self.dossier, self.store)

    @property
    def parts(self) -> dict[str, Part]:
        if not (gateway := self.context.gateway):
            return {}
        parts = parts_for(self.analysis, self.options.mode, one_writer=writes_alone(gateway))
        return {part.key: part for part in parts}

    @property
    def supplies(self) -> Supplies:
        release = self.scope.release
        wishes = wishes_in(folder_for(identity_of(release, report_folder(self.options.out, release.id))) / PAGE)
        return Supplies(self.editor, self.analysis, self.chosen, self.origins, list(self.parts.values()), wishes)

    @property
    def writers(self) -> list[str]:
        """None without a model."""
        return list(dict.fromkeys(part.writer for part in self.parts.values()))

    @property
    def written(self) -> list[Draft]:
        """The parts as their writers left them, in the report's order."""
        drafts = {d.key: d for writer in self.writers for d in self.get(stages.WRITTEN.of(writer))}
        return [drafts[key] for key in self.parts]


def options_to_retry(store: Store, typed: str, budget: float | None) -> tuple[str, ResearchOptions]:
    """What a fresh run fetched and paid for is its own, so its retry uses the memo."""
    run = runs.find_run(store, typed)
    if run.kind != ReleaseRun.kind:
        raise UsageError(f"Run {run.id} has no clusters: start the {run.kind} again to resume it.")
    options = ResearchOptions.model_validate(run.options)
    return run.id, options.model_copy(update={"fresh": False, "budget": budget or options.budget})
