"""True sentences that cite their evidence pass, and the false twin of each does not."""

import pytest

from assay.documents.model import Reference
from assay.evidence.checker import Checker
from assay.evidence.model import Claim
from tests.evidence.checker.conftest import OWN, REFERENCES, hold

CHAT = "card.t2"
EXPERTS, LAYERS = "config.n_routed_experts", "config.num_hidden_layers"
STUDY = """# Serving

Table 1: Latency of one pass, measured in milliseconds. Results vary by about ±0.7%.

| Method | batch size 48 | batch size 6 |
|---|---|---|
| Dense | 912.4 | 27.3 |
| Tidal | 640.8 | 21.6 |

## Speed

Plover-2-9B decodes at more than three times the speed of Plover-1-7B.

## Routing

Plover-2-9B adds a small offset to each router score, a balancing trick (Ferro et al., 2022a).

## Related work

Marsh (2020) independently developed TWA.

## Data

We filter pages with quality classifiers (Ferro et al., 2022b). We compare Plover-Mini-3B with its teacher.
"""
WORKS = [
    Reference(key="c", text="", title="Router offsets", authors=["Cy Ferro"], year=2022),
    Reference(key="d", text="", title="Quality classifiers for pages", authors=["Di Ferro"], year=2022),
    Reference(key="e", text="", title="Notes on memory", authors=["Eli Marsh"], year=2020),
]


@pytest.fixture(scope="module")
def studied(dossier):
    study = hold("study", "paper", OWN, STUDY, "markdown")
    study.document.references = [*REFERENCES, *WORKS]
    return dossier.extended(holdings=[study])


@pytest.fixture(scope="module")
def checker(studied):
    return Checker(studied)


@pytest.fixture(scope="module")
def place(studied):
    """The id of the first evidence that has these words. An id stands for itself."""
    return lambda words: next(n for n, item in studied.evidence.items() if words == n or words in item.text)


TWINS = [
    (
        CHAT,
        "Plover-2-9B trails that model on MMLU, 73.5 to 77.7.",
        "Plover-2-9B leads that model on MMLU, 73.5 to 77.7.",
        "Plover-2-9B trails that model on MMLU, 73.5 to 84.9.",
        "Plover-2-9B trails that model on MMLU, 66.0 to 77.7.",
        "Plover-2-9B trails its predecessor on MMLU, 73.5 to 77.7.",
        "Plover-2-9B trails that model on IFEval, 73.5 to 77.7.",
    ),
    (
        CHAT,
        "Its results are on par with Osprey-3, at 73.5 against 77.7 on MMLU.",
        "Its results are on par with Osprey-3, at 77.7 against 73.5 on MMLU.",
        "Its results are on par with Osprey-3, at 81.2 against 77.7 on MMLU.",
        "Its results are on par with Osprey-3, at 73.5 against 66.0 on MMLU.",
    ),
    (
        CHAT,
        "Osprey-3 stays ahead on MMLU, 77.7 to 73.5, and Plover-2-40B on IFEval, 86.4 to 80.0.",
        "Osprey-3 stays ahead on MMLU, 77.7 to 73.5, and Plover-2-40B on IFEval, 84.9 to 80.0.",
    ),
    (
        CHAT,
        "Without tools Plover-2-9B trails on HLE, 5.2 to 7.4.",
        "Without tools Plover-2-9B trails on HLE, 14.6 to 17.1.",
        "Without tools Plover-2-9B trails on HLE, 5.2 to 17.1.",
    ),
    (
        CHAT,
        "Tools raise Plover-2-9B's HLE by 9.4 points, from 5.2 to 14.6 with tools, though Osprey-3 is still ahead.",
        "Tools raise Plover-2-9B's HLE by 9.7 points, from 7.4 to 17.1 with tools, though Osprey-3 is still ahead.",
    ),
    (
        CHAT,
        "Plover-2-9B is competitive with Osprey-3, scoring 73.5 on MMLU.",
        "Plover-2-9B is competitive with Osprey-3, which scores 73.5 on MMLU.",
        "Among rivals, much the strongest is Osprey-3, scoring 73.5 on MMLU.",
        "Plover-2-9B is small, and Osprey-3 scores 73.5 on MMLU.",
    ),
    (
        CHAT,
        "Plover-2-40B against Osprey-3 on IFEval is best read as a tie.",
        "Plover-2-40B against Osprey-3 on AIME 2024 is best read as a tie.",
        "Plover-2-40B ties Osprey-3 on IFEval.",
    ),
    (
        EXPERTS,
        "There are 96 routed experts, or specialists, an idea Plover-1-7B already used.",
        "Plover-1-7B has 96 routed experts in each layer.",
        "With 96 routed experts, Plover-1-7B is sparse.",
        "There are 96 routed experts in Plover-1-7B, an old idea.",
    ),
    (
        EXPERTS,
        "Routing, also present since Plover-1-7B, has 96 routed experts.",
        "Routing is old, as in Plover-1-7B, which has 96 routed experts.",
        "In the past, Plover-1-7B, a small model, had 96 routed experts.",
        "Plover-2-9B is new, while the config of Plover-1-7B, its forerunner, lists 96 routed experts.",
    ),
    (
        EXPERTS,
        "It adds routing, which the predecessor lacked, through 96 routed experts.",
        "It drops routing, which the predecessor did through 96 routed experts.",
    ),
    (
        LAYERS,
        "Its MMLU score compares with 66.0 for Plover-1-7B, and its 40 layers may be why.",
        "Its MMLU score compares with 66.0 for Plover-1-7B, and its 48 layers may be why.",
    ),
    (
        "three times",
        "Its decoding speed, more than three times Plover-1-7B's, needs a cluster.",
        "Plover-1-7B decodes at more than three times the speed of Plover-2-9B.",
    ),
    (
        "study.t1",
        "At batch size 6 a Tidal pass takes 21.6 ms.",
        "At batch size 6 a Tidal pass takes 21.6 seconds.",
        "At batch size 6 a Tidal pass takes 27.3 ms.",
        "At batch size 48 a Tidal pass takes 21.6 ms.",
        "At batch size 12 a Tidal pass takes 21.6 ms.",
    ),
    ("study.t1", "Results vary by about 0.7 points.", "Results vary by about 1.7 points."),
    ("its teacher", "The authors test a 3B model.", "The authors test a 5B model.", "Plover-2-9B is a 3B model."),
    (
        "small offset",
        "Plover-2-9B, following Ferro et al. (2022a), adds an offset to each router score.",
        "Plover-2-9B, following Ferro et al. (2022a), keeps rotary embeddings.",
    ),
    (
        "We use Tidal",
        "Plover-2-9B, following Lindqvist et al. (2021), keeps rotary embeddings.",
        "Plover-2-9B, following Okafor et al. (2023), keeps rotary embeddings.",
    ),
    ("independently", "Marsh (2020) independently developed TWA.", "Lindqvist et al. (2021) developed TWA."),
]


