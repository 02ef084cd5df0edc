"""Scores in sentences."""

import pytest

from assay.release.triangulation import find_quotes, triangulate
from tests.support.dossiers import dossier_of, table
from tests.support.model import Fault

MODEL = "larkspur/Wren-2-8B"
TWO_SCORES = "After tuning, Wren-2-8B gets 71.5 on BirdBench and 40.2 on NestQA, while Tern-7B gets 66.6 on BirdBench."


def joined(card, gateway=None):
    dossier = dossier_of(MODEL, card=f"# Wren-2-8B\n\n{card}")
    return triangulate(dossier, find_quotes(dossier, gateway))


def said(found):
    return [
        (score.benchmark, score.value, score.setting_text) for score in found.published if score.read_from == "text"
    ]


def test_a_plain_sentence_gives_its_scores_with_no_model():
    found = joined("Wren-2-8B achieves 71.5% on MMLU and 80.3 on AIME 2024.")
    assert said(found) == [("MMLU", 71.5, ""), ("AIME 2024", 80.3, "")]
    assert {(score.evidence, score.whose) for score in found.published} == {("card.1", "own")}


@pytest.mark.parametrize(
    "sentence",
    [
        "Wren-2-8B improves by 3.5% on MMLU.",
        "Wren-2-8B scores 3.5 points higher on MMLU.",
        "Wren-2-8B gets 689 tokens on MMLU.",
        "Wren-2-8B scores over 70% on MMLU.",
        "Wren-2-8B beats Tern-7B, which scores 66.6 on MMLU.",
        "Wren-2-8B-Math scores 71.5 on MMLU.",
        "Wren-2-1B scores 41.5 on MMLU.",
        "Wren-2-8B scores 71.5 on MMLU-Birds.",
        "Before tuning, Wren-2-8B scores 61.5 on MMLU.",
        "Wren-2-8B scores 71.5 and 80.3 on MMLU and GSM8K.",
        "Wren-2-8B scores 71.5 on MMLU. Wren-2-8B scores 75.5 on MMLU.",
    ],
)
def test_with_no_model_a_doubtful_sentence_gives_none(sentence):
    assert said(joined(sentence)) == []


def pointing(**changes):
    pointer = {"passage": "card.1", "words": TWO_SCORES, "model": "Wren-2-8B", "metric": "", "setting": ""}
    scores = [{"benchmark": "BirdBench", "value": "71.5"}, {"benchmark": "NestQA", "value": "40.2"} | changes]
    return lambda _: {"scores": [pointer | score for score in scores]}


def test_a_model_points_at_scores_that_no_rule_knows(scripted):
    gateway, _ = scripted(pointing())
    assert said(joined(TWO_SCORES, gateway)) == [("BirdBench", 71.5, ""), ("NestQA", 40.2, "")]


@pytest.mark.parametrize(
    "lie",
    [
        {"value": "49.2"},
        {"value": "71.5"},
        {"value": "66.6"},
        {"value": "66.6", "benchmark": "BirdBench"},
        {"value": "40.2", "benchmark": "BirdBench"},
        {"benchmark": "MMLU"},
        {"benchmark": "Nest"},
        {"model": "Tern-7B"},
        {"setting": "5-shot"},
        {"passage": "card.9"},
        {"words": "Wren-2-8B gets 40.2 on NestQA"},
    ],
)
def test_what_the_passage_does_not_print_is_refused(scripted, lie):
    gateway, _ = scripted(pointing(**lie))
    assert said(joined(TWO_SCORES, gateway)) == [("BirdBench", 71.5, "")]


def test_when_the_model_fails_the_plain_scores_remain(scripted):
    gateway, _ = scripted(lambda _: Fault(400))
    assert said(joined("Wren-2-8B scores 71.5 on MMLU.", gateway)) == [("MMLU", 71.5, "")]


@pytest.mark.parametrize(("figure", "misquoted"), [("71.5", []), ("over 70", []), ("72.5", [72.5]), ("over 72", [72])])
def test_a_sentence_is_set_against_the_table_and_never_replaces_it(figure, misquoted):
    found = joined(f"Wren-2-8B scores {figure} on MMLU.\n\n" + table("Benchmark|Wren-2-8B|Tern", "MMLU|71.5|60.1"))
    assert said(found) == []
    assert [misquote.value for misquote in found.misquotes] == misquoted
