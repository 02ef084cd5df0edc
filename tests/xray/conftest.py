import uuid

import pytest

from assay.evidence.checker import Checker
from assay.store.runs import start_run
from assay.xray.labels import Labels
from assay.xray.publishing import publish_explanation
from tests.support import plover


@pytest.fixture
def subject(tmp_path, settings, store):
    return plover.open_plover(tmp_path, settings, store).subject


@pytest.fixture
def labels(subject):
    return Labels(Checker(subject.dossier))


@pytest.fixture
def explain(tmp_path, settings, store, scripted):
    """Runs every stage with a scripted model, and gives the explanation and that model."""

    def run(script=plover.explainer, **options):
        gateway, model = scripted(script, fast_window=64_000, strong_window=64_000)
        return plover.explained(plover.open_plover(tmp_path, settings, store, gateway, **options)), model

    return run


@pytest.fixture
def publish(tmp_path, store):
    def run(explanation, form):
        run_id = start_run(store, uuid.uuid4().hex, "xray", "plover", {}).id
        return publish_explanation(explanation, tmp_path / "out", form, run_id).path

    return run
