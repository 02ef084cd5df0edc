"""Scores of this model and its predecessor that share a benchmark and no setting. Nothing is computed from them."""

import re
from collections import Counter

from assay.evidence.model import Score
from assay.evidence.scores import benchmark_named, conditions_of
from assay.release.triangulation.comparisons import is_joinable
from assay.release.triangulation.noise import compare

Pair = tuple[Score, Score]
"""This model's score, then the predecessor's."""

SEVERAL_ATTEMPTS = re.compile(
    r"(?:pass|cons|maj|best)\s?@\s?(?!1\b)\w+|\b(?:multi(?:ple)?|several|[2-9]|\d\d+)[ -](?:attempts?|tries)"
    r"|best[ -]of|majority|self-consistency|parallel|\bheavy\b",
    re.IGNORECASE,
)
# What a facet means where a table does not state it.
UNSTATED = {"mode": "non-thinking", "tools": "no tools", "prompting": "no CoT"}
FACETS = ("mode", "effort", "tools", "shots", "prompting")


def unlike_of(published: list[Score], by_predecessor: list[Score]) -> list[Pair]:
    """On each benchmark, the pair nearest in setting. Of equally near ones, that which flatters this model least."""
    theirs = [score for score in by_predecessor if score.whose == "predecessor"]
    pairs: dict[str, list[Pair]] = {}
    for score in (score for score in published if score.whose == "own" and is_joinable(score)):
        for other in theirs:
            if other.benchmark == score.benchmark and _one_measure(score, other):
                pairs.setdefault(score.benchmark, []).append((score, other))
    return [min(found, key=lambda pair: (_distance(pair), compare(*pair).gain)) for found in pairs.values()]


def plainest(pairs: list[Pair]) -> tuple[list[Pair], str, str]:
    """The most pairs that differ in one and the same way, with that setting in words for each side."""
    worded = {pair: _in_words(pair) for pair in pairs if _facets_apart(pair) and not _qualified_apart(pair)}
    if not worded:
        return [], "", ""
    words = Counter(worded.values()).most_common(1)[0][0]
    return [pair for pair in worded if worded[pair] == words], *words


def on_other_items(pair: Pair) -> bool:
    """Whether one side may be a subset. An agentic benchmark's qualifiers name the harness."""
    return _qualified_apart(pair) and not benchmark_named(pair[0].benchmark).agentic


def _one_measure(score: Score, other: Score) -> bool:
    def kind(side: Score) -> tuple[object, ...]:
        conditions = conditions_of(side)
        attempts = {found.lower() for found in SEVERAL_ATTEMPTS.findall(f"{side.setting_text}, {side.metric}")}
        scale = side.value <= 1, side.value > 100, side.unit
        return conditions.facets.get("stage") == "base", side.higher_is_better, scale, attempts

    metrics = {conditions_of(side).metric for side in (score, other)} - {""}
    named_alike = score.higher_is_better or conditions_of(score).metric == conditions_of(other).metric
    return kind(score) == kind(other) and len(metrics) < 2 and named_alike


def _distance(pair: Pair) -> int:
    """How many words a label spends on a harness says nothing of how far off it is, so qualifiers count once."""
    return len(_facets_apart(pair)) + _qualified_apart(pair)


def _facets_apart(pair: Pair) -> list[str]:
    ours, theirs = (UNSTATED | conditions_of(score).facets for score in pair)
    return [facet for facet in FACETS if ours.get(facet) != theirs.get(facet)]


def _qualified_apart(pair: Pair) -> bool:
    return conditions_of(pair[0]).qualifiers != conditions_of(pair[1]).qualifiers


def _in_words(pair: Pair) -> tuple[str, str]:
    ours, theirs = (
        " and ".join(_phrase(facet, conditions_of(score).facets.get(facet)) for facet in _facets_apart(pair))
        for score in pair
    )
    return ours, theirs


def _phrase(facet: str, tag: str | None) -> str:
    if tag is None:
        noun = {"mode": "thinking mode", "shots": "number of shots", "prompting": "CoT"}.get(facet, facet)
        return f"with no {noun} stated"
    forms = {"mode": "in {} mode", "effort": "at {}", "shots": "with {} prompts"}
    return forms.get(facet, "with {}").format(tag.removeprefix("with "))
