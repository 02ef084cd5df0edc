import re
from typing import get_args

import pytest

from assay.evidence.editor import Editor
from assay.evidence.lookup import Lookup
from assay.evidence.model import Claim, Grade
from assay.evidence.prose import Sentence, WrittenParagraph, claims_from
from assay.evidence.scores import extract_scores
from tests.support.dossiers import dossier_of, table

CARD = """# Wren-2-8B-Instruct

Wren-2 was pre-trained on 6.4 trillion tokens.

The vision tower is frozen during fine-tuning, which lasts 900 steps.

""" + table("Benchmark|Wren-2-8B-Instruct|Wren-1-8B-Instruct", "MMLU|71.5|64.0", "GSM8K|82.1|70.3")
TRUE = "Wren-2 was pre-trained on 6.4 trillion tokens."
MARKED = "Wren-2 was pre-trained on [[6.4 trillion|card.1]] tokens."
ANALOGY = "Picture a student who has read a whole library."


@pytest.fixture
def dossier():
    held = dossier_of(card=CARD)
    return held.extended(scores=extract_scores(held))


def paragraph(*texts, evidence=(), **fields):
    return WrittenParagraph(sentences=[Sentence(text=text, evidence=list(evidence), **fields) for text in texts])


def numbers(request):
    return [int(number) for number in re.findall(r"^(\d+)\. ", request.prompt.partition("<draft>")[2], re.M)]


def reviewer(repairs=(), **lists):
    """Accepts every sentence, unless `lists` says otherwise."""

    def script(request):
        return {"repairs": list(repairs)} if "repairs" in request.fields else {"accepted": numbers(request), **lists}

    return script


def edited(gateway, dossier, *paragraphs):
    editor = Editor(gateway, dossier)
    return editor.refine(editor.review(editor.draft("part", paragraphs)))


def texts(draft):
    return [line.claim.text for line in draft.lines()]


@pytest.mark.parametrize("grade", get_args(Grade))
@pytest.mark.parametrize(
    "figure", ["93.8", "[[93.8|card.1]]", "[[93.8|card.t1.r1]]", "[[93.8|= 93.8]]", "[[93.8|suppose]]"]
)
def test_no_grade_and_no_approval_gets_an_invented_score_through(scripted, dossier, grade, figure):
    lie = f"Wren-2 scores {figure} on MMLU."
    gateway, _ = scripted(reviewer(amended=[{"sentence": 2, "text": lie, "evidence": ["card.t1"]}]))
    draft = edited(gateway, dossier, paragraph(MARKED, lie, basis=grade))
    assert texts(draft) == [TRUE]
    assert [row.text for row in draft.audit if row.outcome == "removed"] == ["Wren-2 scores 93.8 on MMLU."]


def test_the_repair_is_told_the_right_value_and_is_checked_again(scripted, dossier):
    repair = {"paragraph": 1, "sentences": [{"text": "Wren-2 scores [[71.5|card.t1.r1]] on MMLU."}]}
    worse = {"paragraph": 2, "sentences": [{"text": "Wren-2 scores [[88.8|card.t1.r2]] on GSM8K."}]}
    gateway, model = scripted(reviewer(repairs=[repair, worse]))
    wrong = ["Wren-2 scores [[64.0|card.t1.r1]] on MMLU.", "Wren-2 scores [[70.3|card.t1.r2]] on GSM8K."]
    draft = edited(gateway, dossier, *map(paragraph, wrong))
    assert texts(draft) == ["Wren-2 scores 71.5 on MMLU."]
    assert draft.lines()[0].published().evidence == ["card.t1.r1c2"]
    (asked,) = [request for request in model.requests if "repairs" in request.fields]
    assert re.search(r"FAILED.*71\.5", asked.prompt)


def test_a_reviewer_can_reject_what_code_passed(scripted, dossier):
    gateway, _ = scripted(reviewer(rejected=[{"sentence": 1, "reason": "It overstates."}]))
    draft = edited(gateway, dossier, paragraph(MARKED))
    assert not draft.holds
    assert "It overstates." in draft.audit[0].reason


def test_the_reviewer_sees_each_cell_with_its_labels_and_every_objection(scripted, dossier):
    gateway, model = scripted(reviewer())
    edited(gateway, dossier, paragraph("Wren-2 gets [[71.5|card.t1.r1]] after 950 steps with Glimmerfold."))
    asked = model.requests[0].prompt
    assert "card.t1.r1c2 is MMLU | Wren-2-8B-Instruct: 71.5" in asked
    assert re.search("OBJECTION: “950” is bound to nothing.*Glimmerfold", asked)


def test_a_reviewer_binds_a_figure_and_drops_a_citation(scripted, dossier):
    gateway, model = scripted(reviewer(amended=[{"sentence": 1, "text": MARKED, "evidence": ["card.99"]}]))
    draft = edited(gateway, dossier, paragraph(TRUE, evidence=["card.2"]))
    assert [(line.claim.text, line.published().evidence) for line in draft.lines()] == [(TRUE, ["card.1"])]
    assert len(model.requests) == 1


