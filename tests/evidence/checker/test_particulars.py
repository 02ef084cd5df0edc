"""With nothing cited, each particular of a sentence must be accounted for where the sentence is decided."""

import json

import pytest

from assay.documents.model import Reference
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.scores import extract_scores
from tests.evidence.checker.conftest import OWN, hold

PAPER = """# Plover-2 report

## Architecture

Plover-2-9B holds a total of 9.4B parameters, of which 1.8B are activated per token.
A global attention block follows every five blocks with windowed attention.
We remove the output bias of earlier decoders.
We compare Banded Query Mixing (Okafor et al., 2023) with Pooled Query Mixing (Lindqvist et al., 2021).
The pooling follows Lindqvist et al. (2021).

## Optimiser

The gradients range from 1e-9 to 1e-4. We therefore set the epsilon to 1e-12.
We train with a linear learning rate schedule.
Unlike earlier work, which stores moments in FP32, we store moments in BF16.

## Data

The dialogues are written by Osprey-3 from seed topics.
We collect 900K examples, comprising 700K examples for coding and 200K examples for poetry.
Pairs with a similarity greater than 0.4 are kept. After fine-tuning, we average the saved checkpoints with Tidemerge.

## Serving

The fabric offers a bandwidth of 90 GB, and the backplane offers a bandwidth of 30 GB.
The server uses a tiled kernel for prefill, while the decoder uses a streaming kernel for generation.
The warm sampler clearly outperforms the cold sampler.
With a batch of 48 requests, decoding is 5.5 times faster.

## Evaluation

BBH is evaluated with greedy decoding, while GSM8K employs nucleus sampling.

## Results

| Benchmark | Shots | Plover-2-9B | Osprey-3 |
|---|---|---|---|
| MMLU | 5-shot | 73.5 | 77.7 |
| GSM8K | 8-shot | 84.0 | 80.5 |
| BBH | 3-shot | 60.3 | 66.1 |

## Ablations

| Model | DROP | MBPP |
|---|---|---|
| Plover-2-9B w/ only web text | 41.0 | 51.5 |
| Plover-2-9B w/o web text | 47.2 | 58.1 |
| Plover-2-9B | 53.5 | 64.0 |
"""
CARD = """# Plover-2

| Benchmark | Plover-2-9B | Osprey-3 |
|---|---|---|
| MMLU | 73.5 | 77.7 |
| GSM8K | 84.0 | 80.5 |
| IFEval | 81.0 | 79.0 |
"""
CONFIG = {"num_attention_heads": 24, "num_key_value_heads": 4, "head_dim": 96, "n_shared_experts": 1}
REFERENCES = [
    Reference(key="a", text="", title="Bands, not pooled query mixing", authors=["Ada Okafor"], year=2023),
    Reference(key="b", text="", title="Pools", authors=["Bo Lindqvist"], year=2021, arxiv_id="2104.90012"),
    Reference(key="c", text="", title="Ponds", authors=["Bo Lindqvist"], year=2019, arxiv_id="1904.90013"),
]


@pytest.fixture(scope="module")
def checker():
    paper = hold("paper", "paper", OWN, PAPER, "markdown")
    paper.document.references = REFERENCES
    config = hold("config", "config", OWN, json.dumps(CONFIG), "config")
    bare = Dossier(model_id=OWN, holdings=[paper, config, hold("card", "card", OWN, CARD, "markdown")])
    return Checker(bare.extended(scores=extract_scores(bare)))


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("Plover-2-9B has 9.4B parameters in total but uses just {} of them per token.", "1.8B", "2.8B"),
        ("About {} of Plover-2-9B's weights are active for each token.", "19%", "29%"),
        ("The epsilon is {}.", "1e-12", "1e-4"),
        ("The poetry data comes to {} examples.", "200K", "900K"),
        ("Pairs with a similarity {} 0.4 are kept.", "above", "below"),
        ("Pairs with a similarity above {} are kept.", "0.4", "0.35"),
        ("The {} offers 90 GB and the {} 30 GB.", "fabric|backplane", "backplane|fabric"),
        ("Plover-2-9B has {} query heads and {} key-value heads.", "24|4", "4|24"),
        ("Plover-2-9B has {} heads.", "24", "96"),
        ("Plover-2-9B has {}.", "1 shared expert", "two shared experts"),
        ("With a batch of {} requests, decoding is 5.5 times faster.", "48", "5"),
        ("Plover-2-9B's MMLU score of 73.5 was measured {}.", "5-shot", "zero-shot"),
        ("Plover-2-9B scores 81.0 on IFEval{}.", "", " with majority voting"),
        ("Plover-2-9B scores 84.0 on GSM8K with {}.", "nucleus sampling", "greedy decoding"),
        ("With web text left out, Plover-2-9B scores {} on DROP.", "47.2", "41.0"),
        ("Plover-2-9B {} the much older Osprey-3 by 3.5 points on GSM8K.", "beats", "trails"),
        ("Plover-2-9B trains with a {} learning rate schedule.", "linear", "cosine"),
        ("Plover-2-9B stores its optimiser moments in {}.", "BF16", "FP32"),
        ("Plover-2-9B {} the output bias of earlier decoders.", "removes", "adds"),
        ("The {} sampler clearly outperforms the {} sampler.", "warm|cold", "cold|warm"),
        ("Plover-2-9B evaluates {} with greedy decoding.", "BBH", "GSM8K"),
        ("The report credits Pooled Query Mixing to {}.", "Lindqvist et al. (2021)", "Okafor et al. (2023)"),
        ("The pooling follows Lindqvist et al. (2021), arXiv:{}.", "2104.90012", "1904.90013"),
    ],
)
def test_one_particular_decides(check, template, right, wrong):
    assert check(template.format(*right.split("|"))).verdict == "supported"
    assert not check(template.format(*wrong.split("|"))).publishable


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("One {} attention block follows every five {} attention blocks.", "global|windowed", "windowed|global"),
        ("Tidemerge averages the saved checkpoints {} fine-tuning.", "after", "before"),
        (
            "The server uses a {} kernel for prefill and a {} kernel for generation.",
            "tiled|streaming",
            "streaming|tiled",
        ),
    ],
)
def test_the_same_words_in_other_roles_fail(check, template, right, wrong):
    assert check(template.format(*right.split("|"))).publishable
    assert not check(template.format(*wrong.split("|"))).publishable


def test_particulars_that_no_source_has_need_a_citation(check):
    text = "Plover-2-9B's tiled kernel compresses the dialogues."
    assert check(text).verdict == "unsupported"
    assert check(text, "paper.1").verdict == "unchecked"
    assert check(text, grade="explanation").verdict == "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        "Plover-2-9B's windowed attention works like a reader with a short memory.",
        "Plover-2-9B's streaming kernel is an impressive piece of work.",
        "Plover-2-9B's learning rate schedule probably limits its training.",
        "A kernel is a small program for prefill or generation.",
        "Attention compares each token with the others.",
        "The report does not say how the dialogues and seed topics were filtered.",
        "It is a zero-sum game.",
    ],
)
def test_analogies_opinions_and_background_are_left_alone(check, text):
    assert check(text).verdict == "unchecked"
