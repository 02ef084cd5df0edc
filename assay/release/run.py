"""One release run's state. Each stage's result is kept in the store, so tasks pass only the run's id."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from assay.context import Context
from assay.errors import UsageError
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor, Revision
from assay.evidence.prose import Draft
from assay.evidence.scores import Labelling, with_labels
from assay.release.analysis.model import Analysis
from assay.release.gathering import Gathered
from assay.release.measuring import Measures
from assay.release.options import ResearchOptions
from assay.release.pictures import ViewedPictures
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.retriever import Plan, Retriever
from assay.release.scope import Scope, core_dossier
from assay.release.synthesis.notes import Notes
from assay.release.writing.parts import Part, parts_for
from assay.release.writing.supplies import Supplies
from assay.store import runs
from assay.store.database import Store

Value = TypeVar("Value", bound=BaseModel)
Built = TypeVar("Built")

KEPT_STAGES = ("scope", "plan")
"""With the briefs, all that a retry starts from."""


class Drafts(BaseModel):
    """Prose at one stage of its checking."""

    drafts: list[Draft] = []
    revisions: list[Revision] = []
    """Repairs that wait for their review."""


class ReleaseRun:
    """Read a property only once the stages that it rests on have ended: it is built once and shared."""

    def __init__(self, context: Context, run_id: str) -> None:
        self.context, self.store, self.id = context, context.store, run_id
        self.options = ResearchOptions.model_validate(runs.find_run(context.store, run_id).options)
        self._built: dict[str, Any] = {}
        self._lock = threading.RLock()

    def save(self, name: str, value: BaseModel) -> None:
        runs.put_stage(self.store, self.id, name, value)

    def saved(self, name: str, shape: type[Value]) -> Value | None:
        return runs.get_stage(self.store, self.id, name, shape)

    def needed(self, name: str, shape: type[Value]) -> Value:
        if (value := self.saved(name, shape)) is None:
            raise LookupError(f"The stage {name} of run {self.id} has not run")
        return value

    @property
    def scope(self) -> Scope:
        return self._once("scope", lambda: self.needed("scope", Scope))

    @property
    def sources(self) -> Dossier:
        """The scope's sources, with their tables read by rule."""
        return self._once("sources", lambda: core_dossier(self.context, self.scope))

    @property
    def with_pictures(self) -> Dossier:
        """The same, with what was read from their pictures."""
        viewed = self.saved("pictures", ViewedPictures) or ViewedPictures()
        return self._once("with pictures", lambda: viewed.added_to(self.sources))

    @property
    def core(self) -> Dossier:
        """The same, with the labels that a model gave their tables."""
        return self._once(
            "core", lambda: with_labels(self.with_pictures, self.saved("tables", Labelling) or Labelling())
        )

    @property
    def plan(self) -> Plan:
        return self._once("plan", lambda: self.needed("plan", Plan))

    @property
    def retriever(self) -> Retriever:
        return self._once(
            "retriever", lambda: Retriever(self.context, self.scope, self.core, self.plan, self.options.mode)
        )

    @property
    def briefs(self) -> list[Brief]:
        """In the plan's order, whichever finished first."""
        found: dict[str, Brief] = self._once("briefs", lambda: runs.get_briefs(self.store, self.id, Brief))
        return [found[name] for name in self.plan.clusters]

    @property
    def retrieved(self) -> Dossier:
        holdings = [holding for brief in self.briefs for holding in brief.holdings]
        scores = [score for brief in self.briefs for score in brief.scores]
        return self._once("retrieved", lambda: self.core.extended(holdings, scores=scores))

    @property
    def measures(self) -> Measures:
        return self._once("measures", lambda: self.needed("measures", Measures))

    @property
    def measured(self) -> Dossier:
        return self._once("measured", lambda: self.measures.added_to(self.retrieved))

    @property
    def analysis(self) -> Analysis:
        return self._once("analysis", lambda: self.needed("analysis", Analysis))

    @property
    def notes(self) -> Notes:
        return self.analysis.notes

    @property
    def traced(self) -> Gathered:
        """The papers of the earlier work that the notes name."""
        return self._once("traced", lambda: self.needed("traced", Gathered))

    @property
    def origins(self) -> dict[str, str]:
        return {name: alias for brief in self.briefs for name, alias in brief.origins.items()} | self.traced.origins

    @property
    def dossier(self) -> Dossier:
        return self._once("dossier", lambda: self.analysis.added_to(self.measured).extended(self.traced.holdings))

    @property
    def editor(self) -> Editor:
        return self._once("editor", lambda: self._editor(self.dossier))

    @property
    def parts(self) -> dict[str, Part]:
        return {part.key: part for part in parts_for(self.analysis, self.options.mode)} if self.context.gateway else {}

    @property
    def supplies(self) -> Supplies:
        return Supplies(self.editor, self.analysis, self.measures, self.origins, list(self.parts.values()))

    @property
    def writers(self) -> list[str]:
        """None without a model."""
        return list(dict.fromkeys(part.writer for part in self.parts.values()))

    @property
    def written(self) -> list[Draft]:
        """The parts as their writers left them, in the report's order."""
        drafts = {d.key: d for writer in self.writers for d in self.needed(f"written:{writer}", Drafts).drafts}
        return [drafts[key] for key in self.parts]

    def _editor(self, dossier: Dossier) -> Editor:
        assert self.context.gateway is not None
        return Editor(self.context.gateway, dossier)

    def _once(self, name: str, build: Callable[[], Built]) -> Built:
        with self._lock:
            if name not in self._built:
                self._built[name] = build()
            built: Built = self._built[name]
            return built


def options_to_retry(store: Store, typed: str, budget: float | None) -> tuple[str, ResearchOptions]:
    """What a fresh run fetched and paid for is its own, so its retry uses the memo."""
    run = runs.find_run(store, typed)
    if run.kind != "research":
        raise UsageError(f"Run {run.id} has no clusters: run its `assay {run.kind}` command again to resume it.")
    options = ResearchOptions.model_validate(run.options)
    return run.id, options.model_copy(update={"fresh": False, "budget": budget or options.budget})
