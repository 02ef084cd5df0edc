"""A labelled table's values, and the checks of the table against itself."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assay.evidence.model import Setting
from assay.evidence.scores.benchmarks import benchmark_named
from assay.evidence.scores.conditions import facet_of, metric_kind, setting_from, sole_phrases
from assay.evidence.scores.directions import direction_of, metric_direction
from assay.evidence.scores.labels import SPLIT, Value, is_average, read_values
from assay.evidence.scores.sheets import Sheet
from assay.evidence.table_labels import Label, TableLabels, merged

# Above any rating, and below the counts of tokens and samples that data tables hold.
LARGEST_SCORE = 10_000
# Above this, a figure with no metric may as well be an accuracy as an error rate.
LIKELY_ERROR_RATE = 50


@dataclass(frozen=True)
class LabelledValue:
    row: int
    column: int
    value: Value
    label: Label
    bold: bool

    @property
    def setting(self) -> Setting:
        return setting_from(self.label.tags)

    @property
    def identity(self) -> tuple[str | Setting, ...]:
        label = self.label
        return label.model, label.benchmark, metric_kind(label.metric), label.unit, self.setting


def labelled_values(sheet: Sheet, labels: TableLabels) -> tuple[list[LabelledValue], list[LabelledValue]]:
    """One model has one value for a benchmark, metric and setting. Returns those that keep to that, and the rest."""
    values = _with_group_averages(list(_values(sheet, labels)))
    clashing = _clashing(values)
    values = [_under_headings(value) if value.identity in clashing else value for value in values]
    clashing = _clashing(values)
    kept = _directed([value for value in values if value.identity not in clashing])
    return kept, [value for value in values if value.identity in clashing]


def _values(sheet: Sheet, labels: TableLabels) -> Iterator[LabelledValue]:
    for row, along in sorted(labels.rows.items()):
        for column, down in sorted(labels.columns.items()):
            values = read_values(sheet.table.rows[row][column])
            bold = {value.number for value in read_values(sheet.table.bold_text(row, column).strip(" /|"))}
            lines = [along, down] if along.model else [down, along]
            for value in values:
                part = _part(value, values, lines, labels.whole)
                if part is None or abs(value.number) >= LARGEST_SCORE:
                    continue
                label = merged(Label(tags=tuple(sole_phrases(value.aside))), part, *lines, labels.whole)
                if label.model and label.benchmark:
                    yield LabelledValue(row, column, value, label, value.number in bold)


def _with_group_averages(values: list[LabelledValue]) -> list[LabelledValue]:
    """An average under a title that covers several benchmarks is no score on the one that shares the title's name."""
    covered = defaultdict(set)
    for value in values:
        for heading in value.label.headings:
            covered[benchmark_named(heading).name].add(value.label.benchmark)

    def relabelled(label: Label) -> Label:
        average = next(filter(is_average, label.tags), None)
        if average is None or len(covered[label.benchmark]) < 2:
            return label
        tags = (label.printed_as, *(tag for tag in label.tags if tag not in (average, label.printed_as)))
        return label.model_copy(update={"benchmark": average, "printed_as": average, "tags": tags})

    return [replace(value, label=relabelled(value.label)) for value in values]


def _part(value: Value, values: tuple[Value, ...], lines: list[Label], whole: Label) -> Label | None:
    """What sets a value apart from the others in its cell. None if that is not known."""
    if parts := next((line.parts for line in lines if line.parts), ()):
        return parts[value.position] if len(parts) == value.among else None
    if value.among == 1:
        return Label()
    if len(whole.parts) == value.among:
        return whole.parts[value.position]
    # Beside values that a note sets apart, the one with no mark is the plain score.
    return Label() if len(values) == value.among and [v for v in values if not v.marks] == [value] else None


def _clashing(values: list[LabelledValue]) -> set[tuple[str | Setting, ...]]:
    numbers = defaultdict(set)
    for value in values:
        numbers[value.identity].add(value.value.number)
    return {identity for identity, found in numbers.items() if len(found) > 1}


def _under_headings(value: LabelledValue) -> LabelledValue:
    return replace(value, label=merged(value.label, Label(tags=value.label.headings)))


def _directed(values: list[LabelledValue]) -> list[LabelledValue]:
    """Settles each value's direction. Where the source's bold is on the worst of a row or column, there is none."""
    across = len({(v.column, v.value.position, v.label.model) for v in values}) == len(
        {(v.column, v.value.position) for v in values}
    )
    contests = defaultdict(list)
    for value in values:
        contests[value.row if across else value.column, value.label.benchmark, value.value.position].append(value)
    # Many tables put all of their own model's values in bold, which says nothing of direction.
    plain = {value.label.model for value in values if not value.bold}
    marks_best = any(value.bold and value.label.model in plain for value in values)
    several_win = len({value.label.model for value in values if value.bold}) > 1
    directed = []
    for rivals in contests.values():
        by_bold = _bold_direction(rivals) if marks_best else None
        for value in rivals:
            direction = _direction(value.label)
            if direction is False and not value.label.metric and value.label.higher_is_better is None:
                direction = None if min(rival.value.number for rival in rivals) > LIKELY_ERROR_RATE else False
            if direction is None and several_win and value.label.higher_is_better is None:
                direction = by_bold if len(rivals) > 2 else None
            elif by_bold is not None and by_bold != direction:
                direction = None
            directed.append(replace(value, label=value.label.model_copy(update={"higher_is_better": direction})))
    return sorted(directed, key=lambda value: (value.row, value.column, value.value.position))


def _direction(label: Label) -> bool | None:
    by_metric = metric_direction(label.metric)
    if label.higher_is_better is not None:
        return label.higher_is_better if by_metric in (None, label.higher_is_better) else None
    # Under a set of recordings or texts, a word that is not understood may name another metric than its error rate.
    unexplained = any(not (facet_of(tag) or SPLIT.fullmatch(f" {tag}")) for tag in label.tags)
    unexplained = unexplained and benchmark_named(label.benchmark).higher_is_better is False
    if by_metric is None and (unexplained or label.may_name_metric):
        return None
    return direction_of(label.benchmark, label.metric)


def _bold_direction(rivals: list[LabelledValue]) -> bool | None:
    numbers, bold = {rival.value.number for rival in rivals}, {rival.value.number for rival in rivals if rival.bold}
    if len(numbers) < 2 or len(bold) != 1:
        return None
    return {max(numbers): True, min(numbers): False}.get(bold.pop())
