"""From the tables of cards and papers to scores."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assay.documents.model import Table
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Score
from assay.evidence.scores.benchmarks import name_key
from assay.evidence.scores.conditions import (
    METRIC,
    conditions_of,
    facet_of,
    join_tags,
    sole_phrases,
    tags_of,
    take_metric,
)
from assay.evidence.scores.labels import (
    BRACKET,
    Value,
    clean_label,
    is_average,
    read_benchmark,
    read_details,
    read_values,
)
from assay.evidence.scores.layout import Layout, Spot
from assay.evidence.scores.names import parse_model
from assay.evidence.scores.owners import Owners
from assay.evidence.scores.surroundings import Surroundings, surroundings_of

RESULT_HEADER = re.compile(r"values?|results?|performance|得分|分数", re.IGNORECASE)
AGENT_GROUP = re.compile(r"agentic (?:tool use|search)|search agent", re.IGNORECASE)
SIZE_CLASS = re.compile(r"tiny|mini|small|base|medium|large|xx?l|huge", re.IGNORECASE)
BUDGET = re.compile(r"([\d.]+) ?([BT])")
# Above any rating, and below the counts of tokens and samples that data tables hold.
LARGEST_SCORE = 10_000


@dataclass(frozen=True)
class Sheet:
    """A table that holds scores."""

    holding: Holding
    table: Table
    around: Surroundings
    spots: list[Spot]


def extract_scores(dossier: Dossier) -> list[Score]:
    """Every score in the tables of the dossier's cards and papers, in reading order.

    `whose` is relative to the dossier's model, whoever printed the table.
    """
    sheets = [sheet for holding in dossier.holdings if holding.role in ("card", "paper") for sheet in _sheets(holding)]
    owners = Owners(dossier, (spot.model for sheet in sheets for spot in sheet.spots))
    return _without_small_runs([score for sheet in sheets for score in _scores(sheet, owners)])


def _sheets(holding: Holding) -> Iterator[Sheet]:
    publisher = Owners(Dossier(model_id=holding.subject))
    for table in holding.document.tables:
        spots = _named_by_size(list(Layout(table, publisher.is_family).spots()))
        if not spots:
            continue
        around = surroundings_of(holding.document, table)
        known = any(read_benchmark(spot.label).known for spot in spots)
        named = any(publisher.is_family(spot.model) for spot in spots)
        if holding.subject and not named and len({spot.column for spot in spots}) == 1 and _is_result(spots[0].model):
            name = holding.subject.split("/")[-1]
            spots = [replace(spot, model=name, details=[*spot.details, take_metric(spot.model)[0]]) for spot in spots]
        elif not named:
            # Rows of methods or variants, with no model of the publisher's among them.
            around = replace(
                around, experiment=around.experiment or (holding.role == "paper" and bool(holding.subject))
            )
            known = known and around.about_results
        if known or (named and (around.benchmark or around.about_results)):
            yield Sheet(holding, table, around, spots)


def _named_by_size(spots: list[Spot]) -> list[Spot]:
    """Beside a heading such as Large, Base is a size too, and each completes the names of the models under it."""
    classes = {group.lower() for spot in spots for group in spot.groups if SIZE_CLASS.fullmatch(group)}
    if "base" not in classes or len(classes) < 2:
        return spots

    def named(spot: Spot) -> Spot:
        size = next(filter(SIZE_CLASS.fullmatch, spot.groups), "")
        model = spot.model if size.lower() in spot.model.lower() else f"{spot.model}-{size}"
        return replace(spot, model=model, groups=[group for group in spot.groups if group != size])

    return list(map(named, spots))


def _is_result(header: str) -> bool:
    return bool(RESULT_HEADER.fullmatch(header) or METRIC.fullmatch(re.sub(r"\s*\(.*", "", header)))


def _scores(sheet: Sheet, owners: Owners) -> list[Score]:
    labels = {spot.label for spot in sheet.spots}
    # A caption that names a benchmark does not make sub-metrics of columns that are benchmarks themselves.
    of_one = sheet.around.benchmark and sum(read_benchmark(label).known for label in labels) * 2 < len(labels)
    whole = sheet.around.benchmark if of_one else ""
    found = [
        (spot, _score(sheet, spot, value, whole, owners))
        for spot in sheet.spots
        for value in read_values(sheet.table.rows[spot.row][spot.column])
        if abs(value.number) < LARGEST_SCORE
    ]
    # Where a table repeats a model and benchmark, the headings over them are what tells the two apart.
    repeats = Counter((score.model, score.benchmark, score.setting, score.metric) for _, score in found)
    return [
        score.model_copy(update={"setting": join_tags([*tags_of(score.setting), *map(clean_label, spot.groups)])})
        if repeats[score.model, score.benchmark, score.setting, score.metric] > 1
        else score
        for spot, score in found
        if score.benchmark
    ]


def _score(sheet: Sheet, spot: Spot, value: Value, whole: str, owners: Owners) -> Score:
    around, model = sheet.around, parse_model(spot.model)
    label, printed = read_benchmark(spot.label), clean_label(spot.label)
    metric, tags = label.metric, list(label.tags)
    if whole and label.name != read_benchmark(whole).name:
        tags = [] if METRIC.fullmatch(printed) else [printed]
        label, printed = read_benchmark(whole), whole
    elif is_average(printed) and not label.known:
        label, tags = replace(label, name=printed), []
        tags += [clean_label(group) for group in spot.groups if not _group_tags(group)]
    for detail in spot.details:
        stated, more = read_details(detail)
        plain = not stated and more and not any(map(facet_of, more))
        metric, tags = metric or stated, tags + ([clean_label(detail)] if plain else more)
    if value.among > 1:
        part = _part_name(value, [spot.label, *spot.details], around)
        stated, more = read_details(part)
        metric = stated or metric
        tags = [*more, *(tag for tag in tags if "/" not in tag)]
    tags = [*sole_phrases(value.note), *model.tags, *tags, *_remarks(spot.model)]
    tags += [tag for group in spot.groups for tag in _group_tags(group)]
    if budget := BUDGET.fullmatch(spot.training_tokens or around.training_tokens):
        tags.append(f"{budget[1]}{budget[2]} training tokens")
    return Score(
        benchmark=label.name,
        printed_as=printed,
        model=clean_label(spot.model),
        setting=join_tags([*tags, *around.tags]),
        metric=metric or (around.metric if whole else ""),
        value=value.number,
        printed_value=value.printed,
        whose="experiment" if around.experiment else owners.whose(spot.model),
        evidence=f"{sheet.holding.alias}.{sheet.table.id}.r{spot.row + 1}c{spot.column + 1}",
    )


def _part_name(value: Value, labels: list[str], around: Surroundings) -> str:
    """What one of a cell's several values is, by a label such as `(Rating / Percentile)` or by a note."""
    for label in labels:
        for text in [*BRACKET.findall(label), label]:
            parts = re.split(r"(?<!\bw)/", text)
            if len(parts) == value.among:
                return parts[value.position]
    if len(around.slashed) == value.among:
        return around.slashed[value.position]
    return f"value {value.position + 1} of {value.among}"


