"""Arithmetic that remembers how it was done, so that a count and its printed formula cannot disagree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    value: int
    text: str
    is_sum: bool = False

    def __bool__(self) -> bool:
        return bool(self.value)

    def __add__(self, other: "Term | int") -> "Term":
        other = term(other)
        if not self or not other:
            return self or other
        return Term(self.value + other.value, f"{self.text} + {other.text}", is_sum=True)

    def __mul__(self, other: "Term | int") -> "Term":
        other = term(other)
        if not self or not other:
            return NOTHING
        if 1 in (self.value, other.value):
            return other if self.value == 1 else self
        texts = [f"({factor.text})" if factor.is_sum else factor.text for factor in (self, other)]
        return Term(self.value * other.value, " * ".join(texts))

    def __rmul__(self, other: int) -> "Term":
        return term(other) * self


NOTHING = Term(0, "0")


def term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else Term(value, str(value))


def gathered(terms: Iterable[Term]) -> Term:
    """The sum, with equal terms written once: `36 * (...)`."""
    return sum((times * item for item, times in Counter(terms).items()), NOTHING)
