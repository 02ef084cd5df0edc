"""The strict reader, on the same invented release as the checker."""

import pytest

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.scores import extract_scores
from assay.evidence.strict import StrictReader
from assay.evidence.strict.edits import EditReader
from tests.evidence.checker.conftest import hold


@pytest.fixture(scope="module")
def read(dossier):
    reader = StrictReader(dossier)
    return lambda *texts: reader.check_paragraph([Claim(text=text) for text in texts])[-1]


@pytest.mark.parametrize(
    "text",
    [
        "The batch size is increased from 512 to 2048.",
        "The new tokenizer produces fewer tokens on source code than the old tokenizer.",
        "Plover-2-9B scores 73.5 on MMLU.",
        "Plover-2-9B-Base reaches about 60% on GSM8K.",
        "With tools, the new model gets 14.6 on HLE.",
        "Plover-2-9B scores 73.5 on MMLU and 33.3 on AIME 2024.",
        "Plover-2-9B trails Osprey-3 by 4.2 points on MMLU.",
        "Osprey-3 beats Plover-2-9B on GPQA-Diamond, 48.0 to 39.6.",
        "MMLU rises from 66.0 to 73.5.",
        "Plover-2-9B does not beat Osprey-3 on MMLU.",
        "Marsh trains the router on 2.1B tokens.",
        "The two models tie at 80.0 on IFEval.",
        "Plover-2-9B has 40 layers and a hidden size of 3,072.",
        "Its predecessor has 32 layers.",
        "The warm-up trains the router on 2,100 million tokens.",
        "Tidal Window Attention comes from Okafor et al. (2023).",
    ],
)
def test_what_binds_whole_is_supported(read, text):
    assert read(text).verdict == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "Plover-2-9B does not score 73.5 on MMLU.",
        "Plover-2-9B gets 73.5% of MMLU wrong.",
        "Plover-2-9B scores 14.6 on HLE.",
        "Plover-2-9B scores 68.4 on MMLU.",
        "With majority voting, Plover-2-9B scores 33.3 on AIME 2024.",
        "Plover-2-9B is the best model on MMLU, at 73.5.",
        "Plover-2-9B trails Osprey-3 by 4.2% on MMLU.",
        "Osprey-3 is outperformed by Plover-2-9B on MMLU.",
        "Compared with Osprey-3, Plover-2-9B leads on MMLU.",
        "MMLU rises from 73.5 to 66.0.",
        "Osprey-3 does not beat Plover-2-9B on MMLU.",
        "The weights are published in float32.",
        "Rotary embeddings are not kept.",
        "Plover-2-9B is better than Osprey-3.",
        "Plover-2-9B has 32 layers.",
        "Plover-2-9B has 41B parameters.",
        "Plover-2-9B has 9.4B activated parameters.",
        "The warm-up uses 5.6T tokens.",
        "The run took 18 hours on 256 GPUs.",
        "Each group holds 1 windowed layer and 3 global layers.",
        "Prefill is 2.4 times faster than decoding.",
        "TWA increases the KV cache by 62%.",
        "The old tokenizer produces fewer tokens on source code than the new tokenizer.",
        "Say what you like, the corpus held 99T tokens.",
        "Tidal Window Attention comes from Lindqvist et al. (2021).",
    ],
)
def test_what_is_false_around_a_true_figure_is_stopped(read, text):
    assert not read(text).publishable


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("Plover-2-9B scores 77.7 on MMLU.", "73.5"),
        ("Plover-2-9B beats Osprey-3 on MMLU.", "73.5 against 77.7"),
        ("Plover-2-9B has a hidden size of 5,120.", "3072"),
    ],
)
def test_a_plain_conflict_gets_its_correction(read, text, correction):
    assert (read(text).verdict, read(text).correction) == ("contradicted", correction)


