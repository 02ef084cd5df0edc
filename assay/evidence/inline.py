"""The three marks that a report's text may hold: `code`, $math$ and **bold**. All else is literal.

The italics and links of someone who edits a report by hand have no such syntax, so that no source or model can write
one. They are set off by private-use characters, which lead to `Report.styles`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

# As in Pandoc, math hugs its dollars and no digit follows it, which leaves "$5 and $6" and "$5-$6" alone.
VERBATIM = re.compile(
    r"(?<!`)(?P<ticks>`+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|\$\$(?P<display>[^$]+)\$\$"
    r"|(?<![\\$])\$(?P<math>[^\s$](?:[^$`]*[^\s$\\])?)\$(?![\d$])"
)
BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])(.+?)(?<=\S)\*\*(?!\*)|\*\*(?=[^\x00-\x7f])(.+?)(?<=\S)\*\*")
PRICE = re.compile(r"\d[\d,.]*[kKMB]?(?:[ /,;)]+[A-Za-z]{2,}|/[KM]\b)[^\\_^]*")
# Markdown readers make links of bare addresses, but not of code.
ADDRESS = re.compile(
    r"((?:(?<![a-z])(?:https?|ftp)://|\bwww\.)[^\s<>`]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+\.[a-z][\w.-]*\w)", re.I
)
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
FIRST_STYLE, STYLE_END = 0x100000, "\U0010fffd"
STYLE_MARK = re.compile(f"([{chr(FIRST_STYLE)}-{STYLE_END}])")


@dataclass(frozen=True)
class Span:
    kind: Literal["text", "code", "math"]
    text: str
    bold: bool = False
    styles: tuple[int, ...] = ()
    """Positions in `Report.styles`."""


def printable(text: str) -> str:
    """Without control characters, or those that reorder what a reader sees."""
    return STYLE_MARK.sub("", UNPRINTABLE.sub("", text))


def with_styles(text: str, stretches: Iterable[tuple[int, int, int]]) -> str:
    """Each stretch is a start, an end and a style's position. They may nest, the outer one first."""
    opening, closing = [""] * (len(text) + 1), [""] * (len(text) + 1)
    for start, end, style in stretches:
        opening[start] += chr(FIRST_STYLE + style)
        closing[end] += STYLE_END
    return "".join(
        closed + opened + letter for closed, opened, letter in zip(closing, opening, [*text, ""], strict=True)
    )


def spans(text: str) -> list[Span]:
    text = " ".join(UNPRINTABLE.sub("", text).split())
    masked = VERBATIM.sub(lambda match: "·" * len(match[0]), text)
    found: list[Span] = []
    position = 0
    for match in BOLD.finditer(masked):
        found += _unbolded(text[position : match.start()], bold=False)
        found += _unbolded(text[match.start() + 2 : match.end() - 2], bold=True)
        position = match.end()
    return [span for span in _styled([*found, *_unbolded(text[position:], bold=False)]) if span.text]


def plain(text: str) -> str:
    """The text without its marks."""
    return "".join(span.text for span in spans(text))


def _styled(found: list[Span]) -> Iterator[Span]:
    styles: tuple[int, ...] = ()
    for span in found:
        for index, part in enumerate(STYLE_MARK.split(span.text)):
            if index % 2 == 0:
                yield replace(span, text=part, styles=styles)
            else:
                styles = styles[:-1] if part == STYLE_END else (*styles, ord(part) - FIRST_STYLE)


def _unbolded(text: str, bold: bool) -> Iterator[Span]:
    position = start = 0
    while match := VERBATIM.search(text, start):
        if match["math"] and PRICE.fullmatch(match["math"]):
            start = match.start() + 1
            continue
        yield from _literal(text[position : match.start()], bold)
        content = match["code"] or match["display"] or match["math"]
        yield Span("code" if match["code"] else "math", content.strip(), bold)
        position = start = match.end()
    yield from _literal(text[position:], bold)


def _literal(text: str, bold: bool) -> Iterator[Span]:
    for index, part in enumerate(ADDRESS.split(text)):
        yield Span("code" if index % 2 else "text", part, bold)
