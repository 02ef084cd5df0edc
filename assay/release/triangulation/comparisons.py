"""This release's scores against those of its predecessor, of its baselines' makers and of leaderboards."""

from collections import defaultdict
from collections.abc import Iterable

from assay.evidence.dossier import Dossier, table_text
from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.scores import (
    Owners,
    alike,
    benchmark_named,
    canonical_benchmark,
    conditions_of,
    find_benchmarks,
    is_average,
    is_proper_name,
    table_of,
)
from assay.release.triangulation.model import Delta, Independent, Requote
from assay.release.triangulation.noise import compare, last_digit_apart, same_value


def printed_by(dossier: Dossier, subject: str | None, scores: list[Score]) -> list[Score]:
    """The scores in what the makers of one model published about it."""
    aliases = {holding.alias for holding in dossier.about(subject, "card", "paper")}
    return [score for score in scores if parse_id(score.evidence).alias in aliases]


def is_joinable(score: Score) -> bool:
    """Whether enough is known of a score to set it against one from another table."""
    return score.higher_is_better is not None and is_proper_name(score.benchmark) and not is_average(score.benchmark)


def deltas_of(published: list[Score], by_predecessor: list[Score]) -> list[Delta]:
    """Side by side in one table where the release prints both, else against the predecessor's own report."""
    tabled = {score.benchmark for score in published if score.whose == "own" and score.read_from == "table"}
    # A sentence or a chart seldom gives the setting, so it stands in only where no table has the benchmark.
    own = [s for s in published if s.whose == "own" and (s.read_from == "table" or s.benchmark not in tabled)]
    reported = _by_benchmark(score for score in by_predecessor if score.whose == "predecessor")
    deltas = deltas_beside(published, [score for score in published if score.whose == "predecessor"])
    for delta in deltas:
        if theirs := _otherwise_reported(delta.against, reported[delta.against.benchmark]):
            delta.recheck = compare(delta.score, theirs)
    for score in own:
        elsewhere = [other for other in reported[score.benchmark] if alike(score, other) and is_joinable(score)]
        settled = elsewhere and all(same_value(elsewhere[0], other) for other in elsewhere)
        if settled and not _covered(score, deltas) and (score.value <= 1) == (elsewhere[0].value <= 1):
            deltas.append(compare(score, elsewhere[0]))
    return deltas


def deltas_beside(published: list[Score], others: list[Score]) -> list[Delta]:
    """This model's scores against another model's in the same tables."""
    quoted = _by_benchmark(others)
    deltas: list[Delta] = []
    for score in (score for score in published if score.whose == "own"):
        beside = [other for other in quoted[score.benchmark] if side_by_side(score, other)]
        if beside and not _covered(score, deltas):
            deltas.append(compare(score, max(beside, key=lambda other: alike(score, other))))
    return deltas


def unmatched_of(published: list[Score], deltas: list[Delta]) -> list[Score]:
    """What a comparison leaves out: a score of this model for each benchmark that has no delta."""
    of_base = all(delta.of_base for delta in deltas)
    compared = {delta.score.benchmark for delta in deltas if delta.of_base == of_base}
    own = (s for s in published if s.whose == "own" and is_base(s) == of_base and not is_average(s.benchmark))
    return [scores[0] for benchmark, scores in _by_benchmark(own).items() if deltas and benchmark not in compared]


def requotes_of(dossier: Dossier, published: list[Score], scores: list[Score]) -> list[Requote]:
    """The predecessor's scores that differ from all its own for the same setting, and rivals' that are worse."""
    owners = Owners(dossier, (score.model for score in scores))
    found: dict[tuple[str, str, float], Requote] = {}
    for subject in dict.fromkeys(h.subject for h in dossier.holdings if h.subject not in (None, dossier.model_id)):
        theirs = printed_by(dossier, subject, scores)
        names = {name for name in {score.model for score in [*published, *theirs]} if owners.fit(name, subject)}
        reported = _by_benchmark(s for s in theirs if s.model in names and s.whose not in ("own", "experiment"))
        for quoted in (s for s in published if s.model in names and s.whose not in ("own", "experiment")):
            nearest = _otherwise_reported(quoted, reported[quoted.benchmark])
            like = (other for other in reported[quoted.benchmark] if alike(quoted, other))
            if nearest and (subject == dossier.predecessor_id or all(compare(quoted, s).gain < 0 for s in like)):
                found.setdefault(
                    (subject or "", quoted.benchmark, quoted.value), Requote(quoted=quoted, reported=nearest)
                )
    return sorted(found.values(), key=lambda row: -row.relative_gap)


