"""A release with a card and no paper."""

import pytest

from assay.evidence.checker import Checker
from assay.evidence.model import Claim
from assay.evidence.scores import extract_scores
from tests.support.dossiers import dossier_of

CARD = """# Wren-2

Wren-2-8B reads up to 64K tokens, and was trained on 3T tokens.

- Vocab Size: 96,512

| Benchmark | Wren-2-8B | Great Tern 4 (w/o thinking) |
|---|---|---|
| MMLU | 70.1 | 74.3 |
| Humanity's Last Exam | 4.4 | 6.1 |
| BBH (w/ CoT) | 66.2 | 71.0 |
| BBH (w/o CoT) | 51.9 | 60.5 |

```bibtex
@misc{wren2,
  title={Wren-2: Small Birds Sing Longer},
  author={Larkspur Team and Ada Okafor},
  year={2025},
  eprint={2506.90021},
}
```
"""
OLD_CARD = "# Wren-1\n\n```\n@misc{wren1, title={Wren-1: A First Flight}, year={2024}}\n```\n"


@pytest.fixture(scope="module")
def verdict():
    bare = dossier_of(card=CARD, prev_card=OLD_CARD)
    checker = Checker(bare.extended(scores=extract_scores(bare)))
    return lambda text: checker.check_paragraph([Claim(text=text)])[0].verdict


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("The report is titled “Wren-2: Small Birds {} Longer”.", "Sing", "Fly"),
        ("The Wren-2 report is cited as {} Team et al. (2025).", "Larkspur", "Marsh"),
        ("The full report on Wren-2 is at arXiv:{}.", "2506.90021", "2506.90022"),
        ("Wren-2-8B has a vocabulary of {} tokens.", "96,512", "64K"),
        ("Wren-2-8B trails Great Tern 4 by {} points on MMLU.", "4.2", "5.2"),
        ("Wren-2-8B scores {} on HLE.", "4.4", "6.1"),
        ("Using chain-of-thought, Wren-2-8B scores {} on BBH.", "66.2", "51.9"),
        ("With chain of thought switched off, Wren-2-8B scores {} on BBH.", "51.9", "66.2"),
    ],
)
def test_the_card_decides(verdict, template, right, wrong):
    assert verdict(template.format(right)) == "supported"
    assert verdict(template.format(wrong)) in ("unsupported", "contradicted")


def test_the_title_of_another_work_is_not_borne_out(verdict):
    assert verdict("The Wren-2-8B card asks users to cite a work titled “Wren-1: A First Flight”.") != "supported"


def test_chain_of_thought_cannot_be_added_to_a_score_that_has_none(verdict):
    assert verdict("With chain of thought, Wren-2-8B scores 70.1 on MMLU.") == "unsupported"
