"""Reads one cluster into its brief."""

import threading
from collections.abc import Callable

from pydantic import BaseModel

from assay.context import Context
from assay.errors import FetchError, TransientError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.lookup import selected
from assay.fallback import raise_unless_last_try
from assay.release.gathering import Gathered
from assay.release.options import Mode
from assay.release.retrieval.briefs import ENOUGH_SOURCES, Brief
from assay.release.retrieval.clusters import CLUSTERS, PREDECESSOR, TECH_REPORT, cluster_named, ids_in
from assay.release.retrieval.excerpts import excerpts_of
from assay.release.retrieval.reading import read_into
from assay.release.retrieval.shards import Shards, shard_reports
from assay.release.scope import Scope
from assay.threads import meanwhile

MOST_EXCERPTS = 45


class Plan(BaseModel):
    clusters: list[str]
    shards: Shards


def plan_clusters(dossier: Dossier, mode: Mode) -> Plan:
    shards = shard_reports(dossier, quick=mode is Mode.QUICK)
    wanted = [name for name, cluster in CLUSTERS.items() if mode.includes(cluster.from_mode)]
    return Plan(
        clusters=[n for name in wanted for n in (shards.evidence if name == TECH_REPORT else [name])], shards=shards
    )


class Retriever:
    """Shared by all of a run's clusters, so that those with the same sources share one checker."""

    def __init__(self, context: Context, scope: Scope, core: Dossier, plan: Plan, mode: Mode) -> None:
        self._context, self._scope, self._core, self._plan, self._mode = context, scope, core, plan, mode
        self._checkers: dict[frozenset[str], tuple[Dossier, Callable[[], Checker]]] = {}
        self._lock = threading.Lock()

    def retrieve(self, name: str) -> Brief:
        """A transient fault is raised if it will be retried. If not, the brief is `failed` and keeps what it has."""
        cluster, brief = cluster_named(name), Brief(cluster=name, state="done")

        def failed(error: TransientError) -> None:
            raise_unless_last_try(error)
            brief.state, brief.error = "failed", f"{brief.error} {error}".strip()

        try:
            gathered = self._gather(name)
        except TransientError as error:
            failed(error)
            gathered = Gathered()
        if gathered.failures:
            failed(FetchError(" ".join(gathered.failures)))
        if fault := self._scope_fault(name):
            brief.state, brief.error = "failed", f"{fault} {brief.error}".strip()

        dossier = self._core.extended(gathered.holdings, scores=gathered.scores) if gathered.holdings else self._core
        names = self._plan.shards.evidence.get(name) or (cluster.select(self._core) if cluster.select else [])
        items = [dossier.evidence[id_] for id_ in names]
        for holding in gathered.holdings:
            items += selected(
                dossier, ids_in(dossier, holding.alias), cluster.gathered_tokens // len(gathered.holdings)
            )

        brief.holdings, brief.scores, brief.origins = gathered.holdings, gathered.scores, gathered.origins
        brief.read = list(dict.fromkeys(item.source for item in items if item.source))
        brief.tables = [item.id for item in items if item.kind == "table"]
        brief.excerpts = excerpts_of(items, MOST_EXCERPTS, cluster.topic)
        brief.remarks = [*gathered.notes, *_thinness(dossier, brief.read)]
        if items and self._context.gateway:
            try:
                read_into(brief, self._context.gateway, *self._checker(dossier, brief.read), cluster.focus, items)
            except TransientError as error:
                failed(error)
        if not items and brief.state == "done":
            brief.state = "empty"
        return brief

    def _gather(self, name: str) -> Gathered:
        gather = cluster_named(name).gather
        # The official pages go with the report's first shard.
        later_shard = name in list(self._plan.shards.evidence)[1:]
        if gather is None or later_shard or self._mode is Mode.QUICK:
            return Gathered()
        return gather(self._context, self._scope, self._core)

    def _scope_fault(self, name: str) -> str | None:
        if name == PREDECESSOR or (name == "model-card" and PREDECESSOR not in self._plan.clusters):
            return self._scope.failures.get("predecessor")
        return self._scope.failures.get("papers") if name == next(iter(self._plan.shards.evidence)) else None

    def _checker(self, dossier: Dossier, aliases: list[str]) -> tuple[Dossier, Callable[[], Checker]]:
        """The checker is built while the model reads."""
        key = frozenset(["card", *aliases])
        with self._lock:
            if key not in self._checkers:
                part = Dossier(
                    model_id=dossier.model_id,
                    predecessor_id=dossier.predecessor_id,
                    holdings=[holding for holding in dossier.holdings if holding.alias in key],
                    computed=dossier.computed,
                    scores=[score for score in dossier.scores if dossier.evidence[score.evidence].source in key],
                )
                self._checkers[key] = part, meanwhile(lambda: Checker(part))
            return self._checkers[key]


def _thinness(dossier: Dossier, aliases: list[str]) -> list[str]:
    primary = sum(holding.alias in aliases and holding.source.tier <= 2 for holding in dossier.holdings)
    if primary >= ENOUGH_SOURCES:
        return []
    return [f"This cluster has fewer than {ENOUGH_SOURCES} sources of tiers 1 and 2: it has {primary}."]
