"""Where a release's tables print the same score twice: agreements and disagreements."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.scores import alike, compatible, conditions_of, is_average, parse_model, same_model, table_of
from assay.release.triangulation.comparisons import is_joinable
from assay.release.triangulation.model import Agreement, Conflict, Mismatch
from assay.release.triangulation.noise import last_digit_apart, same_value
from assay.release.triangulation.wording import titled

Pair = tuple[Score, Score]
# Two tables are copies of one table if at least this many cells, and this share of those they have in common, agree.
TWIN_CELLS, TWIN_SHARE = 3, 0.6
# This many of a model's scores apart, and most of those in common, suggest another setting and no slip.
MISMATCH_CELLS = 3
# Two tables of one source with this many cells apart for each that agrees measure different things on purpose.
UNRELATED_CELLS = 12


@dataclass
class Overlap:
    """The cells that two tables have in common."""

    agreeing: list[Pair] = field(default_factory=list)
    differing: list[Pair] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    unsettled: list[Pair] = field(default_factory=list)
    """They differ, and too little is known of their settings to call that a disagreement."""


def overlaps_of(scores: list[Score]) -> dict[tuple[str, str], Overlap]:
    """By pair of tables, in reading order."""
    candidates: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for same_subject in _by_model_and_benchmark(scores):
        for first, second in combinations(same_subject, 2):
            if table_of(first) != table_of(second) and compatible(first, second):
                candidates[table_of(first), table_of(second)].append((first, second))
    return {tables: _overlap(tables, pairs) for tables, pairs in candidates.items()}


def conflicts_in(overlaps: dict[tuple[str, str], Overlap]) -> list[Conflict]:
    """One for each score in dispute, with every place that prints it. This model's come first."""
    groups: list[list[Score]] = []
    for pair in (pair for overlap in overlaps.values() for pair in overlap.differing):
        joined = [group for group in groups if set(pair) & set(group)]
        groups = [group for group in groups if group not in joined]
        groups.append(list(dict.fromkeys([*(score for group in joined for score in group), *pair])))
    conflicts = [
        Conflict(
            what=f"{titled(group[0])}, {group[0].model}",
            scores=group,
            last_digit=all(same_value(*pair) or last_digit_apart(*pair) for pair in combinations(group, 2)),
        )
        for group in groups
    ]
    return sorted(conflicts, key=lambda conflict: (conflict.last_digit, conflict.scores[0].whose != "own"))


def agreement_of(overlaps: dict[tuple[str, str], Overlap], card_tables: set[str]) -> Agreement:
    agreeing: set[Score] = set()
    differing: set[Score] = set()
    unsettled: set[Score] = set()
    tables: list[str] = []
    unexplained = 0
    for pair, overlap in overlaps.items():
        sides = [side for side, table in enumerate(pair) if table in card_tables]
        if len(sides) == 1:
            unsettled.update(scores[sides[0]] for scores in overlap.unsettled)
        if len(sides) == 1 and (overlap.agreeing or overlap.differing or overlap.mismatches):
            agreeing.update(scores[sides[0]] for scores in overlap.agreeing)
            differing.update(scores[sides[0]] for scores in overlap.differing)
            unexplained += sum(mismatch.differing for mismatch in overlap.mismatches)
            tables += pair
    return Agreement(
        shared=len(agreeing | differing) + unexplained,
        agreeing=len(agreeing - differing),
        unsettled=len(unsettled - agreeing - differing),
        tables=list(dict.fromkeys(tables)),
    )


def _by_model_and_benchmark(scores: list[Score]) -> Iterator[list[Score]]:
    first_name: dict[str, str] = {}
    groups: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in scores:
        if score.whose == "experiment" or score.read_from != "table" or is_average(score.benchmark):
            continue
        if score.model not in first_name:
            known = (name for name in first_name.values() if same_model(name, score.model))
            first_name[score.model] = next(known, score.model)
        groups["" if score.whose == "own" else first_name[score.model], score.benchmark.casefold()].append(score)
    yield from groups.values()


def _overlap(tables: tuple[str, str], pairs: list[Pair]) -> Overlap:
    agreeing = [pair for pair in pairs if same_value(*pair)]
    settled = {score for pair in agreeing for score in pair}
    open_pairs = [pair for pair in pairs if not settled & set(pair)]
    twins = len(agreeing) >= max(TWIN_CELLS, TWIN_SHARE * (len(agreeing) + len({pair[0] for pair in open_pairs})))
    # In two copies of a table, a row is the same row if it agrees for other models, however it is labelled.
    same_rows = {_labels(pair) for pair in agreeing} if twins else set()
    differing = [pair for pair in open_pairs if _labels(pair) in same_rows or _same_setting(pair)]
    overlap = Overlap([pair for pair in agreeing if twins or alike(*pair)])
    disputed = {score for pair in differing for score in pair}
    overlap.unsettled = [pair for pair in open_pairs if disputed.isdisjoint(pair)]
    one_source = len({parse_id(table).alias for table in tables}) == 1
    nothing_alike = not agreeing and len(differing) > 1
    if one_source and (nothing_alike or len(differing) >= UNRELATED_CELLS * (len(agreeing) + 1)):
        return Overlap()
    for model in dict.fromkeys(pair[0].model for pair in differing):
        apart = [pair for pair in differing if pair[0].model == model]
        wide = sum(not last_digit_apart(*pair) for pair in apart)
        shared = len(apart) + sum(pair[0].model == model for pair in agreeing)
        if (wide >= MISMATCH_CELLS and wide * 2 > shared) or (wide and nothing_alike):
            overlap.mismatches.append(Mismatch(model=model, tables=tables, shared=shared, differing=len(apart)))
        else:
            # Only tables that agree somewhere are known to report the same runs.
            (overlap.differing if agreeing else overlap.unsettled).extend(apart)
    return overlap


def _labels(pair: Pair) -> tuple[str, ...]:
    return tuple(text for score in pair for text in (score.printed_as, *sorted(conditions_of(score).qualifiers)))


def _same_setting(pair: Pair) -> bool:
    """Stricter than `alike`: an unstated mode may be either, and a bare name beside "Chat" may be the base model."""
    first, second = (conditions_of(score).facets for score in pair)
    named_apart = len({"chat" in parse_model(score.model).tags for score in pair}) > 1
    stage_in_doubt = named_apart and first.get("stage") != second.get("stage")
    # Two tables' averages are each over their own columns.
    if any(map(is_average, pair[0].setting)):
        return False
    # A note on one of them may give the very reason why they differ.
    known = is_joinable(pair[0]) and pair[0].note == pair[1].note
    return known and alike(*pair) and first.get("mode") == second.get("mode") and not stage_in_doubt
