"""Text as Markdown in which only our own marks are live. No more is escaped than must be, so it reads well raw."""

import re
from collections.abc import Mapping
from itertools import groupby
from urllib.parse import quote

from assay.evidence.inline import Span, printable, spans
from assay.render.bibliography import safe_link

LIVE = re.compile(r"[\\`*\[\]$]|<(?![\s\d=])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<! )~")
BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[>|]|#+(?:\s|$)|[-+](?:\s|$)|[-=][-=\s]*$))")
# What a reader without math would take for a tag or a link. TeX ignores the space that defuses it.
LIVE_IN_MATH = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:\[])")
NOT_MATH = re.compile(r"\\(?:href|url|includegraphics|html\w*|style|class|cssId|require|unicode)\b|://|www\.|@|`")


def inline(text: str, *, cell: bool = False, bold: bool = False, links: Mapping[str, str] | None = None) -> str:
    """With `bold`, all of it is bold. `links` are a report's, by the text in backticks."""
    parts = []
    for strong, group in groupby(spans(text), key=lambda span: span.bold or bold):
        written = ""
        for span in group:
            address = links.get(span.text, "") if links and span.kind == "code" else ""
            written = _linked(written, span, cell, address) if address else written + _span(span, cell)
        parts.append(f"**{written}**" if strong else written)
    return "".join(parts).replace("|", r"\|") if cell else "".join(parts)


def line(markdown: str) -> str:
    """A line that will not be taken for a heading, list, quotation or rule."""
    return BLOCK_START.sub(lambda match: f"{match[0]}\\", markdown, count=1)


def fence(text: str, language: str) -> str:
    ticks = "`" * max(3, _longest_ticks(text) + 1)
    body = "\n".join(re.split(r"\r\n?|\n", printable(text).rstrip()))
    return f"{ticks}{re.sub(r'[^A-Za-z0-9+#-]', '', language)}\n{body}\n{ticks}"


def _linked(before: str, span: Span, cell: bool, address: str) -> str:
    anchor = f"#{quote(address[1:], safe='')}" if address.startswith("#") else ""
    if anchor and span.bold:  # bold marks the place that the others link to
        return f'{before}<a id="{anchor[1:]}"></a>{_span(span, cell)}'
    before = f"{before[:-1]}\\!" if before.endswith("!") else before  # or the link would be an image
    return f"{before}[{_span(span, cell)}]({anchor or safe_link(address)})"


def _span(span: Span, cell: bool) -> str:
    if span.kind == "text":
        return LIVE.sub(r"\\\g<0>", span.text)
    if span.kind == "math" and not NOT_MATH.search(span.text) and "$" not in span.text:
        latex = span.text.replace(r"\|", r"\Vert ").replace("|", r"\vert ") if cell else span.text
        return f"${LIVE_IN_MATH.sub(_spaced, latex).strip()}$"
    ticks, pad = "`" * (_longest_ticks(span.text) + 1), " " if "`" in span.text else ""
    return f"{ticks}{pad}{span.text}{pad}{ticks}"


def _spaced(match: re.Match[str]) -> str:
    return f"{match[0]} "


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
