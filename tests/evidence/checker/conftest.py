"""An invented release, Plover-2, with enough look-alike figures to tempt a careless checker."""

import json

import pytest

from assay.documents.model import Reference
from assay.documents.reader import read_bytes
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import computed
from assay.evidence.prose import Sentence, claims_from
from assay.evidence.scores import extract_scores
from assay.sources.source import Source

OWN, PREDECESSOR = "marsh/Plover-2-9B-Instruct", "marsh/Plover-1-7B-Instruct"
CARD = """---
license: apache-2.0
---
# Plover-2

We release Plover-2-9B with 9.4B total parameters (1.8B activated) and Plover-2-40B with 41B parameters.
Code is at https://example.org/marsh/plover, and needs transformers 4.60.2. It reasons inside `<think>` tags.

## Base model

| Benchmark | Plover-1-7B-Base | Plover-2-9B-Base |
|---|---|---|
| MMLU | 61.2 | 68.4 |
| GSM8K | 50.3 | 59.9 |

## Chat model

| Benchmark | Plover-1-7B-Instruct | Plover-2-9B-Instruct | Plover-2-40B-Instruct | Osprey-3 |
|---|---|---|---|---|
| MMLU | 66.0 | 73.5 | 81.2 | 77.7 |
| GPQA-Diamond | 41.8 | 39.6 | 52.3 | 48.0 |
| AIME 2024 | 20.0 | 33.3 | 56.7 | 43.3 |
| AIME 2025 | 13.3 | 26.7 | 46.7 | 36.7 |
| HLE | 3.1 | 5.2 | 9.9 | 7.4 |
| HLE (with tools) | 8.0 | 14.6 | 22.5 | 17.1 |
| IFEval | 80.0 | 80.0 | 86.4 | 84.9 |
| MMLU-Pro | 40.1 | 47.2 | 58.3 | 52.4 |

## Long context

| Benchmark | Length | Plover-2-9B-Instruct | Osprey-3 |
|---|---|---|---|
| RULER | 32K | 93.1 | 90.4 |
| RULER | 64K | 88.6 | 82.7 |
"""
PAPER = """# Plover-2 report

## Architecture

We use Tidal Window Attention (TWA) (Okafor et al., 2023) and keep rotary embeddings (Lindqvist et al., 2021).
Each group holds 3 windowed layers and 1 global layer.

TWA reduces the KV cache by 62% and keeps accuracy on par with full attention.
Decoding is 2.4 times faster than prefill on the same hardware.

## Training

Warm-up Stage. We train the router on 2.1B tokens with a learning rate of 10^-3.

Main Stage. All weights are trained on 5.6T tokens with a learning rate of 3.2 × 10^-4.
The batch size is increased from 512 to 2048.

The run took 18 days on 256 GPUs, rented at $3 per GPU hour. Contexts reach 128K tokens.

vram_minimum_gb: 22

| Hardware | Throughput (TFLOP/s) | Change |
|---|---|---|
| Batch size 32 | 1.26 | -4.7 |

| Setting | Run A | Run B |
|---|---|---|
| Warm-up steps | 500 | 500 |

We probe the 37th layer.

The new tokenizer produces fewer tokens on source code than the old tokenizer.
"""
REFERENCES = [
    Reference(key="a", text="", title="Tidal windows", authors=["Ada Okafor"], year=2023, arxiv_id="2302.90011"),
    Reference(key="b", text="", title="Turning positions", authors=["Bo Lindqvist"], year=2021, arxiv_id="2104.90012"),
]
CONFIG = {"num_hidden_layers": 40, "hidden_size": 3072, "num_attention_heads": 24, "num_key_value_heads": 4}
CONFIG |= {"n_routed_experts": 96, "num_experts_per_tok": 5, "weight_block_size": [64, 64]}
OLD_CONFIG = {"num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8}


def hold(alias, role, subject, text, form):
    source = Source(url=f"file:{alias}", sha256="0" * 64, form=form)
    return Holding(alias=alias, role=role, subject=subject, source=source, document=read_bytes(text.encode(), form))


@pytest.fixture(scope="session")
def dossier():
    paper = hold("paper", "paper", OWN, PAPER, "markdown")
    paper.document.references = REFERENCES
    holdings = [
        hold("card", "card", OWN, CARD, "markdown"),
        hold("config", "config", OWN, json.dumps(CONFIG), "config"),
        hold("prev-config", "config", PREDECESSOR, json.dumps(OLD_CONFIG), "config"),
        hold("code", "code", None, "router_rate = 0.005\nfloor = -2 ** 32 + 1\n", "code"),
        paper,
    ]
    cache = computed("kv", "The KV cache of Plover-2-9B takes 81.9 KB (81,920 bytes) for each token.")
    bare = Dossier(model_id=OWN, predecessor_id=PREDECESSOR, holdings=holdings, computed=[cache])
    return bare.extended(scores=extract_scores(bare))


@pytest.fixture(scope="session")
def checker(dossier):
    return Checker(dossier)


@pytest.fixture
def check(checker, dossier):
    """The verdict on one sentence with its marks, after any `earlier` ones."""

    def run(text, *evidence, earlier=()):
        sentences = [*(Sentence(text=before) for before in earlier), Sentence(text=text, evidence=list(evidence))]
        return checker.check_paragraph(claims_from(dossier, sentences))[-1]

    return run


@pytest.fixture
def at(dossier):
    """The id of the first passage that holds some words."""
    return lambda words: next(item.id for item in dossier.evidence.values() if words in item.text)
