"""Figures whose numbers code computes or copies: plots, heat maps, token strips, and bars from a table's cells."""

import re
from collections.abc import Sequence

import numpy as np

from assay.evidence.dossier import Dossier
from assay.render.charts import Axis, Canvas, Series, compact, line_chart, text_width, wrap
from assay.render.charts.scales import Scale
from assay.xray.examples.evaluator import Value, chosen_number, evaluate, has_typed_values
from assay.xray.examples.tex import expression_tex, number_text, value_text
from assay.xray.examples.working import Scope
from assay.xray.figures.specs import (
    TONES,
    WIDTH,
    Bars,
    Computed,
    Drawing,
    Frame,
    HeatMap,
    Plot,
    Role,
    Slider,
    TokenStrip,
)
from assay.xray.labels import Labels, SpecError

MOST_STOPS, MOST_SERIES, MOST_CELLS, MOST_TOKENS, MOST_BARS = 12, 4, 16, 12, 12
SIZE, EDGE = 12.5, 8
CLOSE, FLAT = 0.75, 0.04
"""Shares of the largest value: above which bars would look alike, and of the axis, below which a line looks level."""
_MEASURE = re.compile(r"[~∼≈+$\s]*(\d[\d,]*\.?\d*|\.\d+)\s*([KMBT](?![a-z]))?")
_MAGNITUDES = {None: 1, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}


class _States:
    """A spec's series, computed at each stop of its slider: `values[stop][series]`."""

    def __init__(self, spec: Computed, labels: Labels, x: Slider | None = None) -> None:
        if not 1 <= len(spec.series) <= MOST_SERIES:
            raise SpecError(f"A figure has 1 to {MOST_SERIES} series.")
        self._spec, self._labels = spec, labels
        self.names = [labels.checked(series.label) for series in spec.series]
        self.stops = _stops(spec.slider) if spec.slider else [0.0]
        self.values: list[list[Value]] = []
        for stop in self.stops:
            scope = Scope(labels)
            if spec.slider:
                scope.define(spec.slider.name, spec.slider.symbol, np.array(stop))
            if x:
                scope.define(x.name, x.symbol, np.array(_stops(x)))
            for step in spec.inputs:
                scope.take(step)
            self.values.append([evaluate(series.expression, scope.values) for series in spec.series])
        shapes = {} if x else scope.values  # a plot's formula is read for one x at a time
        self._formulas = [
            f"${scope.symbols[step.name]} = {expression_tex(step.expression, scope.symbols, shapes)}$"
            for step in spec.inputs
        ] + [
            f"{name}: ${expression_tex(series.expression, scope.symbols, shapes)}$"
            for name, series in zip(self.names, spec.series, strict=True)
        ]
        self.largest = max(float(np.abs(value).max()) for values in self.values for value in values) or 1

    def drawing(self, svgs: Sequence[str]) -> Drawing:
        slider = self._spec.slider
        frames = [
            Frame(label=number_text(stop) if slider else "", svg=s) for stop, s in zip(self.stops, svgs, strict=True)
        ]
        expressions = [step.expression for step in self._spec.inputs] + [s.expression for s in self._spec.series]
        ends = []
        for end in sorted({0, len(self.stops) - 1}):
            where = f"At {slider.name} = {number_text(self.stops[end])}, " if slider else ""
            named = zip(self.names, self.values[end], strict=True)
            ends += [f"{where}{name} is {value_text(value)[:300]}." for name, value in named]
        return Drawing(
            frames=frames,
            control="slider" if slider else "none",
            control_label=self._labels.checked(slider.label) if slider else "",
            formulas=self._formulas,
            is_illustration=True,
            is_made_up=any(map(has_typed_values, expressions)),
            transcript=" ".join(ends),
        )


