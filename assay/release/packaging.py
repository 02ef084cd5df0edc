"""Gates a finished run, writes its folder, and files it in the store."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from assay.evidence.gates import Finding, blocking, read_waivers
from assay.evidence.prose import Draft
from assay.llm.losses import Loss, by_cause, losses_in
from assay.release import stages
from assay.release.analysis.model import VERDICTS
from assay.release.assembly.assembler import gated_bundle
from assay.release.assembly.material import Material
from assay.release.assembly.metadata import RunFacts
from assay.release.bundle import REPORT, pdf_name, write_bundle
from assay.release.fact_review import FactReview
from assay.release.folders import identity_of, report_folder
from assay.release.run import ReleaseRun
from assay.release.writing.completeness import Completion
from assay.reports.identity import claim_folder
from assay.store.calls import Usage, usage_of
from assay.store.reports import notices_for


class Published(BaseModel):
    """How a run ended."""

    run_id: str
    model_id: str
    state: Literal["completed", "partial", "draft"]
    kind: Literal["written", "evidence"]
    folder: Path
    files: list[Path]
    """The ones that a reader opens."""
    failed_clusters: dict[str, str]
    """Each with its error."""
    losses: list[str]
    """What the models failed to do, and why."""
    fallback_sections: list[str]
    findings: list[Finding]
    claims: dict[str, int]
    usage: Usage
    remarks: list[str]
    placement: str = ""
    """What became of the report that was in the folder."""
    mail_error: str = ""
    """Why the email that was asked for did not go."""

    @property
    def has_gaps(self) -> bool:
        return bool(self.failed_clusters or self.losses or self.fallback_sections or self.mail_error)


def publish_run(run: ReleaseRun) -> Published:
    material = material_of(run, run.get(stages.EDITED) if run.parts else [])
    usage, gateway = usage_of(run.store, run.id), run.context.gateway
    model_id = material.scope.release.id
    models = {str(tier): route.model for tier, route in gateway.routes.items()} if gateway else {}
    facts = RunFacts(id=run.id, calls=usage.calls, tokens=usage.tokens, cost_usd=usage.cost_usd, models=models)
    folder = claim_folder(identity_of(material.scope.release, report_folder(run.options.out, model_id)))
    review = run.find(stages.FACT_REVIEW) or FactReview()
    bundle, findings = gated_bundle(run.store, material, facts, review, read_waivers(folder))
    export, summary = not blocking(findings), bundle.metadata["run"]
    if not export:
        summary["state"] = "draft"
    placement = write_bundle(folder, bundle, export, findings, store=run.store, no_llm=run.options.no_llm)
    folder = placement.folder
    names = [pdf_name(model_id), "research_report.html", REPORT, "metadata.json"]
    return Published(
        run_id=run.id,
        model_id=model_id,
        state=summary["state"],
        kind=summary["kind"],
        folder=folder,
        files=[folder / name for name in names if (folder / name).exists()],
        failed_clusters={brief.cluster: brief.error for brief in material.failed},
        losses=[str(loss) for loss in material.losses],
        fallback_sections=summary["fallback_sections"],
        findings=findings,
        claims=summary["claims"],
        usage=usage,
        remarks=material.remarks,
        placement=placement.remark,
    )


def draft_material(run: ReleaseRun, written: list[Draft]) -> Material:
    """What there is as soon as the parts are written."""
    prose = {draft.key: draft for draft in written}
    drafts = {key: prose[key] for key in run.parts}
    notes = run.notes.model_copy(update={"summaries": prose.get(run.notes.summaries.key, run.notes.summaries)})
    analysis = run.analysis.model_copy(update={"notes": notes, "reasons": prose.get(VERDICTS, run.analysis.reasons)})
    return Material(
        scope=run.scope,
        mode=run.options.mode,
        dossier=run.dossier,
        shards=run.plan.shards,
        briefs=run.briefs,
        measures=run.chosen,
        notes=notes,
        analysis=analysis,
        origins=run.origins,
        drafts=drafts,
    )


def material_of(run: ReleaseRun, written: list[Draft]) -> Material:
    material, late, code = draft_material(run, written), run.get(stages.GLOSSARY_TRACED), run.get(stages.CODE)
    stand_ins = run.context.gateway.stand_ins() if run.context.gateway else []
    return replace(
        material,
        dossier=run.dossier.extended([*late.holdings, *code.holdings]),
        origins=run.origins | late.origins,
        glossary=run.get(stages.GLOSSARY),
        completion=run.find(stages.COMPLETION) or Completion(),
        code=code.blocks,
        code_checks=code.checks,
        notices=notices_for(run.store, run.id),
        remarks=list(dict.fromkeys(filter(None, [*stand_ins, code.remark, *run.notes.remarks]))),
        losses=_losses(run, material.drafts),
    )


def _losses(run: ReleaseRun, drafts: dict[str, Draft]) -> list[Loss]:
    """A part whose reply was cut off is lost too, though the gateway leaves that to its caller."""
    lost = losses_in(run.journal)
    told = {cause for _, cause in lost}
    unwritten = [(f"write {key}", d.failure) for key, d in drafts.items() if d.failure and d.failure not in told]
    return by_cause([*lost, *unwritten])