@pytest.mark.parametrize(("cited", "text"), [row[:2] for row in TWINS])
def test_a_true_sentence_passes(check, place, cited, text):
    found = check(text, place(cited))
    assert found.verdict == "supported", found.reason


@pytest.mark.parametrize(("cited", "text"), [(row[0], text) for row in TWINS for text in row[2:]])
def test_its_false_twin_is_stopped(check, place, cited, text):
    found = check(text, place(cited))
    assert not found.publishable, found.reason


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Plover-2-9B trails that model on MMLU, 73.5 to 78.9.", None),
        ("Plover-2-9B trails Osprey-3 on MMLU, 73.5 to 78.9.", "77.7"),
        ("Its results are on par with Osprey-3, at 74.9 against 77.7 on MMLU.", "73.5"),
    ],
)
def test_a_correction_is_the_value_of_the_figures_own_side(check, text, right):
    found = check(text, CHAT)
    assert (found.publishable, found.correction) == (False, right)


@pytest.mark.parametrize(
    ("cited", "text"),
    [
        ("small offset", "The method comes from Ferro et al. (2022a)."),
        ("quality classifiers", "The method comes from Ferro et al. (2022b)."),
        ("study.t1", "At batch size 48 a Dense pass takes 912.4 ms."),
    ],
)
def test_the_deciding_place_is_within_the_cited_evidence(check, place, cited, text):
    found = check(text, place(cited))
    assert found.evidence and all(name.startswith(place(cited)) for name in found.evidence)


def test_a_quotation_may_join_two_places_but_not_invent_one(checker, place):
    places = [place("256 GPUs"), place("5.6T")]
    claim = Claim(text="The job occupied 256 experts' worth of machines.", evidence=places)
    assert not checker.check_paragraph([claim])[0].publishable
    for ending, is_sound in (("All weights are trained", True), ("All weights are frozen", False)):
        found = checker.confirm(claim, quotation=f"took 18 days on 256 GPUs … {ending}", evidence=places)
        assert found.publishable == is_sound
