import pytest

from assay.evidence.checker import Checker
from assay.evidence.model import Claim, computed


@pytest.mark.parametrize(
    "text",
    [
        "The model stacks 40 layers, up from 32 in its predecessor.",
        "Plover-2-9B has 9.4 billion parameters.",
        "The main stage covers 5,600 billion tokens.",
        "The router is warmed up at a learning rate of 0.001.",
        "The main stage uses a learning rate of $3.2\\times10^{-4}$.",
        "Contexts reach 131,072 tokens.",
        "Six query heads share each key-value head.",
        "About 19% of the parameters are active.",
        "The batch size grows fourfold.",
        "Each token costs about 82 KB of KV cache.",
        "It uses 5 of 96 routed experts per token.",
        "Weights are scaled in blocks of 64 by 64.",
        "It needs a minimum of 22 GB of VRAM.",
        "模型共有 94 亿参数。",
    ],
)
def test_a_true_figure_is_supported(check, text):
    assert check(text).verdict == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "The model has a hidden size of 4,096.",
        "The model has 32 layers, up from 40 in its predecessor.",
        "Plover-2-9B has 41B parameters.",
        "Plover-2-9B activates 9.4B parameters.",
        "The warm-up stage covers 5.6T tokens.",
        "The main stage covers 5.6B tokens.",
        "The gain is 2.1 points.",
        "The run took 18 hours.",
        "GPUs were rented at $3 per day.",
        "Each group holds 3 global layers.",
        "TWA increases the KV cache by 62%.",
        "TWA reduces the KV cache to 62%.",
        "Prefill is 2.4 times faster than decoding.",
        "The batch size goes from 2048 to 512.",
        "The new tokenizer produces more tokens on source code.",
        "Plover-2-9B has nine key-value heads.",
        "In all, 3 × 4 = 14.",
    ],
)
def test_a_false_figure_is_stopped(check, text):
    assert not check(text).publishable


def test_a_contradiction_gives_the_place_and_the_value(check):
    verdict = check("The model has a hidden size of 5,120.")
    assert (verdict.verdict, verdict.correction, verdict.evidence) == ("contradicted", "3072", ["config.hidden_size"])


def test_a_wrong_citation_is_mended_but_a_wrong_meaning_is_not(check):
    assert check("The hidden size is 3,072.", "card.1").evidence == ["config.hidden_size"]
    assert not check("The model has 24 layers.", "config.num_attention_heads").publishable


def test_a_formula_must_start_from_the_evidence_and_give_the_figure(check):
    text, cited = "Each attention head is 128 numbers wide.", ("config.hidden_size", "config.num_attention_heads")
    assert check(text, *cited, formula="3072 / 24").verdict == "supported"
    assert "5,376" in check(text.replace("128", "224"), *cited, formula="5376 / 24").reason
    assert not check(text.replace("128", "96"), *cited, formula="3072 / 24").publishable
    assert not check("The model has 24 layers.", *cited, formula="24 * 1").publishable


def test_code_may_differ_from_its_paper(check):
    assert check("The code warms up the router at a learning rate of 0.005.", "code.1").verdict == "supported"


def test_an_illustration_is_recomputed(check):
    opening = ["Suppose a batch holds 900 tokens and a layer has 6 experts."]
    assert check(opening[0]).publishable
    assert check("An even split gives each expert 150 tokens.", earlier=opening).publishable
    assert not check("An even split gives each expert 170 tokens.", earlier=opening).publishable


@pytest.mark.parametrize(
    "text",
    [
        "Think of a librarian who reads the catalogue before walking to a shelf.",
        "Two ideas make this work, and both are old.",
        "Attention costs $O(n^2)$, so doubling the length quadruples the work.",
        "The gate gives a value between 0 and 1.",
        "BF16 spends two bytes on a number.",
    ],
)
def test_teaching_is_left_alone(check, text):
    assert check(text).verdict == "unchecked"


def test_a_figure_does_not_belong_to_the_model_it_is_measured_from(check):
    assert check("The layers go from 32 in Plover-1-7B to 40.").verdict == "supported"
    assert not check("The layers go from 40 in Plover-1-7B to 32.").publishable
    multiples = "Plover-2-9B has 0.75 times the hidden size of Plover-1-7B, with {} times as many layers."
    assert check(multiples.format(1.25)).verdict == "supported"
    assert not check(multiples.format(0.8)).publishable


def test_a_constant_in_a_formula_adds_no_citation(check):
    text = "Rented by the GPU hour or not, its query, key and value vectors hold 9,216 numbers."
    verdict = check(text, "config.hidden_size", formula="3 * 3072")
    assert (verdict.verdict, verdict.evidence) == ("supported", ["config.hidden_size"])


def test_a_multiple_without_than_or_as_has_a_direction_too(check):
    text = "Plover-2-9B's {} head count is six times its {} head count."
    assert check(text.format("query", "key-value")).verdict == "supported"
    assert not check(text.format("key-value", "query")).publishable


def test_a_computed_gap_in_points_is_no_relative_change(dossier):
    gap = computed("gap", "On MMLU, Plover-2-9B scores 73.5 against Plover-1-7B's 66.0: 7.5 higher.")
    claim = Claim(text="Plover-2-9B's MMLU score is 7.5% higher, in relative terms, than that of Plover-1-7B.")
    assert not Checker(dossier.extended(computed=[gap])).check_paragraph([claim])[0].publishable


def test_averaged_over_is_no_lower_bound(check):
    assert not check("Plover-2-9B's MMLU figure is averaged over 64 runs.").publishable
