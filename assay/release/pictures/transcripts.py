"""A picture's scores, copied twice by a model that sees images, and the table of those on which the copies agree."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, Field

from assay.documents.model import Table
from assay.documents.tables import is_number
from assay.documents.text import squeeze
from assay.evidence.scores import take_phrases
from assay.llm.gateway import Gateway
from assay.llm.messages import with_image
from assay.llm.prompts import Prompt
from assay.llm.routing import Tier

BY_BENCHMARK = Prompt("assay.release", "picture_by_benchmark")
BY_MODEL = Prompt("assay.release", "picture_by_model")
_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[+↑↓]")


class Heading(BaseModel, frozen=True):
    name: str
    detail: str = Field(description="What else is printed for it, or empty")

    @property
    def printed(self) -> str:
        name, detail = squeeze(self.name), squeeze(self.detail).strip("()")
        return f"{name} ({detail})" if detail else name

    def matches(self, other: "Heading") -> bool:
        """One reading may give more detail than the other, but not a setting or an arrow that the other lacks."""
        ours, theirs = _words(self.printed), _words(other.printed)
        fuller = _words(self.name) == _words(other.name) and (ours <= theirs or theirs <= ours)
        return ours == theirs or (fuller and _conditions(self.printed) == _conditions(other.printed))


class Row(BaseModel):
    heading: Heading
    values: list[str] = Field(description="One for each column, as printed. Empty where no number is printed")


class Transcript(BaseModel):
    title: str = Field(description="The title printed in the picture, or empty")
    columns: list[Heading]
    rows: list[Row]

    def cells(self) -> Iterator[tuple[Heading, Heading, str]]:
        """The row, the column and the value of each printed number."""
        for row in self.rows:
            for column, value in zip(self.columns, map(squeeze, row.values), strict=True):
                if is_number(value) and row.heading.name.strip() and column.name.strip():
                    yield row.heading, column, value


@dataclass(frozen=True)
class Agreed:
    table: Table | None
    disputed: int
    """How many values only one reading has."""


def read_twice(gateway: Gateway, png: bytes) -> Agreed:
    """Neither reading is shown the other. They go in different directions, and to different models if both see."""
    seeing = seeing_tiers(gateway)
    first = _transcribe(gateway, seeing[0], BY_BENCHMARK, png)
    if not any(first.cells()):
        return Agreed(None, 0)
    return agreement(first, _transcribe(gateway, seeing[-1], BY_MODEL, png))


def seeing_tiers(gateway: Gateway) -> list[Tier]:
    tiers: tuple[Tier, ...] = ("fast", "strong")
    return [tier for tier in tiers if gateway.sees_images(tier)]


def agreement(by_benchmark: Transcript, by_model: Transcript) -> Agreed:
    first, second = list(by_benchmark.cells()), list(by_model.cells())
    models = _confirmed([model for _, model, _ in first], [model for model, _, _ in second])
    benchmarks = _confirmed([name for name, _, _ in first], [name for _, name, _ in second])
    again = {(benchmark, model, _digits(value)) for model, benchmark, value in second}
    repeats = Counter((benchmark, model) for benchmark, model, _ in first)
    values = {
        (benchmark, model): value
        for benchmark, model, value in first
        if repeats[benchmark, model] == 1 and (benchmarks.get(benchmark), models.get(model), _digits(value)) in again
    }
    disputed = max(len(first), len(second)) - len(values)
    if not values:
        return Agreed(None, disputed)
    rows, columns = (list(dict.fromkeys(place[side] for place in values)) for side in (0, 1))
    table = Table(
        id="",
        caption=squeeze(by_benchmark.title) if _words(by_benchmark.title) == _words(by_model.title) else "",
        header=[["Benchmark", *(_shared(column, models[column]) for column in columns)]],
        rows=[[_shared(row, benchmarks[row]), *(values.get((row, column), "") for column in columns)] for row in rows],
    )
    return Agreed(table, disputed)


def _transcribe(gateway: Gateway, tier: Tier, prompt: Prompt, png: bytes) -> Transcript:
    return gateway.ask(tier, with_image(prompt(), png), Transcript, purpose="read picture", validate=_check_shape)


def _check_shape(transcript: Transcript) -> None:
    for row in transcript.rows:
        if len(row.values) != len(transcript.columns):
            raise ValueError(f"The row {row.heading.name} must have {len(transcript.columns)} values, one a column")


def _confirmed(ours: list[Heading], theirs: list[Heading]) -> dict[Heading, Heading]:
    """Each heading with the one heading of the other reading that can only be the same."""
    pairs = {}
    for heading in dict.fromkeys(ours):
        alike = {other for other in theirs if heading.matches(other)}
        alike = {other for other in alike if _words(other.printed) == _words(heading.printed)} or alike
        if len(alike) == 1:
            pairs[heading] = alike.pop()
    taken = Counter(pairs.values())
    return {heading: other for heading, other in pairs.items() if taken[other] == 1}


def _shared(first: Heading, second: Heading) -> str:
    """No more than both readings saw."""
    return min(first.printed, second.printed, key=lambda text: len(_words(text)))


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def _conditions(text: str) -> set[str]:
    return {*take_phrases(text)[0], *(_words(text) & {"↑", "↓"})}


def _digits(value: str) -> str:
    return "".join(value.split()).replace("%", "").replace(",", "")
