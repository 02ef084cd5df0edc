import numpy as np
import pytest

from assay.evidence.arithmetic import FormulaError
from assay.render.math import draw
from assay.xray.examples.evaluator import evaluate
from assay.xray.examples.tex import expression_tex
from assay.xray.examples.working import Example, work_out
from assay.xray.labels import SpecError
from tests.support.plover import EXAMPLE, step

NAMES = {"M": np.array([[1.0, 2.0], [3.0, 4.0]]), "v": np.array([1.0, -1.0]), "n": np.array(2.0)}


@pytest.mark.parametrize(
    ("expression", "value", "tex"),
    [
        ("M @ v", [-1, -1], r"M \, v"),
        ("M.T[0] - (v - n)", [2, 6], r"({M}^{\top})[0] - (v - n)"),
        ("(v + 1) / n ^ 2", [0.5, 0], r"\frac{v + 1}{{n}^{2}}"),
        ("softmax([0, log(3)])", [0.25, 0.75], r"\mathrm{softmax}([0, \mathrm{log}(3)])"),
        ("n * v * v", [2, 2], r"n \cdot v \odot v"),
        ("v @ v", 2, r"v \cdot v"),
        ("mean(M, 0)", [2, 3], r"\mathrm{mean}(M, 0)"),
        ("rank(lowrank(M, 1))", 1, r"\mathrm{rank}(\mathrm{lowrank}(M, 1))"),
        ("row_index(n, n) >= 1", [[0, 0], [1, 1]], r"\mathrm{row}(n, n) \ge 1"),
    ],
)
def test_what_is_typeset_is_what_is_computed(expression, value, tex):
    assert evaluate(expression, NAMES) == pytest.approx(np.array(value))
    assert expression_tex(expression, {name: name for name in NAMES}, NAMES) == tex
    assert draw(tex)


@pytest.mark.parametrize(
    "expression",
    ["open('x')", "M.shape", "'text'", "[x for x in v]", "1 / 0", "9 ** 9 ** 9", "eye(10000)", "M @ [1, 2, 3]",
     "sqrt(v * v, v)", "missing", "v[5]", "M[[0], :]", "12.345", "1e999", "(" * 400, ""],
)  # fmt: skip
def test_anything_else_is_refused(expression):
    with pytest.raises(FormulaError):
        evaluate(expression, NAMES)


def test_code_fills_in_every_number(labels):
    working = work_out(Example.model_validate(EXAMPLE), labels)
    assert working.method.rows[0].tex.endswith(r"= [13,\; 1]")
    assert working.inputs[0].tex == r"W = \begin{bmatrix}1 & \quad 2 \\ 0 & \quad 1\end{bmatrix}"


def test_a_rounded_value_says_so(labels):
    example = EXAMPLE | {"method": {"label": "", "steps": [step("h", "x[1] / 3")]}, "holds": []}
    assert work_out(Example.model_validate(example), labels).method.rows[0].tex.endswith(r"\approx 0.333")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"holds": ["g > h"]}, "is false"),
        ({"title": "It scores 93.7 on Shorebench"}, "failed"),
        ({"method": {"label": "", "steps": [step("h", "97.3")]}}, "typed, not computed"),
        ({"baseline": {"label": "", "steps": [step("g", "abs(97.3 + 0)")]}}, "typed, not computed"),
        ({"inputs": [step("W", "1", symbol="a+b=99")]}, "not one short symbol"),
        ({"inputs": [step("W", "1", symbol=r"a \approx 9")]}, "not one short symbol"),
        ({"inputs": [step("W", "eye(9)")]}, "pencil and paper"),
        ({"inputs": [step("W", "1", symbol="93.7")]}, "not one short symbol"),
        ({"inputs": [step("W", "1", symbol=r"\text{Blorptron}")]}, "Blorptron"),
        ({"inputs": [step("W", "1", label=r"from $\text{Blorptron}$")]}, "blorptron"),
    ],
)
def test_a_false_lesson_or_label_stops_the_example(labels, change, reason):
    with pytest.raises(SpecError, match=reason):
        work_out(Example.model_validate(EXAMPLE | change), labels)


@pytest.mark.parametrize("tex", [r"\sum_{i=1}^n x_i", "W_{12}", r"a^\top", r"\left(x\right)"])
def test_indexes_do_not_make_a_symbol_a_statement(labels, tex):
    assert labels.symbol(tex) == tex
