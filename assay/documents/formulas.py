"""LaTeX math as a Document holds it: free of layout commands, and as plain text where it is only a figure."""

import re

_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_LAYOUT = re.compile(
    rf"\\(?:label|tag|ref|eqref|[vh]space|color|textcolor|colorbox|scalebox|raisebox|[vh]?phantom)\*?\s*(?:\[[^\]]*\])?{_BRACED}"
    r"|\\(?:nonumber|notag|displaystyle|textstyle|xspace|ensuremath|protect|allowbreak|relax|centering|boldmath|hfill"
    r"|tiny|scriptsize|footnotesize|small|normalsize|large|Large|mathclap|mathllap|mathrlap|smash)(?![A-Za-z])"
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
# Commands from packages, and what a plain typesetter knows them as.
_STANDARD = {
    r"\bm": r"\boldsymbol", r"\pmb": r"\boldsymbol", r"\mathds": r"\mathbb", r"\mathbbm": r"\mathbb",
    r"\textsc": r"\text", r"\textnormal": r"\text", r"\textup": r"\text", r"\mbox": r"\text", r"\hbox": r"\text",
    r"\emph": r"\textit", r"\coloneqq": ":=", r"\eqqcolon": "=:", r"\nicefrac": r"\frac", r"\sfrac": r"\frac",
}  # fmt: skip
_SIGNS = {
    r"\times": "×", r"\pm": "±", r"\sim": "~", r"\approx": "≈", r"\%": "%", r"\cdot": "·", r"\leq": "≤", r"\le": "≤",
    r"\geq": "≥", r"\ge": "≥", r"\uparrow": "↑", r"\downarrow": "↓", r"\rightarrow": "→", r"\to": "→",
    r"\dagger": "†", r"\dag": "†", r"\ddagger": "‡", r"\ddag": "‡", r"\ast": "*", r"\star": "*", r"\S": "§",
    r"\checkmark": "✓", r"\#": "#", r"\,": " ", r"\;": " ", r"\:": " ", r"\ ": " ", r"\!": "", r"\quad": " ",
    r"\left": "", r"\right": "", r"\bf": "", r"\rm": "",
}  # fmt: skip
_STYLED = re.compile(r"\\(?:math(?:bf|rm|it|tt|sf)|text(?:bf|rm|it|tt|sf)?|boldsymbol|underline)\s*\{([^{}]*)\}")
_BOLD = re.compile(rf"\\(?:mathbf|textbf|boldsymbol|bm|pmb)\s*({_BRACED})|\\bf(?![A-Za-z])([^{{}}]*)")
_MARK = re.compile(r"[\^_]\{?\s*([*†‡§↑↓]+|±[\s\d.]+)\}?")
_FIGURE = re.compile(r"(?:[\d\s.,:/%()+\-−×±~≈·≤≥<>=↑↓→*†‡§✓#^]|(?<=\d) ?[KMBTk](?![A-Za-z])|(?<=\d)e(?=[-+]?\d))*")
_WORD_SCRIPT = re.compile(r"(?:\{\})?([\^_])\{*([\w .+-]+)\}*")
_TIMES_TEN = re.compile(r"(?<=\d) ?[×·] ?10\^")
_THIN_THOUSANDS = re.compile(r"(?<=\d)\\,(?=\d{3}(?!\d))")


def tidy_math(latex: str) -> str:
    latex = _COMMAND.sub(lambda command: _STANDARD.get(command[0], command[0]), _LAYOUT.sub(" ", latex))
    latex = " ".join(latex.split())
    return latex[:-1] if latex.endswith("\\") and not latex.endswith("\\\\") else latex


def inline_math(latex: str) -> str:
    """`$\\mathbf{85.5}^\\dagger$` is `85.5†` and `$3 \\times 10^{-4}$` is `3 × 10^-4`; real math keeps its dollars."""
    latex = tidy_math(latex)
    plain = _COMMAND.sub(lambda sign: _SIGNS.get(sign[0], sign[0]), _THIN_THOUSANDS.sub(",", latex).replace("~", " "))
    for _ in range(3):  # styles nest
        plain = _STYLED.sub(r"\1", plain)
    figure = _MARK.sub(r"\1", plain).replace("{", "").replace("}", "")
    if _FIGURE.fullmatch(figure):
        return _TIMES_TEN.sub(" × 10^", " ".join(figure.split()))
    if script := _WORD_SCRIPT.fullmatch(plain):
        return script[1] + script[2].strip()
    return f"${latex}$"


def bold_in_math(latex: str) -> str:
    """The text of the parts of a formula that are set in bold."""
    return " ".join(inline_math(braced or rest) for braced, rest in _BOLD.findall(latex))
