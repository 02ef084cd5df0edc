"""Whole reports, put together from the invented release and its odd relatives."""

import json

import pytest

from assay.evidence.gates import Fault, Gate
from assay.release import gates
from assay.release.assembly.sections import NO_PAPER, UNVERIFIED
from tests.support import model, writer
from tests.support.stages import research
from tests.support.web import HERON, PREDECESSOR, RELEASE

CONFIG = json.loads((HERON / "config-2.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def no_typesetting(monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")


@pytest.fixture
def scripted_writer(monkeypatch):
    with model.ScriptedModel(writer.heron_writer) as scripted:
        yield scripted.configure(monkeypatch)


def text_of(published, name="research_report.md"):
    return (published.folder / name).read_text("utf-8")


def panel_row(published, label):
    return next(line for line in text_of(published).splitlines() if line.startswith(f"| **{label}**"))


def with_gate(monkeypatch, faults):
    monkeypatch.setattr(gates, "GATES", (*gates.GATES, Gate("invented", "error", faults)))


def test_a_section_that_fails_a_gate_gives_way_to_quotations(web, scripted_writer, monkeypatch, tmp_path):
    def no_analogies(draft):
        if any(claim.text == writer.ANALOGY for claim in draft.report.claims()):
            yield Fault("An analogy.", gates.WHATS_NEW)

    with_gate(monkeypatch, no_analogies)
    published = research(RELEASE, tmp_path, mode="quick")

    assert (published.state, published.kind) == ("completed", "written")
    assert published.fallback_sections == ["new-tidal-window-attention"]
    assert UNVERIFIED in text_of(published) and writer.ANALOGY not in text_of(published)
    audit = json.loads(text_of(published, "audit.json"))
    assert [finding["gate"] for finding in audit["gates_before_fallback"]] == ["invented"]
    assert [row["outcome"] for row in audit["claims"] if row["text"] == writer.ANALOGY] == ["removed"]


def test_what_no_fallback_mends_is_left_as_an_unexported_draft(web, monkeypatch, tmp_path):
    with_gate(monkeypatch, lambda _: [Fault("Always.", gates.WHATS_NEW)])
    published = research(RELEASE, tmp_path, mode="quick")
    assert published.state == "draft"
    assert [path.name for path in published.files] == ["research_report.md", "metadata.json"]


def test_prose_that_outruns_thin_notes_gives_way_least_grounded_first(web, scripted_writer, tmp_path):
    def wordy(request):
        if number := {title: int(n) for n, title in writer.asked_for(request)}.get("Architecture Deep Dive"):
            paragraphs = [{"sentences": [writer.sentence(writer.ANALOGY, basis="explanation")] * 5}] * 30
            return {"sections": [*writer.writing(request)["sections"], {"number": number, "paragraphs": paragraphs}]}
        return writer.heron_writer(request)

    web.publish("lab/Wren-8B", "# Wren\n\nA small model.\n\n" + writer.TOKENS, CONFIG)
    scripted_writer.script = wordy
    published = research("lab/Wren-8B", tmp_path, mode="standard")

    assert (published.state, published.fallback_sections) == ("completed", ["architecture"])
    assert json.loads(text_of(published, "audit.json"))["gates_before_fallback"][0]["gate"] == "notes-coverage"


def test_a_model_that_always_fails_leaves_an_honest_evidence_report(web, scripted_writer, tmp_path):
    scripted_writer.script = lambda _: model.Fault(500)
    published = research(RELEASE, tmp_path, mode="quick")
    assert (published.state, published.kind) == ("partial", "evidence")
    assert text_of(published).count("clusters failed") == 1
    assert "Written claims checked" not in text_of(published)
    assert len(set(published.remarks)) == len(published.remarks)


def test_a_paper_that_arrives_on_a_retry_reaches_every_cluster(web, fetcher, tmp_path):
    web.fail("/src/")
    partial = research(RELEASE, tmp_path / "retried")
    assert "tech-report" in partial.failed_clusters
    web.heal()
    retried, clean = research(RELEASE, tmp_path / "retried", partial.run_id), research(RELEASE, tmp_path / "clean")
    for name in ("research_report.md", "brief_training-data.md"):
        assert text_of(retried, name) == text_of(clean, name)


def test_the_panel_does_not_take_silence_for_a_finding(web, tmp_path):
    web.publish("lab/Wren-8B", None, CONFIG)
    assert "Unknown: no card or paper" in panel_row(research("lab/Wren-8B", tmp_path), "New")
    web.publish("lab/Finch-8B", "# Finch\n\n- **License:** [More Information Needed]\n", CONFIG)
    published = research("lab/Finch-8B", tmp_path)
    assert "Not identified" in panel_row(published, "New")
    assert "Not identified" in panel_row(published, "Licence")
    assert "No statement of limitations was identified" in text_of(published)
    assert NO_PAPER in text_of(published).partition("## What's New")[0]


def test_what_is_for_looking_up_follows_the_body(web, tmp_path):
    body, _, rest = text_of(research(RELEASE, tmp_path, no_llm=True)).partition("## Glossary of Terms")
    appendix = rest.partition("## Appendix")[2]
    assert "## Limitations & Caveats" in body and "### Against its rivals" in body
    assert all(title in appendix and title not in body for title in ("changed in the config", "# The makers' tables"))


def test_the_report_tells_what_code_matched_from_what_only_a_reviewer_read(web, scripted_writer, tmp_path):
    published = research(RELEASE, tmp_path, mode="quick")
    kept = [row for row in json.loads(text_of(published, "audit.json"))["claims"] if row["outcome"] == "published"]
    matched = sum(row["verdict"] == "supported" for row in kept)
    assert 0 < matched < len(kept)
    assert f"Published: {len(kept)}." in text_of(published) and f"Code matched {matched} of" in text_of(published)


def test_the_panel_says_when_only_precision_or_size_differs(web, tmp_path):
    config = json.loads((HERON / "config-1.json").read_text("utf-8"))
    web.publish("lab/Wren-1B", None, config | {"quantization_config": {"quant_method": "awq", "bits": 4}})
    follows = panel_row(research("lab/Wren-1B", tmp_path, predecessor=PREDECESSOR), "Follows")
    assert "in precision alone" in follows and "not like for like" in follows


def test_a_hostile_repo_leaves_nothing_live_in_any_file(web, tmp_path):
    live = r"&lt;script&gt;x&lt;/script&gt; \!\[a\]\(https://evil.example/a.png\) \!\[b\]"
    card = f"# Wren\n\nWe introduce a novel {live} attention with 8B parameters, 16 heads and 32 layers.\n"
    card += f"\n| Part | Value |\n|---|---|\n| Attention | {live} |\n"
    web.publish("lab/Wren-8B", card, '{"model_type": "<script>\\ud800", "\\udc00": 1, "hidden_size": 64}')
    published = research("lab/Wren-8B", tmp_path)

    assert published.state == "completed"
    assert "evil.example" in text_of(published, "research_notes.md")
    for name in ("research_notes.md", "brief_model-card.md"):
        assert not any(mark in text_of(published, name) for mark in ("<script", "![", "]("))
    assert "<script>x" not in text_of(published, "research_report.html")
    assert not web.asked("evil.example")


def test_an_evidence_report_quotes_the_makers_on_this_model_alone(web, tmp_path):
    card = (
        "# Wren\n\nJoin our [chat group](https://example.org/chat) to talk with the whole team.\n\n"
        "Wren is a small model for reading receipts and invoices. "
        "It comes in two sizes, both of them with open weights.\n\n"
        "Limitations: Wren cannot read tables that span two pages.\n\n"
        "## Training\n\nWren-8B was trained on 2,000 billion tokens. Wren-70B saw 9,000 batches of training data.\n"
    )
    web.publish("lab/Wren-8B", card, CONFIG)
    report = text_of(research("lab/Wren-8B", tmp_path)).partition("## Bibliography")[0]
    assert "> Wren is a small model" in report and "2,000 billion" in report
    assert "cannot read tables" in report.partition("## Limitations & Caveats")[2]
    assert "chat group" not in report and "Wren-70B" not in report
