"""A report's text as HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape

from assay.evidence.inline import Span, printable, spans
from assay.evidence.report import Style
from assay.render.math import Drawing, as_text, draw

NAME_JOINT = re.compile(r"(?<=\w[-/])(?=\d)")
LONG_NAME = 18
LONG_NAME_JOINT = re.compile(r"(?<=[a-z0-9][_./])(?=[A-Za-z]{2})")


def literal(text: str) -> str:
    return escape(printable(text))


def breakable(text: str) -> str:
    """Lets a name in a narrow column wrap after any hyphen; left alone, a line never breaks before a digit."""
    return NAME_JOINT.sub("<wbr>", literal(text))


class Typesetter:
    """Drawn math takes its size from classes, as a strict content policy forbids style attributes: see `css`."""

    def __init__(self) -> None:
        self._sizes: dict[str, str] = {}
        self.styles: Sequence[Style] = ()
        self.links: Mapping[str, str] = {}

    @property
    def css(self) -> str:
        return "".join(f".{name}{{{rules}}}" for rules, name in self._sizes.items())

    def text(self, text: str, words: Callable[[str], str] = literal) -> str:
        """`words` sets the stretches of plain text, and must escape them."""
        return "".join(self._span(span, words) for span in spans(text))

    def math(self, latex: str, *, display: bool = False) -> str:
        if not display and (simple := as_text(latex)) is not None:
            return f'<span class="math">{simple}</span>'
        if not (drawing := draw(latex, display)):
            note = '<span class="untypeset">TeX source, which could not be typeset</span>' if display else ""
            return f'<code class="tex">{literal(latex)}</code>{note}'
        rules = f"width:{drawing.width * 1.1:.2f}em;vertical-align:{-drawing.depth * 1.1:.2f}em"
        return self.drawn(drawing, latex, self._sizes.setdefault(rules, f"m{len(self._sizes)}"))

    def drawn(self, drawing: Drawing, latex: str, size: str) -> str:
        attributes = f'class="drawn {size}" viewBox="{drawing.view_box}" role="img" aria-label="{literal(latex)}"'
        return f'<svg {attributes} fill="currentColor">{drawing.body}</svg>'

    def code(self, text: str) -> str:
        return f"<code>{LONG_NAME_JOINT.sub('<wbr>', literal(text)) if len(text) > LONG_NAME else literal(text)}</code>"

    def _span(self, span: Span, words: Callable[[str], str]) -> str:
        setters: dict[str, Callable[[str], str]] = {"text": words, "code": self.code, "math": self.math}
        html = setters[span.kind](span.text)
        if span.kind == "code" and (address := literal(self.links.get(span.text, ""))):
            is_target = span.bold and address.startswith("#")
            html = f'<span id="{address[1:]}">{html}</span>' if is_target else f'<a href="{address}">{html}</a>'
        for style in (self.styles[position] for position in span.styles if position < len(self.styles)):
            html = f"<i>{html}</i>" if style.kind == "italics" else f'<a href="{literal(style.address)}">{html}</a>'
        return f"<b>{html}</b>" if span.bold else html
