"""Recomputes the arithmetic that a claim supplies, and finds where each of its inputs stands."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.evidence.arithmetic import FormulaError, evaluate, operands
from assay.evidence.model import Check
from assay.evidence.parser.facts import Fact, Facts
from assay.evidence.parser.reading import Reading, contradicted, supported, unsupported
from assay.evidence.quantities import Quantity, find_quantities, show

# Small counts, bytes in a number, units of time, and the 95% point of the normal distribution.
CONSTANTS = {0, 0.5, 1, 1.96, 2, 3, 4, 6, 7, 8, 16, 24, 30, 32, 60, 365, 3600, 86400}
NUMBER = r"\d(?:[\d,.]*\d)?[KMBT%]?"
WRITTEN_SUM = re.compile(
    rf"(?<![\w.^/*×+−-])(?<![-+−×*/x÷)] )(\(*{NUMBER}(?:\)*\s?[-+−×*/÷x^]\s?\(*{NUMBER})+\)*)\s?[=≈]\s?(?=\d)"
)


@dataclass(frozen=True)
class Working:
    formula: str
    value: float
    inputs: tuple[str, ...]
    fault: str = ""
    is_trivial: bool = False


def workings(reading: Reading, facts: Facts) -> list[Working]:
    """The claim's formulas, and any sum written out in its text. Each may use the results of those before it."""
    known = [value for part in [reading, *reading.earlier] for value in part.established]
    done = []
    for formula in filter(None, map(str.strip, [*reading.formula.split(";"), *(m[1] for m in _sums(reading.text))])):
        try:
            value, inputs = evaluate(formula), operands(formula)
        except FormulaError as error:
            done.append(Working(formula, math.nan, (), str(error)))
            continue
        places = {x: _source(x, reading, facts) for x in inputs if not any(_same(x, other) for other in known)}
        missing = [x for x, place in places.items() if not place and not _is_constant(x)]
        if reading.illustrative and len(places) < len(set(inputs)):
            missing = []  # it starts from the supposed numbers, and the rest are as made up as they
        fault = (
            f"The formula's input {show(missing[0])} is not in the evidence; cite where it stands." if missing else ""
        )
        has_no_source = len(places) == len(set(inputs)) and not any(places.values())
        is_of_constants = len(inputs) > 1 and not reading.sentence.benchmarks and not reading.sentence.releases
        if has_no_source and not (reading.illustrative or is_of_constants):
            fault = fault or f"The formula `{formula}` takes nothing from the evidence."
        done.append(
            Working(
                formula,
                value,
                _citations(places, reading),
                fault,
                value in inputs and set(inputs) <= {0, 1, value},
            )
        )
        known += [] if fault else [value]
    return done


def check_working(figure: Quantity, done: list[Working]) -> Check | None:
    """The verdict of a formula that gives this figure, if one does."""
    giving = [working for working in done if gives(figure, working.value)]
    # A formula that only repeats a number would let it be said of anything.
    giving = [working for working in giving if figure.unit or not working.is_trivial]
    if sound := next((working for working in giving if not working.fault), None):
        return supported(f"{sound.formula} gives {show(sound.value)}.", *sound.inputs)
    return unsupported(giving[0].fault) if giving else None


def gives(figure: Quantity, value: float) -> bool:
    """A formula may give a figure in its printed unit or in the base one, and a share as a fraction."""
    factors = {1, figure.scale, figure.scale * figure.binary, 100 if figure.unit in ("percent", "points") else 1}
    return any(figure.admits(sign * value * factor) for factor in factors for sign in (1, -1))


def check_written_sums(text: str) -> Iterator[Check]:
    for match in _sums(text):
        result = next(iter(find_quantities(text[match.end() :])), None)
        try:
            value = evaluate(match[1])
        except FormulaError:
            continue
        continues = result and re.match(r"\s?[-+−×*/÷]\s?\d", text[match.end() + result.end :])
        in_any_unit = (value / 1024**power for power in range(4 if result and result.unit == "bytes" else 1))
        if result and result.start == 0 and not continues and not any(gives(result, each) for each in in_any_unit):
            yield contradicted(f"{match[1]} is {show(value)}, not {result.text}.", show(value))


def _sums(text: str) -> Iterator[re.Match[str]]:
    return WRITTEN_SUM.finditer(re.sub(r"\\(?:times|cdot)", lambda match: "×".ljust(len(match[0])), text))


def _citations(places: dict[float, Fact | None], reading: Reading) -> tuple[str, ...]:
    """Some passage has a 2 in it, so a constant adds no passage that the writer did not cite."""
    return tuple(
        place.evidence.id
        for value, place in places.items()
        if place
        and (
            place.evidence.kind in ("config", "computed")
            or place.evidence.id in reading.cited
            or not _is_constant(value)
        )
    )


def _is_constant(value: float) -> bool:
    return value in CONSTANTS or any(
        math.isclose(math.log(value, base), round(math.log(value, base)), abs_tol=1e-9) for base in (10, 1024)
    )


def _same(first: float, second: float) -> bool:
    """Equal, give or take a magnitude that the formula leaves out."""
    scales = (1, 1e-2, 1e2, 1e3, 1e6, 1e9, 1e12, 1024, 1024**2, 1024**3, 1.024**-1, 3600)
    return any(math.isclose(first * scale, abs(second), rel_tol=2e-3) for scale in scales)


def _source(value: float, reading: Reading, facts: Facts) -> Fact | None:
    def prints(fact: Fact) -> bool:
        figure = fact.figure
        forms = [
            figure.value,
            figure.printed,
            figure.value * figure.binary,
            *(figure.value / 1000**n for n in range(1, 5) if figure.value >= 1e6),
        ]
        return any(math.isclose(value, abs(form), rel_tol=2e-3) for form in [*forms, figure.value / 100])

    cited = facts.cited([*reading.cited, *(name for earlier in reading.earlier for name in earlier.cited)])
    if found := next(filter(prints, cited), None):
        return found
    # Uncited, it must be a config's value or stand among the sentence's own words.
    words = reading.sentence.words
    nearby = (
        f
        for f in facts.described_by(words)
        if f.evidence.kind in ("config", "computed")
        or len(words & {w for w, weight in f.words.items() if weight >= 0.6}) > 1
    )
    return next(filter(prints, nearby), None)
