"""The short strings that a model supplies outside its prose: headings, names, symbols. Each passes the checker."""

import re

from assay.errors import AssayError
from assay.evidence.checker import Checker
from assay.evidence.inline import printable

LONGEST_LABEL, LONGEST_SYMBOL = 200, 60
_MACRO = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(r"[A-Za-z]{5,}")
_NOT_IN_A_SYMBOL = re.compile(r"[$<>`\[\]:/]|\d[\d.,]{2}|^[\d\s.,]*$")
_SCRIPT = re.compile(r"[_^](?:\{[^{}]*\}|\w)")
# Outside its sub- and superscripts, a symbol neither relates two things nor holds a figure.
_STATEMENT = re.compile(
    r"[=≈≃≡≤≥＝%]|\\(?:approx|simeq|sim|equiv|cong|[lg]eq?|[lg]t|to|coloneqq)(?![A-Za-z])|\d[\s{}]*\d"
)


class SpecError(AssayError):
    """A figure, example or label cannot be shown. The message tells the model what to mend."""


class Labels:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    def checked(self, text: str) -> str:
        text = " ".join(printable(text).split())
        if len(text) > LONGEST_LABEL:
            raise SpecError(f"A label may have {LONGEST_LABEL} characters at most.")
        # The checker does not look for names inside math or code.
        hidden = " ".join(_WORD.findall(_MACRO.sub(" ", text))).lower() if re.search("[$`]", text) else ""
        for part in filter(None, (text, hidden)):
            if not (check := self._checker.check_label(part)).publishable:
                raise SpecError(f"The label “{text}” failed: {check.reason}")
        return text

    def or_else(self, text: str, otherwise: str = "") -> str:
        try:
            return self.checked(text) or otherwise
        except SpecError:
            return otherwise

    def symbol(self, tex: str) -> str:
        tex = " ".join(printable(tex).split()).strip("$ ")
        if len(tex) > LONGEST_SYMBOL or _NOT_IN_A_SYMBOL.search(tex) or _STATEMENT.search(_SCRIPT.sub("", tex)):
            raise SpecError(f"“{tex[:LONGEST_SYMBOL]}” is not one short symbol in TeX.")
        self.checked(" ".join(_WORD.findall(_MACRO.sub(" ", tex))))
        return tex
