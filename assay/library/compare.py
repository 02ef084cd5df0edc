"""Releases side by side: their data sheets, and the scores that were measured alike. No model is used."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer

from assay.context import Context
from assay.errors import UsageError
from assay.evidence.model import Setting
from assay.evidence.scores import conditions_of, is_average, is_proper_name
from assay.library.ledger import differ, same_measure
from assay.library.releases import Release, read_release
from assay.library.reported import Reported
from assay.release.sheet import DataSheet
from assay.release.triangulation.comparisons import is_base, side_by_side
from assay.release.triangulation.noise import compare

MOST_MODELS = 8
Standing = Literal["best", "within noise", "behind", "untested"]


class Value(BaseModel):
    model: str
    value: float
    printed: str
    setting: Annotated[Setting, PlainSerializer(", ".join, return_type=str)]
    reported_by: str
    """The release whose card or paper prints it, or the leaderboard."""
    evidence: str
    """An id among the evidence of `release`."""
    release: str
    link: str
    place: str
    cell: str
    standing: Standing | None = None
    """Against the best in its row. `untested`: the noise is not known. None: nor is which way is better."""
    margin: float | None = None
    """The gap to the best that chance alone may give, at 95%."""
    quoted_otherwise: list[Reported] = []
    """What the other releases print for this model in this setting, where that differs."""
    entry: Reported = Field(exclude=True)


class ScoreRow(BaseModel):
    benchmark: str
    metric: str | None
    setting: Annotated[Setting, PlainSerializer(lambda tags: ", ".join(tags) or None)]
    higher_is_better: bool | None
    from_one_table: bool
    """If not, each value comes from its own makers' harness."""
    values: list[Value]
    set_aside: list[Value] = []
    """The makers' own scores of the models that no row of this benchmark has, since their setting differs."""

    def of(self, model_id: str) -> Value | None:
        return next((value for value in self.values if value.model == model_id), None)


class Comparison(BaseModel):
    schema_version: int = 1
    models: list[DataSheet]
    scores: list[ScoreRow]
    not_comparable: list[str]
    """Benchmarks that several of the models report, but in different settings or with conflicting values."""
    reports: dict[str, str]
    """By model, the run whose report the store holds."""
    gaps: list[str]


def compare_models(context: Context, models: Sequence[str]) -> Comparison:
    """Each is an id, a Hub address or a local folder. It fetches those that are not stored, and writes no report."""
    typed = list(dict.fromkeys(model.strip() for model in models if model.strip()))
    if not 2 <= len(typed) <= MOST_MODELS:
        raise UsageError(f"Give from 2 to {MOST_MODELS} different models to compare.")
    releases = [read_release(context, model) for model in typed]
    ids = [release.sheet.id for release in releases]
    if twice := next((name for name in ids if ids.count(name) > 1), None):
        raise UsageError(f"{twice} is named twice. To compare two revisions of a model, use `assay diff`.")
    return compare_releases(releases)


def compare_releases(releases: Sequence[Release]) -> Comparison:
    printed: dict[str, dict[str, list[Reported]]] = defaultdict(dict)
    for release in releases:
        for entry in _scores_of(release, releases):
            printed[entry.score.benchmark].setdefault(release.sheet.id, []).append(entry)
    rows = {benchmark: _rows(by_model) for benchmark, by_model in printed.items() if len(by_model) > 1}
    return Comparison(
        models=[release.sheet for release in releases],
        scores=sorted((row for found in rows.values() for row in found), key=lambda row: -len(row.values)),
        not_comparable=[benchmark for benchmark, found in rows.items() if not found],
        reports={release.sheet.id: release.report.run_id for release in releases if release.report},
        gaps=[gap for release in releases for gap in release.gaps],
    )


def _scores_of(release: Release, releases: Sequence[Release]) -> list[Reported]:
    """What any of the releases prints of one of them, its own first, without the scores of its base model."""
    about = [entry for other in releases for entry in other.scores if entry.is_about(release.sheet.id)]
    own = [entry for entry in about if entry.is_own]
    is_base_model = bool(about) and all(is_base(entry.score) for entry in own or about)
    named = (e for e in about if is_proper_name(e.score.benchmark) and not is_average(e.score.benchmark))
    return sorted((e for e in named if is_base(e.score) == is_base_model), key=lambda entry: not entry.is_own)


