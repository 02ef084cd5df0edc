"""Checks a figure that the sentence gives as the gap between two scores: in points, in percent or as a multiple."""

import re
from collections.abc import Sequence

from assay.evidence.parser.benchmarks import BenchmarkMention
from assay.evidence.parser.directions import Direction, direction_of
from assay.evidence.parser.models import OWN, ModelMention, Models
from assay.evidence.parser.reading import Outcome, Reading, contradicted, supported, unsupported
from assay.evidence.parser.scorebook import Entry, Pair, Scorebook, label_terms, sole_setting, stated_tags
from assay.evidence.quantities import Quantity, show
from assay.evidence.scores import lower_is_better

# With these words a figure may be worked from many scores, so one pair cannot refute it.
STATISTIC = re.compile(
    r"\b(?:average (?:of|over|across)|mean|noise|standard error|interval|margin of error|sampling)\b"
)
ANOTHER_CLAUSE = re.compile(r",| and ")
BASELINE = re.compile(
    r"\b(?:over|than|from|against|versus|compared (?:with|to)|relative to"
    r"|short of|ahead of|behind) (?:(?! to | on | by )[^,;])+"
)
ADDS = re.compile(r"\badd(?:s|ed|ing)?\b")
NAMED_RIVAL = re.compile(r"\b(?:behind|ahead of|than|beats|trails|leads|outperforms) [A-Z][A-Za-z]+[- ]?\d")
THE_GAP = re.compile(r"\b(?:gap|margin|difference) $")
COSTS = re.compile(r"\bcosts?\b")
UNIT_NAMES = {"percent": "%", "times": " times"}


def compared_pairs(
    figure: Quantity,
    reading: Reading,
    book: Scorebook,
    benchmark: BenchmarkMention,
    mentions: Sequence[ModelMention],
    unnamed_rivals: Models,
) -> list[Pair]:
    """The pairs of scores that the gap could lie between, the likeliest first."""

    def distance(mention: ModelMention) -> tuple[bool, int]:
        between = reading.text[min(mention.end, figure.end) : max(mention.start, figure.start)]
        return bool(ANOTHER_CLAUSE.search(between)), len(between)

    subjects = [mention.models for mention in mentions if not mention.governed and mention.start < figure.start]
    # `Voting adds 3 points to X's score` is about X.
    receivers = [m.models for m in mentions if reading.text[: m.start].endswith(" to ") and ADDS.search(reading.text)]
    subject = (subjects or receivers or [reading.topic])[-1]
    named = min((mention for mention in mentions if mention.models != subject), key=distance, default=None)
    rivals = named.models if named else unnamed_rivals - subject
    firsts, everyone = book.meant(reading, benchmark, subject, sole_setting(reading.text)), book.on(benchmark)
    if not named and (ablated := _ablated(reading.text, everyone)):
        return ablated
    pairs = book.pairs(firsts, [entry for entry in everyone if entry.model in rivals])
    if named:
        return pairs
    if reading.is_bare and NAMED_RIVAL.search(reading.text) and len(mentions) < 2:
        return []  # a rival that no table has
    in_two_settings = [
        (first, second)
        for first in dict.fromkeys([*firsts, *(e for e in everyone if e.model in subject)])
        for second in everyone
        if second.model in subject
        and first.score.benchmark == second.score.benchmark
        and (first.labels, first.facets) != (second.labels, second.facets)
    ]
    fit = {pair: _orientation(reading.text, pair) for pair in in_two_settings}
    if (best := max(fit.values(), default=0)) > 0:
        return [pair for pair in in_two_settings if fit[pair] == best] + pairs
    in_two_settings = [pair for pair in in_two_settings if pair[0] in firsts]
    if stated_tags(reading.text):
        return in_two_settings + pairs
    return pairs + [(first, second) for first, second in in_two_settings if first.table == second.table]


