"""Claims that cite nothing must be tied to a place by their own words; those that cite are given the doubt."""

import pytest

from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.scores import extract_scores
from tests.evidence.checker.conftest import OWN, hold

RECIPE = """# Recipe

## Pre-training

The global batch holds 640 sequences. Support grows from 12 to 47 languages.

## Post-training

### Supervised fine-tuning

We run 3 epochs over 410K examples. Transcripts are filtered with a rubric grader.

### Reinforcement learning

In the first stage, a verifier scores 7,200 puzzles. In the second stage, a preference model ranks 9,100 dialogues.

## Serving

We allow 900 steps without tools, and 2,500 steps with tools.

## Ablations

| Model | MMLU | GSM8K |
|---|---|---|
| Plover-2-9B w/o replay buffer | 70.1 | 80.2 |
| Plover-2-9B w/ only web text | 64.0 | 71.5 |
| Plover-2-9B | 73.5 | 84.0 |

## Ablation of routing

| Benchmark | Small MoE Hash-Routed | Small MoE Top-Routed |
|---|---|---|
| BBH | 31.0 | 35.5 |
| DROP | 22.4 | 27.9 |
| MMLU | 40.6 | 44.1 |

## Widths

| Change | Validation loss |
|---|---|
| Narrow gate | 2.61 |
| Wide gate | 2.48 |
"""
RESULTS = """# Plover-2

| Benchmark | Plover-2-9B (non-thinking) | Plover-2-9B (thinking) |
|---|---|---|
| MATH-500 | 70.0 | 91.5 |
| BBH | 60.3 | 77.0 |
"""


@pytest.fixture(scope="module")
def recipe():
    holdings = [hold("paper", "paper", OWN, RECIPE, "markdown"), hold("card", "card", OWN, RESULTS, "markdown")]
    bare = Dossier(model_id=OWN, holdings=holdings)
    return Checker(bare.extended(scores=extract_scores(bare)))


class TestRecipe:
    @pytest.fixture
    def checker(self, recipe):
        return recipe

    @pytest.mark.parametrize(
        ("template", "right", "wrong"),
        [
            ("Plover-2-9B's {} uses a batch of 640 sequences.", "pre-training", "fine-tuning"),
            ("Plover-2-9B sees 410K examples during {}.", "SFT", "RL"),
            ("The {} RL stage ranks 9,100 dialogues.", "second", "first"),
            ("Plover-2-9B filters transcripts with a rubric grader during {}.", "fine-tuning", "pre-training"),
            ("Without tools, Plover-2-9B is allowed {} steps.", "900", "2,500"),
            ("Plover-2-9B supports {} languages.", "47", "12"),
            ("Without the replay buffer, Plover-2-9B scores {} on MMLU.", "70.1", "73.5"),
            ("Removing the replay buffer {} MMLU by 3.4 points.", "lowers", "raises"),
            ("The replay buffer {} GSM8K by 3.8 points.", "raises", "lowers"),
            ("Going from {} gains 21.5 points on MATH-500.", "non-thinking to thinking", "thinking to non-thinking"),
            ("With the narrow gate the validation loss is {}.", "2.61", "2.48"),
            ("Small MoE Top-Routed scores {} on BBH.", "35.5", "31.0"),
        ],
    )
    def test_one_qualifier_decides(self, check, template, right, wrong):
        assert check(template.format(right)).verdict == "supported"
        assert not check(template.format(wrong)).publishable

    def test_a_cited_table_says_whose_scores_they_are(self, check):
        text = "BBH rose from 31.0 to 35.5."
        assert check(text, "paper.t2").verdict == "supported"
        assert check(text).verdict == "unsupported"
        assert not check("Plover-2-9B scores 35.5 on BBH.", "paper.t2").publishable

    def test_a_cited_or_explaining_sentence_is_left_to_the_reviewer(self, check):
        text = "Plover-2-9B learns its manners during pre-training with a rubric."
        assert check(text).verdict == "unsupported"
        assert check(text, "paper.1").publishable
        assert check(text, grade="explanation").publishable


def test_a_comparison_without_figures_is_held_against_the_configs(check):
    assert check("Plover-2-9B has more layers than its predecessor.").verdict == "supported"
    assert not check("Plover-2-9B has fewer layers than its predecessor.").publishable
    assert not check("Plover-2-9B is cheaper to serve than Osprey-3.").publishable


def test_a_work_must_be_cited_for_what_it_is_credited_with(check):
    assert check("Its rotary embeddings follow Lindqvist et al. (2021).").verdict == "supported"
    assert not check("Its tokenizer follows Lindqvist et al. (2021).").publishable


def test_a_quotient_needs_a_divisor_that_the_sentence_names(check):
    assert not check("The attention layers have 6 heads each.").publishable


@pytest.mark.parametrize("ending", [", 73.5 to 77.7.", " by 73.5 to 77.7.", ", and the scores are 73.5 and 77.7."])
def test_a_bare_pair_of_scores_is_shared_between_the_models(check, ending):
    assert check(f"It trails Osprey-3 on MMLU{ending}").verdict == "supported"
    assert not check(f"It trails Osprey-3 on MMLU{ending.replace('77.7', '81.2')}").publishable
