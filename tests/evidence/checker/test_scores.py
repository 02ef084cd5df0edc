import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Plover-2-9B scores [[73.5|card.t2.r1]] on MMLU.",
        "On MMLU, [[73.5|card.t2.r1]] trails Osprey-3's [[77.7|card.t2.r1]].",
        "It scores [[73.5|card.t2.r1]] on MMLU, behind Osprey-3.",
        "Plover-2-9B scores [[73.5|card.t2.r1]] on MMLU, against [[77.7|card.t2.r1]] for its nearest rival.",
        "Plover-2-9B solves about [[33%|card.t2.r3]] of AIME 2024 and [[26.7|card.t2.r4]] of the next year's.",
        "Its predecessor had [[80.0|card.t2.r7]] on IFEval.",
        "As for MMLU, Plover-2-9B has [[47.2|card.t2.r8]] on the Pro edition.",
        "Osprey-3 leads Plover-2-9B on MMLU by [[4.2|= 77.7 - 73.5]] points.",
    ],
)
def test_a_score_under_the_labels_that_the_sentence_names_is_supported(check, text):
    assert check(text, "card.t2").verdict == "supported"


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Plover-2-9B scores [[77.7|card.t2.r1]] on MMLU.", "73.5"),
        ("Osprey-3 scores [[73.5|card.t2.r1]] on MMLU.", "77.7"),
        ("Plover-2-9B scores [[81.2|card.t2.r1c4]] on MMLU.", "73.5"),
        ("Plover-2-9B scores [[33.3|card.t2.r3]] on AIME 2025.", "26.7"),
        ("Plover-2-9B scores [[74.5|card.t2.r1]] on MMLU.", "73.5"),
        ("Plover-2-9B scores [[47.2|card.t2.r8]] on MMLU.", "73.5"),
    ],
)
def test_another_models_or_benchmarks_score_is_contradicted_with_the_right_one(check, text, right):
    found = check(text)
    assert (found.verdict, found.correction) == ("contradicted", right)


def test_of_two_equal_cells_the_named_models_is_meant(check):
    assert check("Plover-2-9B has [[80.0|card.t2.r7]] on IFEval.").evidence == ["card.t2.r7c3"]
    assert check("One has [[80.0|card.t2.r7]] on IFEval.").verdict == "unsupported"


@pytest.mark.parametrize(("length", "holds"), [("32K", True), ("64K", False)])
def test_a_figure_needs_no_mark_if_it_is_the_setting_of_a_bound_score(check, length, holds):
    assert check(f"Plover-2-9B scores [[93.1|card.t3.r1c3]] on RULER at {length}.").publishable == holds
