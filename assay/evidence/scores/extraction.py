"""From the tables of cards and papers to scores."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Literal

from assay.documents.marks import marks_in
from assay.evidence.dossier import Dossier
from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.scores.benchmarks import find_benchmarks, name_key
from assay.evidence.scores.cells import LabelledValue, labelled_values
from assay.evidence.scores.conditions import METRIC, conditions_of, facet_of, take_phrases
from assay.evidence.scores.labels import BRACKET
from assay.evidence.scores.layout import BUDGET, labels_by_rule, result_cells
from assay.evidence.scores.names import parse_model
from assay.evidence.scores.owners import EXACT, Owner, Owners
from assay.evidence.scores.sheets import Sheet, sheets_in
from assay.evidence.table_labels import Label

# If more of a table's values than this clash, its labels miss something that may hold for the others too.
MOST_CLASHING = 0.25
# If rules read less of a table than this, what they did read is no fair sample of it.
LEAST_READ = 0.5
FEWEST_MENTIONS = 3


def extract_scores(dossier: Dossier) -> list[Score]:
    """Every score in the tables of the dossier's cards and papers, in reading order.

    `whose` is relative to the dossier's model, whoever printed the table.
    """
    read = [(sheet, _checked_values(sheet)) for sheet in sheets_in(dossier)]
    owners = Owners(dossier, {value.label.model for _, values in read for value in values})
    scores = []
    for sheet, values in read:
        whose = _whose_in({Label(model=v.label.model, standing=v.label.standing) for v in values}, owners)
        whose |= {key: "sibling" for key in whose if whose[key] == "own" and _may_be_a_relative(key[0], sheet, owners)}
        scores += [_score(sheet, value, whose[value.label.model, value.label.standing]) for value in values]
    return _without_small_runs(_without_disputed_directions(scores))


def table_of(score: Score) -> str:
    """The evidence id of the table that a score stands in, or of its passage or figure."""
    return parse_id(score.evidence).whole


def _checked_values(sheet: Sheet) -> list[LabelledValue]:
    labels = sheet.holding.table_labels.get(sheet.key) or labels_by_rule(sheet)
    values, clashing = labelled_values(sheet, labels)
    by_rule = values and sheet.key not in sheet.holding.table_labels
    if by_rule and len({(value.row, value.column) for value in values}) < LEAST_READ * len(result_cells(sheet)):
        return []
    return [] if len(clashing) > MOST_CLASHING * (len(values) + len(clashing)) else _as_noted(sheet, values)


def _as_noted(sheet: Sheet, values: list[LabelledValue]) -> list[LabelledValue]:
    """A header's mode is dropped for a benchmark that the text under the table names beside the other mode."""
    modes = {tag for value in values for tag in value.label.tags if facet_of(tag) == "mode"}
    if len(modes) != 1 or sheet.table.label:
        return values
    table = sheet.table
    notes = [p.text for p in sheet.holding.document.passages if p.section == table.section and p.order > table.order]
    excepted = tuple(
        name_key(mention.name)
        for text in [*table.notes, *notes]
        if any(facet_of(tag) == "mode" and tag not in modes for tag in take_phrases(text)[0])
        for mention in find_benchmarks(text)
    )

    def without_mode(label: Label) -> Label:
        return label.model_copy(update={"tags": tuple(t for t in label.tags if facet_of(t) not in ("mode", "effort"))})

    return [
        replace(v, label=without_mode(v.label)) if name_key(v.label.benchmark).startswith(excepted) else v
        for v in values
    ]


