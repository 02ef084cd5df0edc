"""A restricted evaluator for numbers, vectors and matrices. It walks the syntax tree; nothing is executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assay.evidence.arithmetic import LONGEST, FormulaError

Value = NDArray[np.float64]
WIDEST = 64
SIGNIFICANT_DIGITS = 3

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: lambda a, b: np.isclose(a, b),
    ast.NotEq: lambda a, b: ~np.isclose(a, b),
}


def _count(value: Value) -> int:
    if value.ndim or value != int(value) or not 1 <= value <= WIDEST:
        raise ValueError(f"a size must be a whole number from 1 to {WIDEST}")
    return int(value)


def _softmax(scores: Value) -> Any:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _lowrank(matrix: Value, rank: Value) -> Any:
    left, strengths, right = np.linalg.svd(matrix, full_matrices=False)
    kept = _count(rank)
    return left[:, :kept] * strengths[:kept] @ right[:kept]


def _taking(count: int, function: Callable[..., Any]) -> Callable[..., Any]:
    """NumPy would take one more argument as the place to write its result."""

    def apply(*arguments: Value) -> Any:
        if len(arguments) != count:
            raise TypeError(f"{function.__name__} takes {count} of the {len(arguments)} arguments given")
        return function(*arguments)

    return apply


def _reducing(reduce: Callable[..., Any]) -> Callable[..., Any]:
    return lambda value, axis=None: reduce(value, axis=None if axis is None else int(axis))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _taking(1, getattr(np, name))
        for name in ("sqrt", "exp", "log", "log2", "tanh", "sin", "cos", "abs", "floor", "ceil", "size", "diag")
    },
    **{name: _reducing(getattr(np, name)) for name in ("sum", "mean", "max", "min", "cumsum")},
    **{name: _taking(2, getattr(np, name)) for name in ("outer", "minimum", "maximum")},
    "sigmoid": lambda value: 1 / (1 + np.exp(-value)),
    "relu": lambda value: np.maximum(value, 0),
    "softmax": _softmax,
    "norm": lambda value: np.linalg.norm(value),
    "rank": lambda matrix: np.linalg.matrix_rank(matrix),
    "lowrank": _lowrank,
    "concat": lambda *parts: np.hstack(parts),
    "eye": lambda size: np.eye(_count(size)),
    "arange": lambda size: np.arange(_count(size)),
    "row_index": lambda rows, columns: np.indices((_count(rows), _count(columns)))[0],
    "column_index": lambda rows, columns: np.indices((_count(rows), _count(columns)))[1],
}


def parse(expression: str) -> ast.expr:
    try:
        if len(expression) <= LONGEST:
            return ast.parse(expression.strip().replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    raise FormulaError(f"`{expression[:80]}` is not an expression of at most {LONGEST} characters.")


def evaluate(expression: str, names: Mapping[str, Value]) -> Value:
    """A finite number, vector or matrix. Comparisons give ones and zeros."""
    try:
        with np.errstate(all="ignore"):
            return _value(parse(expression), names)
    except (ArithmeticError, ValueError, TypeError, IndexError, RecursionError) as error:
        raise FormulaError(f"`{expression}` cannot be computed: {error}.") from None


def variables(expression: str) -> set[str]:
    nodes = list(ast.walk(parse(expression)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}


def has_typed_values(expression: str) -> bool:
    """Whether it is a constant or spells out a vector, so that its numbers are the writer's choice."""
    return not variables(expression) or any(isinstance(node, ast.List) for node in ast.walk(parse(expression)))


def chosen_number(number: float) -> float:
    """A model may choose round numbers only, so that an invented measurement cannot pose as an input."""
    if number != float(f"{number:.{SIGNIFICANT_DIGITS}g}") and not float(number).is_integer():
        raise ValueError(f"a number must be whole or have at most {SIGNIFICANT_DIGITS} significant digits")
    return number


def _value(node: ast.expr, names: Mapping[str, Value]) -> Value:
    value = np.asarray(_raw(node, names), dtype=np.float64)
    if value.ndim > 2 or not value.size or max(value.shape, default=1) > WIDEST:
        raise ValueError(f"a value must be a number, vector or matrix of 1 to {WIDEST} entries a side")
    if not np.isfinite(value).all():
        raise ValueError("a value is not finite")
    return value


def _raw(node: ast.expr, names: Mapping[str, Value]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return chosen_number(number)
        case ast.Name(id=name):
            if name not in names:
                raise ValueError(f"{name} is not defined before it is used")
            return names[name]
        case ast.List(elts=parts):
            return [_value(part, names) for part in parts]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(operand, names))
        case ast.BinOp(left=left, op=op, right=right) | ast.Compare(left=left, ops=[op], comparators=[right]) if (
            type(op) in OPERATORS
        ):
            return OPERATORS[type(op)](_value(left, names), _value(right, names))
        case ast.Attribute(value=matrix, attr="T"):
            return _value(matrix, names).T
        case ast.Subscript(value=whole, slice=index):
            return _value(whole, names)[_index(index, names)]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name](*(_value(argument, names) for argument in arguments))
    raise ValueError(f"`{ast.unparse(node)}` is not among the allowed operations")


def _index(node: ast.expr | None, names: Mapping[str, Value]) -> Any:
    match node:
        case None:
            return None
        case ast.Tuple(elts=parts):
            return tuple(_index(part, names) for part in parts)
        case ast.Slice(lower=lower, upper=upper, step=None):
            return slice(_index(lower, names), _index(upper, names))
    return int(_value(node, names))