@pytest.fixture(scope="module")
def read_card():
    text = """# Plover-2

The model has 40 layers. It uses RMSNorm and a SwiGLU activation.

| Benchmark | Plover-2 | Plover-2-FP8 | Osprey-3 |
|---|---|---|---|
| MMLU | 71.5 | 70.9 | 77.7 |
| GSM8K | 80.0 | 79.1 | 40.0 |
| DROP | 60.2 | 60.0 | 55.0 |
"""
    bare = Dossier(model_id="marsh/Plover-2", holdings=[hold("card", "card", "marsh/Plover-2", text, "markdown")])
    reader = StrictReader(bare.extended(scores=extract_scores(bare)))
    return lambda text: reader.check_paragraph([Claim(text=text)])[0]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Arithmetic is a strong suit: it scores 80.0 on GSM8K.", "Pruned hard, it scores 80.0 on GSM8K."),
        ("The model comfortably clears 71.5 on MMLU.", "The distilled model scores 71.5 on MMLU."),
        ("The model answers 71.5% of MMLU.", "The model botches 71.5% of MMLU."),
        ("The FP8 build scores 70.9 on MMLU.", "The FP8 build scores 71.5 on MMLU."),
        ("FP8 lowers the MMLU score from 71.5 to 70.9.", "Plover-2 rises from 70.9 to 71.5 on MMLU with FP8."),
        ("Plover-2 scores twice what Osprey-3 does on GSM8K.", "Osprey-3 scores twice what Plover-2 does on GSM8K."),
        ("Plover-2 has the best DROP score.", "Plover-2 has the best MMLU score."),
        ("Plover-2 beats Osprey-3 on GSM8K and DROP.", "Plover-2 beats Osprey-3 on GSM8K and MMLU."),
        ("Plover-2 scores higher on GSM8K than on MMLU.", "Plover-2 scores higher on MMLU than on GSM8K."),
        ("Plover-2 does not match Osprey-3 on MMLU.", "Plover-2 does not match Osprey-3 on DROP."),
        ("Plover-2 easily beats Osprey-3 on DROP.", "Plover-2 struggles to beat Osprey-3 on DROP."),
        ("The gap to Osprey-3 on MMLU is 6.2 points.", "Plover-2 is 6.2 points up on Osprey-3 on MMLU."),
        ("It stacks 40 layers.", "The router has 40 layers."),
        ("The model uses RMSNorm.", "The model does not use RMSNorm."),
    ],
)
def test_a_true_sentence_is_told_from_its_false_twin(read_card, true, false):
    assert read_card(true).verdict == "supported"
    assert not read_card(false).publishable


def test_a_score_after_its_is_not_given_to_the_model_named_later(read_card):
    assert read_card("Its MMLU score of 71.5 is in sight of Osprey-3.").verdict == "unsupported"


def test_it_says_when_it_cannot_tell(read):
    check = read("Six query heads share each key-value head.")
    assert check.verdict == "unsupported"
    assert "could not tell" in check.reason


@pytest.mark.parametrize("text", ["This is one of the tidier designs around.", "I would not bet the farm on it."])
def test_an_opinion_is_unchecked(read, text):
    assert read(text).verdict == "unchecked"


def test_it_means_the_model_of_the_sentence_before(read):
    assert read("Osprey-3 scores 77.7 on MMLU.", "It scores 48.0 on GPQA-Diamond.").verdict == "supported"
    assert not read("Osprey-3 scores 77.7 on MMLU.", "It scores 39.6 on GPQA-Diamond.").publishable


PUBLISHED = [
    "A token meets 5.2% of the specialists, so most of them sit idle.",
    "Plover-2-9B needs 62% less memory than Osprey-3.",
    "The recipe has two stages, with 12 sweeps for the router and 30 sweeps for the experts.",
    "Each group holds three windowed layers.",
]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Most specialists sit idle, since a token only visits 5.2% of them.", True),
        ("Plover-2-9B gets by with 62% less memory than Osprey-3.", True),
        ("There are two stages in the recipe: 12 sweeps for the router, then 30 sweeps for the experts.", True),
        ("We found Plover-2-9B pleasant to work with, for two reasons.", True),
        ("A token meets 6.2% of the specialists, so most of them sit idle.", False),
        ("A token never meets 5.2% of the specialists.", False),
        ("Osprey-3 needs 62% less memory than Plover-2-9B.", False),
        ("Plover-2-9B needs 62% more memory than Osprey-3.", False),
        ("The recipe has two stages, with 30 sweeps for the router and 12 sweeps for the experts.", False),
        ("The recipe has two stages, with 12 sweeps for the experts and 30 sweeps for the router.", False),
        ("Each group holds four windowed layers.", False),
    ],
)
def test_a_rewording_keeps_its_verdict_and_a_changed_fact_loses_it(dossier, text, holds):
    reader = EditReader(dossier, [(Claim(text=each), Check(verdict="supported")) for each in PUBLISHED])
    assert reader.check_paragraph([Claim(text=text)])[0].publishable == holds


