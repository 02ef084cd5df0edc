"""Code's statements go before the reviewer, and what it rejects is withheld everywhere."""

import json
import re

import pytest

from tests.support import model, writer
from tests.support.stages import research
from tests.support.web import HERON, RELEASE

REASON = "The sources say otherwise, by Zibbleform."


@pytest.fixture
def reviewed(web, monkeypatch, tmp_path):
    """Runs the invented release with a reviewer of facts that is given as a function of the request."""
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")
    # Of a type that is known, so that it is sized and drawn.
    config = json.loads((HERON / "config-2.json").read_text("utf-8"))
    del config["sliding_window"], config["sliding_window_pattern"]
    config |= {"model_type": "llama", "architectures": ["LlamaForCausalLM"]}
    web.publish(RELEASE, (HERON / "card-2.md").read_text("utf-8"), config, "2025-03-11")

    def run(reviewer):
        def script(request):
            return reviewer(request) if "cannot_tell" in request.fields else writer.heron_writer(request)

        with model.ScriptedModel(script) as scripted:
            scripted.configure(monkeypatch)
            published = research(RELEASE, tmp_path, mode="quick")
        names = ("research_report.md", "metadata.json", "audit.json")
        report, metadata, audit = ((published.folder / name).read_text("utf-8") for name in names)
        return published, report, json.loads(metadata), json.loads(audit)

    return run


def statements(request):
    return re.findall(r"^(\d+)\. (.*)", request.prompt.partition("<statements>")[2], re.M)


def rejecting(start, wrong=(), reason=REASON, only_wording=False):
    def reviewer(request):
        numbers = [int(number) for number, text in statements(request) if re.match(start, text)]
        rejected = [
            {"statement": n, "reason": reason, "wrong": list(wrong), "only_wording": only_wording} for n in numbers
        ]
        return writer.rulings(request) | {"rejected": rejected}

    return reviewer


def test_two_calls_show_the_statements_with_their_sources_and_the_prose(reviewed):
    prompts = []

    def reviewer(request):
        prompts.append(request.prompt)
        return writer.rulings(request)

    published, report, _, audit = reviewed(reviewer)
    on_model, on_scores = sorted(prompts, key=lambda prompt: "It reads:" not in prompt)
    assert "It reads:" in on_model and "Size: " in on_model and "Architecture at a glance / Layers" in on_model
    assert "[config.num_hidden_layers]" in on_model and "was pre-trained on" in on_model.partition("<prose>")[2]
    assert "Against Heron-1" in on_scores and re.search(r"\.t\d+\] ", on_scores.partition("<prose>")[0])
    assert {row["outcome"] for row in audit["computed_statements"]} == {"accepted"}
    assert "architecture.svg" in report and "benchmark-deltas.svg" in report and "**Hardware**" in report
    assert published.state == "completed" and "audit.json says why" not in report


def test_a_rejected_size_goes_with_all_that_was_computed_from_it(reviewed):
    published, report, metadata, audit = reviewed(rejecting("Size: ", ["calc.parameters"]))
    assert published.state == "completed"
    assert "**Size** |" not in report.partition("## Glossary")[0] and "**Hardware**" not in report
    assert "| Total |" not in report and "**Context**" in report
    assert metadata["parameters"]["total"] is None
    assert "Zibbleform" not in report and "audit.json" not in report
    assert [row["reason"] for row in audit["computed_statements"] if row["outcome"] == "withheld"] == [REASON]
    values = {value["id"]: value["text"] for value in audit["withheld_values"]}
    for name in ("research_report.html", "research_notes.md", "metadata.json"):
        assert values["calc.weights"] not in (published.folder / name).read_text("utf-8")


def test_a_row_whose_wording_alone_is_at_fault_takes_no_value_with_it(reviewed):
    _, report, metadata, audit = reviewed(rejecting("Size: |New: ", only_wording=True))
    assert "**Size** |" not in report.partition("## Glossary")[0] and "**Hardware**" in report
    assert "### Tidal Window Attention" in report
    assert metadata["parameters"]["total"] and not audit["withheld_values"]


