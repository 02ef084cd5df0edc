"""metadata.json. Every string in it was written by code or has passed the claim checker."""

from typing import Any

from pydantic import BaseModel

from assay.evidence.dossier import Holding
from assay.evidence.exhibits import quotation
from assay.evidence.inline import plain
from assay.release.assembly.headlines import Headline
from assay.release.assembly.licence_row import licence_statement
from assay.release.assembly.material import Material
from assay.release.assembly.techniques import standing_of
from assay.release.assembly.terms import Term
from assay.release.sheet import sheet_of
from assay.release.synthesis.notes import Technique

SCHEMA_VERSION = 1
_MAKERS_WORD = ("vendor only", "holds", "holds only if")
_UNVERIFIED = ("not checked", "overstated", "cannot be told")
_ESTIMATES = ("calc.weights", "calc.kv-per-token", "calc.gpus")


class RunFacts(BaseModel):
    id: str
    calls: int = 0
    tokens: int = 0
    cost_usd: float | None = 0.0
    models: dict[str, str] = {}


def metadata_of(
    material: Material, terms: list[Term], graded: list[Headline], run: RunFacts, claims: dict[str, int]
) -> dict[str, Any]:
    scope, anatomy = material.scope, material.measures.anatomy
    release = scope.release
    return {
        "schema_version": SCHEMA_VERSION,
        "model_id": release.id,
        "revision": release.revision,
        "organization": release.organisation or None,
        "model_family": release.family or None,
        "predecessor": scope.predecessor.id if scope.predecessor else None,
        "license": release.licence,
        "license_statement": licence_statement(material),
        "modality": release.pipeline_tag,
        "architecture": anatomy.release.architecture,
        "glossary": {
            term.term: {
                "full_name": term.full_name or None,
                "definition": plain(term.definition.text),
                "original_paper": _link(term.paper),
                "introduced_in": term.introduced_in,
            }
            for term in terms
        },
        "novelty": _novelty(material),
        "verification_notes": {
            "verified_via_config_diff": _config_changes(material),
            "vendor_claims_not_independently_reproduced": [h.claim.text for h in graded if h.standing in _MAKERS_WORD],
            "estimates": [claim.text for name in _ESTIMATES for claim in material.stated(name)],
            "flagged_unverified": [
                *(headline.claim.text for headline in graded if headline.standing in _UNVERIFIED),
                *(claim.text for claim in material.measures.oddities),
            ],
        },
        "sources": {
            f"tier_{tier}": list(
                dict.fromkeys(h.source.link for h in material.dossier.holdings if h.source.tier == tier)
            )
            for tier in (1, 2, 3, 4)
        },
        "papers": [paper.link for paper in scope.papers],
        "kv_cache": anatomy.release.sizing.cache_as_metadata(),
        "parameters": anatomy.release.sizing.as_metadata(),
        **sheet_of(release, anatomy.release, anatomy).as_metadata(),
        **material.measures.triangulation.as_metadata(),
        "run": {
            "id": run.id,
            "state": "partial" if material.failed or material.losses else "completed",
            "kind": "written" if material.written else "evidence",
            "mode": material.mode.value,
            "fallback_sections": material.fallen_back,
            "clusters": {brief.cluster: brief.state for brief in material.briefs},
            "claims": claims,
            **run.model_dump(exclude={"id"}),
        },
    }


def _novelty(material: Material) -> dict[str, Any]:
    notes, diff = material.notes, material.measures.anatomy.diff
    gains = [delta for delta in material.measures.triangulation.deltas if delta.verdict == "gain"]
    credited = {t.title: (t, [material.paper_of(t)] * (t.status == "adopted")) for t in notes.new}

    def new_in(*areas: str) -> list[str]:
        return [technique.title for technique in notes.new if technique.area in areas]

    builds_on = []
    for title, (technique, own) in credited.items():
        papers = [paper for paper in [*own, *map(material.origin_of, technique.builds_on)] if paper]
        if names := technique.builds_on or [paper.source.title for paper in papers]:
            builds_on.append(
                {"technique": title, "prior_work": names, "citations": list(dict.fromkeys(map(_link, papers)))}
            )
    return {
        "vs_predecessor": {
            "model": material.dossier.predecessor_id,
            "config_diff": diff.as_metadata() if diff else None,
            "architectural_changes": new_in("architecture"),
            "training_changes": new_in("training", "data"),
            "benchmark_improvements": [claim.text for delta in gains for claim in material.stated(delta.evidence)],
            "new_capabilities": new_in("capability", "inference"),
        },
        "genuinely_novel_this_release": [f"{t.title} - {_what_is_new(material, t)}" for t in notes.new],
        "inherited_from_predecessor": [
            {"technique": t.title, "introduced_in": t.introduced_in, "paper": _link(material.paper_of(t))}
            for t in notes.inherited
        ],
        "builds_on_prior_work": builds_on,
    }


def _what_is_new(material: Material, technique: Technique) -> str:
    if summary := material.summary_of(technique):
        return plain(" ".join(claim.text for claim in summary))
    parts = f" Its parts: {', '.join(technique.parts)}." if technique.parts else ""
    words = quotation(material.dossier, technique.evidence[0], technique.mention, words=0).text
    return f"{standing_of(material, technique)}: “{words}”{parts}"


def _config_changes(material: Material) -> list[str]:
    anatomy = material.measures.anatomy
    names = ["calc.config-diff", *map(anatomy.change_id, anatomy.diff.changes)] if anatomy.diff else []
    return [claim.text for name in names for claim in material.stated(name)]


def _link(paper: Holding | None) -> str | None:
    return paper.source.link if paper else None
