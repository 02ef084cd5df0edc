"""A worked example, from a model's inputs and steps to the lines that are shown."""

import ast
from collections.abc import Sequence

from pydantic import BaseModel, Field

from assay.evidence.prose import Sentence
from assay.xray.examples.evaluator import Value, evaluate, parse, variables
from assay.xray.examples.tex import expression_tex, is_rounded, value_tex, value_text
from assay.xray.labels import Labels, SpecError

WIDEST, MOST_STEPS = 6, 24


class Step(BaseModel):
    name: str = Field(description="The variable's name in expressions.")
    symbol: str = Field("", description="Its TeX symbol.")
    expression: str
    label: str = Field("", description="What it is or does, in a few words without numbers.")


class Track(BaseModel):
    label: str
    steps: list[Step]


class Example(BaseModel):
    title: str
    inputs: list[Step]
    baseline: Track
    method: Track
    holds: list[str] = Field([], description="Comparisons that the lesson rests on, such as `a == b`. Code tests them.")
    lesson: list[Sentence]


class Row(BaseModel):
    label: str
    tex: str


class Column(BaseModel):
    label: str
    rows: list[Row]


class Working(BaseModel):
    title: str
    inputs: list[Row]
    baseline: Column
    method: Column
    transcript: str
    """In plain text, for the reviewer."""


class Scope:
    """Named values and their symbols, defined one after another."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self.values: dict[str, Value] = {}
        self.symbols: dict[str, str] = {}

    def define(self, name: str, symbol: str, value: Value) -> None:
        self.values[name] = value
        self.symbols[name] = self._labels.symbol(symbol or _as_symbol(name))

    def take(self, step: Step) -> Row:
        value = evaluate(step.expression, self.values)
        is_literal = not any(isinstance(node, ast.Name | ast.BinOp) for node in ast.walk(parse(step.expression)))
        formula = "" if is_literal else f" = {expression_tex(step.expression, self.symbols, self.values)}"
        self.define(step.name, step.symbol, value)
        sign = r"\approx" if is_rounded(value) else "="
        tex = f"{self.symbols[step.name]}{formula} {sign} {value_tex(value)}"
        return Row(label=self._labels.checked(step.label), tex=tex)


def work_out(example: Example, labels: Labels) -> Working:
    """Raises SpecError or FormulaError."""
    groups = [example.inputs, example.baseline.steps, example.method.steps]
    if not all(groups) or sum(map(len, groups)) > MOST_STEPS:
        raise SpecError(f"An example needs inputs, baseline steps and method steps, {MOST_STEPS} at most in all.")
    for step in (*example.baseline.steps, *example.method.steps):
        if not variables(step.expression):
            raise SpecError(f"{step.name} is typed, not computed. Work it out from earlier names, or make it an input.")
    scope, transcript = Scope(labels), ["A worked example on made-up numbers."]

    def rows(title: str, steps: Sequence[Step]) -> list[Row]:
        transcript.append(f"{title}:")
        taken = []
        for step in steps:
            taken.append(scope.take(step))
            value = scope.values[step.name]
            if max(value.shape, default=1) > WIDEST:
                raise SpecError(f"{step.name} is too large for pencil and paper: keep to {WIDEST} entries a side.")
            transcript.append(f"{step.label}, {step.name} = {step.expression} = {value_text(value)}.")
        return taken

    inputs = rows("Inputs", example.inputs)
    baseline, method = (
        Column(label=labels.checked(track.label), rows=rows(track.label, track.steps))
        for track in (example.baseline, example.method)
    )
    for comparison in example.holds:
        if not evaluate(comparison, scope.values).all():
            raise SpecError(f"`{comparison}` is false. Code computed: {' '.join(transcript[1:])}")
    title = labels.checked(example.title)
    return Working(title=title, inputs=inputs, baseline=baseline, method=method, transcript=" ".join(transcript))


def _as_symbol(name: str) -> str:
    return name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\,") + "}"