def _ablated(text: str, entries: list[Entry]) -> list[Pair]:
    """An ablation's row and the full model's, with the one that the sentence arrives at first."""
    rows = [(entry, entry.variant) for entry in entries if entry.variant and entry.variant.is_mentioned(text)]
    return [
        (row, full) if variant.is_meant(text) else (full, row)
        for row, variant in rows
        for full in entries
        if full.table == row.table and full.model == OWN
    ]


def _orientation(text: str, pair: Pair) -> int:
    """How well a text puts the first score's setting as the result, and the second's as the starting point."""
    baseline, result = " ".join(BASELINE.findall(text)), BASELINE.sub(" ", text)

    def says(part: str, entry: Entry, other: Entry) -> bool:
        tags = set(entry.facets.values()) - set(other.facets.values())
        words = entry.labels - other.labels
        is_denied = any(
            other.facets.get(facet) == tag != entry.facets.get(facet) for facet, tag in sole_setting(part).items()
        )
        return not is_denied and bool(tags & set(stated_tags(part)) or words & label_terms(part))

    first, second = pair
    agreeing = says(result, first, second) + says(baseline, second, first)
    return agreeing - says(result, second, first) - says(baseline, first, second)


def check_gap(figure: Quantity, reading: Reading, pairs: list[Pair]) -> Outcome | None:
    direction = direction_of(reading.text, figure)
    if not direction and reading.is_bare and (cost := COSTS.search(reading.text, 0, figure.start)):
        direction = Direction(cost[0], *cost.span(), sign=-1, is_merit=True, negated=False)
    if direction and reading.cited and not direction.is_merit and THE_GAP.search(reading.text, 0, direction.start):
        direction = None  # `the gap widens` does not say who leads
    fitting = [pair for pair in pairs if has_gap(figure, pair)]
    for first, second in fitting:
        expected = direction.expects(lower_is_better=lower_is_better(first.score)) if direction else 0
        if expected * (first.score.value - second.score.value) >= 0:
            return Outcome(supported(f"{first}; {second}.", first.score.evidence, second.score.evidence))
    if not pairs or (figure.unit == "times" and not fitting):
        return None  # a multiple beside a benchmark's name is mostly one of speed or cost
    first, second = (fitting or pairs)[0]
    side = "higher" if first.score.value > second.score.value else "lower"
    gap = f"{show(_gap(figure, (first, second)))}{UNIT_NAMES.get(figure.unit, ' points')} {side}"
    reason, cells = f"{first}; {second}. The first is {gap}.", (first.score.evidence, second.score.evidence)
    is_in_points = figure.admits(abs(first.score.value - second.score.value))
    if figure.unit == "percent" and is_in_points:
        reason += f" {figure.text} is the gap in points, not percent."
    # One model's two scores may not be the two that the sentence means: it may speak of a figure in the text.
    is_guess = first.model == second.model and not fitting and _orientation(reading.text, (first, second)) <= 0
    if is_guess and reading.is_bare and direction and not is_in_points:
        return Outcome(unsupported(reason, *cells), firm=figure.unit != "percent")
    if not (direction and reading.sentence.benchmarks):
        return Outcome(unsupported(reason, *cells))
    is_plain = (figure.unit != "percent" or is_in_points) and not STATISTIC.search(reading.text)
    return Outcome(contradicted(reason, gap, *cells), firm=bool(fitting) or is_plain, is_anothers=bool(fitting))


def has_gap(figure: Quantity, pair: Pair) -> bool:
    return figure.admits(_gap(figure, pair)) or figure.admits(-_gap(figure, pair))


def _gap(figure: Quantity, pair: Pair) -> float:
    ours, theirs = pair[0].score.value, pair[1].score.value
    if figure.unit == "times":
        return ours / theirs if theirs else 0
    if figure.unit == "percent":
        return abs(ours - theirs) / theirs * 100 if theirs else 0
    return abs(ours - theirs)
