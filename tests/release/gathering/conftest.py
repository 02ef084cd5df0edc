import pytest

from assay.context import Context
from assay.release.scope import core_dossier, settle_scope
from assay.sources.http import Fetcher
from tests.support.web import RELEASE


@pytest.fixture
def context(web, settings, store):
    return Context(settings, store, Fetcher(settings, store), None)


@pytest.fixture
def run(context):
    """Runs one cluster's gathering on a release."""

    def run(cluster, model=RELEASE):
        scope = settle_scope(context, model, with_papers=False)
        return cluster(context, scope, core_dossier(context, scope))

    return run
