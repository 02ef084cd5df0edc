"""The analyst's work, followed into the published report."""

import json

import pytest

from tests.support import writer
from tests.support.dossiers import table
from tests.support.model import ScriptedModel
from tests.support.stages import research
from tests.support.web import HERON, RELEASE

TALLY = "calc.tally-card-t1-c2-vs-c4"
CODE = "class Tide:\n    def forward(self, x):\n        return x * 0.625\n"


@pytest.fixture
def published(web, monkeypatch, tmp_path):
    """Runs a release with `analysis` as the analyst. Gives the report, the audit, the notes and the prompts."""
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")

    def run(analysis, model_id=RELEASE, review=writer.review):
        def script(request):
            stage = analysis if "thesis" in request.fields else review if "stranded" in request.fields else None
            return (stage or writer.heron_writer)(request)

        with ScriptedModel(script) as model:
            model.configure(monkeypatch)
            folder = research(model_id, tmp_path, mode="deep").folder
        report, audit, notes = (
            (folder / name).read_text("utf-8") for name in ("research_report.md", "audit.json", "research_notes.md")
        )
        return report, json.loads(audit), notes, [request.prompt for request in model.requests]

    return run


def verdict(quote, text, ruling="overstated"):
    return {"quote": quote, "evidence": "card.1", "reasons": [{"text": text, "basis": "computed"}], "ruling": ruling}


def after_looking_up(tool, argument, **answer):
    def analysis(request):
        if "<look_up>" not in request.prompt:
            return {"look_ups": [{"tool": tool, "argument": argument}]}
        return writer.analysis(request) | answer

    return analysis


def test_a_verdict_rests_on_a_tally_and_on_words_that_the_makers_wrote(published):
    verdicts = [
        verdict(writer.BOAST, f"It leads Plover-3-9B-Chat in [[3|{TALLY}]] of [[4|{TALLY}]] rows."),
        verdict("The model runs on one GPU", f"It leads Plover-3-9B-Chat in [[14|{TALLY}]] rows."),
        verdict("beats every model ever made", "Nothing shows it."),
    ]
    report, audit, _, _ = published(after_looking_up("tally", "card.t1 c2 vs c4", verdicts=verdicts))

    (row,) = (line for line in report.splitlines() if "**overstated**" in line)
    assert writer.BOAST in row and "in 3 of 4 rows" in row
    assert "ahead in 3" in report and "14 rows" not in report and "ever made" not in report
    assert any(row["outcome"] == "removed" and "14 rows" in row["text"] for row in audit["claims"])


RIVALS = f"# Wren-8B\n\nA small model.\n\n{writer.TOKENS}\n\n## Results\n\n" + table(
    "Benchmark|Wren-8B|Plover-3-9B|Tern-2-7B", "MMLU|71.5|71.0|80.2", "GSM8K|82.1|81.3|90.4", "BBH|60.3|59.9|58.6"
)


@pytest.mark.parametrize("records", [["calc.record-tern-2-7b", "calc.no-such"], []])
def test_only_the_records_that_the_analyst_stands_behind_are_printed(published, web, records):
    web.publish("lab/Wren-8B", RIVALS, json.loads((HERON / "config-2.json").read_text("utf-8")))
    report, _, _, _ = published(lambda request: writer.analysis(request) | {"records": records}, "lab/Wren-8B")
    panel = report.partition("## What's New")[0]
    assert ("1 win, 0 ties and 2 losses" in panel) is bool(records) and "Plover" not in panel
    assert ("| 71.5 | 80.2 | behind, beyond noise |" in report) is bool(records)
    assert "Unknown" not in panel and "Nothing that code" not in panel and "No predecessor" not in panel


def test_the_rival_that_the_analyst_puts_first_cites_its_own_calculations(published, web):
    web.publish("lab/Wren-8B", RIVALS, json.loads((HERON / "config-2.json").read_text("utf-8")))
    report, *_ = published(lambda r: writer.analysis(r) | {"records": ["calc.record-tern-2-7b"]}, "lab/Wren-8B")
    calculations = report.partition("### Calculations")[2]
    assert "71.5 against Tern-2-7B's 80.2" in calculations and "71.5 - 71;" not in calculations
    assert "|  | `" not in calculations


def test_a_ruling_that_the_reviewer_rejects_is_not_printed(published):
    def review(request):
        rows = request.prompt.partition("<draft>")[2].splitlines()
        rulings = [int(row.partition(".")[0]) for row in rows if "The makers' claim" in row and row[0].isdigit()]
        return writer.review(request) | {"rejected": [{"sentence": n, "reason": "It holds."} for n in rulings]}

    report, audit, _, _ = published(writer.analysis, review=review)
    assert "holds only if" not in report
    assert [row["outcome"] for row in audit["claims"] if row["section"] == "verdicts"] == ["removed", "removed"]


def test_a_finding_from_the_modelling_code_reaches_its_writer_and_a_false_one_stays_out_of_the_notes(published, web):
    card, config = ((HERON / name).read_text("utf-8") for name in ("card-2.md", "config-2.json"))
    web.publish("lab/Wren-8B", card, json.loads(config), files={"modeling_wren.py": CODE})
    sentences = [{"text": f"The code scales its input by [[{n}|repo-modeling_wren.L2-4]]."} for n in ("0.625", "0.875")]
    findings = [{"kind": "unprinted figure", "section": "architecture", "sentences": sentences}]
    _, audit, notes, prompts = published(after_looking_up("code", "Tide", findings=findings), "lab/Wren-8B")

    assert any("Architecture Deep Dive, in about" in prompt and "x * 0.625" in prompt for prompt in prompts)
    assert "0.625" in notes and "0.875" not in notes
    assert any("0.875" in row["text"] for row in audit["rejected_findings"])


@pytest.mark.parametrize("reply", ["No idea.", {}])
def test_without_an_analysis_the_rules_decide_and_the_report_is_still_written(published, reply):
    report, _, notes, _ = published(lambda _: reply)
    assert writer.ANALOGY in report and "novelty was decided by rule" in notes
