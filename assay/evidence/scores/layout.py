"""Labels for a plain table, by rule: which way it is turned, and what each row and column stands for."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from assay.evidence.dossier import Dossier
from assay.evidence.scores.benchmarks import is_proper_name
from assay.evidence.scores.conditions import METRIC, take_phrases
from assay.evidence.scores.directions import direction_of
from assay.evidence.scores.labels import (
    clean_label,
    is_average,
    is_blank,
    is_specification,
    read_benchmark,
    read_values,
)
from assay.evidence.scores.lines import RESULT_HEADER, detail_label, group_label, measure_label, model_label, with_parts
from assay.evidence.scores.owners import Owners
from assay.evidence.scores.sheets import SIZE_TITLE, Sheet
from assay.evidence.table_labels import Label, TableLabels, merged

SHOTS = re.compile(r"shots?\b", re.IGNORECASE)
DETAIL = re.compile(r"shots?\b|metric|setting|mode\b|split|subset|length|指标", re.IGNORECASE)
TRAINING_TOKENS = re.compile(r"train\w* tokens|tokens trained|^#? ?tokens$", re.IGNORECASE)
NOT_A_NAME = re.compile(
    r"^(?:dense|moe|ours|baselines?)$|\bmodels$|^(?:open|closed)[ -](?:source|weights?)$", re.IGNORECASE
)
MODEL_HEADER = re.compile(r"\b(?:models?|methods?|systems?)\b(?! type)|模型", re.IGNORECASE)
SIZE_CLASSES = {"tiny", "mini", "small", "base", "medium", "large", "xl", "xxl", "huge"}
BUDGET = re.compile(r"([\d.]+) ?([BT])")


def labels_by_rule(sheet: Sheet) -> TableLabels:
    """Empty where nothing plainly says that the table holds scores."""
    layout = Layout(sheet)
    if not (layout.values and layout.texts):
        return TableLabels()
    rows, columns = layout.labels()
    around, holding, lines = sheet.around, sheet.holding, [*rows.values(), *columns.values()]
    lines += [part for line in lines for part in line.parts]
    known = any(read_benchmark(line.printed_as).known for line in lines)
    named = any(layout.is_family(line.model) for line in lines if line.model)
    experiment = around.experiment
    if not named:
        # Rows of methods or variants, with no model of the publisher's among them.
        experiment = experiment or (holding.role == "paper" and bool(holding.subject))
        known = known and around.about_results
    if not (known or (named and around.about_results)):
        return TableLabels()
    whole = Label(
        standing="experiment" if experiment else None,
        tags=(*budget_tags(around.training_tokens), *around.tags),
        parts=tuple(Label(tags=(tag,)) for tag in around.slashed),
    )
    return TableLabels(rows=rows, columns=columns, whole=merged(whole, measure_around(sheet, lines)))


def result_cells(sheet: Sheet) -> set[tuple[int, int]]:
    """Row and column of the figures outside the lines that describe a model or a run."""
    columns, rows = Layout(sheet).values, enumerate(sheet.table.rows)
    results = ((index, row) for index, row in rows if not any(map(is_specification, row[:2])))
    return {(index, column) for index, row in results for column in columns if read_values(row[column])}


def measure_around(sheet: Sheet, lines: list[Label]) -> Label:
    """The metric and direction that caption, notes or heading give the whole table.

    Beside a line with a metric of its own, or in a mix of benchmarks, they may be said of some lines only.
    """
    around, benchmarks = sheet.around, {line.benchmark for line in lines} - {""}
    usual = set(map(direction_of, benchmarks))
    if any(line.metric or line.higher_is_better is not None for line in lines):
        return Label()
    if len(benchmarks) > 1 and True in usual:
        return Label(higher_is_better=True if around.higher_is_better and False not in usual else None)
    return Label(metric=around.metric, higher_is_better=around.higher_is_better)


def budget_tags(tokens: str) -> tuple[str, ...]:
    budget = BUDGET.fullmatch(tokens)
    return (f"{budget[1]}{budget[2]} training tokens",) if budget else ()


class Layout:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.table = sheet, sheet.table
        self.is_family = Owners(Dossier(model_id=sheet.holding.subject)).is_family
        table = sheet.table
        self.body = [index for index, row in enumerate(table.rows) if index not in table.groups and any(row)]
        width = len(table.rows[0])
        self.headers = [_unwrapped(table.column_headers(column)) for column in range(width)]
        self.values = [column for column in range(table.header_columns, width) if self._holds_values(column)]
        self.texts = [column for column in range(width) if column not in self.values]

    def labels(self) -> tuple[dict[int, Label], dict[int, Label]]:
        """Of the rows, then of the columns."""
        benchmarks, down = max(((c, self._count(c, _is_benchmark)) for c in self.texts), key=lambda pair: pair[::-1])
        across = sum(any(map(_is_benchmark, self.headers[column])) for column in self.values)
        family_across = any(self.is_family(" ".join(self.headers[column])) for column in self.values)
        models = self._model_column()
        if down > across and (family_across or not self._count(models, self.is_family) or models == benchmarks):
            return self._measure_rows(benchmarks), self._model_columns()
        if family_across and not across and not self._count(models, self.is_family):
            return self._measure_rows(self._most_varied()), self._model_columns()
        if down > across:
            details = {column: merged(*map(detail_label, self.headers[column])) for column in self.values}
            return self._model_rows(models, benchmarks), details
        return self._model_rows(models, None), self._measure_columns()

    def _measure_rows(self, labels: int) -> dict[int, Label]:
        rows = [(index, group, row) for index, group, row in self.rows(labels) if not is_specification(row[labels])]
        whole = self._whole([row[labels] for _, _, row in rows])
        # A benchmark's name over rows that are benchmarks themselves is a row that lost its figures, and no title.
        stray = {g for _, g, row in rows if _is_benchmark(g) and _is_other_benchmark(row[labels], g)}
        return {
            index: _measure(
                [row[labels], *self.details(row, labels)],
                whole,
                ["" if group in stray else group, *(row[c] for c in self.texts if c < labels)],
                [row[column] for column in self.values],
            )
            for index, group, row in rows
        }

    def _measure_columns(self) -> dict[int, Label]:
        named = {column: _naming_header(self.headers[column]) for column in self.values if self.headers[column]}
        whole = self._whole([self.headers[column][at] for column, at in named.items()])
        return {
            column: _measure(
                self.headers[column][at:],
                whole,
                self.headers[column][:at],
                [self.table.rows[index][column] for index in self.body],
            )
            for column, at in named.items()
        }

    def _model_columns(self) -> dict[int, Label]:
        names = {column: model_name(self.headers[column]) for column in self.values}
        subject, only = self.sheet.holding.subject, names[self.values[0]]
        if subject and len(names) == 1 and is_result(only):
            metric = Label(metric=detail_label(only).metric, higher_is_better=detail_label(only).higher_is_better)
            return {self.values[0]: merged(model_label(subject.split("/")[-1]), metric)}
        tokens = next((row for row in self.table.rows if any(map(TRAINING_TOKENS.search, row))), None)
        counts = Counter(names.values())
        return {
            column: merged(
                model_label(self.sheet.with_size(name, self.sheet.column_sizes(column), repeated=counts[name] > 1)),
                Label(tags=budget_tags(tokens[column] if tokens else "")),
            )
            for column, name in names.items()
        }

    def _model_rows(self, models: int, benchmarks: int | None) -> dict[int, Label]:
        tokens = next((c for c in self.texts if any(map(TRAINING_TOKENS.search, self.headers[c]))), None)
        rows = list(self.rows(models))
        over = {
            index: [group, *(row[c] for c in self.texts if c < models and c != benchmarks)]
            for index, group, row in rows
        }
        # Beside a heading such as Large, Base is a size too, and each completes the names of the models under it.
        classes = {group.lower() for groups in over.values() for group in groups} & SIZE_CLASSES
        classes = classes if len(classes) > 1 else set()
        labels = {}
        for index, _, row in rows:
            name, groups = row[models], [group for group in over[index] if group.lower() not in classes]
            sizes = {tuple(self.sheet.row_sizes(at)) for at, _, other in rows if other[models] == name}
            name = self.sheet.with_size(name, self.sheet.row_sizes(index), repeated=len(sizes) > 1)
            name = "-".join([name, *(g for g in over[index] if g.lower() in classes and g.lower() not in name.lower())])
            labels[index] = merged(
                model_label(name),
                Label() if benchmarks is None else measure_label(row[benchmarks]),
                *map(detail_label, self.details(row, models)),
                group_label(groups),
                Label(tags=budget_tags("" if tokens is None else row[tokens])),
            )
        return labels

    def _whole(self, labels: list[str]) -> str:
        """A caption that names a benchmark does not make its parts of lines that are benchmarks themselves."""
        whole = self.sheet.around.benchmark
        names_one = _is_benchmark if _is_benchmark(whole) else is_proper_name
        return whole if sum(map(names_one, set(labels))) * 2 < len(set(labels)) else ""

    def rows(self, labels: int) -> Iterator[tuple[int, str, list[str]]]:
        """Body rows with their group. A blank label repeats the one above, as a merged cell would."""
        group, above = "", [""] * len(self.headers)
        for index, row in enumerate(self.table.rows):
            if index in self.table.groups or not any(row[1:]):
                group, above = row[0], [""] * len(row)
                continue
            above = [cell or (above[c] if c <= labels and c in self.texts else "") for c, cell in enumerate(row)]
            # With no words of its own, a row is as likely the gap between two others as a second result.
            if above[labels] and (row[labels] or self.details(row, labels) or self.sheet.row_sizes(index)):
                yield index, group, above

    def details(self, row: list[str], labels: int) -> list[str]:
        details = []
        for column in self.texts:
            header, cell = " ".join(self.headers[column]), row[column]
            if column == labels or is_blank(cell):
                continue
            if SHOTS.search(header) and cell.isdigit():
                details.append(f"{cell}-shot")
            elif column > labels and (DETAIL.search(header) or METRIC.fullmatch(cell) or take_phrases(cell)[0]):
                details.append(cell)
        return details

    def _holds_values(self, column: int) -> bool:
        if self.headers[column] and is_specification(self.headers[column][-1]):
            return False
        rows = (self.table.rows[index] for index in self.body)
        results = [row for row in rows if not any(map(is_specification, row[: min(column, 2)]))]
        filled = [row[column] for row in results if not is_blank(row[column])]
        return bool(filled) and sum(bool(read_values(cell)) for cell in filled) * 2 >= len(filled)

    def _model_column(self) -> int:
        def fitness(column: int) -> tuple[int, bool, bool]:
            titled = any(map(MODEL_HEADER.search, self.headers[column]))
            return self._count(column, self.is_family), titled, column == self._most_varied()

        unsized = [column for column in self.texts if not SIZE_TITLE.search(" ".join(self.headers[column]))]
        return max(unsized or self.texts, key=fitness)

    def _most_varied(self) -> int:
        leading = [column for column in self.texts if column < self.values[0]] or self.texts
        naming = [column for column in leading if not DETAIL.search(" ".join(self.headers[column]))] or leading
        return max(naming, key=lambda column: len({self.table.rows[index][column] for index in self.body}))

    def _count(self, column: int, test: Callable[[str], bool]) -> int:
        return sum(test(self.table.rows[index][column]) for index in self.body)


def _measure(texts: Sequence[str], whole: str, groups: Sequence[str], cells: Sequence[str]) -> Label:
    """`texts` are the line's label and then its details."""
    label = merged(measure_label(texts[0], whole, groups), *map(detail_label, texts[1:]))
    count = max((value.among for cell in cells for value in read_values(cell)), default=1)
    if count > 1:
        label = with_parts(label, texts, count)
    elif "|" in texts[0]:
        label = Label()  # it names parts that the cells do not have, so it may have slipped from another row
    return merged(label, group_label(groups))