def dropped_from(dossier: Dossier, published: list[Score], by_predecessor: list[Score]) -> list[Score]:
    """A benchmark is kept if the release names it, or another version of it, in a table, a caption or its text."""
    stages = {is_base(score) for score in published if score.whose == "own"}
    kept = {_family(score.benchmark) for score in published}
    printed = ""
    for holding in dossier.about(dossier.model_id, "card", "paper"):
        texts = [*(p.text for p in holding.document.passages), *(f.caption for f in holding.document.figures)]
        texts += map(table_text, holding.document.tables)
        printed += " ".join(texts).casefold()
        kept.update(_family(mention.name) for text in texts if by_predecessor for mention in find_benchmarks(text))
    # A table with no known benchmark in it holds the sub-scores of some unknown one.
    telling = {table_of(score) for score in by_predecessor if canonical_benchmark(score.benchmark)}
    dropped: dict[str, Score] = {}
    for score in by_predecessor:
        if score.whose == "predecessor" and is_base(score) in stages and table_of(score) in telling:
            dropped.setdefault(score.benchmark, score)
    return [
        score
        for benchmark, score in dropped.items()
        if _family(benchmark) not in kept and is_proper_name(benchmark) and not is_average(benchmark)
        if canonical_benchmark(benchmark) or benchmark.casefold() not in printed
    ]


def independent_of(published: list[Score], scores: list[Score]) -> list[Independent]:
    """Leaderboard scores, this model's first, each beside the vendor's figure for the most similar setting."""
    rows = []
    with_mode = {(score.benchmark, score.whose) for score in scores if score.independent and _mode(score)}
    for score in sorted((s for s in scores if s.independent), key=lambda s: s.whose != "own"):
        claimed = [
            other
            for other in published
            if other.whose == score.whose and score.whose in ("own", "predecessor") and _comparable(score, other)
        ]
        # Beside an entry that states its mode, one that does not is likely the other mode.
        if (score.benchmark, score.whose) in with_mode and not _mode(score):
            claimed = [other for other in claimed if not _mode(other)]
        nearest = max(claimed, key=lambda other: (_shared_facets(score, other), alike(score, other)), default=None)
        rows.append(Independent(score=score, delta=compare(score, nearest) if nearest else None))
    return rows


def side_by_side(score: Score, other: Score) -> bool:
    """In one table the modes may differ, since the vendor chose to compare them. Nothing else may."""
    ours, theirs = conditions_of(score), conditions_of(other)
    same_task = all(ours.facets.get(facet) == theirs.facets.get(facet) for facet in ("tools", "shots", "prompting"))
    modes = {ours.facets.get("mode"), theirs.facets.get("mode")} - {None}
    labelled_alike = (ours.qualifiers, ours.metric, score.unit) == (theirs.qualifiers, theirs.metric, other.unit)
    stages_alike = is_base(score) == is_base(other)
    return table_of(score) == table_of(other) and same_task and labelled_alike and stages_alike and len(modes) < 2


def _covered(score: Score, deltas: list[Delta]) -> bool:
    """Whether the score already has its delta, from another table that prints it."""
    return any(
        delta.score == score
        or (
            delta.score.benchmark == score.benchmark
            and table_of(delta.score) != table_of(score)
            and (alike(delta.score, score) or (same_value(delta.score, score) and delta.of_base == is_base(score)))
        )
        for delta in deltas
    )


def _otherwise_reported(quoted: Score, reported: list[Score]) -> Score | None:
    """The makers' nearest figure for the same setting, if none of theirs bears the quoted one out."""
    like = [other for other in reported if alike(quoted, other)]
    if (
        not is_joinable(quoted)
        or {quoted.read_from, *(other.read_from for other in like)} != {"table"}
        or any(
            same_value(quoted, other) or last_digit_apart(quoted, other) or (quoted.value <= 1) != (other.value <= 1)
            for other in like
        )
    ):
        return None
    return min(like, key=lambda other: abs(other.value - quoted.value), default=None)


def _comparable(score: Score, other: Score) -> bool:
    ours, theirs = conditions_of(score).facets, conditions_of(other).facets
    agree = all(theirs.get(facet, tag) == tag for facet, tag in ours.items())
    metrics = {conditions_of(side).metric or "accuracy" for side in (score, other)}
    same_measure = score.higher_is_better == other.higher_is_better and (len(metrics) == 1 or not score.metric)
    return score.benchmark == other.benchmark and agree and same_measure and not is_base(other)


def _shared_facets(score: Score, other: Score) -> int:
    return len(conditions_of(score).facets.items() & conditions_of(other).facets.items())


def _mode(score: Score) -> str | None:
    return conditions_of(score).facets.get("mode")


def is_base(score: Score) -> bool:
    return conditions_of(score).facets.get("stage") == "base"


def _family(benchmark: str) -> str:
    return (benchmark_named(benchmark).part_of or benchmark).casefold()


def _by_benchmark(scores: Iterable[Score]) -> dict[str, list[Score]]:
    grouped = defaultdict(list)
    for score in scores:
        grouped[score.benchmark].append(score)
    return grouped
