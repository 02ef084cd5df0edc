"""This model's record against each other maker's model that stands beside it in the release's tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from assay.evidence.model import Score
from assay.evidence.scores import alike, conditions_of, is_average, parse_model, same_model, table_of
from assay.evidence.scores.benchmarks import name_key
from assay.evidence.scores.names import same_brand
from assay.release.triangulation.comparisons import is_base, side_by_side
from assay.release.triangulation.model import Delta, Omission, Rival
from assay.release.triangulation.noise import compare
from assay.release.triangulation.statements import without_subscores

# A rival that shares less than this of what the best-covered one shares could be near on a few easy benchmarks alone.
LEAST_COVERAGE = 0.5
# With more of the results than this left out, a record may tell the opposite of the tables.
MOST_LEFT_OUT = 0.25
# A rival is plainly the nearest on this many scores, with every other model this many times as far off.
FEWEST_FOR_NEAREST, PLAINLY_FURTHER = 3, 1.5
# Two spellings are one model if they share this many figures.
FEWEST_SAME_FIGURES = 2


def rivals_of(
    tabled: list[Score], unread: list[list[str]], bases: Sequence[str] = (), appended: Sequence[Score] = ()
) -> list[Rival]:
    """The closest first, and base models after post-trained ones. Siblings and ablations are no rivals.

    `unread` holds the names around each figure that gave no score. `bases` are the models that this one is made from.
    `appended` are the scores in appendices, which a record does not count but must own up to.
    """
    # A chart often redraws a table's results in another unit.
    printed = {name_key(score.benchmark) for score in tabled if score.whose == "own" and score.read_from == "table"}
    tabled = [score for score in tabled if score.read_from == "table" or name_key(score.benchmark) not in printed]
    own: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in tabled:
        if score.whose == "own":
            own[table_of(score), score.benchmark].append(score)
    beside = [s for s in tabled if s.whose == "baseline" and (table_of(s), s.benchmark) in own]
    scored = {(table_of(s), s.benchmark) for s in appended if s.whose == "own" and not is_average(s.benchmark)}
    skipped = [s for s in appended if s.whose == "baseline" and (table_of(s), s.benchmark) in scored]
    records = [_record(scores, own, unread, skipped) for scores in _respelled(_by_model(beside))]
    rivals = [rival for rival in records if _is_one_model(rival.name) and _is_fair(rival)]
    widest = {r.of_base: len(r.deltas) for r in sorted(records, key=lambda r: len(r.deltas)) if r.deltas}
    # If the fuller records had to be withheld, the thin ones alone would tell another story than the tables.
    telling = {r.of_base for r in rivals if len(r.deltas) > LEAST_COVERAGE * widest[r.of_base]}
    rivals = [rival for rival in rivals if rival.of_base in telling]
    rivals.sort(key=lambda r: (r.of_base, len(r.deltas) < LEAST_COVERAGE * widest[r.of_base], r.distance))
    for first in rivals[:1]:
        first.nearest = _is_plainly_nearest(first, records) and not any(same_model(first.name, b) for b in bases)
    return rivals


def at_one_stage(scores: list[Score], model_id: str | None) -> list[Score]:
    """A release that is itself a base model has no other base model, and so one record against each rival."""
    if "base" not in parse_model(model_id or "").tags:
        return scores
    untuned = (score for score in scores if "chat" not in score.setting or score.whose == "own")
    return [s.model_copy(update={"setting": tuple(tag for tag in s.setting if tag != "base")}) for s in untuned]


def _is_plainly_nearest(first: Rival, records: list[Rival]) -> bool:
    """Against every other model in the tables, even one whose record is withheld."""
    others = [other for other in records if other is not first]
    if not others or not all(other.deltas for other in others) or len(first.deltas) < FEWEST_FOR_NEAREST:
        return False
    return all(
        len(other.deltas) <= len(first.deltas) and other.distance > PLAINLY_FURTHER * first.distance
        for other in others
        if other.of_base == first.of_base
    )


def _is_one_model(printed: str) -> bool:
    """With no version or size, a name may stand for the best of several, for people, or for chance."""
    return bool(parse_model(printed).words) and any(map(str.isdigit, printed))


def _is_fair(rival: Rival) -> bool:
    missing = sum(count for cause, count in rival.left_out.items() if cause not in ("overlap", "retested"))
    return bool(rival.deltas) and missing <= MOST_LEFT_OUT * (missing + len(rival.deltas))


def _by_model(scores: list[Score]) -> list[list[Score]]:
    groups: list[list[Score]] = []
    for score in scores:
        if group := next((group for group in groups if _same_rival(group[0], score)), None):
            group.append(score)
        else:
            groups.append([score])
    return groups


def _respelled(groups: list[list[Score]]) -> list[list[Score]]:
    """Joins names of one brand that never share a table and mostly have the same figures."""
    joined: list[list[Score]] = []
    for group in groups:
        if same := next((other for other in joined if _has_same_figures(other, group)), None):
            same += group
        else:
            joined.append(group)
    return joined


def _has_same_figures(first: list[Score], second: list[Score]) -> bool:
    kin = same_brand(parse_model(first[0].model), parse_model(second[0].model))
    if not kin or is_base(first[0]) != is_base(second[0]) or set(map(table_of, first)) & set(map(table_of, second)):
        return False
    shared = {score.benchmark for score in first} & {score.benchmark for score in second}
    same = {a.benchmark for a in first for b in second if (a.benchmark, a.value) == (b.benchmark, b.value)}
    return len(same) >= FEWEST_SAME_FIGURES and 2 * len(same) > len(shared)


def _same_rival(first: Score, second: Score) -> bool:
    """Card and paper may spell a name differently. A mode or remark in the name makes another rival."""
    names = parse_model(first.model), parse_model(second.model)
    editions = {(frozenset(name.tags) - {"base", "chat"}, name.remarks) for name in names}
    named_alike = first.model == second.model or (same_model(first.model, second.model) and len(editions) == 1)
    return named_alike and is_base(first) == is_base(second)


def _in_appendices(theirs: list[Score], skipped: list[Score]) -> Counter[Omission]:
    """The rival's further results. A benchmark that is new there counts once, however many parts it has."""
    spellings = {(score.model, is_base(score)): score for score in theirs}.values()
    further = {(s.benchmark, s.value) for s in skipped if any(_same_rival(s, known) for known in spellings)}
    further -= {(score.benchmark, score.value) for score in theirs}
    new = {benchmark for benchmark, _ in further} - {score.benchmark for score in theirs}
    return Counter({"appendix": len(new), "retested": sum(benchmark not in new for benchmark, _ in further)})


def _record(
    theirs: list[Score], own: dict[tuple[str, str], list[Score]], unread: list[list[str]], skipped: list[Score]
) -> Rival:
    left_out = _in_appendices(theirs, skipped)
    spellings = {score.model for score in theirs}
    left_out["unread"] = sum(any(same_model(name, known) for name in names for known in spellings) for names in unread)
    compared = []
    paired = {s: compare(ours, s) for s in theirs if (ours := _counterpart(s, own[table_of(s), s.benchmark]))}
    has_parts = any(not is_average(s.benchmark) and delta.direction is not None for s, delta in paired.items())
    for copies in _by_result(theirs, paired):
        deltas = [paired[score] for score in copies if score in paired]
        if has_parts and is_average(copies[0].benchmark):
            left_out["overlap"] += 1
        elif not deltas:
            left_out["setting"] += 1
        elif {delta.direction for delta in deltas} - {None} not in ({True}, {False}):
            left_out["direction"] += 1
        elif len({(delta.change > 0, delta.change < 0) for delta in deltas}) > 1:
            left_out["disputed"] += 1
        else:
            compared.append(next(delta for delta in deltas if delta.direction is not None))
    counted = without_subscores(compared)
    left_out["overlap"] += len(compared) - len(counted)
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
