"""How large a difference between two scores has to be before it is more than the luck of the items drawn."""

import re
from math import sqrt

from assay.evidence.model import Score
from assay.evidence.scores import benchmark_named, conditions_of
from assay.release.triangulation.model import Delta, Margin

ASSUMPTION = (
    "Intervals treat each score as a share of independently drawn items, tried once, and the two models as unpaired. "
    "They leave out differences in prompts, harnesses and graders."
)
Z_95 = 1.96
SHARES = ("", "accuracy", "promptstrict", "ratewin", "lcratewin", "winrate", "lcwinrate")
# Qualifiers that leave the set of items whole. Any other may name a subset, whose size is unknown.
WHOLE_SET = re.compile(r"over|overacc|avg|aver|full|val|mini|test|testmini|sft|rl|gpt4\d*")


def decimals(score: Score) -> int:
    return len(score.printed_value.partition(".")[2])


def same_value(first: Score, second: Score) -> bool:
    """Equal, or equal once the longer is rounded to the shorter's digits."""
    if decimals(first) == decimals(second):
        return first.value == second.value
    return abs(first.value - second.value) <= 0.5 * _last_place(first, second) + 1e-9


def last_digit_apart(first: Score, second: Score) -> bool:
    whole_points = min(decimals(first), decimals(second)) == 0
    return not whole_points and abs(first.value - second.value) <= _last_place(first, second) + 1e-9


def compare(score: Score, against: Score) -> Delta:
    change = round(score.value - against.value, max(decimals(score), decimals(against)))
    return Delta(score=score, against=against, change=change, margin=margin_of(score, against))


def margin_of(first: Score, second: Score) -> Margin | None:
    """The normal margin for two proportions. One success and one failure are added to each (Agresti and Caffo,
    2000), without which a score near 0 or 100 on a small benchmark would look certain."""
    size = _size(first)
    if size is None or _size(second) is None:
        return None
    scale = 1 if all(s.value <= 1 and decimals(s) >= 2 for s in (first, second)) else 100
    shares = [round((score.value / scale * size + 1) / (size + 2), 4) for score in (first, second)]
    value = scale * Z_95 * sqrt(sum(share * (1 - share) for share in shares) / (size + 2))
    variances = " + ".join(f"{share} * (1 - {share})" for share in shares)
    formula = f"{scale} * {Z_95} * (({variances}) / ({size} + 2)) ^ 0.5"
    return Margin(value=round(value, 1 if scale == 100 else 3), size=size, formula=formula)


def _size(score: Score) -> int | None:
    benchmark, conditions = benchmark_named(score.benchmark), conditions_of(score)
    # An agentic benchmark's qualifiers name the harness.
    whole = benchmark.agentic or all(map(WHOLE_SET.fullmatch, conditions.qualifiers))
    is_share = score.higher_is_better and conditions.metric in SHARES and 0 <= score.value <= 100
    return benchmark.size if whole and is_share else None


def _last_place(first: Score, second: Score) -> float:
    return 10.0 ** -min(decimals(first), decimals(second))
