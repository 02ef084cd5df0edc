"""Expressions and values as TeX. The formula on the page is made from the one that was computed."""

import ast
from collections.abc import Mapping

from assay.xray.examples.evaluator import Value, evaluate, parse

COMPARISON, SUM, PRODUCT, POWER, ATOM = range(5)
SIGNS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: (r"\cdot", PRODUCT),
    ast.MatMult: (r"\,", PRODUCT),
    ast.Mod: (r"\;\mathrm{mod}\;", PRODUCT),
    ast.Lt: ("<", COMPARISON),
    ast.LtE: (r"\le", COMPARISON),
    ast.Gt: (">", COMPARISON),
    ast.GtE: (r"\ge", COMPARISON),
    ast.Eq: ("=", COMPARISON),
    ast.NotEq: (r"\neq", COMPARISON),
}
FENCES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "norm": (r"\|", r"\|"),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}


def number_text(number: float) -> str:
    """Whole numbers in full, others to three decimals or three significant digits."""
    if abs(number - round(number)) < 1e-9 and abs(number) < 1e15:
        return f"{round(number):,}"
    return f"{number:,.3f}".rstrip("0").rstrip(".") if 0.1 <= abs(number) < 1e15 else f"{number:.3g}"


def is_rounded(value: Value) -> bool:
    return any(abs(float(number_text(n).replace(",", "")) - n) > 1e-9 * max(1, abs(n)) for n in value.flat)


def value_text(value: Value) -> str:
    return f"[{'; '.join(map(value_text, value))}]" if value.ndim else number_text(float(value))


def value_tex(value: Value) -> str:
    if not value.ndim:
        return _number_tex(float(value))
    if value.ndim == 1:
        return "[" + r",\; ".join(map(value_tex, value)) + "]"
    rows = (r" & \quad ".join(map(value_tex, row)) for row in value)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def expression_tex(expression: str, symbols: Mapping[str, str], values: Mapping[str, Value]) -> str:
    """For an expression that has been evaluated. `symbols` gives each name's TeX; without `values`, all are numbers."""
    return _Setter(symbols, values).within(parse(expression), COMPARISON)


def _number_tex(number: float) -> str:
    digits, _, exponent = number_text(number).partition("e")
    return digits.replace(",", "{,}") + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")


class _Setter:
    def __init__(self, symbols: Mapping[str, str], values: Mapping[str, Value]) -> None:
        self._symbols, self._values = symbols, values

    def within(self, node: ast.expr | None, binding: int = COMPARISON) -> str:
        """In brackets if it binds more loosely than its place needs."""
        tex, own = self._set(node) if node else ("", ATOM)
        return f"({tex})" if own < binding else tex

    def _set(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(value=int() | float() as number):
                return _number_tex(number), ATOM
            case ast.Name(id=name):
                return self._symbols[name], ATOM
            case ast.UnaryOp(operand=operand):
                return f"-{self.within(operand, PRODUCT)}", SUM
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return rf"\frac{{{self.within(left)}}}{{{self.within(right)}}}", POWER
            case ast.BinOp(left=left, op=ast.FloorDiv(), right=right):
                return rf"\lfloor {self.within(left, PRODUCT)} / {self.within(right, POWER)} \rfloor", ATOM
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return f"{{{self.within(left, ATOM)}}}^{{{self.within(right)}}}", POWER
            case ast.BinOp(left=left, op=op, right=right) | ast.Compare(left=left, ops=[op], comparators=[right]):
                sign, binding = SIGNS[type(op)]
                if isinstance(op, ast.Mult) and self._axes(left) and self._axes(right):
                    sign = r"\odot"
                elif isinstance(op, ast.MatMult) and self._axes(left) == self._axes(right) == 1:
                    sign = r"\cdot"  # between two vectors, a dot is their inner product
                return f"{self.within(left, binding)} {sign} {self.within(right, binding + 1)}", binding
            case ast.Attribute(value=matrix):
                return rf"{{{self.within(matrix, ATOM)}}}^{{\top}}", POWER
            case ast.Subscript(value=whole, slice=index):
                return f"{self.within(whole, ATOM)}[{self.within(index)}]", ATOM
            case ast.Slice(lower=lower, upper=upper):
                return f"{self.within(lower)}:{self.within(upper)}", ATOM
            case ast.Tuple(elts=parts):
                return self._listed(parts), ATOM
            case ast.List(elts=parts):
                return f"[{self._listed(parts)}]", ATOM
            case ast.Call(func=ast.Name(id=name), args=arguments):
                opening, closing = FENCES.get(name, (rf"\mathrm{{{name.replace('_index', '')}}}(", ")"))
                return opening + self._listed(arguments) + closing, ATOM
        raise ValueError(f"{ast.unparse(node)} has not been evaluated")

    def _axes(self, node: ast.expr) -> int:
        return evaluate(ast.unparse(node), self._values).ndim if self._values else 0

    def _listed(self, parts: list[ast.expr]) -> str:
        return ", ".join(map(self.within, parts))