def _whose_in(labels: set[Label], owners: Owners) -> dict[tuple[str, str | None], Owner | Literal["experiment"]]:
    """For the models of one table. A standing can always disown a name, and can claim only one that may fit."""
    by_name = {label.model: owners.whose(label.model) for label in labels}
    bare = {owner for name, owner in by_name.items() if not parse_model(name).remarks}
    line: dict[str | None, tuple[Owner, str | None]] = {
        "release": ("own", owners.dossier.model_id),
        "predecessor": ("predecessor", owners.dossier.predecessor_id),
    }

    def whose(label: Label) -> Owner | Literal["experiment"]:
        named = by_name[label.model]
        claimed, model_id = line.get(label.standing, (None, None))
        if label.standing == "experiment":
            return "experiment"
        if named in ("own", "predecessor"):
            # Beside the model itself, its name with a remark such as "(quantised)" is a variant of it.
            variant = label.standing is None and named in bare and _is_remarked(label.model)
            return "sibling" if variant or (label.standing and claimed != named) else named
        if claimed and claimed not in by_name.values() and owners.may_mean(label.model, model_id):
            return claimed
        return "sibling" if claimed or label.standing == "family" else named

    return {(label.model, label.standing): whose(label) for label in labels}


def _may_be_a_relative(printed: str, sheet: Sheet, owners: Owners) -> bool:
    """A paper's column `Wren` is not surely this model if the text around it is on a `Wren-Preview` with no column."""
    model_id, document, table = owners.dossier.model_id or "", sheet.holding.document, sheet.table
    if sheet.holding.role != "paper" or name_key(printed) == name_key(model_id.rpartition("/")[2]):
        return False
    chapter = document.trail(table.section)[:1]
    around = [p.text for p in document.passages if p.kind == "abstract" or document.trail(p.section)[:1] == chapter]
    longer = re.findall(rf"(?<![\w/-]){re.escape(printed)}-[A-Z][\w-]*", " ".join([table.caption, *around]))
    cells = [*(cell for row in table.rows for cell in row), *map(" ".join, zip(*table.header, strict=False))]
    tabled = name_key(" ".join(cells))
    own = {*parse_model(model_id).words, *parse_model(printed).words}
    others = [name for name in longer if not set(parse_model(name).words) <= own and name_key(name) not in tabled]
    # One mention may be of a variant or a tool. The model that a table scores is named again and again.
    return len(others) >= FEWEST_MENTIONS and len(others) > sum(owners.fit(name, model_id) == EXACT for name in longer)


def _is_remarked(name: str) -> bool:
    return any(not METRIC.search(remark) for remark in BRACKET.findall(name)) and bool(parse_model(name).remarks)


def _score(sheet: Sheet, found: LabelledValue, whose: Owner | Literal["experiment"]) -> Score:
    label, value = found.label, found.value
    titles = [*sheet.table.rows[found.row][: sheet.table.header_columns], *sheet.table.column_headers(found.column)]
    marks = [*value.marks, *(mark for title in titles for mark in marks_in(title))]
    return Score(
        benchmark=label.benchmark,
        printed_as=label.printed_as,
        model=label.model,
        setting=found.setting,
        metric=label.metric,
        unit=label.unit,
        value=value.number,
        printed_value=value.printed,
        whose=whose,
        evidence=f"{sheet.id}.r{found.row + 1}c{found.column + 1}",
        higher_is_better=label.higher_is_better,
        read_from="picture" if sheet.table.figure else "table",
        note=" ".join(dict.fromkeys(sheet.footnotes[mark] for mark in marks if mark in sheet.footnotes)),
    )


def _without_disputed_directions(scores: list[Score]) -> list[Score]:
    """One figure printed in two tables that point different ways has no known direction."""
    directions = defaultdict(set)
    for score in scores:
        directions[score.model, score.benchmark, score.setting, score.value].add(score.higher_is_better)
    disputed = {
        (table_of(score), score.benchmark, score.setting)
        for score in scores
        if directions[score.model, score.benchmark, score.setting, score.value] >= {True, False}
    }
    return [
        score.model_copy(update={"higher_is_better": None})
        if (table_of(score), score.benchmark, score.setting) in disputed
        else score
        for score in scores
    ]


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
