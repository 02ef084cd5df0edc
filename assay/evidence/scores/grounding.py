"""A model's labels for one table, checked against what is printed there and against the table itself."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from pydantic import BaseModel

from assay.evidence.scores.benchmarks import canonical_benchmark, find_benchmarks, is_proper_name, name_key
from assay.evidence.scores.cells import labelled_values
from assay.evidence.scores.conditions import facet_of, take_phrases
from assay.evidence.scores.directions import NO_METRIC, direction_of, metric_direction, stated_direction
from assay.evidence.scores.labels import clean_label, is_specification, read_benchmark, read_values
from assay.evidence.scores.layout import (
    Layout,
    budget_tags,
    is_result,
    labels_by_rule,
    measure_around,
    model_name,
)
from assay.evidence.scores.lines import SEPARATOR, detail_label, group_label, measure_label, model_label
from assay.evidence.scores.names import parse_model
from assay.evidence.scores.sheets import Sheet
from assay.evidence.table_labels import Label, Standing, TableLabels, merged

PLACE = re.compile(r"(?:all|(?P<axis>[rc])(?P<first>\d{1,4})(?:-[rc]?(?P<last>\d{1,4}))?)(?:\.(?P<part>[1-9]))?")
LONGEST_UNIT = 12
WORD = re.compile(r"\d+(?:\.\d+)*|[a-z]+|[^\W\d_]")


class ModelLabel(BaseModel):
    at: str
    name: str
    setting: str
    whose: Standing


class MeasureLabel(BaseModel):
    at: str
    benchmark: str
    metric: str
    unit: str
    setting: str
    better: Literal["higher", "lower", "unknown"]


UNSAID = MeasureLabel(at="", benchmark="", metric="", unit="", setting="", better="unknown")
Said = TypeVar("Said", ModelLabel, MeasureLabel)


class TableReply(BaseModel):
    table: int
    name_column: int
    models: list[ModelLabel]
    measures: list[MeasureLabel]


class LabelError(ValueError):
    """The labels do not fit the table."""


@dataclass(frozen=True)
class Place:
    axis: str
    """`r`, `c`, or blank for the whole table."""
    index: int
    part: int
    """Counted from 1. With 0, the whole cell."""


@dataclass(frozen=True)
class Line:
    """What is printed along a row or down a column, apart from its values."""

    name: str
    words: list[str]
    groups: list[str]
    sizes: list[str]


def checked_labels(sheet: Sheet, reply: TableReply | None) -> TableLabels:
    """Raises LabelError with the first fault."""
    if reply is None:
        raise LabelError("the model gave no labels")
    by_rule = labels_by_rule(sheet)
    labels = Grounding(sheet, reply, by_rule).labels() if reply.models or reply.measures else TableLabels()
    values, clashing = labelled_values(sheet, labels)
    if clashing:
        raise LabelError(f"{clashing[0].label.model} would have two values for {clashing[0].label.benchmark}")
    if (reply.models or reply.measures) and not values:
        raise LabelError("no value has both a model and a benchmark")
    plain = [value for value in labelled_values(sheet, by_rule)[0] if canonical_benchmark(value.label.benchmark)]
    if len(values) * 2 < len(plain):
        raise LabelError("most of its figures for known benchmarks have no label")
    return labels


class Grounding:
    def __init__(self, sheet: Sheet, reply: TableReply, by_rule: TableLabels) -> None:
        self.sheet, self.table, self.reply, self.by_rule = sheet, sheet.table, reply, by_rule
        self.layout = Layout(sheet)
        if not 1 <= reply.name_column <= len(self.table.rows[0]):
            raise LabelError(f"there is no column {reply.name_column}")
        self.rows = {index: (group, row) for index, group, row in self.layout.rows(reply.name_column - 1)}
        cells = (cell for row in self.table.rows for cell in row if not read_values(cell))
        headers = (cell for row in self.table.header for cell in row)
        self.anywhere = [sheet.around.text, *sheet.footnotes.values(), *headers, *cells]
        self.mentioned = {mention.name for text in set(self.anywhere) for mention in find_benchmarks(text)}

    def labels(self) -> TableLabels:
        models, measures = self._by_place(self.reply.models), self._by_place(self.reply.measures)
        for place in [place for place in measures if place.part and place.axis]:
            measures.setdefault(replace(place, part=0), UNSAID)
        names = Counter(said.name or self._line(place).name for place, said in models.items())
        found = {place: self._model(place, said, names, measures.get(place)) for place, said in models.items()}
        for place, said in measures.items():
            if place.part or not place.axis or place in models:
                printed = measure_label(said.benchmark) if said.benchmark else Label()
            else:
                named_elsewhere = any(other.benchmark for at, other in measures.items() if at.axis != place.axis)
                printed = self._printed_measure(place, said, named_elsewhere)
            found[place] = merged(found.get(place, Label()), self._measure(place, said, printed))
        rows, columns = (
            {place.index: _with_parts(found, axis, place.index) for place in found if place.axis == axis}
            for axis in "rc"
        )
        return TableLabels(rows=rows, columns=columns, whole=self._whole(found))

    def _whole(self, found: dict[Place, Label]) -> Label:
        """With what the caption or heading plainly says of the whole table, which the model may not gainsay."""
        around = self.sheet.around
        said = measure_around(self.sheet, [*self.by_rule.rows.values(), *self.by_rule.columns.values()])
        stated = metric_direction(said.metric) if said.higher_is_better is None else said.higher_is_better
        directions = {label.higher_is_better for label in found.values()} - {None}
        if stated is not None and directions == {not stated}:
            raise LabelError("the caption gives the other direction")
        holds = len(directions) < 2 and not any(label.metric for label in found.values())
        setting = Label(tags=(*budget_tags(around.training_tokens), *around.tags), parts=self.by_rule.whole.parts)
        return merged(_with_parts(found, "", 0), said if holds else Label(), setting)

    def _by_place(self, labels: list[Said]) -> dict[Place, Said]:
        found: dict[Place, Said] = {}
        for label in labels:
            for place in self._places(label.at):
                given = {field: value for field, value in label if value}
                found[place] = found.get(place, label).model_copy(update=given)
        return found

    def _places(self, at: str) -> Iterator[Place]:
        """A range may sweep over titles and specifications, which are passed over."""
        for piece in at.replace(" ", "").split(","):
            if not (match := PLACE.fullmatch(piece)):
                raise LabelError(f"{piece[:20]!r} is no place")
            axis, first = match["axis"] or "", int(match["first"] or 1)
            last = int(match["last"] or first)
            if not 1 <= first <= last <= len(self.table.rows if axis == "r" else self.table.rows[0]):
                raise LabelError(f"the table has no {piece}")
            for index in range(first - 1, last):
                place = Place(axis, index, int(match["part"] or 0))
                absent = (axis == "r" and index not in self.rows) or (axis, index + 1) == ("c", self.reply.name_column)
                if not absent and not (first < last and is_specification(self._line(place).name)):
                    yield place

    def _line(self, place: Place) -> Line:
        if place.axis == "r":
            group, row = self.rows[place.index]
            names = self.reply.name_column - 1
            words = [cell for cell in row if not read_values(cell)] + self.layout.details(row, names)
            return Line(
                row[names], [group, row[names], *words], [group, *row[:names]], self.sheet.row_sizes(place.index)
            )
        if place.axis == "c":
            headers = self.layout.headers[place.index]
            words = [row[place.index] for row in self.table.rows if not read_values(row[place.index])]
            return Line(model_name(headers), [*headers, *words], [], self.sheet.column_sizes(place.index))
        return Line("", [], [], [])

    def _model(self, place: Place, said: ModelLabel, names: Counter[str], measure: MeasureLabel | None) -> Label:
        line, subject = self._line(place), self.sheet.holding.subject or ""
        name = said.name or line.name
        # The one model of a table may be named anywhere. Among several, each must be named in its own line.
        unnamed = len(names) == 1 and (not line.name or is_result(line.name) or read_benchmark(line.name).known)
        nameless = unnamed or not parse_model(line.name).words
        _check_printed(name, [*line.words, *([subject, *self.anywhere] if nameless else [])])
        sizes = parse_model(" ".join([line.name, *line.sizes])).sizes
        if sizes and not set(parse_model(name).sizes) <= set(sizes):
            raise LabelError(f"{name} has another size than is printed beside it")
        if read_benchmark(name).known:
            raise LabelError(f"{name} is a benchmark")
        if not (unnamed or place.part):
            # A word that is left out, such as "Mini", may be what makes it another model.
            accounted = [name, said.setting, *([measure.benchmark, measure.metric, measure.setting] if measure else [])]
            kept = {word for text in accounted for word in [*_words(text), *parse_model(text).words]}
            if not set(parse_model(line.name).words) <= kept:
                raise LabelError(f"{name} leaves out part of {line.name}")
            name = name if parse_model(name).sizes or not sizes or line.sizes else line.name
        label = model_label(self.sheet.with_size(name, line.sizes, repeated=names[name] > 1))
        by_rule = self._by_rule(place)
        stated = by_rule.tags if by_rule.model and not place.part else ()
        standing = "experiment" if self.sheet.around.experiment else said.whose
        return merged(label, Label(standing=standing, tags=(*self._tags(said.setting, line), *stated)))

    def _measure(self, place: Place, said: MeasureLabel, printed: Label) -> Label:
        line = self._line(place)
        texts = [*line.words, *self.anywhere]
        if canonical_benchmark(said.benchmark) not in self.mentioned:
            _check_printed(said.benchmark, texts)
        # A metric or unit that the model knows from elsewhere is left out. The rest of the label may still stand.
        metric = "" if _unprinted(said.metric, texts) else clean_label(said.metric)
        metric = printed.metric if printed.metric.lower() not in NO_METRIC else metric or printed.metric
        unit = "" if _unprinted(said.unit, texts) else said.unit[:LONGEST_UNIT]
        better = {"higher": True, "lower": False, "unknown": None}[said.better]
        stated = metric_direction(metric) if printed.higher_is_better is None else printed.higher_is_better
        if stated is None and not metric and stated_direction([self.sheet.around.text]) != better:
            stated = direction_of(printed.benchmark)  # with nothing to show for it, the model's word is not enough
        if {better, stated} == {True, False}:
            raise LabelError(f"{said.better} is not better for {line.name or metric}")
        label = merged(printed, Label(unit=unit, higher_is_better=better, tags=self._tags(said.setting, line)))
        return label.model_copy(update={"metric": metric, "tags": tuple(tag for tag in label.tags if tag != metric)})

    def _printed_measure(self, place: Place, said: MeasureLabel, named_elsewhere: bool) -> Label:
        """The line's own words always count, so that a setting which the model passed over is not lost."""
        line, named = self._line(place), measure_label(said.benchmark) if said.benchmark else Label()
        by_rule = self._by_rule(place)
        if by_rule.benchmark and named.benchmark in ("", by_rule.benchmark) and not (by_rule.parts or named_elsewhere):
            return by_rule
        texts = [line.name] if place.axis == "r" else self.layout.headers[place.index]
        if any(map(self.layout.is_family, texts)) and not (said.benchmark or named_elsewhere):
            raise LabelError(f"{line.name} is a model")
        own = [read_benchmark(text) for text in texts]
        in_line = any(name_key(said.benchmark) in name_key(text) for text in line.words)
        if not in_line and any(read.known for read in own) and named.benchmark not in {read.name for read in own}:
            raise LabelError(f"{line.name} is not {said.benchmark}")
        if said.benchmark:
            naming = [text for text, read in zip(texts, own, strict=True) if read.name == named.benchmark]
        else:
            naming = [text for text, read in zip(texts, own, strict=True) if read.known]
            naming += [] if named_elsewhere else [*filter(is_proper_name, texts), *texts]
        details = [text for text in texts if text not in naming[:1]]
        if place.axis == "r":
            details += self.layout.details(self.rows[place.index][1], self.reply.name_column - 1)
        first = measure_label(naming[0]) if naming else named
        return merged(first, *map(detail_label, details), group_label(line.groups))

    def _by_rule(self, place: Place) -> Label:
        lines = {"r": self.by_rule.rows, "c": self.by_rule.columns}.get(place.axis, {})
        return lines.get(place.index, Label())

    def _tags(self, setting: str, line: Line) -> tuple[str, ...]:
        printed = [*line.words, *self.anywhere]
        stated = {"chat", *self.sheet.around.tags, *(tag for text in printed for tag in take_phrases(text)[0])}
        tags = [tag for piece in setting.split(",") for tag in detail_label(piece).tags or [piece.strip()] if tag]
        for tag in tags:
            if not (facet_of(tag) and tag in stated):
                _check_printed(tag, printed)
        return tuple(tags)


def _with_parts(found: dict[Place, Label], axis: str, index: int) -> Label:
    parts = {place.part: label for place, label in found.items() if (place.axis, place.index) == (axis, index)}
    label = parts.pop(0, Label())
    if not parts:
        return label
    if sorted(parts) != list(range(1, len(parts) + 1)):
        raise LabelError("a cell's parts are not all labelled")
    # The words that list the parts are no setting of any one of them.
    listed = {name_key(part.printed_as) for part in parts.values()} - {""}
    unparted = tuple(t for t in label.tags if not SEPARATOR.search(t) and not any(key in name_key(t) for key in listed))
    return label.model_copy(update={"parts": tuple(parts[n] for n in sorted(parts)), "tags": unparted})


def _words(text: str) -> list[str]:
    return WORD.findall(clean_label(text).lower())


def _unprinted(label: str, texts: list[str]) -> list[str]:
    printed = {word for text in texts for word in _words(text)} if label else set()
    return [word for word in _words(label) if word not in printed and f"{word}s" not in printed]


def _check_printed(label: str, texts: list[str]) -> None:
    if missing := _unprinted(label, texts):
        raise LabelError(f"{missing[0]!r} of {label[:60]!r} is not printed there")
