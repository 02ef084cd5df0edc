import uuid

import pytest

from assay.context import open_context
from assay.deepdive.report.assembly import build_report
from assay.render.markdown import to_markdown
from assay.settings import Settings
from tests.support import tern


@pytest.fixture
def open_dive(tmp_path):
    """Opens a dive on Tern, or on other code or another paper, with whatever model is configured by then."""
    contexts = []

    def opened(code=tern.CODE, paper=tern.PAPER, pictures=None):
        contexts.append(context := open_context(Settings(), run_id=(run_id := uuid.uuid4().hex[-12:])))
        tern.write_files(tmp_path, {"paper.tex": paper})
        folder = pictures and tern.write_files(tmp_path / "source", {"paper.tex": paper, **pictures})
        root = tern.write_files(tmp_path / "code", code)
        return tern.paired(context, run_id, folder or tmp_path / "paper.tex", root, tmp_path / "out")

    yield opened
    for context in contexts:
        context.store.close()


@pytest.fixture
def run_dive(open_dive):
    """The flow's stages without Prefect. The dive comes back with its report as `markdown`."""

    def run(focus=("Gated Token Mixer",), **inputs):
        dive = open_dive(**inputs)
        dive.find_innovations(list(focus))
        for name in dive.names:
            dive.specify(name)
        dive.locate()
        dive.scan()
        for name in [*dive.names, None]:
            dive.compare(name)
        dive.refute()
        dive.markdown = to_markdown(build_report(dive.study, dive.results())[0])
        return dive

    return run
