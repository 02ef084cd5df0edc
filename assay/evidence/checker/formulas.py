"""A figure that the writer worked out: its inputs must be in what the sentence cites, and it is recomputed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assay.evidence.arithmetic import FormulaError, evaluate, operands
from assay.evidence.checker.places import Place, figures_of
from assay.evidence.checker.verdicts import contradicted, doubted, supported, unsupported
from assay.evidence.model import Check
from assay.evidence.quantities import Quantity, show

# Small counts, bit widths, and what converts one unit into another.
CONSTANTS = frozenset(
    [*range(13), 0.5, 16, 20, 24, 30, 32, 60, 365, 3600, 86400]
    + [10.0**power for power in range(-3, 19)]
    + [1024.0**power for power in range(1, 5)]
)


@dataclass(frozen=True)
class Known:
    """A value that the paragraph has already bound, supposed or worked out."""

    value: float
    places: tuple[str, ...] = ()


def spellings(figure: Quantity) -> set[float]:
    """How a formula may write a figure: `37B` as 37e9 or 37, `12%` as 0.12, `128K` as 131072."""
    value = abs(figure.value)
    scaled = {value / size for size in (1e3, 1e6, 1e9, 1e12) if figure.scale >= 1e3}
    return {
        value,
        abs(figure.printed),
        value * figure.binary,
        value / 100 if figure.unit == "percent" else value,
        *scaled,
    }


def check_formula(
    formula: str, figures: Sequence[Quantity], known: Sequence[Known], cited: Sequence[Place]
) -> tuple[list[Check], Known | None]:
    """The findings, and the result with the places of its inputs if it holds."""
    try:
        result, numbers = evaluate(formula), operands(formula)
    except FormulaError as error:
        return [unsupported(str(error))], None
    origins = {number: _origin(number, known, cited) for number in numbers}
    if missing := [show(number) for number, origin in origins.items() if origin is None and number not in CONSTANTS]:
        return [unsupported(f"In `{formula}`, nothing that the sentence cites prints {' or '.join(missing)}.")], None
    inputs = tuple(dict.fromkeys(name for origin in origins.values() for name in origin or ()))
    if len(numbers) == 1 and origins[numbers[0]] is None and result == numbers[0]:
        return [unsupported(f"`{formula}` works nothing out. Bind the figure to a place.")], None
    if not figures or not any(_gives(figure, result) for figure in figures):
        written = figures[-1].text if figures else "what is written"
        return [contradicted(f"`{formula}` is {show(result)}, not {written}.", show(result), *inputs)], None
    given = {*numbers, *CONSTANTS}
    if loose := [f.text for f in figures if not _gives(f, result) and not spellings(f) & given]:
        return [unsupported(f"`{formula}` does not give {' or '.join(loose)}. Bind each figure on its own.")], None
    findings = [supported(f"`{formula}` is {show(result)}.", *inputs)]
    if all(origin is None for origin in origins.values()):
        findings.append(doubted(f"No number in `{formula}` is from a source."))
    return findings, Known(abs(result), inputs)


def _origin(number: float, known: Sequence[Known], cited: Sequence[Place]) -> tuple[str, ...] | None:
    """The places behind a number. Empty if it is known but no one place can be told; None if it is not known."""
    for earlier in reversed(known):
        if _is_among(number, [earlier.value]):
            return earlier.places
    printing = [place for place in cited if any(_is_among(number, spellings(f)) for f in place.figures)]
    if printing:
        return (printing[0].id,) if len(printing) == 1 else ()
    labelled = (figure for place in cited for figure in figures_of(place.labels))
    return () if any(_is_among(number, spellings(figure)) for figure in labelled) else None


def _is_among(number: float, values: Iterable[float]) -> bool:
    return any(math.isclose(number, value, rel_tol=1e-9) for value in values)


def _gives(figure: Quantity, result: float) -> bool:
    """The formula may work in the figure's own unit or in plain ones, and a share may be written in percent."""
    results = [result, result * 100] if figure.unit in ("percent", "points") else [result]
    results += [-value for value in results if value < 0]
    return any(written.admits(value) for written in (figure, figure.bare()) for value in results)