def test_a_rejected_row_of_the_architecture_takes_the_diagram_and_the_metadata_with_it(reviewed):
    published, report, metadata, _ = reviewed(rejecting("Architecture at a glance / Layers"))
    assert "| Layers |" not in report and "| Hidden size |" in report
    assert not (published.folder / "figures" / "architecture.svg").exists()
    assert metadata["architecture"]["layer_kinds"] is None and metadata["architecture"]["layers"] is None
    assert metadata["architecture"]["hidden_size"] and metadata["architecture"]["model_type"] == "llama"


def test_a_rejected_diagram_leaves_the_table(reviewed):
    _, report, metadata, _ = reviewed(rejecting(".* It reads: "))
    assert "architecture.svg" not in report and "| Layers |" in report and metadata["architecture"]["layers"]


def test_a_rejected_comparison_leaves_no_tally_chart_or_score(reviewed):
    benchmark = "MMLU"
    _, report, metadata, audit = reviewed(rejecting(rf"\S+ against \S+ / (.* / )?{benchmark} "))
    assert "**Against Heron-1" not in report and "benchmark-deltas" not in report
    assert "**Largest real gains**" not in report and "| GSM8K (8-shot) |" in report
    assert not [row for row in metadata["scores"] if row["own"] and row["benchmark"] == benchmark]
    assert any(row["own"] for row in metadata["scores"])
    assert "calc.score-tally" in {value["id"] for value in audit["withheld_values"]}


def test_a_count_that_is_off_leaves_the_scores_that_it_counted(reviewed):
    _, report, metadata, audit = reviewed(rejecting("Against Heron-1", ["calc.score-tally"]))
    assert [value["id"] for value in audit["withheld_values"]] == ["calc.score-tally"]
    assert "| **Against Heron-1" not in report and any(row["own"] for row in metadata["scores"])


def test_a_technique_that_is_rejected_as_new_is_not_listed_or_taught(reviewed):
    _, report, metadata, audit = reviewed(rejecting("New: "))
    assert metadata["novelty"]["genuinely_novel_this_release"] == []
    assert "### Tidal Window Attention" not in report and "| **New** |" not in report
    assert [row["outcome"] for row in audit["claims"] if row["text"] == writer.ANALOGY] == ["removed"]


def test_a_skipped_row_is_not_an_accepted_row(reviewed):
    def skipping(request):
        skipped = [int(number) for number, text in statements(request) if text.startswith("Licence: ")]
        return {"accepted": [number for number in writer.rulings(request)["accepted"] if number not in skipped]}

    _, report, _, audit = reviewed(skipping)
    assert "**Licence**" not in report and "**Size**" in report
    assert [row["reason"] for row in audit["computed_statements"] if row["reason"]] == ["The reviewer skipped it."]


def test_a_reviewer_that_is_down_leaves_a_partial_run_that_says_so(reviewed):
    published, report, _, audit = reviewed(lambda _: model.Fault(500))
    assert published.state == "partial"
    assert "comparisons of scores were not reviewed" in report and "**Size**" in report
    assert {row["outcome"] for row in audit["computed_statements"]} == {"not reviewed"}


def test_a_sentence_that_cites_a_withheld_value_is_repaired_and_else_gone_before_the_edit(web, monkeypatch, tmp_path):
    cited = "Heron-2-8B-Instruct follows an earlier release."
    edits = []

    def script(request):
        if "cannot_tell" in request.fields:
            return rejecting("Follows: ", ["calc.lineage"])(request)
        if "sections" in request.fields:
            paragraph = [writer.sentence(writer.TOKENS, ["card.2"]), {"text": cited, "evidence": ["calc.lineage"]}]
            return {"sections": [{"number": 1, "paragraphs": [{"sentences": paragraph}]}]}
        edits.extend([request.prompt] * ("changes" in request.fields))
        return writer.heron_writer(request)

    with model.ScriptedModel(script) as scripted:
        scripted.configure(monkeypatch)
        research(RELEASE, tmp_path, mode="standard", formats=["md"])
    (repair,) = (request.prompt for request in scripted.requests if "repairs" in request.fields)
    assert REASON in repair.partition(cited)[2] and "without calc.lineage" in repair
    assert "pre-trained on" in edits[0].partition("<draft>")[2] and cited not in edits[0]
