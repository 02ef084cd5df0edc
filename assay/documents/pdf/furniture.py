"""Removing what is not the text: running heads, page numbers, line numbers and tables of contents."""

import re
from collections import Counter

from assay.documents.pdf.captions import CAPTION
from assay.documents.pdf.page import Box, Line, Page

MARGIN = 0.13
"""The share of the page's height, at top and bottom, in which running heads stand."""
DIGITS = re.compile(r"\d+")
PAGE_NUMBER = re.compile(r"(page )?[-– ]*(\d{1,4}|[ivx]{1,5})[-– ]*((/|of) ?\d+)?", re.I)
CONTENTS = re.compile(r"(table of )?contents|list of (figures|tables)|目\s*录", re.I)
LEADER = re.compile(r"(\. ?){4}\s*\d+$")
TURN_OVER = re.compile(r"\W*continued (on|from) (the )?(next|previous) page\W*", re.I)
FEWEST_LINE_NUMBERS = 15


def strip_furniture(pages: list[Page]) -> None:
    _drop_running_heads(pages)
    _drop_running_artwork(pages)
    in_contents = False
    for page in pages:
        in_contents = _drop_contents(page, in_contents)
        _drop_line_numbers(page)
        page.lines = [line for line in page.lines if not TURN_OVER.fullmatch(line.text)]


def _in_margin(box: Box, page: Page, margin: float = MARGIN) -> bool:
    return min(box.y - page.box.y0, page.box.y1 - box.y) < margin * page.box.height


def _outermost(page: Page) -> list[Line]:
    """The lines at the very top and bottom that stand apart from the rest."""
    found = []
    for sign in (1, -1):
        lines = sorted(page.lines, key=lambda line: sign * line.baseline)[:6]
        for count, line in enumerate(lines, 1):
            could_be_table = len(line.pieces(2)) > 3 and not _in_margin(line.box, page, MARGIN / 4)
            if not _in_margin(line.box, page) or CAPTION.match(line.text) or could_be_table:
                break
            if count == len(lines) or abs(lines[count].baseline - line.baseline) > 1.6 * line.size:
                found += lines[:count]
                break
    return found


def _drop_running_heads(pages: list[Page]) -> None:
    def signature(line: Line) -> tuple[str, int]:
        return DIGITS.sub("#", line.text), round(line.baseline / 4)

    candidates = [_outermost(page) for page in pages]
    seen = Counter(key for lines in candidates for key in {signature(line) for line in lines})
    enough = 2 if len(pages) <= 4 else 3
    sizes = Counter(line.size for page in pages for line in page.lines)
    largest = 1.25 * max(sizes, key=sizes.__getitem__, default=0)  # a slide's title repeats too, but is larger
    for page, lines in zip(pages, candidates, strict=True):
        running = {line for line in lines if PAGE_NUMBER.fullmatch(line.text)}
        marginal = (line for line in page.lines if _in_margin(line.box, page) and line.size <= largest)
        running.update(line for line in marginal if seen[signature(line)] >= enough)
        page.heads = [line.box for line in running]
        page.lines = [line for line in page.lines if line not in running]


def _drop_running_artwork(pages: list[Page]) -> None:
    """Logos and the rules under running heads, which would pass for the edge of a table or figure."""

    def signature(box: Box) -> tuple[int, ...]:
        return tuple(round(edge) for edge in box)

    seen = Counter(key for page in pages for key in {signature(b) for b in page.artwork if _in_margin(b, page)})
    running = {key for key, count in seen.items() if count >= max(3, len(pages) / 2)}
    for page in pages if running else []:
        page.heads += [box for box in page.artwork if signature(box) in running]
        page.artwork = [box for box in page.artwork if signature(box) not in running]
        page.images = [box for box in page.images if signature(box) not in running]
        page.rules = [box for box in page.rules if signature(box) not in running]


def _drop_line_numbers(page: Page) -> None:
    """The numbers down the margin of a copy made for review."""
    words = [word for line in page.lines for word in line.words]
    text = [word.box for word in words if not word.text.isdigit()]
    if not text:
        return
    left, right = min(box.x0 for box in text), max(box.x1 for box in text)
    outside = {word for word in words if word.text.isdigit() and (word.box.x1 < left or word.box.x0 > right)}
    numbers = {int(word.text) for word in outside if word.text.isdecimal() and len(word.text) < 6}
    in_margin = all(abs(word.box.x - page.box.x) > 0.33 * page.box.width for word in outside)
    if in_margin and sum(number + 1 in numbers for number in numbers) >= FEWEST_LINE_NUMBERS:
        kept = ([word for word in line.words if word not in outside] for line in page.lines)
        page.lines = [Line(words, page.number) for words in kept if words]


def _drop_contents(page: Page, continued: bool) -> bool:
    """Returns whether a table of contents runs to the end of the page."""
    titles = [index for index, line in enumerate(page.lines) if CONTENTS.fullmatch(line.text)]
    leaders = [index for index, line in enumerate(page.lines) if LEADER.search(line.text)]
    if not (titles or continued or len(leaders) >= 4):
        return False
    first = titles[0] if titles else 0 if continued else leaders[0]
    while first and not titles and _is_entry(page.lines[first - 1]):
        first -= 1
    last, entries = first, 0
    for index in range(first, len(page.lines)):
        if index - last > 3:
            break
        if _is_entry(page.lines[index]):
            last, entries = index, entries + 1
    if entries < (1 if leaders else 3):
        return False
    to_the_end = last == len(page.lines) - 1
    del page.lines[first : last + 1]
    return to_the_end


def _is_entry(line: Line) -> bool:
    pieces = line.pieces(2)
    return bool(LEADER.search(line.text)) or (len(pieces) == 2 and len(pieces[1]) == 1 and pieces[1][0].text.isdigit())
