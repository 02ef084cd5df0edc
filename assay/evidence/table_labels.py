"""What the rows and columns of a score table stand for. Rules or a model give the labels; neither gives a value."""

from typing import Literal

from pydantic import BaseModel

Standing = Literal["release", "predecessor", "family", "other", "experiment"]


class Label(BaseModel, frozen=True):
    """What one row, one column, one part of a cell or the whole table says of its values. Blank says nothing."""

    model: str = ""
    """With its size and variant."""
    standing: Standing | None = None
    """Whose the model is, where more is known of that than its name tells."""
    benchmark: str = ""
    """The canonical name."""
    printed_as: str = ""
    metric: str = ""
    unit: str = ""
    higher_is_better: bool | None = None
    """Only where the source or the model says so."""
    tags: tuple[str, ...] = ()
    """The setting."""
    headings: tuple[str, ...] = ()
    """Titles over the row or column. They join the setting only where they alone tell two values apart."""
    may_name_metric: bool = False
    """The line stands under a benchmark, and may be another measure on it as well as a subset of it."""
    parts: tuple["Label", ...] = ()
    """One for each value of a cell that holds several."""


class TableLabels(BaseModel):
    """A cell is a score if its row and its column both have a label. With none, the table holds no scores."""

    rows: dict[int, Label] = {}
    columns: dict[int, Label] = {}
    """Both by index, counted from 0."""
    whole: Label = Label()


def merged(*nearest_first: Label) -> Label:
    """Where two labels speak of one thing, the one nearer the cell holds."""
    stated = {
        field: value
        for label in reversed(nearest_first)
        for field, value in label
        if value != Label.model_fields[field].default
    }  # fmt: skip
    tags = tuple(tag for label in nearest_first for tag in label.tags)
    headings = tuple(heading for label in nearest_first for heading in label.headings)
    return Label().model_copy(update=stated | {"tags": tags, "headings": headings})
