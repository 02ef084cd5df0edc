"""Examines a release and its predecessor. Only tensor headers and modelling code are fetched."""

from assay.context import Context
from assay.errors import FetchError, ModelError, NotFoundError, UnreadableError
from assay.evidence.dossier import Dossier
from assay.fallback import raise_unless_last_try
from assay.release.anatomy.findings import diff_evidence, ratio_evidence, specimen_evidence
from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.anatomy.oddities import oddities_of
from assay.release.anatomy.outline import outline_of, prediction_outside_config
from assay.release.anatomy.planning import ask_for_plan, needs_plan
from assay.release.configs import ConfigDiff, diff_configs
from assay.release.configs.summary import summarise
from assay.release.configs.unread import unread_keys
from assay.release.configs.view import ConfigView
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.release.sizing import Published, size_model, statements_about
from assay.release.sizing.weights import released_format
from assay.sources.tensors import Tensors, folder_tensors, hub_tensors
from assay.threads import in_parallel


def examine(context: Context, scope: Scope, dossier: Dossier | None = None) -> Anatomy:
    """Never fails for want of tensors: the sizing falls back, and says so.

    Given a `dossier` to read, a model is asked about an architecture that code cannot settle.
    """
    new, old = scope.release, scope.predecessor
    repos = [new, old] if old else [new]
    named = zip(repos, _names(repos), strict=True)
    examined = in_parallel(lambda pair: _specimen(context, *pair, pair[0] is old, dossier), named)
    release, predecessor = examined[0][0], examined[1][0] if old else None
    oddities = oddities_of(release)
    evidence = [*specimen_evidence(release), *(item for _, item in oddities)]
    diff = _diff(old, new) if old else None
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


def _diff(old: Repo, new: Repo) -> ConfigDiff | None:
    both = old.config_values, new.config_values
    if not all(both) or len({ConfigView(config).kind for config in both}) > 1:
        return None
    diff = diff_configs(*both)
    # That two indexes are alike says nothing of the networks that they list.
    return diff if diff.of_architecture or not diff.identical else None


def _names(repos: list[Repo]) -> list[str]:
    """The shortest names that tell the models apart."""
    pinned = [f"{repo.name}@{(repo.revision or role)[:7]}" for repo, role in zip(repos, ("new", "old"), strict=False)]
    choices = [repo.name for repo in repos], [repo.id for repo in repos]
    return next((names for names in choices if len(set(names)) == len(names)), pinned)


def _specimen(
    context: Context, repo: Repo, name: str, is_predecessor: bool, dossier: Dossier | None
) -> tuple[Specimen, str | None]:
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
    card = repo.read_card(context.store)
    published = Published(
        tensors=tensors,
        files=repo.files,
        gguf=repo.gguf,
        safetensors=repo.safetensors,
        statements=statements_about(repo.id, card, f"{prefix}card"),
        task=repo.pipeline_tag,
    )
    sizing = size_model(repo.id, repo.config_values, published)
    view = ConfigView(repo.config_values)
    try:
        if dossier and needs_plan(sizing, view) and (plan := ask_for_plan(context, repo, published, sizing, dossier)):
            sizing = size_model(repo.id, repo.config_values, published, plan)
    except ModelError as error:
        raise_unless_last_try(error)
        gap = gap or f"A model could not be asked about the layers of {repo.id}. {error}"
    facts = summarise(view, sizing.layers) if repo.config_values else {}
    if facts and view.kind == "model":
        facts["precision"] = sizing.weights.precision if sizing.weights else released_format(repo.id, view, repo.files)
    outline = outline_of(view, facts, sizing.layers) if facts and view.kind != "pipeline" else {}
    if "layers" in outline and "prediction" not in outline:
        outline |= prediction_outside_config(sizing, card, f"{prefix}card")
    specimen = Specimen(
        name=name,
        sizing=sizing.model_copy(update={"notes": notes + sizing.notes}),
        architecture=facts,
        outline=outline,
        understood=bool(view.traits) and not unread_keys(view),
        prefix=prefix,
    )
    return specimen, gap
