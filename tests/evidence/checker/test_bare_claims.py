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

Replies average 412 tokens on MMLU and 1,730 characters on BBH. With speculative drafts, a node serves 340 requests.
At a length of 16K tokens it needs 35% of the memory. The cache holds 48K tokens.

## Findings

Accuracy on MATH-500 rises from an initial 42.5% to 91.5%. The clip range shrinks from 0.35 to 0.15.
TIDE matches EBB with 40% of the updates. Long system prompts consistently degrade its answers.
We do not apply an entropy bonus. TIDE rescales rewards rather than gradients.

### Priming

Priming teaches the format with a few dialogues.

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

| Model | AIME 2024 pass@1 | AIME 2024 cons@16 |
|---|---|---|
| Plover-2-9B | 41.0 | 58.5 |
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
            ("Replies average 1,730 {} on BBH.", "characters", "tokens"),
            ("Replies average 412 tokens on {}.", "MMLU", "BBH"),
            ("{} speculative drafts, a node serves 340 requests.", "With", "Without"),
            ("At a length of {} tokens it needs 35% of the memory.", "16K", "48K"),
            ("{} of training, Plover-2-9B scores 91.5% on MATH-500.", "By the end", "At the start"),
            ("The clip range shrinks to {}.", "0.15", "0.35"),
            ("{} with 40% of the updates.", "TIDE matches EBB", "EBB matches TIDE"),
            ("Long system prompts consistently {} its answers.", "degrade", "improve"),
            ("TIDE rescales {}.", "rewards rather than gradients", "gradients rather than rewards"),
            ("{} majority voting, Plover-2-9B scores 58.5 on AIME 2024.", "With", "Without"),
            ("Majority voting {} 17.5 points on AIME 2024.", "adds", "costs"),
            ("The {} stage runs over 410K examples.", "fine-tuning", "priming"),
        ],
    )
    def test_one_qualifier_decides(self, check, template, right, wrong):
        assert check(template.format(right)).verdict == "supported"
        assert not check(template.format(wrong)).publishable

    def test_what_a_source_denies_is_not_published(self, check):
        assert not check("Plover-2-9B applies an entropy bonus.").publishable
        assert check("Plover-2-9B does not apply an entropy bonus.").publishable

    def test_a_word_left_unexplained_makes_a_conflict_a_doubt(self, check):
        assert check("Plover-2-9B scores 66.6 on GSM8K.").verdict == "contradicted"
        assert check("With a rubric grader, Plover-2-9B scores 66.6 on GSM8K.").verdict == "unsupported"

    def test_a_citation_is_spared_the_qualifiers(self, check):
        assert check("Plover-2-9B applies an entropy bonus.", "paper.1").publishable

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


def test_what_a_work_is_cited_for_may_follow_it(check):
    assert check("The Plover-2 report cites Lindqvist et al. (2021) on rotary embeddings.").verdict == "supported"


LOOK_ALIKES = """# Plover-2

| Benchmark | Plover-2-9B | Fenwik k3 |
|---|---|---|
| Fenwik-Recall | 50.0 | 53.5 |
| SimpleQA | 21.0 | 17.5 |
| Chinese SimpleQA | 48.5 | 30.0 |
"""


class TestLookAlikeNames:
    @pytest.fixture
    def checker(self):
        bare = Dossier(model_id=OWN, holdings=[hold("card", "card", OWN, LOOK_ALIKES, "markdown")])
        return Checker(bare.extended(scores=extract_scores(bare)))

    def test_a_makers_name_opens_a_model_and_a_benchmark(self, check):
        assert check("Plover-2-9B is 3.5 points ahead of Fenwik k3 on SimpleQA.").verdict == "supported"
        assert not check("Plover-2-9B is 3.5 points behind Fenwik k3 on SimpleQA.").publishable

    def test_a_translated_benchmark_is_not_its_original(self, check):
        assert check("On the Chinese version of SimpleQA, Plover-2-9B gets 48.5.").verdict == "supported"
        assert not check("On the Chinese version of SimpleQA, Plover-2-9B gets 21.0.").publishable