def _rows(by_model: dict[str, list[Reported]]) -> list[ScoreRow]:
    """One benchmark's. Each score in turn gathers those that are like it, and the fullest gatherings are kept."""
    gatherings = [_gather(anchor, model, by_model) for model, entries in by_model.items() for anchor in entries]
    kept: list[dict[str, Reported]] = []
    for found in sorted(gatherings, key=lambda found: (-len(found), -sum(e.is_own for e in found.values()))):
        if len(found) > 1 and not any(_repeats(found, row) for row in kept):
            kept.append(found)
    rows = [_row({model: found[model] for model in by_model if model in found}, by_model) for found in kept]
    for model in by_model if rows else ():
        if not any(model in found for found in kept):
            own = {entry.score.value: entry for entry in reversed(by_model[model]) if entry.is_own}
            rows[0].set_aside += [_value(model, entry, []) for entry in reversed(own.values())]
    return rows


def _gather(anchor: Reported, model: str, by_model: dict[str, list[Reported]]) -> dict[str, Reported]:
    found: dict[str, Reported] = {}
    for other in [model, *(other for other in by_model if other != model)]:
        beside = [anchor, *found.values()]
        like = [entry for entry in by_model[other] if all(_comparable(entry, one) for one in beside)]
        if entry := _settled(like, anchor):
            found[other] = entry
        elif other == model:
            return {}
    return found


def _comparable(first: Reported, second: Reported) -> bool:
    if first.origin == second.origin and first.release == second.release and side_by_side(first.score, second.score):
        return True
    # A leaderboard's harness is not a vendor's, and a sentence seldom states the whole setting.
    are_vendors = not (first.score.independent or second.score.independent)
    in_tables = "text" not in (first.score.read_from, second.score.read_from)
    has_direction = first.score.higher_is_better is not None
    # A table that states no mode may be of a model that always thinks.
    modes = {conditions_of(entry.score).facets.get("mode") for entry in (first, second)}
    is_joinable = first.origin == second.origin or (are_vendors and in_tables and has_direction and len(modes) == 1)
    return is_joinable and same_measure(first, second)


def _settled(like: list[Reported], anchor: Reported) -> Reported | None:
    """The makers' own figure before another's quotation of it. Where figures conflict, that beside the anchor."""
    preferred = [entry for entry in like if entry.is_own] or like
    for entries in (preferred, [entry for entry in preferred if entry.origin == anchor.origin]):
        if entries and not any(differ(entries[0], entry) for entry in entries):
            return min(entries, key=lambda entry: entry.origin != anchor.origin)
    return None


def _repeats(found: dict[str, Reported], row: dict[str, Reported]) -> bool:
    """Whether a row that is kept already compares these models in this setting."""
    return all(
        model in row and (entry == row[model] or same_measure(entry, row[model])) for model, entry in found.items()
    )


def _row(found: dict[str, Reported], by_model: dict[str, list[Reported]]) -> ScoreRow:
    scores = [entry.score for entry in found.values()]
    directions = {score.higher_is_better for score in scores}
    direction = directions.pop() if len(directions) == 1 else None
    best = None if direction is None else (max if direction else min)(scores, key=lambda score: score.value)
    values = [_value(model, entry, by_model[model]) for model, entry in found.items()]
    for value, score in zip(values, scores, strict=True) if best else ():
        delta = compare(score, best or score)
        standings: dict[str, Standing] = {"level": "best", "loss": "behind", "within noise": "within noise"}
        value.standing = standings.get(delta.verdict, "untested")
        value.margin = delta.margin.value if delta.margin and delta.change else None
    shared = [tag for tag in scores[0].setting if all(tag in s.setting for s in scores)]
    return ScoreRow(
        benchmark=scores[0].benchmark,
        metric=next((score.metric for score in scores if score.metric), None),
        setting=tuple(shared),
        higher_is_better=direction,
        from_one_table=len({entry.origin for entry in found.values()}) == 1,
        values=values,
    )


def _value(model: str, entry: Reported, entries: list[Reported]) -> Value:
    elsewhere = (other for other in entries if other.reported_by != entry.reported_by and not other.score.independent)
    differing = (other for other in elsewhere if same_measure(entry, other) and differ(entry, other))
    return Value(
        model=model,
        value=entry.score.value,
        printed=entry.score.printed_value,
        setting=entry.score.setting,
        evidence=entry.score.evidence,
        quoted_otherwise=list({other.release: other for other in differing}.values()),
        link=entry.link,
        entry=entry,
        **entry.model_dump(include={"reported_by", "release", "place", "cell"}),
    )
