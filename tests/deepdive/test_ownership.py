import pytest

from assay.deepdive.dive import OWNED
from assay.deepdive.ownership import with_owner
from assay.deepdive.report.files import publish_dive
from tests.support import tern
from tests.support.model import ScriptedModel

OWN = "This is the official code of our paper."
ELSEWHERE = "The official implementation is at https://github.com/tern-lab/tern."


def with_readme(sentence):
    return tern.CODE | {"README.md": f"# {tern.TITLE}\n\n{sentence}\n"}


def test_with_no_model_a_readme_settles_nothing_and_the_code_is_not_called_official(run_dive):
    markdown = run_dive(code=with_readme(ELSEWHERE)).markdown
    assert "| **Whose code** | Unknown." in markdown
    listed = [line for line in markdown.splitlines() if "tern/mixer.py.**" in line]
    assert [line.endswith("code of unknown ownership.") for line in listed] == [True]


@pytest.mark.parametrize(
    ("sentence", "reply", "expected"),
    [
        (OWN, {"whose": "authors", "quote": OWN}, "authors"),
        (ELSEWHERE, {"whose": "third party", "quote": ELSEWHERE}, "third party"),
        (ELSEWHERE, {"whose": "authors", "quote": "The official implementation"}, "unknown"),
        ("A mixer in a few lines.", {"whose": "authors", "quote": OWN}, "unknown"),
        (OWN, {"whose": "cannot tell", "quote": ""}, "unknown"),
    ],
)
def test_a_models_reading_of_the_readme_is_checked(open_dive, monkeypatch, sentence, reply, expected):
    with ScriptedModel(lambda _: reply) as model:
        model.configure(monkeypatch)
        dive = open_dive(code=with_readme(sentence))
        pairing = with_owner(dive.study, dive.pairing)
    assert pairing.origin == expected
    assert (sentence in pairing.origin_reason) == (expected != "unknown")


def test_the_readmes_sentence_is_cited_so_that_an_arxiv_id_in_it_passes_the_gates(open_dive, run_dive, monkeypatch):
    sentence = "This is the official code of https://arxiv.org/abs/2401.01234."
    dive = run_dive(code=with_readme(sentence))
    with ScriptedModel(lambda _: {"whose": "authors", "quote": sentence}) as model:
        model.configure(monkeypatch)
        dive.put(OWNED, open_dive(code=with_readme(sentence)).read_owner())
    (row,) = [line for line in publish_dive(dive).path.read_text("utf-8").splitlines() if "Whose code" in line]
    assert "2401.01234" in row
    assert row.endswith(" L3] |")