def draw_plot(spec: Plot, labels: Labels, _: object) -> Drawing:
    states, xs = _States(spec, labels, spec.x), _stops(spec.x)
    if any(value.shape not in ((), (len(xs),)) for values in states.values for value in values):
        raise SpecError(f"Each series must give one number for each value of {spec.x.name}.")
    heights = [float(number) for values in states.values for value in values for number in value.flat]
    if (spec.log_y and min(heights) <= 0) or (spec.log_x and min(xs) <= 0):
        raise SpecError("A logarithmic axis cannot hold zero or less.")
    # One scale for every stop, so that the lines move and the axes do not.
    scale = Scale(Axis(log=spec.log_y, from_zero=False), heights, 0, 1)
    for name, line in zip(states.names, zip(*states.values, strict=True), strict=True):
        low, high = min(float(ys.min()) for ys in line), max(float(ys.max()) for ys in line)
        if 0 < 2 * low < high and scale(high) - scale(low) < FLAT:
            raise SpecError(
                f"“{name}” more than doubles, yet looks level on this axis. Set `log_y`, or narrow the range."
            )
    ticks = scale.ticks[:: 1 + len(scale.ticks) // 10]
    up = Axis(labels.checked(spec.y_label), log=spec.log_y, ticks=ticks, from_zero=False)
    across = Axis(labels.checked(spec.x.label), log=spec.log_x, ticks=xs if spec.log_x else (), from_zero=False)
    roles = [series.role for series in spec.series]
    if any(roles.count(role) > 2 for role in roles):
        raise SpecError("At most two series may share a role.")

    def chart(values: list[Value]) -> str:
        lines = [
            Series(name, list(zip(xs, np.broadcast_to(ys, len(xs)), strict=True)), TONES[role], role in roles[:n])
            for n, (name, role, ys) in enumerate(zip(states.names, roles, values, strict=True))
        ]
        return line_chart(", ".join(states.names), lines, across, up, width=WIDTH)

    return states.drawing([chart(values) for values in states.values])


def draw_heat(spec: HeatMap, labels: Labels, _: object) -> Drawing:
    states = _States(spec, labels)
    grids = [[np.atleast_2d(value) for value in values] for values in states.values]
    rows, columns = (max(grid.shape[axis] for frame in grids for grid in frame) for axis in (0, 1))
    if max(rows, columns) > MOST_CELLS:
        raise SpecError(f"A heat map has {MOST_CELLS} cells a side at most.")
    axes = "\u2003\u2003".join(
        f"{arrow} {labels.checked(name)}" for arrow, name in (("↓", spec.row_label), ("→", spec.column_label)) if name
    )
    slot = (WIDTH - 2 * EDGE) / len(spec.series)
    side = min(40, (slot - 14) / columns, 300 / rows)
    names = [wrap(name, slot - 10, SIZE, bold=True, most=2) for name in states.names]
    top = 12 + 16 * max(map(len, names))

    def chart(frame: list[Value]) -> str:
        canvas = Canvas(", ".join(states.names), WIDTH)
        for number, (series, grid) in enumerate(zip(spec.series, frame, strict=True)):
            middle = EDGE + slot * (number + 0.5)
            for row, line in enumerate(names[number]):
                canvas.text(middle, 12 + 16 * row, line, size=SIZE, tone=TONES[series.role], anchor="middle", bold=True)
            _cells(canvas, grid, (middle - side * grid.shape[1] / 2, top, side, side), series.role, states.largest)
        canvas.text(WIDTH / 2, top + side * rows + 16, axes, size=SIZE, tone="muted", anchor="middle")
        return canvas.svg(top + side * rows + (30 if axes else EDGE))

    return states.drawing([chart(frame) for frame in grids])


def draw_tokens(spec: TokenStrip, labels: Labels, _: object) -> Drawing:
    states, tokens = _States(spec, labels), [labels.checked(token) for token in spec.tokens]
    if not 2 <= len(tokens) <= MOST_TOKENS:
        raise SpecError(f"A strip has 2 to {MOST_TOKENS} tokens.")
    if any(value.shape != (len(tokens),) for values in states.values for value in values):
        raise SpecError("Each series must give one number for each token.")
    width = (WIDTH - 2 * EDGE) / len(tokens)

    def chart(values: list[Value]) -> str:
        canvas = Canvas(" ".join(tokens), WIDTH)
        for number, (series, weights) in enumerate(zip(spec.series, values, strict=True)):
            top = 24 + 80 * number
            canvas.text(EDGE, top - 12, states.names[number], size=SIZE, tone=TONES[series.role], bold=True)
            _cells(canvas, np.atleast_2d(weights), (EDGE, top, width, 28), series.role, states.largest)
            for column, token in enumerate(tokens):
                canvas.text(EDGE + width * (column + 0.5), top + 39, token, size=SIZE, anchor="middle")
        return canvas.svg(80 * len(values))

    return states.drawing([chart(values) for values in states.values])


def draw_bars(spec: Bars, labels: Labels, dossier: Dossier) -> Drawing:
    """All but the title comes from the table. Values that lie close are dots, on an axis that need not hold zero."""
    if not 2 <= len(spec.bars) <= MOST_BARS:
        raise SpecError(f"A bar chart has 2 to {MOST_BARS} bars.")
    cells = {
        f"{holding.alias}.{cell.id}": cell
        for holding in dossier.holdings
        for table in holding.document.tables
        for cell in table.cells()
    }
    if strays := [bar.cell for bar in spec.bars if bar.cell not in cells or not _MEASURE.match(cells[bar.cell].text)]:
        raise SpecError(f"{strays[0]} is not a cell that holds a number of zero or more.")
    chosen = [cells[bar.cell] for bar in spec.bars]
    heads = [[*cell.row_headers, *cell.column_headers] for cell in chosen]
    shared = [head for head in heads[0] if all(head in others for others in heads)]
    subtitle = _plain([head for head in shared if not head[:1].isdigit()])  # a bare number says nothing alone
    names = [wrap(_plain([h for h in own if h not in shared]), 170, SIZE, most=3) for own in heads]
    values = [_measure(cell.text) for cell in chosen]
    left = 2 * EDGE + max((text_width(line, SIZE) for name in names for line in name), default=0)
    span = WIDTH - 2 * EDGE - left - max(text_width(cell.text, SIZE) for cell in chosen)
    measure = labels.checked(spec.measure)
    are_close = CLOSE * max(values) < min(values) < max(values)
    scale = Scale(Axis(from_zero=not are_close, ticks=() if are_close else [0]), values, left, left + span)
    canvas, top = Canvas(measure, WIDTH), 44.0 if subtitle else 28.0
    canvas.text(EDGE, 12, measure, size=SIZE, bold=True)
    canvas.text(EDGE, 29, subtitle, size=SIZE, tone="muted")
    for bar, cell, name, value in zip(spec.bars, chosen, names, values, strict=True):
        height = 12 + 15 * max(1, len(name))
        for row, line in enumerate(name):
            canvas.text(left - EDGE, top + 13.5 + 15 * row, line, size=SIZE, anchor="end")
        if are_close:
            canvas.line((left, top + height / 2), (scale(value), top + height / 2), dashed=True)
            canvas.circle(scale(value), top + height / 2, 5, fill=TONES[bar.role])
        else:
            canvas.rect(left, top + height / 2 - 9, max(1, scale(value) - left), 18, fill=TONES[bar.role], radius=2)
        canvas.text(scale(value) + EDGE, top + height / 2, cell.text, size=SIZE)
        top += height
    if are_close:
        canvas.line((left, top), (left + span, top), tone="muted")
        for tick in scale.ticks:
            canvas.text(scale(tick), top + 12, compact(tick), size=11, tone="muted", anchor="middle")
    cited = [bar.cell for bar in spec.bars]
    return Drawing(
        frames=[Frame(svg=canvas.svg(top + EDGE + 16 * are_close))],
        evidence=cited,
        transcript="Drawn as dots on a narrowed axis. " * are_close
        + "; ".join(dossier.evidence[n].text for n in cited),
        statement=f"A chart of the cited cells is titled: {measure}",
    )


def _cells(canvas: Canvas, grid: Value, cell: tuple[float, float, float, float], role: Role, largest: float) -> None:
    """The deeper the colour, the larger the magnitude. Values are printed where all of them fit."""
    left, top, width, height = cell
    texts = {at: compact(float(f"{n:.3g}") if abs(n) >= 1 else round(n, 2) + 0.0) for at, n in np.ndenumerate(grid)}
    fits = height >= 16 and all(text_width(text, 11) <= width - 3 for text in texts.values())
    for (row, column), text in texts.items():
        box = (left + width * column + 1, top + height * row + 1, width - 2, height - 2)
        canvas.rect(*box, fill="panel", radius=2)
        canvas.rect(*box, fill=TONES[role], radius=2, opacity=abs(float(grid[row, column])) / largest / 2)
        if fits:
            canvas.text(left + width * (column + 0.5), top + height * (row + 0.5), text, size=11, anchor="middle")


def _stops(slider: Slider) -> list[float]:
    try:
        stops = sorted(set(map(chosen_number, slider.values)))
    except ValueError as error:
        raise SpecError(f"In {slider.name}, {error}.") from None
    if not 2 <= len(stops) <= MOST_STOPS or not np.isfinite(stops).all():
        raise SpecError(f"{slider.name} needs 2 to {MOST_STOPS} different finite values.")
    return stops


def _measure(text: str) -> float:
    found = _MEASURE.match(text)
    return float(found[1].replace(",", "")) * _MAGNITUDES[found[2]] if found else 0


def _plain(heads: list[str]) -> str:
    return " · ".join(heads).replace("$", "")
