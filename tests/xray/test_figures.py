import re
from itertools import pairwise

import pytest

from assay.errors import AssayError
from assay.render.charts import Canvas
from assay.xray.figures import Drawing, Figure, draw
from assay.xray.figures.lint import faults
from assay.xray.figures.specs import Frame
from tests.support.plover import DIAGRAM, LAYOUT, PLOT, STEPS, figure

SLIDER = {"name": "w", "label": "Window w", "values": [1, 2, 3]}
BAND = "abs(row_index(4, 4) - column_index(4, 4)) < w"
HEAT = {"kind": "heat", "slider": SLIDER, "series": [{"label": "Mask", "expression": BAND}]}
WEIGHTS = [{"label": "Weight", "expression": "softmax([1, 2, 0] / w)"}]
TOKENS = {"kind": "tokens", "tokens": ["the", "bird", "ran"], "slider": SLIDER, "series": WEIGHTS}
CELLS = [{"cell": "paper.t1.r1c4"}, {"cell": "paper.t1.r2c4", "role": "new"}]
BARS = {"kind": "bars", "measure": "Training time", "bars": CELLS}
DWARFED = [{"label": "Full tuning", "expression": "d ** 4"}, {"label": "Plover", "expression": "d * r"}]


@pytest.fixture
def drawn(labels, subject):
    return lambda spec: draw(Figure.model_validate(figure(spec)).spec, labels, subject.dossier)


@pytest.mark.parametrize(("spec", "frames"), [(DIAGRAM, 2), (STEPS, 2), (PLOT, 3), (HEAT, 3), (TOKENS, 3), (BARS, 1)])
def test_each_state_of_each_kind_is_another_picture(drawn, spec, frames):
    assert len({frame.svg for frame in drawn(spec).frames}) == frames


def test_bars_take_their_words_and_numbers_from_the_table(drawn):
    texts = re.findall(">([^<>]+)</text>", drawn(BARS).frames[0].svg)
    assert texts == ["Training time", "Hours", "Full tuning", "12", "Plover", "3"]


def test_a_rough_value_makes_a_bar(drawn, subject):
    subject.papers[0].document.tables[0].rows[1][3] = "∼1.5x"
    assert "∼1.5x</text>" in drawn(BARS).frames[0].svg


def test_close_values_are_dots_that_lie_apart(drawn):
    svg = drawn(BARS | {"bars": [{"cell": "paper.t1.r1c3"}, {"cell": "paper.t1.r2c3"}]}).frames[0].svg
    low, high = map(float, re.findall('<circle cx="(.+?)"', svg))
    assert high - low > 200


def test_a_figures_formulas_use_the_texts_symbol(drawn):
    assert r"\rho" in drawn(PLOT | {"slider": PLOT["slider"] | {"symbol": r"\rho"}}).formulas[1]


def test_connectors_are_right_angled_and_pass_through_no_box(drawn):
    around = [{"start": "Sum", "end": "Input"}, {"start": "Input", "end": "Sum"}]
    beside = [{"start": "Frozen layer", "end": "Thin path"}]
    svg = drawn({"kind": "diagram", **LAYOUT, "arrows": LAYOUT["arrows"] + around + beside}).frames[0].svg
    boxes = [
        list(map(float, box)) for box in re.findall(r'<rect x="(.+?)" y="(.+?)" width="(.+?)" height="(.+?)"', svg)
    ]
    lines = re.findall(r'<polyline points="(.+?)"', svg)
    assert len(lines) == 7
    for line in lines:
        for (x0, y0), (x1, y1) in pairwise(tuple(map(float, point.split(","))) for point in line.split()):
            assert x0 == x1 or y0 == y1
            for x, y, width, height in boxes:
                apart_across = max(x0, x1) <= x + 0.2 or min(x0, x1) >= x + width - 0.2
                assert apart_across or max(y0, y1) <= y or min(y0, y1) >= y + height


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (PLOT | {"series": [{"label": "Plover", "expression": "d / (r - 4)"}]}, "not finite"),
        (PLOT | {"series": [{"label": "Plover", "expression": "d"}]}, "must redraw"),
        (PLOT | {"series": DWARFED}, "looks level"),
        (PLOT | {"y_label": "weights " * 20}, "clipped"),
        (PLOT | {"y_label": "Blorptron score"}, "Blorptron"),
        (PLOT | {"slider": SLIDER | {"values": [1, 93.71]}}, "significant digits"),
        (TOKENS | {"tokens": ["the extraordinarily comprehensive documentation"] * 3}, "overlap"),
        (DIAGRAM | {"arrows": [{"start": "Input", "end": "Nowhere"}]}, "no box named"),
        (DIAGRAM | {"rows": [[{"name": f"Normalisation {letter}"} for letter in "abcdefgh"]]}, "clipped"),
        (BARS | {"bars": [{"cell": "paper.t1.r9c9"}] * 2}, "not a cell"),
    ],
)
def test_the_lint_says_what_to_mend(drawn, spec, reason):
    with pytest.raises(AssayError, match=reason):
        drawn(spec)


@pytest.mark.parametrize(
    ("lefts", "reason"),
    [([100, 140], "boxes overlap"), ([100, 100], "boxes overlap"), ([280], "box is clipped"), ([30], "crosses")],
)
def test_the_lint_looks_at_boxes_too(lefts, reason):
    canvas = Canvas("Boxes", 300)
    canvas.text(10, 25, "A label")
    for left in lefts:
        canvas.rect(left, 10, 60, 30, stroke="muted")
    (fault,) = faults(Drawing(frames=[Frame(svg=canvas.svg(60))]))
    assert reason in fault
