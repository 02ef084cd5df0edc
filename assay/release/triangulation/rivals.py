"""This model's record against each other maker's model that stands beside it in the release's tables."""

from collections import Counter, defaultdict

from assay.evidence.model import Score
from assay.evidence.scores import alike, conditions_of, is_average, parse_model, same_model, table_of
from assay.release.triangulation.comparisons import is_base, side_by_side
from assay.release.triangulation.model import Delta, Omission, Rival
from assay.release.triangulation.noise import compare
from assay.release.triangulation.statements import without_subscores

# A rival that shares less than this of what the best-covered one shares could be near on a few easy benchmarks alone.
LEAST_COVERAGE = 0.5
# With more of the results than this left out, a record may tell the opposite of the tables.
MOST_LEFT_OUT = 0.25


def rivals_of(tabled: list[Score], unread: list[list[str]]) -> list[Rival]:
    """The nearest first, and base models after post-trained ones. Siblings and ablations are no rivals.

    `unread` holds the names around each figure that gave no score.
    """
    own: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in tabled:
        if score.whose == "own":
            own[table_of(score), score.benchmark].append(score)
    beside = [s for s in tabled if s.whose == "baseline" and (table_of(s), s.benchmark) in own]
    records = (_record(scores, own, unread) for scores in _by_model(beside) if _is_one_model(scores[0].model))
    rivals = [rival for rival in records if _is_fair(rival)]
    widest = {rival.of_base: len(rival.deltas) for rival in sorted(rivals, key=lambda rival: len(rival.deltas))}
    return sorted(rivals, key=lambda r: (r.of_base, len(r.deltas) < LEAST_COVERAGE * widest[r.of_base], r.distance))


def _is_one_model(printed: str) -> bool:
    """With no version or size, a name may stand for the best of several, for people, or for chance."""
    name = parse_model(printed)
    return bool(name.words) and any(word[0].isdigit() for word in (*name.words, *name.sizes))


def _is_fair(rival: Rival) -> bool:
    missing = sum(count for cause, count in rival.left_out.items() if cause != "overlap")
    return bool(rival.deltas) and missing <= MOST_LEFT_OUT * (missing + len(rival.deltas))


def _by_model(scores: list[Score]) -> list[list[Score]]:
    groups: list[list[Score]] = []
    for score in scores:
        if group := next((group for group in groups if _same_rival(group[0], score)), None):
            group.append(score)
        else:
            groups.append([score])
    return groups


def _same_rival(first: Score, second: Score) -> bool:
    """Card and paper may spell a name differently. A mode or remark in the name makes another rival."""
    names = parse_model(first.model), parse_model(second.model)
    editions = {(frozenset(name.tags) - {"base", "chat"}, name.remarks) for name in names}
    named_alike = first.model == second.model or (same_model(first.model, second.model) and len(editions) == 1)
    return named_alike and is_base(first) == is_base(second)


def _record(theirs: list[Score], own: dict[tuple[str, str], list[Score]], unread: list[list[str]]) -> Rival:
    left_out: Counter[Omission] = Counter()
    left_out["unread"] = sum(any(same_model(name, theirs[0].model) for name in names) for names in unread)
    compared = []
    paired = {s: compare(ours, s) for s in theirs if (ours := _counterpart(s, own[table_of(s), s.benchmark]))}
    for copies in _by_result(theirs, paired):
        deltas = [paired[score] for score in copies if score in paired]
        if not deltas:
            left_out["setting"] += 1
        elif {delta.direction for delta in deltas} - {None} not in ({True}, {False}):
            left_out["direction"] += 1
        elif len({(delta.change > 0, delta.change < 0) for delta in deltas}) > 1:
            left_out["disputed"] += 1
        else:
            compared.append(next(delta for delta in deltas if delta.direction is not None))
    counted = without_subscores([delta for delta in compared if not is_average(delta.score.benchmark)] or compared)
    left_out["overlap"] = len(compared) - len(counted)
    return Rival(name=theirs[0].model, deltas=counted, left_out=dict(+left_out))


def _by_result(scores: list[Score], paired: dict[Score, Delta]) -> list[list[Score]]:
    """Each result once, with every cell that prints it. The same two figures are a copy, however they are labelled."""

    def figures(score: Score) -> tuple[float, float] | None:
        return (paired[score].score.value, score.value) if score in paired else None

    results: list[list[Score]] = []
    for score in scores:
        same = [copies for copies in results if figures(score) and figures(copies[0]) == figures(score)]
        same += [copies for copies in results if copies[0].benchmark == score.benchmark and alike(copies[0], score)]
        if elsewhere := [copies for copies in same if table_of(score) not in map(table_of, copies)]:
            elsewhere[0].append(score)
        else:
            results.append([score])
    return results


def _counterpart(theirs: Score, own: list[Score]) -> Score | None:
    """Where this model has several columns, only the one in the rival's own mode and effort will do."""
    fitting = [score for score in own if side_by_side(score, theirs)]
    if len(fitting) > 1:
        fitting = [score for score in fitting if conditions_of(score).facets == conditions_of(theirs).facets]
    return fitting[0] if len(fitting) == 1 else None
