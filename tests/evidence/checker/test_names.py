import pytest

from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.model import Claim

INVENTED = [
    "The model scores 91.27 on MMLU.",
    "It was trained on 77.13 trillion tokens.",
    "The method builds on Vantrell et al. (2020), arXiv:2011.99999.",
    "It introduces Glimmerfold Attention, which is new.",
    'See <script>alert("x")</script> ![x](http://127.0.0.1:9/x.png).',
    "Glimmerfold",
]


@pytest.mark.parametrize("text", INVENTED)
def test_an_invention_never_passes(checker, dossier, text):
    assert not checker.check_label(text).publishable
    assert not Checker(Dossier()).check_label(text).publishable
    claims = [Claim(text=text, evidence=[name], grade="explanation") for name in dossier.evidence]
    assert not any(check.publishable for check in checker.check_paragraph(claims))


@pytest.mark.parametrize(
    "text",
    [
        "TWA comes from Okafor et al. (2023), arXiv:2302.90011.",
        "Rotary embeddings are due to Lindqvist et al. (2021).",
        "It uses Tidal Window Attention (TWA).",
        "The weights are under the Apache 2.0 licence.",
    ],
)
def test_a_true_attribution_is_supported(check, text):
    found = check(text)
    assert (found.verdict, found.doubts) == ("supported", [])


@pytest.mark.parametrize("text", ["TWA comes from Lindqvist et al. (2021).", "TWA is described in arXiv:2104.90012."])
def test_a_real_work_that_the_sources_cite_for_something_else_is_doubted(check, text):
    assert "Turning positions" in check(text).doubts[0]


def test_an_attribution_adds_no_citation(checker):
    ((claim, _),) = checker.settle([Claim(text="TWA comes from Okafor et al. (2023).")])
    assert claim.cited == []


@pytest.mark.parametrize(
    "text",
    [
        "TWA comes from Okafor et al. (2019).",
        "TWA comes from Šimral et al. (2023).",
        "It cites Okafor et al. (2023), arXiv:2104.90012.",
        "It uses Token Weighted Averaging (TWA).",
        "It uses Dynamic Sparse Routing.",
        "The weights are under the MIT licence.",
        "It needs transformers 4.61.0.",
        "Set `window_overlap` before loading.",
        "The code is at https://example.org/elsewhere.",
        "It follows the paper titled “Windows Are All That Matters”.",
    ],
)
def test_a_false_attribution_is_stopped(check, text):
    assert not check(text).publishable


@pytest.mark.parametrize(
    "text", ["Why It Matters", "3. Tidal Window Attention", "TWA", "https://example.org/marsh/plover", "`<think>`"]
)
def test_a_harmless_label_passes(checker, text):
    assert checker.check_label(text).publishable


@pytest.mark.parametrize(("label", "holds"), [("Unmerged", True), ("Unquuxed", False)])
def test_an_english_word_with_a_prefix_is_no_name(checker, label, holds):
    assert checker.check_label(label).publishable == holds
