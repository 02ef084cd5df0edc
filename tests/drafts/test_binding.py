import pytest

import assay
from tests.support.model import ScriptedModel

CARD = """# Avocet-12B

The router is trained first, and then frozen. The corpus held 7.2T tokens.

| Benchmark | Avocet-7B | Avocet-12B |
|---|---|---|
| MMLU | 68.0 | 76.4 |
| GSM8K | 79.5 | 88.2 |
"""
ACCEPTED = {"accepted": [1]}
REJECTED = {"rejected": [{"sentence": 1, "reason": "The card says otherwise."}]}


@pytest.fixture
def verify(tmp_path, monkeypatch):
    """The verdict on one sentence, given what the model says as binder and as reviewer."""
    (tmp_path / "card.md").write_text(CARD)

    def run(sentence, marked="", review=ACCEPTED, evidence=(), kind="fact"):
        bound = {"sentences": [{"sentence": 1, "text": marked, "evidence": list(evidence), "kind": kind}]}
        with ScriptedModel(lambda request: bound if "sentences" in request.fields else review) as model:
            model.configure(monkeypatch)
            (row,) = assay.verify(sentence, sources=[tmp_path / "card.md"])
        run.prompt = next(request.prompt for request in model.requests if "sentences" in request.fields)
        return row

    return run


def test_a_bound_figure_that_the_reviewer_accepts_is_supported(verify):
    row = verify("Avocet-12B scores 76.4 on MMLU.", "Avocet-12B scores [[76.4|source1.t1.r1c3]] on MMLU.")
    assert (row.verdict, row.evidence) == ("supported", ("source1.t1.r1c3",))


def test_a_false_figure_is_shown_its_table_and_gets_the_correction(verify):
    row = verify("Avocet-12B scores 79.1 on MMLU.", "Avocet-12B scores [[79.1|source1.t1.r1c3]] on MMLU.", REJECTED)
    assert (row.verdict, row.correction) == ("contradicted", "76.4")
    assert "r1 | MMLU | 68.0 | 76.4" in verify.prompt


def test_a_wrong_binding_alone_does_not_contradict(verify):
    row = verify("Avocet-12B scores 76.4 on MMLU.", "Avocet-12B scores [[76.4|source1.t1.r2c3]] on MMLU.")
    assert (row.verdict, row.correction) == ("unsupported", None)


def test_a_model_that_corrects_the_draft_does_not_pass_it(verify):
    row = verify("Avocet-12B scores 79.1 on MMLU.", "Avocet-12B scores [[76.4|source1.t1.r1c3]] on MMLU.")
    assert not row.holds


def test_marks_survive_a_slip_in_the_other_words(verify):
    assert verify("Its corpus — all of it — held 7.2T tokens.", "Its corpus held [[7.2T|source1.1]] tokens.").holds


@pytest.mark.parametrize("review", [{}, "no JSON", REJECTED])
def test_nothing_holds_without_the_reviewer(verify, review):
    row = verify("The corpus held 7.2T tokens.", "The corpus held [[7.2T|source1.1]] tokens.", review)
    assert row.verdict == "unsupported"


def test_a_fact_with_no_figure_is_supported_by_its_citation(verify):
    assert verify("The router ends up frozen.", evidence=["source1.1"]).verdict == "supported"


def test_an_opinion_is_unchecked_but_a_comparison_is_no_opinion(verify):
    assert verify("This is a tidy design.", kind="opinion").verdict == "unchecked"
    assert verify("Avocet-7B beats Avocet-12B.", kind="opinion").verdict == "unsupported"


def test_a_heading_gets_a_row_only_if_it_states_something(tmp_path):
    (tmp_path / "notes.md").write_text("The warm-up lasts 1,200 steps.")
    rows = assay.verify("# Notes\n\n## The warm-up lasts 900 steps", sources=[tmp_path / "notes.md"], llm=False)
    assert [(row.line, row.holds) for row in rows] == [(3, False)]
