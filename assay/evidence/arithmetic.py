"""Arithmetic that a model wrote, recomputed. Numbers, operators and a few functions; nothing else runs."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from assay.errors import AssayError

LONGEST = 500
SPELLINGS = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "$": ""})
THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)")
SUFFIXED = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)([KkMBT%])(?!\w)")
SUFFIX_EXPONENTS = {"K": 3, "k": 3, "M": 6, "B": 9, "T": 12, "%": -2}
LETTER_TIMES = re.compile(r"(?<=[\d)])\s+x\s+(?=[\d(])")
EQUALS = re.compile(r"[=≈]")
OPERATION = re.compile(r"[\w)%]\s*[-+*/×·÷−^]|\w\(")

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # in floats, so a tower of powers overflows at once instead of filling memory
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "round": lambda value, digits=0: round(float(value), int(digits)),
    "ln": math.log,
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log2", "log10", "ceil", "floor")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tanh")},
}
NAMES = {"pi": math.pi, "e": math.e}
SYNTAX = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Load, *OPERATORS)


class FormulaError(AssayError):
    """The formula is not plain arithmetic, or has no finite value."""


def evaluate(formula: str) -> float:
    """The value of `(40.1 - 38.5) / 38.5`, `37B / 671B` or `2 × 4,096^2`. A `name =` or `= result` is ignored."""
    tree = _parse(formula)
    try:
        evaluator = SimpleEval(operators=OPERATORS, functions=FUNCTIONS, names=NAMES)
        value = float(evaluator.eval(formula, previously_parsed=tree.body))
    except (InvalidExpression, ArithmeticError, ValueError, TypeError, RecursionError) as error:
        raise FormulaError(f"The formula `{formula}` cannot be computed: {error}") from None
    if not math.isfinite(value):
        raise FormulaError(f"The formula `{formula}` has no finite value.")
    return value


def operands(formula: str) -> list[float]:
    """The numbers that a formula starts from, without their signs."""
    nodes = ast.walk(_parse(formula))
    return [float(n.value) for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int | float)]


def _parse(formula: str) -> ast.Expression:
    if len(formula) > LONGEST:
        raise FormulaError(f"A formula may have {LONGEST} characters at most.")
    sides = EQUALS.split(formula)
    text = next((side for side in sides if OPERATION.search(side) and re.search(r"\d", side)), sides[-1])
    text = THOUSANDS.sub(lambda match: match[0].replace(",", ""), text.translate(SPELLINGS))
    text = SUFFIXED.sub(lambda match: f"{match[1]}e{SUFFIX_EXPONENTS[match[2]]}", LETTER_TIMES.sub("*", text))
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    if tree is None or not all(map(_is_arithmetic, ast.walk(tree))):
        raise FormulaError(f"The formula `{formula}` is not plain arithmetic: use numbers and + - * / ** ( ).")
    return tree


def _is_arithmetic(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int | float) and not isinstance(node.value, bool) and node.value < 1e300
    return isinstance(node, SYNTAX)
