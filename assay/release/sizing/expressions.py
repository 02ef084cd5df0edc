"""A layer plan's expressions. They name config keys and printed figures; code puts in the values."""

import ast
from collections.abc import Mapping
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from assay.release.sizing.terms import NOTHING, Term, term

LONGEST = 1500
LARGEST_LITERAL = 16
"""Enough for the 2 of `key and value` or the 3 of a gated block, and too small for a dimension."""
ARITHMETIC = (ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Constant)
LOGIC = (ast.Mod, ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop, ast.UnaryOp, ast.Not, ast.USub, ast.IfExp)


class Expressions:
    """Raises ValueError, in words for the model that wrote the expression."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self.used: dict[str, None] = {}
        """The names that have been read, in order."""
        self._evaluator = SimpleEval(functions={}, names={})

    def holds(self, condition: str, layer: int) -> bool:
        return bool(self._value(condition, self._filled(condition, layer)))

    def amount(self, formula: str, layer: int | None = None) -> Term:
        """An empty formula is 0."""
        if not formula.strip():
            return NOTHING
        tree = self._filled(formula, layer)
        value = self._value(formula, tree)
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 2**48:
            raise ValueError(f"`{formula}` does not give a count")
        if type(value) is int and all(isinstance(node, ARITHMETIC) for node in ast.walk(tree)):
            needs_brackets = isinstance(tree, ast.BinOp) and not isinstance(tree.op, ast.Mult)
            return Term(value, ast.unparse(tree), is_sum=needs_brackets)
        return term(round(value))

    def _value(self, text: str, tree: ast.expr) -> object:
        try:
            return self._evaluator.eval(text, previously_parsed=tree)
        except (InvalidExpression, ArithmeticError, TypeError) as error:
            raise ValueError(f"`{text}` cannot be computed: {error}") from None

    def _filled(self, text: str, layer: int | None) -> ast.expr:
        if len(text) > LONGEST:
            raise ValueError(f"an expression may have {LONGEST} characters at most")
        try:
            filled: ast.expr = self._fill(ast.parse(text.strip(), mode="eval").body, layer)
        except (SyntaxError, RecursionError):
            raise ValueError(f"`{text}` is not an expression") from None
        return filled

    def _fill(self, node: Any, layer: int | None) -> Any:
        match node:
            case ast.Name(id="i") if layer is not None:
                return ast.Constant(layer)
            case ast.Name() | ast.Attribute():
                return ast.Constant(self._named(ast.unparse(node)))
            case ast.Subscript(value=ast.Name() | ast.Attribute()):
                return ast.Constant(self._entry(ast.unparse(node.value), self._fill(node.slice, layer)))
            case ast.Constant(value=int() | float() as number) if number > LARGEST_LITERAL or number != int(number):
                raise ValueError(f"{number} is typed as a value: name the key or the figure that gives it")
            case ast.Constant():
                return node
        if not isinstance(node, (*ARITHMETIC, *LOGIC, ast.Div)):
            raise ValueError(f"{type(node).__name__} is not allowed in an expression")
        for name, child in ast.iter_fields(node):
            filled = (
                [self._fill(item, layer) for item in child] if isinstance(child, list) else self._fill(child, layer)
            )
            setattr(node, name, filled)
        return node

    def _named(self, name: str) -> Any:
        if name not in self.values:
            raise ValueError(f"`{name}` is neither a key of the config nor one of the plan's figures")
        self.used[name] = None
        return self.values[name]

    def _entry(self, name: str, index: ast.expr) -> Any:
        listed, position = self._named(name), self._value(name, index)
        if not isinstance(listed, list | str) or type(position) is not int or not 0 <= position < len(listed):
            raise ValueError(f"`{name}` has no entry {position}")
        return listed[position]
