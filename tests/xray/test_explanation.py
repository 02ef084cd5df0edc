import copy
import json
import re
from functools import partial

import pytest

from assay.errors import AssayError
from assay.evidence.editor import Editor
from assay.evidence.model import Claim
from assay.evidence.report import cited_by
from assay.xray.critique import INSIGHT
from assay.xray.notes import shards, take_notes
from assay.xray.outline import Outlined, in_order
from assay.xray.page.assembly import build_report
from tests.support import plover
from tests.support.model import Declined


def test_every_part_of_the_paper_is_read_even_in_a_small_window(subject):
    found = shards(subject.dossier, 700)
    citable = {item.id for item in subject.papers[0].evidence() if item.kind != "cell"}
    assert len(found) > 1
    assert {item.id for shard in found for item in shard} == citable


def test_sections_follow_what_they_need_and_a_circle_does_no_harm():
    needs = {"a": ["c"], "b": [], "c": ["b", "gone"], "d": ["e"], "e": ["d"]}
    sections = [Outlined(key=key, title="", role="mechanism", brief="", needs=needs[key]) for key in needs]
    assert [section.key for section in in_order(sections)] == list("bcade")


def test_the_markdown_holds_what_was_written_checked_and_computed(explain, publish):
    explanation, model = explain()
    path = publish(explanation, "md")
    text = path.read_text("utf-8")

    assert re.findall("^## (.+)", text, re.M)[1:4] == ["Too many copies", "A thin update", "An audit of the results"]
    assert sum("Write the section" in request.prompt for request in model.requests) == 3
    assert re.search(r"71\.5 accuracy on Shorebench\.\[.+?\]", text)
    assert "(stated)" not in text
    assert "93.7" not in text
    assert "93.7" in (path.parent / "audit.json").read_text("utf-8")
    assert f"{plover.STORY[1]} *(guessed)*" in text
    assert f"{plover.STORY[2]} *(inferred)*" in text, "it was offered as stated, with no source"
    assert "Training stalls without the second vector." in text, "the completeness reviewer found it"
    assert text.index("A second path") < text.index("![Figure 2]") < text.index(r"h = W x + b a^\top x")
    assert r"[13,\; 1]" in text
    assert "**Quickest test**" in text
    assert "made-up numbers" not in text, "its plot is computed from formulas"
    assert "**Tuning budget**: Unreported" in text
    figures = set(re.findall(r"\]\((figures/.+?)\)", text))
    assert len(figures) == 7
    assert all((path.parent / name).read_text("utf-8").startswith("<svg") for name in figures)


