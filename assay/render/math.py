"""TeX math as HTML text where that is enough, and otherwise as a drawing."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from xml.etree import ElementTree

SIZE, LONGEST = 20, 3000
ZIAMATH_LOCK = threading.Lock()

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu "
    "nu xi pi rho sigma tau upsilon phi chi psi omega"
)
SYMBOLS = {
    spelling: unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in GREEK.split()
    for spelling, case in ((name, "SMALL"), (name.title(), "CAPITAL"))
} | {
    "times": "×", "cdot": "·", "pm": "±", "approx": "≈", "sim": "~", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥",
    "neq": "≠", "ll": "≪", "gg": "≫", "to": "→", "rightarrow": "→", "infty": "∞", "dagger": "†", "ddagger": "‡",
    "uparrow": "↑", "downarrow": "↓", "prime": "′", "ldots": "…", "dots": "…", "in": "∈", "lt": "<", "gt": ">",
    "%": "%", "_": "_", ",": " ", ";": " ", " ": " ",
}  # fmt: skip
RELATIONS = "=<>≈≤≥≠≪≫→∈×+−"
SIMPLE = re.compile(
    r"(?P<script>[_^])\s*(?:\{(?P<group>(?:[^{}]|\{[^{}]*\})*)\}|(?P<one>\\[A-Za-z]+|[^\\{}]))"
    r"|\\(?:text|mathrm|operatorname)\s*\{(?P<words>[\w .-]*)\}"
    r"|\\(?P<macro>[A-Za-z]+|.)"
    r"|(?P<sign>[^\\{}_^&#~$])"
    r"|\{,\}"
)

# Spellings that papers use and the converter does not know.
REWRITES = [
    (
        r"\\(?:label|tag\*?|vspace\*?)\{[^{}]*\}|\\(?:nonumber|notag|small|footnotesize|scriptsize|normalsize|xspace)\b",
        "",
    ),
    (r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}", ""),
    (r"\\(begin|end)\{(?:align|eqnarray|split|gather|gathered|multline|flalign)\*?\}", r"\\\1{aligned}"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\(?:bm|pmb)\b", r"\\boldsymbol"),
    (r"\\(?:mathbbm|mathds)\b", r"\\mathbb"),
    (r"\\(?:textsc|textnormal|textup|mbox)\b", r"\\text"),
    (r"\\arg(min|max)(?![A-Za-z])", r"\\operatorname{arg\1}"),
    (r"\\coloneqq?\b", ":="),
    (r"\\\\\s*(?:\[[^\]]*\])?\s*(?=\\end\{|$)", ""),
]
UNREAD = re.compile(r">[^<]*\\[A-Za-z]")


@dataclass(frozen=True)
class Drawing:
    """Lengths are in ems."""

    body: str
    view_box: str
    width: float
    height: float
    depth: float

    def svg(self, colour: str) -> str:
        """A document of its own."""
        size = f'width="{self.width * SIZE:.2f}" height="{self.height * SIZE:.2f}" viewBox="{self.view_box}"'
        body = self.body.replace("currentColor", colour)
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill="{colour}">{body}</svg>'


def as_text(latex: str, *, script: bool = False) -> str | None:
    """HTML for math that is only letters, signs and simple scripts. It is searchable, and needs no typesetter."""
    parts: list[str] = []
    position = 0
    while position < len(latex):
        if not (match := SIMPLE.match(latex, position)):
            return None
        position = match.end()
        if match["script"]:
            inner = None if script else as_text(match["group"] or match["one"] or "", script=True)
            if inner is None or (parts and parts[-1].endswith(("</sub>", "</sup>"))):  # stacked scripts need drawing
                return None
            tag = "sub" if match["script"] == "_" else "sup"
            parts.append(f"<{tag}>{inner}</{tag}>")
        elif match["words"] is not None:
            parts.append(escape(match["words"]))
        elif match["macro"] and match["macro"] not in SYMBOLS:
            return None
        elif match["sign"] != " ":
            sign = SYMBOLS[match["macro"]] if match["macro"] else (match["sign"] or ",").replace("-", "−")
            between = bool(parts) and position < len(latex) and not script and not parts[-1].endswith((" ", "("))
            parts.append(_sign(sign, between))
    return "".join(parts).replace("</i><i>", "")


def _sign(sign: str, between: bool) -> str:
    if sign.isalpha():
        return f"<i>{sign}</i>"
    return f" {escape(sign)} " if between and sign in RELATIONS else escape(sign)


@lru_cache(maxsize=2048)
def draw(latex: str, display: bool = False) -> Drawing | None:
    """None if any of it would not be set faithfully, so that the caller can show the source instead."""
    for pattern, replacement in REWRITES:
        latex = re.sub(pattern, replacement, latex)
    if re.search(r"\\\\|(?<!\\)&", latex) and r"\begin" not in latex:
        latex = rf"\begin{{aligned}}{latex}\end{{aligned}}"
    braces = re.sub(r"\\.", "", latex)
    if not latex.strip() or len(latex) > LONGEST or braces.count("{") != braces.count("}"):
        return None
    with ZIAMATH_LOCK:
        try:
            return _typeset(latex, display)
        except Exception:  # the converter and the typesetter fail on bad TeX with every kind of error
            return None


def _typeset(latex: str, display: bool) -> Drawing | None:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False
    config.precision = 2
    mathml = tex2mml(latex, inline=not display)
    if UNREAD.search(mathml) or "href=" in mathml or any(unicodedata.east_asian_width(c) == "W" for c in latex):
        return None
    root = Math(mathml, size=SIZE).svgxml()
    _, top, width, height = map(float, root.attrib["viewBox"].split())
    for element in root.iter():
        for paint in ("fill", "stroke"):
            if element.get(paint, "none") != "none":
                element.set(paint, "currentColor")
    body = "".join(ElementTree.tostring(child, encoding="unicode") for child in root)
    return Drawing(body, root.attrib["viewBox"], width / SIZE, height / SIZE, (top + height) / SIZE)
