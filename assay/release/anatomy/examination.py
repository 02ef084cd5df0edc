"""Examines a release and its predecessor. Only tensor headers are fetched; the scope holds the rest."""

from concurrent.futures import ThreadPoolExecutor

from assay.context import Context
from assay.errors import FetchError, NotFoundError, UnreadableError
from assay.release.anatomy.findings import diff_evidence, ratio_evidence, specimen_evidence
from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.anatomy.oddities import oddities_of
from assay.release.anatomy.outline import outline_of
from assay.release.configs import diff_configs
from assay.release.configs.summary import summarise
from assay.release.configs.view import ConfigView
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.release.sizing import size_model, statements_about
from assay.sources.tensors import Tensors, folder_tensors, hub_tensors

SCORING_TASKS = ("feature-extraction", "sentence-similarity", "text-classification", "text-ranking")


def examine(context: Context, scope: Scope) -> Anatomy:
    """Never fails for want of tensors: the sizing falls back, and says so."""
    new, old = scope.release, scope.predecessor
    repos = [new, old] if old else [new]
    with ThreadPoolExecutor(len(repos)) as pool:
        examined = list(pool.map(lambda repo, name: _specimen(context, repo, name, repo is old), repos, _names(repos)))
    release, predecessor = examined[0][0], examined[1][0] if old else None
    oddities = oddities_of(release)
    evidence = [*specimen_evidence(release), *(item for _, item in oddities)]
    diff = diff_configs(old.config_values, new.config_values) if old and _comparable(old, new) else None
    if predecessor:
        evidence += [*specimen_evidence(predecessor), *ratio_evidence(release, predecessor)]
        evidence += diff_evidence(diff, release, predecessor) if diff else []
    return Anatomy(
        release=release,
        predecessor=predecessor,
        diff=diff,
        evidence=evidence,
        oddities=[claim for claim, _ in oddities],
        gaps=[gap for _, gap in examined if gap],
    )


def _comparable(old: Repo, new: Repo) -> bool:
    both = old.config_values, new.config_values
    return all(both) and len({ConfigView(config).kind for config in both}) == 1


def _names(repos: list[Repo]) -> list[str]:
    """The shortest names that tell the models apart."""
    pinned = [f"{repo.name}@{(repo.revision or role)[:7]}" for repo, role in zip(repos, ("new", "old"), strict=False)]
    choices = [repo.name for repo in repos], [repo.id for repo in repos]
    return next((names for names in choices if len(set(names)) == len(names)), pinned)


def _specimen(context: Context, repo: Repo, name: str, is_predecessor: bool) -> tuple[Specimen, str | None]:
    """The model, and the failure that a retry might mend, if there was one."""
    prefix = "prev-" if is_predecessor else ""
    tensors: list[Tensors] = []
    notes, gap = [], None
    try:
        if repo.folder:
            tensors = folder_tensors(repo.folder)
        else:
            tensors = hub_tensors(context.fetcher, repo.id, repo.revision, repo.files)
    except (FetchError, NotFoundError, UnreadableError) as error:
        notes.append(f"The tensor headers could not be read. {error}")
        gap = f"The tensor headers of {repo.id} could not be read. {error}" if isinstance(error, FetchError) else None
    card = repo.read_card(context.store) if repo.card else None
    statements = statements_about(repo.id, card, f"{prefix}card")
    generates = repo.pipeline_tag not in SCORING_TASKS
    sizing = size_model(
        repo.id, repo.config_values, tensors=tensors, gguf=repo.gguf, statements=statements, generates=generates
    )
    view = ConfigView(repo.config_values)
    facts = summarise(view) if repo.config_values else {}
    specimen = Specimen(
        name=name,
        sizing=sizing.model_copy(update={"notes": notes + sizing.notes}),
        architecture=facts,
        outline=outline_of(view, facts) if facts else {},
        prefix=prefix,
    )
    return specimen, gap
