"""The sources that the scope settled, as citable evidence."""

from collections.abc import Iterator

from assay.context import Context
from assay.documents.reader import read_document
from assay.evidence.dossier import Dossier, Holding, Role
from assay.evidence.model import Evidence, computed
from assay.evidence.scores import extract_scores
from assay.release.repos import Repo
from assay.release.scope.model import Scope
from assay.sources.source import Source


def core_dossier(context: Context, scope: Scope) -> Dossier:
    """Card, config and papers of the release and of its predecessor, their scores, and what the Hub says of both."""
    entries = list(_entries(scope.release, scope.papers, ""))
    facts = list(_repo_facts(scope.release, ""))
    if scope.predecessor:
        entries += _entries(scope.predecessor, scope.predecessor_papers, "prev-")
        facts += _repo_facts(scope.predecessor, "prev-")
    dossier = Dossier(
        model_id=scope.release.id,
        predecessor_id=scope.predecessor.id if scope.predecessor else None,
        holdings=[
            Holding(
                alias=alias, role=role, subject=subject, source=source, document=read_document(context.store, source)
            )
            for alias, role, subject, source in entries
        ],
        computed=[*facts, *_lineage_facts(scope)],
    )
    return dossier.extended(scores=extract_scores(dossier))


def _entries(repo: Repo, papers: list[Source], prefix: str) -> Iterator[tuple[str, Role, str, Source]]:
    if repo.card:
        yield f"{prefix}card", "card", repo.id, repo.card
    if repo.config:
        yield f"{prefix}config", "config", repo.id, repo.config
    unnamed = 0
    for paper in papers:
        unnamed += paper.arxiv_id is None
        yield paper.arxiv_id or f"{prefix}paper{unnamed if unnamed > 1 else ''}", "paper", repo.id, paper


def _repo_facts(repo: Repo, prefix: str) -> Iterator[Evidence]:
    where = "The card" if repo.folder else "The Hugging Face Hub"
    if not repo.folder:
        publisher = f"{repo.id} is published on the Hugging Face Hub by {repo.organisation or 'the Hub itself'}"
        yield computed(f"{prefix}hub-repo", f"{publisher}, in the {repo.family} family.")
    if repo.created:
        day = f"{repo.created.day} {repo.created:%B %Y} ({repo.created})"
        yield computed(f"{prefix}hub-created", f"The repo {repo.id} was created on the Hugging Face Hub on {day}.")
    if repo.licence:
        yield computed(f"{prefix}hub-licence", f"{where} gives the licence of {repo.id} as {repo.licence}.")
    if repo.pipeline_tag:
        yield computed(f"{prefix}hub-task", f"{where} gives the task of {repo.id} as {repo.pipeline_tag}.")
    if repo.base_model:
        yield computed(f"{prefix}hub-base", f"{repo.id} declares that it is derived from {', '.join(repo.base_model)}.")
    if repo.gated:
        yield computed(f"{prefix}hub-gated", f"{repo.id} is gated: its terms must be accepted before it is downloaded.")
    if repo.new_version:
        yield computed(f"{prefix}hub-new-version", f"{repo.id} names {repo.new_version} as its newer version.")


def _lineage_facts(scope: Scope) -> Iterator[Evidence]:
    if scope.lineage.reason:
        yield computed("lineage", scope.lineage.reason)
    if len(scope.lineage.timeline) > 1:
        steps = "; ".join(f"{step.id} ({step.created or 'date unknown'})" for step in scope.lineage.timeline)
        yield computed("timeline", f"Related repos that were found, with the date on which each was created: {steps}.")
