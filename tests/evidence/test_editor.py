import re
from typing import get_args

import pytest

from assay.evidence.editor import Editor
from assay.evidence.lookup import Lookup
from assay.evidence.model import Grade
from assay.evidence.prose import Sentence, WrittenParagraph, claims_from
from assay.evidence.scores import extract_scores
from tests.support.dossiers import dossier_of, table

CARD = """# Wren-2-8B-Instruct

Wren-2 was pre-trained on 6.4 trillion tokens.

The vision tower is frozen during fine-tuning, which lasts 900 steps.

""" + table("Benchmark|Wren-2-8B-Instruct|Wren-1-8B-Instruct", "MMLU|71.5|64.0", "GSM8K|82.1|70.3")
TRUE = "Wren-2 was pre-trained on 6.4 trillion tokens."
ANALOGY = "Picture a student who has read a whole library."


@pytest.fixture
def dossier():
    held = dossier_of(card=CARD)
    return held.extended(scores=extract_scores(held))


def paragraph(*texts, **fields):
    return WrittenParagraph(sentences=[Sentence(text=text, evidence=["card.1", "card.t1"], **fields) for text in texts])


def reviewer(verdict="accept", repairs=(), **more):
    def script(request):
        if "repairs" in request.fields:
            return {"repairs": list(repairs)}
        numbers = re.findall(r"^(\d+)\. ", request.prompt.partition("<draft>")[2], re.M)
        return {"opinions": [{"sentence": int(number), "verdict": verdict, **more} for number in numbers]}

    return script


def edited(gateway, dossier, *paragraphs):
    editor = Editor(gateway, dossier)
    return editor.refine(editor.review(editor.draft("part", paragraphs)))


def texts(draft):
    return [line.claim.text for line in draft.lines()]


@pytest.mark.parametrize("grade", get_args(Grade))
def test_no_grade_and_no_approval_gets_an_invented_figure_through(scripted, dossier, grade):
    gateway, _ = scripted(reviewer("confirm", evidence=["card.1"], quotation=TRUE, formula="93.8"))
    lies = ["Wren-2 scores 93.8 on MMLU.", "Wren-2 was tuned on 93.8 million chats."]
    draft = edited(gateway, dossier, paragraph(TRUE, *lies, basis=grade))
    assert texts(draft) == [TRUE]
    assert [row.text for row in draft.audit if row.outcome == "removed"] == lies


def test_the_repair_is_told_the_right_value_and_is_checked_again(scripted, dossier):
    repair = {"paragraph": 1, "sentences": [{"text": "Wren-2 scores 71.5 on MMLU.", "evidence": ["card.t1"]}]}
    worse = {"paragraph": 2, "sentences": [{"text": "Wren-2 scores 88.8 on GSM8K.", "evidence": ["card.t1"]}]}
    gateway, model = scripted(reviewer(repairs=[repair, worse]))
    draft = edited(
        gateway, dossier, paragraph("Wren-2 scores 64.0 on MMLU."), paragraph("Wren-2 scores 70.3 on GSM8K.")
    )
    assert texts(draft) == ["Wren-2 scores 71.5 on MMLU."]
    assert "card.t1.r1c2" in draft.lines()[0].published().evidence
    (asked,) = [request for request in model.requests if "repairs" in request.fields]
    assert re.search(r"FAILED.*71\.5", asked.prompt)


def test_a_reviewer_can_reject_what_code_passed(scripted, dossier):
    gateway, _ = scripted(reviewer("reject", reason="It overstates."))
    draft = edited(gateway, dossier, paragraph(TRUE))
    assert not draft.holds
    assert "It overstates." in draft.audit[0].reason


def test_a_reviewer_completes_the_citations_of_what_it_accepts(scripted, dossier):
    gateway, _ = scripted(reviewer(evidence=["card.2", "card.99"]))
    draft = edited(gateway, dossier, paragraph("Wren-2 saw 6.4 trillion tokens, and its vision tower was frozen."))
    assert draft.lines()[0].published().evidence == ["card.1", "card.t1", "card.2"]


def test_without_a_usable_review_only_what_code_confirmed_is_published(scripted, dossier):
    gateway, _ = scripted(lambda _: "I cannot help with that.")
    assert texts(edited(gateway, dossier, paragraph(TRUE, ANALOGY))) == [TRUE]


def test_a_sentence_that_leans_on_a_removed_one_goes_with_it(scripted, dossier):
    gateway, _ = scripted(reviewer())
    draft = edited(gateway, dossier, paragraph("Wren-2 scores 93.8 on MMLU.", "That is a large step.", ANALOGY))
    assert texts(draft) == [ANALOGY]


def test_ids_typed_into_the_text_become_citations_and_ranges_stay(dossier):
    sentence = Sentence(text="Values lie in [0.1, 0.9] [card.2]. It is so.", evidence=["[card.1]", "card.99"])
    claims = claims_from(dossier, [sentence])
    assert [claim.text for claim in claims] == ["Values lie in [0.1, 0.9].", "It is so."]
    assert claims[0].evidence == ["card.1", "card.2"]


def test_a_look_up_takes_any_text_as_words(dossier):
    lookup = Lookup(dossier)
    assert lookup.search('frozen" OR NEAR(tower* ^2.5')[0].id == "card.2"
    assert lookup.search("frozen", within=["paper"]) == lookup.search("?!") == []