def test_a_reviewer_cannot_publish_words_of_its_own(scripted, dossier):
    gateway, _ = scripted(reviewer(amended=[{"sentence": 1, "text": "It is the best there is.", "evidence": []}]))
    assert texts(edited(gateway, dossier, paragraph(MARKED))) == []


def test_without_a_usable_review_nothing_is_published(scripted, dossier):
    gateway, _ = scripted(lambda _: "I cannot help with that.")
    draft = edited(gateway, dossier, paragraph(MARKED, ANALOGY))
    assert texts(draft) == []
    assert {row.reason for row in draft.audit} == {"No reviewer gave it a verdict."}


def test_a_skipped_sentence_is_asked_about_once_more_and_never_taken_as_accepted(scripted, dossier):
    gateway, model = scripted(lambda _: {"accepted": [1]})
    draft = edited(gateway, dossier, paragraph(MARKED, ANALOGY, "A library has many shelves."))
    assert texts(draft) == [TRUE, ANALOGY]
    assert len(model.requests) == 2


def test_what_the_sources_are_said_to_omit_is_looked_for_in_their_full_text(scripted, dossier):
    gateway, model = scripted(reviewer())
    edited(gateway, dossier, paragraph("The authors do not say whether the tower is frozen.", basis="absent"))
    assert "[card.2] The vision tower is frozen" in model.requests[0].prompt


def test_the_reviewer_can_search_before_it_gives_a_verdict(scripted, dossier):
    def script(request):
        if "repairs" in request.fields:
            return {"repairs": []}
        if "[card.2]" in request.prompt:
            return {"rejected": [{"sentence": 1, "reason": "They do say."}]}
        return {"searches": [{"sentence": 1, "words": "fine-tuning steps"}], "accepted": [1]}

    gateway, _ = scripted(script)
    draft = edited(gateway, dossier, paragraph("How long the last stage ran is left open.", basis="explanation"))
    assert "They do say." in draft.audit[0].reason


def test_a_removal_takes_its_lead_in_and_what_leaned_on_it(scripted, dossier):
    gateway, _ = scripted(reviewer(stranded=[2]))
    lie = "Wren-2 scores 93.8 on MMLU."
    first = paragraph(ANALOGY, "One result stands out.", lie, "That is a large step.")
    draft = edited(gateway, dossier, first, paragraph(MARKED, "The result is this:", lie))
    assert texts(draft) == [ANALOGY, TRUE]


def test_ids_typed_into_the_text_become_citations_and_ranges_stay(dossier):
    text = "Values lie in [0.1, 0.9] [card.2]. It took [[900|card.2|lasts 900 steps. ]] steps."
    first, second = claims_from(dossier, [Sentence(text=text, evidence=["[card.1]", "card.99", "card.t1.r2"])])
    assert (first.text, first.figures) == ("Values lie in [0.1, 0.9].", [])
    assert first.evidence == ["card.1", "card.t1", "card.2"]
    assert [(second.text[f.start : f.end], f.place) for f in second.figures] == [("900", "card.2")]


def test_a_claim_stored_in_format_1_keeps_its_formula():
    claim = Claim.model_validate({"text": "It gains 7.5.", "evidence": ["card.t1"], "formula": "71.5 - 64.0"})
    assert [(figure.formula, figure.inputs) for figure in claim.figures] == [("71.5 - 64.0", ("card.t1",))]


def test_a_look_up_takes_any_text_as_words(dossier):
    lookup = Lookup(dossier)
    assert lookup.search('frozen" OR NEAR(tower* ^2.5')[0].id == "card.2"
    assert lookup.search("frozen", within=["paper"]) == lookup.search("?!") == []


def test_the_repair_is_shown_what_the_reviewer_points_at(scripted, dossier):
    gateway, model = scripted(reviewer(rejected=[{"sentence": 1, "reason": "See card.t1.r1c3."}]))
    edited(gateway, dossier, paragraph("Nobody measured anything."))
    assert "[card.t1]" in model.requests[-1].prompt.partition("<evidence>")[2].partition("</evidence>")[0]


@pytest.mark.parametrize("sees", [True, False])
def test_a_reviewer_that_sees_images_is_shown_the_chart_that_a_sentence_cites(scripted, store, monkeypatch, sees):
    monkeypatch.setattr("assay.evidence.exhibits.picture_of", lambda *_: b"chart")
    gateway, model = scripted(reviewer(), strong_sees_images=sees)
    editor = Editor(gateway, dossier_of(card=f"{CARD}\n\n![Loss](a.png)\n\n![Speed](b.png)\n"), store)
    editor.review(
        editor.draft("part", [paragraph("The curve flattens early.", evidence=["card.f2"], basis="inferred")])
    )
    sent = str(vars(model.requests[0]))
    assert ("The picture of [card.f2]" in sent and "base64,Y2hhcnQ=" in sent) is sees
    assert "The picture of [card.f1]" not in sent