def test_an_edited_figure_must_stand_in_what_the_sentence_cites(dossier):
    reader = EditReader(dossier, [])
    claims = [
        Claim(text="It has 40 layers.", evidence=[f"config.{key}"]) for key in ("num_hidden_layers", "hidden_size")
    ]
    assert [check.verdict for check in reader.check_paragraph(claims)] == ["supported", "unsupported"]


def test_with_no_release_a_source_is_about_the_model_of_its_title():
    text = "# Plover-2\n\nThe batch size is 512.\n\n## Plover-1\n\nThe warm-up has 300 steps.\n\n"
    text += "| Benchmark | Plover-1 | Plover-2 |\n|---|---|---|\n| MMLU | 65.2 | 71.5 |\n"
    bare = Dossier(holdings=[hold("source1", "paper", None, text, "markdown")])
    reader = StrictReader(bare.extended(scores=extract_scores(bare)))
    claims = [Claim(text="The batch size is 512."), Claim(text="The warm-up has 300 steps.")]
    assert [check.verdict for check in reader.check_paragraph(claims)] == ["supported", "unsupported"]


def test_a_word_is_not_mistaken_for_another_with_its_stem(dossier):
    assert StrictReader(dossier).wording("Note that the WERs were low.").terms == {"note", "wer", "low"}


def with_table(table: str) -> Dossier:
    model = "marsh/Plover-2-9B"
    bare = Dossier(model_id=model, holdings=[hold("card", "card", model, f"# Plover-2-9B\n\n{table}", "markdown")])
    return bare.extended(scores=extract_scores(bare))


@pytest.mark.parametrize("name", ["RefCOCO", "MBPP", "WadeQA"])
@pytest.mark.parametrize("split", ["", " test-A"])
def test_names_that_differ_by_a_sign_are_different_benchmarks(name, split):
    plain, signed = f"{name}{split}", f"{name}+{split}"
    rows = "| Plover-2-9B | 71.5 | 44.2 | 38.7 |\n| Osprey-3 | 77.7 | 50.1 | 47.3 |\n"
    reader = StrictReader(with_table(f"| Model | MMLU | {plain} | {signed} |\n|---|---|---|---|\n{rows}"))
    for benchmark, right, wrong, place in ((plain, 44.2, 38.7, "r1c4"), (signed, 38.7, 44.2, "r1c3")):
        true, false = (f"Plover-2-9B gets {value} on {benchmark}." for value in (right, wrong))
        checks = reader.check_paragraph([Claim(text=true), Claim(text=false)])
        assert [check.publishable for check in checks] == [True, False]
        bound, scores = reader.checker.scores.at(f"card.t1.{place}"), reader.checker.scores
        assert [score.value for score in bound] == [wrong]
        assert list(scores.check(bound, reader.wording(false).sentence, []))


def test_a_variant_in_words_is_not_another_models():
    rows = "| Heron-TTS | 1.47 | 2.6 |\n| Heron-TTS RL | 0.64 | 2.2 |\n"
    rows += "| Plover-2-9B | 1.35 | 2.4 |\n| Plover-2-9B_RL | 0.52 | 1.9 |\n"
    reader = StrictReader(with_table(f"| Model | test-zh CER (%) | test-en WER (%) |\n|---|---|---|\n{rows}"))
    texts = ["Plover-2-9B's RL version reaches a 0.64% CER on test-zh.", "Heron-TTS RL reaches a 0.64% CER on test-zh."]
    assert [reader.check_paragraph([Claim(text=text)])[0].publishable for text in texts] == [False, True]


def test_a_variant_that_is_beaten_is_not_taken_for_the_subject():
    rows = "| Plover-2-9B | 71.5 | 44.2 |\n| Plover-2-9B-RL | 74.5 | 50.1 |\n"
    reader = StrictReader(with_table(f"| Model | MMLU | GSM8K |\n|---|---|---|\n{rows}"))
    texts = [
        "Plover-2-9B leads the RL version by 3 points on MMLU.",
        "Plover-2-9B gains 3 points on MMLU with the RL version.",
    ]
    assert [reader.check_paragraph([Claim(text=text)])[0].publishable for text in texts] == [False, True]