def test_a_failed_example_goes_back_once_with_what_code_computed(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    sections["A thin update"]["paragraphs"][2]["example"]["holds"] = ["g > h"]

    def script(request):
        if request.fields == {"mended"}:
            assert "`g > h` is false" in request.prompt
            assert "[13; 1]" in request.prompt
            return {"mended": [{"paragraph": 3, "example": plover.EXAMPLE}]}
        return plover.explainer(request, sections)

    assert r"[13,\; 1]" in publish(explain(script)[0], "md").read_text("utf-8")


def test_a_made_up_input_cannot_bear_out_a_claim_and_a_bad_figure_is_left_out(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    passage = sections["A thin update"]["paragraphs"][2]
    passage["example"]["inputs"].append(plover.step("s", "93.7", "accuracy"))
    passage["sentences"] = [{"text": "Its accuracy is 93.7.", "evidence": ["calc.mechanism-2-example-2"]}]
    passage["figure"]["spec"]["y_label"] = "Blorptron score"
    path = publish(explain(partial(plover.explainer, sections=sections))[0], "md")

    assert not re.search("accuracy is 93.7|Blorptron", path.read_text("utf-8"))
    assert any("Blorptron" in row["reason"] for row in json.loads((path.parent / "audit.json").read_bytes()))


def test_what_no_reviewer_read_gives_way_to_the_source(explain, publish):
    explanation, _ = explain(lambda request: "No." if "stranded" in request.fields else plover.explainer(request))
    text = publish(explanation, "md").read_text("utf-8")
    assert "No explanation of this part passed the checks" in text
    assert "> Plover keeps the weight matrix frozen" in text
    assert "![Figure" not in text


def test_the_language_reaches_the_writers_and_the_page(explain, publish):
    explanation, model = explain(language="Chinese")
    page = publish(explanation, "html").read_text("utf-8")
    assert all("Simplified Chinese" in r.prompt for r in model.requests if r.fields & {"insight", "symbols"})
    assert all(part in page for part in ('lang="zh"', "如果你来实现", "结果审查", "这一部分讲的是结果。", "猜测"))
    assert "<summary>目录</summary>" in page


def test_typed_series_are_shown_as_made_up(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    sections["A thin update"]["paragraphs"][2]["figure"]["spec"]["series"][0]["expression"] = "[61, 72, 88, 97.3]"
    explanation, _ = explain(partial(plover.explainer, sections=sections))
    for form in ("md", "html"):
        assert "Drawn from made-up numbers" in publish(explanation, form).read_text("utf-8")


def test_the_insight_and_the_papers_exhibits_carry_a_concept_for_marks(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    sections["A thin update"]["paragraphs"][0]["show_evidence"].append("paper.t1")
    explanation, _ = explain(partial(plover.explainer, sections=sections))
    blocks = [block for section in build_report(explanation).sections for block in section.blocks]
    marked = [blocks[0], *(block for block in blocks if cited_by(block)[:1] in (["paper.e1"], ["paper.t1"]))][:3]
    assert {(block.type, block.concept) for block in marked} == {
        (kind, "thin update") for kind in ("paragraph", "grid", "formula")
    }
    assert 'data-concept="thin update" data-passage="insight"' in publish(explanation, "html").read_text("utf-8")


def test_only_a_search_of_the_paper_marks_an_item_unreported(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    sections["An audit of the results"]["disclosures"] = [
        {"item": item, "reported": reported, "sentences": [plover.said("Little is said.", basis="inferred")]}
        for item, reported in (("seeds", False), ("tuning", True))
    ]
    text = publish(explain(partial(plover.explainer, sections=sections))[0], "md").read_text("utf-8")
    assert "**Seeds**: “Each score is the mean of five runs" in text
    assert "**Tuning budget**: Unreported" in text


def test_a_heading_or_symbol_that_the_reviewer_rejects_is_not_shown(explain, publish):
    def script(request):
        if "stranded" in request.fields and "stands for the frozen weights" in request.prompt:
            return {"rejected": [{"sentence": n, "reason": "Untrue."} for n in range(1, 9)]}
        return plover.explainer(request)

    text = publish(explain(script)[0], "md").read_text("utf-8")
    assert "## How it works" in text
    assert not re.search("Too many copies|the frozen weights", text)


def test_a_formula_is_not_shown_without_a_picture_or_example_ahead_of_it(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    del sections["A thin update"]["paragraphs"][1:]
    text = publish(explain(partial(plover.explainer, sections=sections))[0], "md").read_text("utf-8")
    assert "never changes" in text
    assert "h = W x" not in text


def test_the_page_has_our_scripts_and_no_other(explain, publish):
    page = publish(explain()[0], "html").read_text("utf-8")
    assert plover.scripts_in(page) == plover.own_scripts()


def test_a_review_that_was_declined_is_a_gap_with_its_cause(explain):
    explanation, _ = explain(lambda request: Declined() if "stranded" in request.fields else plover.explainer(request))
    (gap,) = explanation.gaps
    assert gap.startswith("review") and "declined to answer" in gap


def test_a_figure_that_slipped_past_the_review_fails_a_gate_and_spares_the_earlier_page(explain, publish):
    explanation, _ = explain()
    page = publish(explanation, "md")
    good = page.read_bytes()
    explanation.reviewed.claims[INSIGHT].append(Claim(text="Plover reaches 93.7 accuracy.", evidence=["paper.1"]))
    with pytest.raises(AssayError, match=r"\[numbers\].*93\.7"):
        publish(explanation, "md")
    assert page.read_bytes() == good
    assert "**Draft.**" in (page.parent / "draft" / page.name).read_text("utf-8")


def test_a_hedge_is_quoted_by_code_and_one_that_the_paper_lacks_is_dropped(explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    sections["Too many copies"]["hedges"] = [
        {"passage": "paper.2", "words": words, "sentences": [plover.said(comment, basis="inferred")]}
        for words, comment in (("hypothesize that one", "The design rests on it."), ("we doubt", "Nothing does."))
    ]
    text = publish(explain(partial(plover.explainer, sections=sections))[0], "md").read_text("utf-8")
    assert re.search("“We also hypothesize that one direction is enough.”.* The design rests on it", text)
    assert "Nothing does" not in text


def test_the_planner_and_a_writer_are_shown_what_they_look_up(explain):
    def script(request):
        asks = "insight" in request.fields or "Write the section “A thin update”" in request.prompt
        if asks and "<look_up>" not in request.prompt:
            return {"look_ups": [{"tool": "read", "argument": "Ablations"}, {"tool": "calculate", "argument": "12/3"}]}
        return plover.explainer(request)

    explanation, model = explain(script)
    answered = [request.prompt for request in model.requests if "<look_up>" in request.prompt]
    assert len(answered) == 2
    assert all("12/3 = 4" in prompt and "training stalls at once" in prompt for prompt in answered)
    assert explanation.sections[1].workings


def test_a_step_through_whose_steps_the_reviewer_rejects_is_not_shown(explain, publish):
    def script(request):
        if "stranded" in request.fields and (told := re.search(r"(\d+)\. A figure steps through", request.prompt)):
            return {"accepted": list(range(1, 30)), "rejected": [{"sentence": int(told[1]), "reason": "Untrue."}]}
        return plover.explainer(request)

    text = publish(explain(script)[0], "md").read_text("utf-8")
    assert "Too many copies" in text
    assert "The paths meet" not in text


def test_a_note_may_name_the_cell_of_a_value_that_its_table_repeats(subject, scripted):
    subject.papers[0].document.tables[0].rows[0][3] = "3"
    note = {"text": "Plover trains for [[3|paper.t1.r2c4]] hours.", "evidence": ["paper.t1"]}
    gateway, _ = scripted(lambda _: {"notes": [note]})
    notes = take_notes(Editor(gateway, subject.dossier), shards(subject.dossier, 9000)[0])
    assert [claim.evidence[0] for claim in notes.claims] == ["paper.t1.r2c4"]
