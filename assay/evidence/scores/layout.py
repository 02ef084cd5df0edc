"""How a score table is laid out: which way it is turned, and what each value cell is a score of."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from assay.documents.model import Table
from assay.evidence.scores.benchmarks import find_benchmarks
from assay.evidence.scores.conditions import METRIC, take_phrases
from assay.evidence.scores.labels import clean_label, is_blank, read_benchmark, read_values

# A row or column that describes the model or the run, and is no result.
SPECIFICATION = re.compile(
    r"^#|\b(?:param(?:eter)?s?|architecture|layers?|heads?|experts?|(?:hidden|embedding|model|batch|vocab\w*) size"
    r"|dim(?:ension)?s?|tokens?|(?:context|sequence|max\w*) (?:length|window)|learning rate|steps|epochs|gpu hours"
    r"|flops|memory|vram|latency|throughput|speed(?:up)?|price|cost|release date|kv cache)\b"
    r"|^(?:size|length|rank|year|date|lr|(?:n[-_ ]?|num[_ ])?shots?|metrics?|version|stderr|samples)$|^Δ|^delta|参数",
    re.IGNORECASE,
)
SHOTS = re.compile(r"shots?\b", re.IGNORECASE)
DETAIL = re.compile(r"shots?\b|metric|setting|mode\b|split|subset|指标", re.IGNORECASE)
TRAINING_TOKENS = re.compile(r"train\w* tokens|tokens trained|^#? ?tokens$", re.IGNORECASE)
NOT_A_NAME = re.compile(
    r"^(?:dense|moe|ours|baselines?)$|\bmodels$|^(?:open|closed)[ -](?:source|weights?)$", re.IGNORECASE
)
MODEL_HEADER = re.compile(r"\b(?:models?|methods?|systems?)\b(?! type)|模型", re.IGNORECASE)


@dataclass(frozen=True)
class Spot:
    """A value cell, with the words that say what it is."""

    row: int
    column: int
    model: str
    label: str
    """The benchmark, or only a sub-metric if the table as a whole is about one benchmark."""
    details: list[str] = field(default_factory=list)
    """Metric, shots and the like, from other headers."""
    groups: list[str] = field(default_factory=list)
    """Headings over the row or column, which may state a setting or be a mere category."""
    training_tokens: str = ""


class Layout:
    """`is_family` tells whether a text names a model of the release's own family."""

    def __init__(self, table: Table, is_family: Callable[[str], bool]) -> None:
        self.table, self.is_family = table, is_family
        self.body = [index for index in range(len(table.rows)) if index not in table.groups]
        width = len(table.rows[0]) if table.rows else 0
        self.headers = [_unwrapped(table.column_headers(column)) for column in range(width)]
        self.values = [column for column in range(table.header_columns, width) if self._holds_values(column)]
        self.texts = [column for column in range(width) if column not in self.values]

    def spots(self) -> Iterator[Spot]:
        if not (self.values and self.texts and self.table.header):
            return
        benchmarks, down = max(((c, self._count(c, _is_benchmark)) for c in self.texts), key=lambda pair: pair[::-1])
        across = sum(any(map(_is_benchmark, self.headers[column])) for column in self.values)
        family_across = any(self.is_family(" ".join(self.headers[column])) for column in self.values)
        models = self._model_column()
        if down > across and (family_across or not self._count(models, self.is_family) or models == benchmarks):
            yield from self._models_across(benchmarks)
        elif family_across and not across and not self._count(models, self.is_family):
            yield from self._models_across(self._most_varied())
        else:
            yield from self._models_down(models, benchmarks if down > across else None)

    def _models_across(self, labels: int) -> Iterator[Spot]:
        tokens = next((row for row in self.table.rows if any(map(TRAINING_TOKENS.search, row))), None)
        for index, group, row in self._rows(labels):
            if _is_specification(row[labels]):
                continue
            groups = [group, *(row[c] for c in self.texts if c < labels)]
            for column in self.values:
                model = _model_name(self.headers[column])
                yield Spot(
                    index,
                    column,
                    model,
                    row[labels],
                    self._details(row, labels),
                    groups,
                    tokens[column] if tokens else "",
                )

    def _models_down(self, models: int, benchmarks: int | None) -> Iterator[Spot]:
        tokens = next((c for c in self.texts if any(map(TRAINING_TOKENS.search, self.headers[c]))), None)
        size = next((c for c in self.texts if c != models and _is_size_header(self.headers[c])), None)
        for index, group, row in self._rows(models):
            model = row[models]
            # One name over several sizes: the size is part of the name.
            if (
                size is not None
                and len({other[size] for _, _, other in self._rows(models) if other[models] == model}) > 1
            ):
                model = f"{model} {row[size]}"
            groups = [group, *(row[c] for c in self.texts if c < models and c != benchmarks)]
            for column in self.values:
                headers = self.headers[column] if benchmarks is None else [row[benchmarks], *self.headers[column]]
                named = next((at for at, header in enumerate(headers) if _is_benchmark(header)), None)
                if named is None and len(headers) > 1 and METRIC.fullmatch(headers[-1]):
                    named = len(headers) - 2
                at = len(headers) - 1 if named is None else named
                if headers:
                    details = [*headers[at + 1 :], *self._details(row, models)]
                    budget = "" if tokens is None else row[tokens]
                    yield Spot(index, column, model, headers[at], details, [*groups, *headers[:at]], budget)

    def _rows(self, labels: int) -> Iterator[tuple[int, str, list[str]]]:
        """Body rows with their group. A blank label repeats the one above, as a merged cell would."""
        group, above = "", [""] * len(self.headers)
        for index, row in enumerate(self.table.rows):
            if index in self.table.groups or (row[0] and not any(row[1:])):
                group, above = row[0], [""] * len(row)
                continue
            above = [cell or (above[c] if c <= labels and c in self.texts else "") for c, cell in enumerate(row)]
            if above[labels]:
                yield index, group, above

    def _details(self, row: list[str], labels: int) -> list[str]:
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
        if self.headers[column] and _is_specification(self.headers[column][-1]):
            return False
        rows = (self.table.rows[index] for index in self.body)
        results = [row for row in rows if not any(map(_is_specification, row[: min(column, 2)]))]
        filled = [row[column] for row in results if not is_blank(row[column])]
        return bool(filled) and sum(bool(read_values(cell)) for cell in filled) * 2 >= len(filled)

    def _model_column(self) -> int:
        def fitness(column: int) -> tuple[int, bool, bool]:
            titled = any(map(MODEL_HEADER.search, self.headers[column]))
            return self._count(column, self.is_family), titled, column == self._most_varied()

        return max([c for c in self.texts if not _is_size_header(self.headers[c])] or self.texts, key=fitness)

    def _most_varied(self) -> int:
        leading = [column for column in self.texts if column < self.values[0]] or self.texts
        return max(leading, key=lambda column: len({self.table.rows[index][column] for index in self.body}))

    def _count(self, column: int, test: Callable[[str], bool]) -> int:
        return sum(test(self.table.rows[index][column]) for index in self.body)


def _model_name(headers: list[str]) -> str:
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


def _is_benchmark(text: str) -> bool:
    return read_benchmark(text).known


def _is_specification(text: str) -> bool:
    label = clean_label(text)
    return bool(SPECIFICATION.search(label)) and not find_benchmarks(label)


def _is_size_header(headers: list[str]) -> bool:
    return bool(re.search(r"size|param|参数", " ".join(headers), re.IGNORECASE))
