"""TeX math as HTML text where that is enough, and otherwise as a drawing."""

import re
import threading
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any
from xml.etree import ElementTree

from assay.render.spelling import TOKEN, asked_for, character_of, respelled, symbols_in

SIZE, LONGEST = 20, 3000
NOT_IN_FONT = "\ufffd"
FACES = {"double-struck": "double", "monospace": "mono", "sans-serif": "sans"}
"""MathML's names, and ziamath's."""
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


@dataclass(frozen=True)
class Drawing:
    """Lengths are in ems."""

    body: str
    view_box: str
    width: float
    height: float
    depth: float
    glyphs: str
    """The characters that were drawn."""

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
    tokens = Counter(TOKEN.findall(latex))
    if not tokens or len(latex) > LONGEST or tokens["{"] != tokens["}"] or tokens[r"\href"]:
        return None
    latex = respelled(latex)
    with ZIAMATH_LOCK:
        try:
            drawing = _typeset(latex, display)
        except Exception:  # the converter and the typesetter fail on bad TeX with every kind of error
            return None
    return drawing if _is_faithful(drawing.glyphs, latex) else None


def glyphs_of(node: Any) -> str:
    """Of one of ziamath's nodes, each in its face."""
    from ziamath.styles import styledchr

    if not hasattr(node, "glyph"):
        hyphens = node.string.count("-") if node.mtag == "mtext" else 0  # they are drawn as rules
        return "".join(map(glyphs_of, node.nodes)) + "-" * hyphens
    return "" if node.phantom else styledchr(node.char, node.style.mathvariant) if node.glyph.index else NOT_IN_FONT


def _is_faithful(glyphs: str, latex: str) -> bool:
    """Every symbol is drawn, no command is drawn as text, and other letters only spell a name such as `\\log`."""
    tokens, asked, drawn = TOKEN.findall(latex), asked_for(latex), symbols_in(glyphs)
    added = drawn - asked - symbols_in("".join(token for token in tokens if not character_of(token)))
    strays = Counter(glyphs) - Counter(map(character_of, tokens))
    is_garbled = any(strays[sign] for sign in ("\\", "$", "&", NOT_IN_FONT))
    return not (asked - drawn or any(map(str.isalnum, added)) or is_garbled)


def _mend(element: ElementTree.Element) -> None:
    """Rewrites the MathML that the typesetter would pass over in silence."""
    from ziamath.styles import MathVariant, styledstr

    text, variant = element.text or "", element.get("mathvariant", "")
    if element.tag in ("mo", "mi") and len(element):  # from \mathop and its kin
        element.tag = "mrow"
    elif element.tag in ("mo", "mi") and TOKEN.fullmatch(text):  # a delimiter after \big is left as its command
        element.text = character_of(text) or text
        element.tag = "mo" if text == "∼" else element.tag
    if variant in FACES or (text.isdigit() and "bold" in variant):
        element.text = styledstr(element.text or "", MathVariant(FACES.get(variant, "serif"), bold="bold" in variant))


def _typeset(latex: str, display: bool) -> Drawing:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math, denamespace

    config.svg2 = False
    config.precision = 2
    mathml = denamespace(ElementTree.fromstring(tex2mml(latex, inline=not display)))
    for element in mathml.iter():
        _mend(element)
    laid_out = Math(mathml, size=SIZE)
    root = laid_out.svgxml()
    _, top, width, height = map(float, root.attrib["viewBox"].split())
    for element in root.iter():
        for paint in ("fill", "stroke"):
            if element.get(paint, "none") != "none":
                element.set(paint, "currentColor")
    body = "".join(ElementTree.tostring(child, encoding="unicode") for child in root)
    sizes = width / SIZE, height / SIZE, (top + height) / SIZE
    return Drawing(body, root.attrib["viewBox"], *sizes, glyphs_of(laid_out.node))
