"""What the configs along a family's timeline show: what each release added, and where each mechanism came in."""

from itertools import pairwise, takewhile

from pydantic import BaseModel

from assay.context import Context
from assay.errors import AssayError
from assay.evidence.model import Evidence, computed
from assay.release.anatomy.wording import changes_text, slug
from assay.release.configs import diff_configs, techniques_in
from assay.release.repos import Repo, pin_repo
from assay.release.scope import Scope
from assay.sources.model_ids import ModelRef
from assay.threads import in_parallel

MOST_GENERATIONS = 6


class Mechanism(BaseModel):
    names: list[str]
    since: str
    """The earliest release from which every config that was read, up to this release's, shows it."""
    evidence: str


class Ancestry(BaseModel):
    mechanisms: list[Mechanism] = []
    evidence: list[Evidence] = []

    @property
    def steps(self) -> list[str]:
        """Ids of the sentences on what changed from release to release, oldest first."""
        return [item.id for item in self.evidence if item.locator.startswith("step-")]


def trace_ancestry(context: Context, scope: Scope) -> Ancestry:
    """An earlier release that cannot be fetched is left out: the report then knows of less history, and claims less."""

    def earlier(model_id: str) -> Repo | None:
        try:
            return pin_repo(context.fetcher, ModelRef(model_id), allow_gated=True)
        except AssayError:
            return None

    # What came between the predecessor and the release is a side branch.
    before = takewhile(lambda step: step.role == "earlier", scope.lineage.timeline if scope.predecessor else [])
    if not scope.release.describes_model:
        return Ancestry()
    ids = [step.id for step in before][-MOST_GENERATIONS:]
    line = [
        repo for repo in [*in_parallel(earlier, ids), scope.predecessor, scope.release] if repo and repo.describes_model
    ]
    shown = list(map(_mechanisms, line))
    found = Ancestry(evidence=[_step(before, after) for before, after in pairwise(line)])
    for technique in techniques_in(scope.release.config_values):
        first = len(line) - 1
        while first and technique.name in shown[first - 1]:
            first -= 1
        title = f"{technique.name} ({technique.acronym})" if technique.acronym else technique.name
        since = f", as do the family's configs back to that of {line[first].name}" * (first < len(line) - 1)
        inputs = tuple(f"config.{key}" for key in technique.keys)
        said = computed(
            f"has-{slug(technique.name)}", f"The config of {scope.release.name} shows {title}{since}.", inputs=inputs
        )
        found.evidence.append(said)
        names = [name for name in (technique.name, technique.acronym, *technique.aliases) if name]
        found.mechanisms.append(Mechanism(names=names, since=line[first].id, evidence=said.id))
    return found


def _mechanisms(repo: Repo) -> list[str]:
    return [technique.name for technique in techniques_in(repo.config_values)]


def _step(before: Repo, after: Repo) -> Evidence:
    changes = diff_configs(before.config_values, after.config_values).changes
    text = f"The config of {after.name} is the same as that of {before.name}"
    if changes:
        text = f"The config of {after.name} has {changes_text(changes, 'change')} against that of {before.name}"
    was, now = _mechanisms(before), _mechanisms(after)
    added, gone = [name for name in now if name not in was], [name for name in was if name not in now]
    moves = [f"{verb} {', '.join(names)}" for verb, names in (("adds", added), ("no longer shows", gone)) if names]
    text += f": it {', and '.join(moves)}." if moves else "."
    formula = " against ".join(repo.config.url for repo in (after, before) if repo.config)
    return computed(f"step-{slug(after.name)}", text, formula=formula)
