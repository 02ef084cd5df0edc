"""The conditions a score was measured in: reading them from labels, and telling whether two are alike.

A setting is a list of tags. Most belong to a facet (stage, mode, effort, tools, shots, prompting, training budget) and
are spelled one way. Any other tag is a qualifier, kept as printed: a subset, a length, a harness, a sub-metric.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from assay.evidence.model import Score, Setting
from assay.evidence.scores.benchmarks import benchmark_named

WITHOUT = r"(?:w/o|without|no|non)[\s-]*"
WITH = r"(?:w/|with|\+)\s*"
TOOLS = r"(?:tool[\s-]*(?:use|calling)|tools?|python|search|browsing|code interpreter)"
THINKING = r"(?:extended\s+)?think(?:ing)?(?:\s+mode)?"
COT = r"(?:cot|chain[\s-]of[\s-]thought)"
EFFORT = r"(low|medium|high|xhigh|max)"

# Facet, pattern and tag. The first pattern of a facet that matches wins, so negations come first.
PHRASES = [
    (facet, re.compile(rf"(?<![a-z\d])(?:{pattern})(?![a-z])", re.IGNORECASE), tag)
    for facet, pattern, tag in [
        ("mode", rf"{WITHOUT}(?:{THINKING}|reasoning(?:\s+mode)?)|(?:reasoning|thinking) off|非思考", "non-thinking"),
        ("effort", rf"(?:think(?:ing)?|effort)[\s:=-]+{EFFORT}", r"\1 effort"),
        ("effort", rf"{EFFORT}[\s-](?:reasoning effort|effort|thinking(?: level)?|reasoning)", r"\1 effort"),
        ("mode", rf"(?:{WITH})?{THINKING}|reasoning (?:mode|on)|思考模式", "thinking"),
        ("tools", rf"{WITHOUT}{TOOLS}", "no tools"),
        ("tools", rf"{WITH}{TOOLS}", "with tools"),
        ("shots", r"zero[\s-]?shot", "0-shot"),
        ("shots", r"one[\s-]?shot", "1-shot"),
        ("shots", r"(\d+)[\s-]?shots?", r"\1-shot"),
        ("prompting", rf"{WITHOUT}{COT}", "no CoT"),
        ("prompting", rf"(?:{WITH})?{COT}", "CoT"),
    ]
]
FACETS = {
    "stage": re.compile(r"base|chat"),
    "mode": re.compile(r"(?:non-)?thinking"),
    "effort": re.compile(rf"{EFFORT} effort"),
    "tools": re.compile(r"(?:no|with) tools"),
    "shots": re.compile(r"\d+-shot"),
    "prompting": re.compile(r"(?:no )?CoT"),
    "budget": re.compile(r"[\d.]+[BT] training tokens"),
}

# Under these names a table gives the share of items answered correctly at one try.
ACCURACY = (
    r"acc(?:uracy)?(?:[_ ](?:norm|char))?\.?|em|exact[ _]match|correct|resolved|score|(?:pass|maj|top)[@-]1(?!\d)"
    r"|(?:avg|mean)\.?@\d+|(?:macro|micro)_avg|%"
)
LOWER_IS_BETTER = r"bpb|ppl|perplexity|wer|cer|fid|fvd|loss|(?:(?:word|character) )?error rate|edit distance"
OTHER_METRICS = (
    r"(?:pass|cons|maj|ndcg|recall|mrr|map|best)\s?@\s?\d+|f1|rating|elo|percentile|(?:lc[ -]?)?win[ -]?rate|bleurt"
    r"|bleu|chrf|rouge(?:-\w)?|cider|anls|mmr|m?iou|(?:prompt|inst)[ -](?:strict|loose)|(?:strict|loose)[ -]prompt"
)
METRIC = re.compile(rf"(?<![a-z\d])(?:{ACCURACY}|{LOWER_IS_BETTER}|{OTHER_METRICS})(?![a-z\d])", re.IGNORECASE)
SEVERAL_TRIES = re.compile(r"(?:pass|cons|maj|best)@")


@dataclass(frozen=True)
class Conditions:
    facets: dict[str, str]
    qualifiers: frozenset[str]
    metric: str
    """`accuracy` for all its names; blank if none is printed."""


def take_phrases(text: str) -> tuple[list[str], str]:
    """The facet tags that a text states, and the text without them."""
    found: dict[str, str] = {}
    for facet, pattern, tag in PHRASES:
        if facet not in found and (match := pattern.search(text)):
            found[facet] = match.expand(tag).lower() if "\\" in tag else tag
            text = f"{text[: match.start()]} {text[match.end() :]}"
    return list(found.values()), text


def sole_phrases(text: str) -> list[str]:
    """The tags of a caption or heading, leaving out a facet of which it names two values."""
    tags, rest = take_phrases(text)
    others = take_phrases(rest)[0]
    return [tag for tag in tags if all(other == tag or facet_of(other) != facet_of(tag) for other in others)]


def take_metric(text: str) -> tuple[str, str]:
    """The metric that a text names, and the text without it."""
    matches = METRIC.findall(text)
    telling = [match for match in matches if metric_kind(match) != "accuracy"]
    return (telling or matches or [""])[0], METRIC.sub(" ", text)


def metric_kind(metric: str) -> str:
    if re.fullmatch(ACCURACY, metric, re.IGNORECASE):
        return "accuracy"
    words = sorted(re.split(r"[ -]", re.sub(r"\s?@\s?", "@", metric.lower())))
    return "".join(words).replace("elo", "rating")


def facet_of(tag: str) -> str | None:
    return next((facet for facet, pattern in FACETS.items() if pattern.fullmatch(tag)), None)


def setting_from(tags: Iterable[str]) -> Setting:
    """A setting from tags given nearest first: of two in one facet, the nearer holds."""
    chosen: dict[str, str] = {}
    for tag in filter(None, tags):
        chosen.setdefault(facet_of(tag) or _qualifier_key(tag), tag.replace(", ", " "))
    if "effort" in chosen:
        chosen.setdefault("mode", "thinking")
    ordered = [chosen.pop(facet) for facet in FACETS if facet in chosen]
    return (*ordered, *chosen.values())


def conditions_of(score: Score) -> Conditions:
    return _conditions(score.benchmark, score.setting, score.metric)


def compatible(first: Score, second: Score) -> bool:
    """Whether nothing that is stated of two scores tells their settings apart."""
    a, b = conditions_of(first), conditions_of(second)
    if any(b.facets.get(facet, tag) != tag for facet, tag in a.facets.items()):
        return False
    if {first.higher_is_better, second.higher_is_better} == {True, False} or len({first.unit, second.unit} - {""}) > 1:
        return False
    if a.metric != b.metric and ((a.metric and b.metric) or SEVERAL_TRIES.match(a.metric or b.metric)):
        return False
    return a.qualifiers <= b.qualifiers or b.qualifiers <= a.qualifiers


def alike(first: Score, second: Score) -> bool:
    """Whether two scores state the same setting, once what goes without saying is set aside."""
    a, b = conditions_of(first), conditions_of(second)
    same_scale = (first.value > 100) == (second.value > 100)
    # A share of right answers often goes unnamed. An error measure that is not named may be any.
    same_measure = first.higher_is_better == second.higher_is_better and (
        first.higher_is_better or a.metric == b.metric
    )
    return (
        compatible(first, second)
        and same_scale
        and same_measure
        and a.qualifiers == b.qualifiers
        and _marked(a) == _marked(b)
    )


def _marked(conditions: Conditions) -> set[str]:
    unremarkable = ("chat", "no tools", "no CoT", "non-thinking")
    return {tag for facet, tag in conditions.facets.items() if tag not in unremarkable and facet != "budget"}


@lru_cache(maxsize=8192)
def _conditions(benchmark: str, tags: Setting, metric: str) -> Conditions:
    facets = {facet: tag for tag in tags if (facet := facet_of(tag))}
    if benchmark_named(benchmark).agentic and facets.get("tools") == "with tools":
        del facets["tools"]
    return Conditions(facets, frozenset(_qualifier_key(tag) for tag in tags if not facet_of(tag)), metric_kind(metric))


def _qualifier_key(tag: str) -> str:
    """Headers get abbreviated, so words count by their first letters: `Retr.` is `Retrieval`."""
    return "".join(
        word if word.isdigit() else word[:4] for word in re.findall(r"\d+|[^\W\d_]+|[Δ→*†‡§¶+]", tag.lower())
    )
