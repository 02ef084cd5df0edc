"""Which way a score is better. Where neither the print nor the catalogue settles it, the answer is None."""

import re
from collections.abc import Iterable

from assay.evidence.model import Score
from assay.evidence.scores.benchmarks import benchmark_named
from assay.evidence.scores.conditions import LOWER_IS_BETTER, METRIC

SAYS_HIGHER = re.compile(r"[↑⬆]|uparrow|(?:the )?(?:higher|larger)(?: is|,? the)? better|越高越好", re.IGNORECASE)
SAYS_LOWER = re.compile(r"[↓⬇]|downarrow|(?:the )?(?:lower|smaller)(?: is|,? the)? better|越低越好", re.IGNORECASE)
# These stand where a metric would, and say nothing of what is measured.
NO_METRIC = ("", "%", "score")


def stated_direction(texts: Iterable[str]) -> bool | None:
    """By the arrow or the words in the first text that has any. A text that points both ways settles nothing."""
    for text in texts:
        higher, lower = bool(SAYS_HIGHER.search(text)), bool(SAYS_LOWER.search(text))
        if higher or lower:
            return None if higher and lower else higher
    return None


def without_direction(text: str) -> str:
    return SAYS_LOWER.sub("", SAYS_HIGHER.sub("", text))


def metric_direction(metric: str) -> bool | None:
    if re.fullmatch(LOWER_IS_BETTER, metric, re.IGNORECASE):
        return False
    return True if metric.lower() not in NO_METRIC and METRIC.fullmatch(metric) else None


def direction_of(benchmark: str, metric: str = "") -> bool | None:
    """Whether higher is better, by the metric or else by the benchmark's usual one."""
    if metric.lower() in NO_METRIC:
        return benchmark_named(benchmark).higher_is_better
    return metric_direction(metric)


def lower_is_better(score: Score) -> bool:
    if score.higher_is_better is None:  # as in dossiers that were stored before scores had a direction
        return direction_of(score.benchmark, score.metric) is False
    return not score.higher_is_better
