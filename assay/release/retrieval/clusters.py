"""The clusters: what each gathers, what it reads, and in which modes. To add one, add a row to `CLUSTERS`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from assay.context import Context
from assay.evidence.dossier import Dossier
from assay.evidence.lookup import selected
from assay.release import gathering
from assay.release.gathering import Gathered
from assay.release.novelty import find_techniques
from assay.release.options import Mode
from assay.release.retrieval.briefs import Topic
from assay.release.scope import Scope

MOST_NAMES, MOST_BENCHMARKS = 16, 6
_PREDECESSOR_SECTIONS = re.compile(r"abstract|introduction|architect|model|method|approach|conclusion", re.I)
_NOT_READ = re.compile(r"citation|contact|acknowledg|引用", re.I)


@dataclass(frozen=True)
class Cluster:
    focus: str
    """What its reader is told to look for."""
    from_mode: Mode
    gather: Callable[[Context, Scope, Dossier], Gathered] | None = None
    """Fetches the sources that the scope does not hold. It reads all that it gathers, up to `gathered_tokens`."""
    select: Callable[[Dossier], list[str]] | None = None
    """Picks what it reads of the sources that the scope holds."""
    topic: Topic | None = None
    """Where its excerpts belong, if all belong in one place."""
    gathered_tokens: int = 14_000


def ids_in(dossier: Dossier, alias: str) -> list[str]:
    held = (item for item in dossier.evidence.values() if item.source == alias)
    return [item.id for item in held if item.kind != "cell" and not _NOT_READ.search(item.context.split(" > ")[-1])]


def _card(dossier: Dossier) -> list[str]:
    return ids_in(dossier, "card")


def _predecessor(dossier: Dossier) -> list[str]:
    card = [name for name in ids_in(dossier, "prev-card") if dossier.evidence[name].kind != "code"]
    paper = [name for h in dossier.about(dossier.predecessor_id, "paper")[:1] for name in ids_in(dossier, h.alias)]
    main = [name for name in paper if _PREDECESSOR_SECTIONS.search(dossier.evidence[name].context.split(" > ")[0])]
    prose = [name for name in main if dossier.evidence[name].kind == "passage"]
    parts = [(card, 4_000), (ids_in(dossier, "prev-config"), 1_500), (prose, 9_000)]
    return [item.id for names, tokens in parts for item in selected(dossier, names, tokens)]


def _matching(pattern: str, tokens: int = 7_000) -> Callable[[Dossier], list[str]]:
    """The release's own passages on a subject: those whose section is titled for it, or that dwell on it."""
    cue = re.compile(pattern, re.I)

    def select(dossier: Dossier) -> list[str]:
        own = {holding.alias for holding in dossier.about(dossier.model_id, "card", "paper")}
        hits = {
            item.id: len(cue.findall(item.text)) + 3 * bool(cue.search(item.context.split(" > ")[-1]))
            for item in dossier.evidence.values()
            if item.source in own and item.kind == "passage"
        }
        ranked = sorted((name for name in hits if hits[name] >= 2), key=lambda name: -hits[name])
        return [item.id for item in selected(dossier, ranked, tokens)]

    return select


def _prior_work(context: Context, _: Scope, dossier: Dossier) -> Gathered:
    techniques = [candidate.title for candidate in find_techniques(dossier) if candidate.status != "invented"]
    benchmarks = Counter(score.benchmark for score in dossier.scores if score.whose == "own")
    names = [*techniques[:MOST_NAMES], *(name for name, _ in benchmarks.most_common(MOST_BENCHMARKS))]
    return gathering.prior_work(context, dossier, names)


TECH_REPORT, PREDECESSOR, PRIOR_WORK = "tech-report", "predecessor", "prior-work"
CLUSTERS: dict[str, Cluster] = {
    "model-card": Cluster(
        "what the model is for, its modalities and reasoning modes, how to run it and on what hardware, recommended "
        "settings, its licence, what the card calls new, and the conditions behind its benchmark tables.",
        Mode.QUICK,
        select=_card,
    ),
    TECH_REPORT: Cluster(
        "everything technical in this part of the release's own report: each mechanism with its motive and settings, "
        "data, training stages, costs, ablations, evaluation conditions, and limits.",
        Mode.QUICK,
        gather=gathering.official_pages,
        gathered_tokens=8_000,
    ),
    PREDECESSOR: Cluster(
        "what the predecessor already had: its techniques, size, context, data and training. Name the predecessor in "
        "every finding, and give each the topic `lineage`.",
        Mode.STANDARD,
        select=_predecessor,
        topic="lineage",
    ),
    PRIOR_WORK: Cluster(
        "what each of these earlier papers introduced and why, in one finding a paper, with the topic `lineage`. They "
        "are earlier work that the release builds on or is measured with, and say nothing of the release itself.",
        Mode.STANDARD,
        gather=_prior_work,
        topic="lineage",
    ),
    "framework-docs": Cluster(
        "serving this model: supported frameworks and versions, hardware that is verified, memory needed, flags that "
        "matter, and known problems.",
        Mode.DEEP,
        gather=gathering.framework_docs,
        topic="deployment",
    ),
    "benchmarks": Cluster(
        "this model's and its predecessor's scores on independent leaderboards, with the harness, date and cost. Name "
        "the leaderboard in each finding.",
        Mode.DEEP,
        gather=gathering.leaderboards,
        topic="benchmarks",
    ),
    "competitors": Cluster(
        "for each of these peer models from other makers: its total and active size, context, licence and "
        "distinguishing design, in two or three findings that name it, with the topic `lineage`.",
        Mode.DEEP,
        gather=gathering.competitors,
        topic="lineage",
        gathered_tokens=10_000,
    ),
    "training-data": Cluster(
        "the training data: its amount, sources, languages, filtering, synthetic share, cut-off date and "
        "decontamination, and what is not disclosed.",
        Mode.ULTRADEEP,
        select=_matching(r"\bdata(?:sets?)?\b|corpus|corpora|synthetic|contaminat|dedup|crawl|数据"),
        topic="training",
    ),
    "safety": Cluster(
        "safety training and evaluation, risks, misuse, bias and admitted limitations, with the topic `limitations`.",
        Mode.ULTRADEEP,
        select=_matching(r"\bsafe|harm|toxic|red.team|jailbreak|misuse|\brisks?\b|limitations?\b|hallucinat|安全|风险"),
        topic="limitations",
    ),
    "license-deployment": Cluster(
        "the licence: which one covers the weights and which the code, what it permits (commercial use, "
        "redistribution, distillation), and what it requires or forbids. Use the topic `deployment`.",
        Mode.ULTRADEEP,
        gather=gathering.licence,
        select=_matching(r"licen[cs]|commercial|terms of use|协议|许可"),
        topic="deployment",
    ),
}


def cluster_named(name: str) -> Cluster:
    return CLUSTERS[TECH_REPORT if name.startswith(TECH_REPORT) else name]
