"""A paper's TeX in the spelling that the converter to MathML knows, and the symbols that it asks for."""

import re
import unicodedata
from collections import Counter

from latex2mathml.symbols_parser import convert_symbol

from assay.documents.formulas import tidy_math

TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_WORDS = re.compile(rf"(\\text(?:rm|bf|it|tt|sf)?)\s*{_GROUP}")
_REWRITES = [
    (r"\\(?:begin|end)\{(?:equation|displaymath|\w*small|\w+size)\*?\}|(?<=\\\\)\s*\[[\d.\s-]+[a-z]{2}\]", ""),
    (r"\\(begin|end)\{(?:align|eqnarray|split|gather|gathered|multline|multlined|flalign)\*?\}", r"\\\1{aligned}"),
    (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
    (r"\\operatorname\*?\s*(?=\{[^{}]*[^A-Za-z{}\s]|\{[^{}]*\{)", r"\\,\\mathrm"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\arg(min|max)(?![A-Za-z])", r"\\operatorname{arg\1}"),
    (r"(\\[Bb]igg?[lrm]?)\s*\{(\\[A-Za-z]+|\\?.)\}", r"\1\2 "),
    (r"(?<!\\)\\\|(?=\|)", r"\\Vert "),
    (r"\\sim(?![A-Za-z])", "∼"),
    (r"\\\\\s*(?=\\end\{|$)", ""),
]
_UNPRINTED = re.compile(r"\\begin\{array\}\s*\{[^{}]*\}|\\(?:begin|end)\{[^{}]*\}|\\(?:left|right|[Bb]igg?[lr]?)\s*\.")
_GROUPING = str.maketrans({"{": "", "}": "", "~": " "})
_ALIKE = str.maketrans({"-": "−", "∗": "*", "∣": "|", "‖": "||", "∥": "||", "∆": "Δ", "⋅": "·", "⩽": "≤", "⩾": "≥"})


def respelled(latex: str) -> str:
    latex = _WORDS.sub(_words, tidy_math(latex))
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    is_bare = ("\\\\" in latex or "&" in TOKEN.findall(latex)) and r"\begin" not in latex and r"\substack" not in latex
    return rf"\begin{{aligned}}{latex}\end{{aligned}}" if is_bare else latex


def symbols_in(text: str) -> Counter[str]:
    """Its letters, digits and operators, in whatever face. Accents, brackets and punctuation are not counted."""
    letters = unicodedata.normalize("NFKD", text).translate(_ALIKE)
    return Counter(sign for sign in letters if unicodedata.category(sign) in ("Ll", "Lu", "Lo", "Nd", "Sm"))


def asked_for(latex: str) -> Counter[str]:
    """Read from the TeX alone, so that it is a check on the converter as well as on the typesetter."""
    tokens = [token for token in TOKEN.findall(_UNPRINTED.sub(" ", latex)) if token != "~"]
    return symbols_in("".join(character_of(token) for token in tokens))


def character_of(token: str) -> str:
    """Empty for a command that is no symbol."""
    if not token.startswith("\\"):
        return token
    code = None if token in (r"\sqrt", r"\not", r"\overbrace", r"\underbrace") else convert_symbol(token)
    return chr(int(code, 16)) if code else ""


def _words(text: re.Match[str]) -> str:
    """The converter takes text as it stands, so math, escapes and angle brackets are moved out of it."""
    parts = re.split(r"\$([^$]*)\$|(\\[_%&#,; {}]|[<>])", text[2])
    parts[::3] = [words.translate(_GROUPING) for words in parts[::3]]
    spelled = (
        "".join(part for part in (f"{text[1]}{{{words}}}" if words else "", math, sign and f"{{{sign}}}") if part)
        for words, math, sign in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True)
    )
    return "{" + "".join(spelled) + "}"
