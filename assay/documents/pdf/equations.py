"""Displayed equations."""

import re
from dataclasses import dataclass

from assay.documents.pdf.fractions import displayed_text
from assay.documents.pdf.layout import plain_words
from assay.documents.pdf.page import Box, Line, Page, around

NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d+)?[a-z]?)\)")
RELATION = re.compile("[=≈≤≥∝←≜≔∈]")
PADDING = 3


@dataclass(eq=False)
class Display:
    page: Page
    number: str
    text: str
    box: Box


def gather_equations(page: Page, lines: list[Line]) -> list[Line | Display]:
    """The lines, with each run that makes up an equation replaced by it."""
    flow: list[Line | Display] = []
    run: list[Line] = []
    prose = [line for line in lines if line.prose and not _number(line, lines)]
    for line in lines:
        number = _number(line, lines)
        if number or _is_displayed(line, prose):
            if run and line.box.y0 - around(run).y1 > 2.5 * line.size:
                flow += _unnumbered(page, run)
                run = []
            run.append(line)
            if number:
                flow += _numbered(page, run, number)
                run = []
        else:
            flow += [*_unnumbered(page, run), line]
            run = []
    return flow + _unnumbered(page, run)


def _number(line: Line, lines: list[Line]) -> str:
    """An equation's number stands apart, with nothing further right above or below it."""
    found = NUMBER.fullmatch(line.words[-1].text)
    if not found or (len(line.pieces(0.8)[-1]) > 1):
        return ""
    before = lines[: lines.index(line)][-12:]
    on_the_right = any(other.box.x0 < line.words[-1].box.x0 - 40 for other in [*before, line])
    return found[1] if on_the_right else ""


def _is_displayed(line: Line, prose: list[Line]) -> bool:
    symbols = sum(word.style.math or not word.text.isascii() or "_" in word.text for word in line.words)
    words = plain_words(line)
    if not (symbols or RELATION.search(line.text) or words == 0 or (len(line.words) <= 3 and not line.style.bold)):
        return False
    near = [other for other in prose if other.box.shared_width(line.box) > 0 and other is not line]
    if any(abs(other.baseline - line.baseline) < 0.8 * other.size for other in prose if other is not line
           if other.box.shared_width(line.box) > -other.size):  # fmt: skip
        return False  # part of a formula within a sentence
    nearest = sorted(near, key=lambda other: abs(other.baseline - line.baseline))[:4]
    indented = all(line.box.x0 > other.box.x0 + 0.5 * other.size for other in nearest)
    if line.prose or words > 4:
        return indented and 3 * symbols > len(line.words) and bool(RELATION.search(line.text))
    return indented or (words <= 1 and symbols > 0)


def _numbered(page: Page, run: list[Line], number: str) -> list[Line | Display]:
    words = [word for line in run for word in line.words][:-1]
    if not words:
        return []
    return [Display(page, number, displayed_text(words, page.artwork), _box(page, around(words)))]


def _unnumbered(page: Page, run: list[Line]) -> list[Line | Display]:
    text = " ".join(line.text for line in run)
    words = [word for line in run for word in line.words]
    is_formula = any(word.style.math for word in words) and not words[0].style.mono and any(map(str.isalpha, text))
    if is_formula and RELATION.search(text):
        return [Display(page, "", displayed_text(words, page.artwork), _box(page, around(run)))]
    return list(run)


def _box(page: Page, box: Box) -> Box:
    """Tall brackets and operators reach past their nominal height, so take what the neighbouring lines leave."""
    prose = [line.box for line in page.lines if line.box.shared_width(box) > 0 and not box.holds(line.box)]
    top = max((other.y1 for other in prose if other.y < box.y0), default=page.box.y0)
    bottom = min((other.y0 for other in prose if other.y > box.y1), default=page.box.y1)
    # They hang down, so more room above would only show the tips of those in the line before, which look like accents.
    above, below = max(0, min(box.y0 - top - 1, PADDING)), max(0, min(bottom - box.y1 - 1, 2 * PADDING))
    return Box(box.x0 - PADDING, box.y0 - above, box.x1 + PADDING, box.y1 + below)
