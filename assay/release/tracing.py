"""Runs the prior-work cluster again, for names that come up after it has ended."""

from collections.abc import Iterable

from assay.errors import FetchError, TransientError
from assay.fallback import raise_unless_last_try
from assay.release.gathering import Gathered, prior_work
from assay.release.retrieval.clusters import PRIOR_WORK
from assay.release.run import ReleaseRun
from assay.store.runs import put_brief


def trace_names(run: ReleaseRun, names: Iterable[str]) -> Gathered:
    """A failure marks the cluster as failed, so that a retry comes back to it."""
    brief = next((brief for brief in run.briefs if brief.cluster == PRIOR_WORK), None)
    if brief is None or brief.state == "failed":
        return Gathered()
    found = Gathered()
    try:
        found = prior_work(run.context, run.core, [name for name in dict.fromkeys(names) if name not in brief.origins])
        if found.failures:
            raise FetchError(" ".join(found.failures))
    except TransientError as error:
        raise_unless_last_try(error)
        brief.state, brief.error = "failed", str(error)
        put_brief(run.store, run.id, brief.cluster, brief.state, brief)
    return found