def _naming_header(headers: list[str]) -> int:
    """Which of a column's stacked headers names its benchmark."""
    over_metric = len(headers) > 1 and not read_benchmark(headers[-1]).name
    last = len(headers) - 1 - over_metric
    # What stands under an average is its setting or scope, and no benchmark.
    if last > 0 and is_average(headers[last - 1]):
        last -= 1
    return next((at for at, header in enumerate(headers) if _is_benchmark(header)), last)


def is_result(header: str) -> bool:
    """Whether a header titles the values of a table about one model, and names no model."""
    return bool(RESULT_HEADER.fullmatch(header) or METRIC.fullmatch(clean_label(header).split(" (")[0]))


def model_name(headers: list[str]) -> str:
    """A name stacked over several header rows, without the heading over a group of models or a row of descriptions."""
    parts = [part for part in headers if not (is_blank(part) or NOT_A_NAME.search(part))] or headers
    return re.sub(r" -(?=\w)|(?<=\w)- ", "-", " ".join(parts))


def _unwrapped(headers: list[str]) -> list[str]:
    """Mends a benchmark's name that was broken over two header rows to keep its column narrow."""
    for at, halves in enumerate(pairwise(headers)):
        if not any(map(_is_benchmark, halves)) and (
            name := next(filter(_is_benchmark, ("".join(halves), " ".join(halves))), "")
        ):
            return [*headers[:at], name, *headers[at + 2 :]]
    return headers


def _is_other_benchmark(text: str, title: str) -> bool:
    name = read_benchmark(text).name
    return is_proper_name(name) and name != read_benchmark(title).name


def _is_benchmark(text: str) -> bool:
    return read_benchmark(text).known
