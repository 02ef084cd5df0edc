import pytest

from assay.evidence.arithmetic import FormulaError, evaluate, operands


@pytest.mark.parametrize(
    ("formula", "value"),
    [("(40 - 32) / 32", 0.25), ("2 × 4,096", 8192), ("3B / 48B", 0.0625), ("2^10", 1024), ("gap = 5 − 3 = 2", 2)],
)
def test_arithmetic_as_people_write_it(formula, value):
    assert evaluate(formula) == pytest.approx(value)


@pytest.mark.parametrize("formula", ["", "1 / 0", "9 ** 9 ** 9", "'a' * 3", "open(1)", "(1).real", "x + 1", "sqrt(-1)"])
def test_anything_else_is_refused(formula):
    with pytest.raises(FormulaError):
        evaluate(formula)


def test_operands():
    assert sorted(operands("sqrt(1.5K) - 2")) == [2, 1500]
