import pytest

from benchmarks.claim_mutations import cases, misses


@pytest.mark.parametrize(
    "text",
    [
        "Plover-2-9B scores 73.5 on MMLU.",
        "The base model scores 68.4 on MMLU.",
        "On GPQA-Diamond the predecessor scored 41.8.",
        "The 40B model reaches about 81% on MMLU.",
        "With tools it gets 14.6 on Humanity's Last Exam.",
        "It scores 33.3 on AIME'24 and 26.7 on AIME'25, against 43.3 and 36.7 for Osprey-3.",
        "MMLU rises by 7.5 points, from 66.0 to 73.5.",
        "MMLU improves by 11.4% in relative terms.",
        "It trails Osprey-3 on MMLU (73.5 versus 77.7).",
        "Osprey-3 beats Plover-2-9B on IFEval.",
        "Tools add 9.4 points on HLE.",
        "Both models score 80.0 on IFEval.",
        "Of the 7 benchmarks, Plover-2-9B is higher on five, lower on one and level on one.",
        "Plover-2-9B 在 MMLU 上得分 73.5。",
    ],
)
def test_a_true_score_is_supported(check, text):
    assert check(text).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Plover-2-9B scores 66.0 on MMLU.", "73.5"),
        ("Plover-2-9B scores 81.2 on MMLU.", "73.5"),
        ("Plover-2-9B scores 33.3 on AIME 2025.", "26.7"),
        ("The base model scores 73.5 on MMLU.", "68.4"),
        ("Without tools it gets 14.6 on HLE.", "5.2"),
        ("Like Plover-1-7B, it scores 73.5 on MMLU.", "66.0"),
        ("It beats its predecessor by 2.2 points on GPQA-Diamond.", "2.2 points lower"),
        ("MMLU improves by 7.5%.", "11.36% higher"),
        ("Plover-2-9B outperforms Osprey-3 on MMLU.", "73.5 against 77.7"),
        ("Plover-2-9B has the best score on IFEval.", "80.0 against 86.4"),
        ("Suppose the model scores 99.0 on MMLU.", "73.5"),
    ],
)
def test_a_false_score_is_stopped_with_the_right_value(check, dossier, text, right):
    verdict = check(text)
    assert verdict.verdict == "contradicted"
    assert verdict.correction == right
    assert dossier.evidence[verdict.evidence[0]].kind == "cell"


def test_a_condition_may_not_be_dropped(check):
    assert "with tools" in check("Plover-2-9B scores 14.6 on HLE.").reason
    assert not check("Plover-2-9B scores 14.6 on HLE.").publishable
    assert not check("Plover-2-9B scores 68.4 on MMLU.").publishable


def test_close_is_not_identical(check):
    assert not check("Plover-2-9B and its predecessor have identical scores on GPQA-Diamond.").publishable
    assert not check("TWA gives accuracy identical to full attention.").publishable


def test_earlier_sentences_say_which_benchmark_and_model(check):
    assert check("The older model had 66.0.", earlier=["Plover-2-9B scores 73.5 on MMLU."]).verdict == "supported"
    assert not check("The older model had 41.8.", earlier=["Plover-2-9B scores 73.5 on MMLU."]).publishable
    assert check("It gets 48.0 on GPQA-Diamond.", earlier=["Osprey-3 is the main rival."]).verdict == "supported"


def test_neither_citation_nor_grade_nor_formula_excuses_a_false_score(check):
    assert not check("Plover-2-9B scores 77.7 on MMLU.", "card.t2.r1c5", grade="guess").publishable
    assert not check("Plover-2-9B scores 74.5 on MMLU.", "card.t2", formula="73.5 + 1").publishable


@pytest.mark.parametrize("cited", [False, True])
def test_mutations_of_generated_sentences(checker, dossier, cited):
    drawn = list(cases(dossier, count=9, seed=1))
    assert {case.kind for case in drawn} == {"true", "other row", "other column", "unit", "direction"}
    assert misses(checker, drawn, cited=cited) == []


def test_a_gap_needs_the_rival_that_it_names(check):
    assert check("Plover-2-9B is 4.2 points behind Osprey-3 on MMLU.").verdict == "supported"
    assert not check("Plover-2-9B is 7.5 points ahead of Heron-8 on MMLU.").publishable


def test_a_smaller_gain_is_still_a_gain(check):
    assert check("The gain in general knowledge is smaller: 7.5 points on MMLU.").verdict == "supported"
    assert check("The drop in general knowledge is larger: 7.5 points on MMLU.").verdict == "contradicted"
