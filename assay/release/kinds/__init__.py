"""What suits each kind of release: its own rows on the first page, its tables, and how its makers say to run it."""

from assay.context import Context
from assay.evidence.dossier import Dossier
from assay.release.anatomy import Anatomy
from assay.release.kinds.model import Profile
from assay.release.kinds.quotes import HARDWARE, quote_card
from assay.release.kinds.serving import describe_serving
from assay.release.kinds.study import Study
from assay.release.kinds.table import KINDS
from assay.release.scope import Scope

__all__ = ["Profile", "profile_release"]


def profile_release(context: Context, scope: Scope, dossier: Dossier, anatomy: Anatomy) -> tuple[Profile, Anatomy]:
    """The profile, and the anatomy with a diff only where configs of the models themselves were compared."""
    kinds = [kind for kind in KINDS if kind.applies(scope.release)]
    study = Study(context, scope, dossier, anatomy if scope.release.describes_model else _without_diff(anatomy))
    study.profile.kinds = [kind.name for kind in kinds]
    study.profile.omitted = [label for kind in kinds for label in kind.omits]
    for step in dict.fromkeys(step for kind in kinds for step in kind.steps):
        step(study)
    quote_card(study, [*(topic for kind in kinds for topic in kind.topics), HARDWARE])
    describe_serving(study)
    if not study.profile.estimated:  # or a writer would quote it
        study.anatomy = _without(study.anatomy, {"calc.gpus", "calc.prev-gpus"})
    return study.profile, study.anatomy


def _without_diff(anatomy: Anatomy) -> Anatomy:
    """Two pipeline indexes, adapter configs or GGUF summaries can be equal while the models differ."""
    changes = set(map(anatomy.change_id, anatomy.diff.entries)) if anatomy.diff else set()
    return _without(anatomy, {"calc.config-diff", *changes}).model_copy(update={"diff": None})


def _without(anatomy: Anatomy, ids: set[str]) -> Anatomy:
    return anatomy.model_copy(update={"evidence": [item for item in anatomy.evidence if item.id not in ids]})