def _remarks(model: str) -> list[str]:
    """Bracketed words after a model's name, in their printed case. A translation of the name is none."""
    keys = {name_key(remark) for remark in parse_model(model).remarks}
    return [text for text in BRACKET.findall(clean_label(model)) if name_key(text) in keys and text.isascii()]


def _group_tags(group: str) -> list[str]:
    stage = re.match(r"(?:(base|pre-?trained)|chat|instruct(?:ion)?(?:[ -]tuned)?)(?: models?)?$", group, re.IGNORECASE)
    if stage:
        return ["base" if stage[1] else "chat"]
    return [*sole_phrases(clean_label(group)), *["with tools"] * bool(AGENT_GROUP.search(group))]


def _without_small_runs(scores: list[Score]) -> list[Score]:
    """Where a paper scores this model at several training budgets, only the largest is the release. The tables
    of the others are experiments."""
    budgets = [(score, _budget(score)) for score in scores if score.whose == "own"]
    largest = max((budget for _, budget in budgets), default=0.0)
    small = {table_of(score) for score, budget in budgets if 0 < budget < largest}
    full = {table_of(score) for score, budget in budgets if budget == largest}
    return [
        score.model_copy(update={"whose": "experiment"})
        if table_of(score) in small
        and (table_of(score) not in full or (score.whose == "own" and _budget(score) < largest))
        else score
        for score in scores
    ]


def _budget(score: Score) -> float:
    match = BUDGET.match(conditions_of(score).facets.get("budget", ""))
    return float(match[1]) * (1000 if match[2] == "T" else 1) if match else 0.0


def table_of(score: Score) -> str:
    """The evidence id of the table that a score stands in."""
    return re.sub(r"\.r\d+c\d+$", "", score.evidence)
