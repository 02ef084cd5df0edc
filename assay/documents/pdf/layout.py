"""The main text's type and columns, and the order in which a page is read."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import TypeVar

from assay.documents.pdf.page import Box, Boxed, Line, Page, Style, Word, commonest_style

Thing = TypeVar("Thing", bound=Boxed)

PLAIN_WORD = re.compile(r"[(“\"]?[^\W\d_]{2,}[-’'\w]*[.,;:)”\"]*")
HAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
PROSE_WORDS = 5
FEWEST_COLUMN_LINES = 5


@dataclass(frozen=True)
class Body:
    """How the main text is set."""

    style: Style
    leading: float
    """The furthest, in ems, that one line of a paragraph stands below another."""

    def matches(self, line: Line) -> bool:
        return abs(line.size - self.style.size) <= 0.06 * self.style.size

    def sets(self, word: Word) -> bool:
        return (
            word.style.family == self.style.family and abs(word.style.size - self.style.size) <= 0.06 * self.style.size
        )


def plain_words(line: Line) -> int:
    """Words of ordinary language, as against numbers and symbols."""
    count = sum(1 for word in line.words if not word.style.math and PLAIN_WORD.fullmatch(word.text))
    return count if line.text.isascii() else count + len(HAN.findall(line.text)) // 3


def is_wordy(line: Line) -> bool:
    """Whether it reads as a line of sentences. One wide space is allowed, for a run-in heading or a list's label."""
    return len(line.pieces()) <= 2 and len(line.pieces(2)) == 1 and plain_words(line) >= PROSE_WORDS


def survey(pages: list[Page]) -> Body:
    """Finds the main text's type, each page's columns, and the lines that are prose."""
    for page in pages:
        _part_columns(page)
    wordy = [[line for line in page.lines if is_wordy(line)] for page in pages]
    # Long appendices and reference lists in smaller type must not outvote the text.
    sample = [line for lines in wordy[: max(8, len(pages) // 3)] for line in lines]
    style = commonest_style(word for line in sample or [x for page in pages for x in page.lines] for word in line.words)
    drops = [
        (below.baseline - above.baseline) / style.size
        for above, below in pairwise(sample)
        if above.size == below.size == style.size and below.follows(above, 2.6) and above.text[-1] not in ".!?:"
    ]
    body = Body(style, 1.17 * median(drops) if drops else 1.5)
    for page, lines in zip(pages, wordy, strict=True):
        page.gutter = _gutter(page, lines)
        _mark_prose(page, lines, body)
    return body


def _part_columns(page: Page) -> None:
    """Some programs draw two columns a line of each at a time."""
    parted: dict[Line, list[Line]] = {}
    for line in page.lines:
        pieces = line.pieces(1.2)
        if len(pieces) == 2 and abs(pieces[1][0].box.x0 - page.box.x) < 0.06 * page.box.width:
            parted[line] = [Line(piece, page.number) for piece in pieces]
    if sum(all(map(is_wordy, halves)) for halves in parted.values()) >= max(FEWEST_COLUMN_LINES, len(page.lines) / 3):
        page.lines = [half for line in page.lines for half in parted.get(line, [line])]


def _gutter(page: Page, wordy: list[Line]) -> float | None:
    middle, slack = page.box.x, 0.02 * page.box.width
    sides = Counter(
        "left" if x.box.x1 < middle + slack else "right" if x.box.x0 > middle - slack else "" for x in wordy
    )
    right = [line.box.x0 for line in wordy if line.box.x0 > middle - slack]
    in_columns = sides["left"] + sides["right"] > sides[""]
    if in_columns and right and sides["left"] >= FEWEST_COLUMN_LINES:
        return min(right) - 4
    return None


def _mark_prose(page: Page, wordy: list[Line], body: Body) -> None:
    for line in wordy:
        line.prose = 3 * sum(map(body.sets, line.words)) >= len(line.words)
    for above, line in pairwise(page.lines):
        if above.prose and line.follows(above, body.leading * body.style.size / line.size) and len(line.pieces(2)) == 1:
            in_body_type = body.matches(line) or any(map(body.sets, line.words))
            line.prose = line.prose or (in_body_type and line.box.x0 < above.box.x0 + 2 * line.size)


def lane(page: Page, box: Box, neighbours: list[Box]) -> Box:
    """The strip of the page that a float at `box` has to itself, given the captions that may stand beside it."""
    left, right = page.box.x0, page.box.x1
    if page.gutter and box.x1 < page.gutter:
        right = page.gutter
    elif page.gutter and box.x0 > page.gutter - 8:
        left = page.gutter - 8
    wrapped = [line.box for line in page.lines if line.prose and line.box.shared_height(box) > -4]
    for other in wrapped + [other for other in neighbours if other.shared_height(box) > -30]:
        if other.x1 <= box.x0:
            left = max(left, other.x1 + 1 if other in wrapped else (other.x1 + box.x0) / 2)
        elif other.x0 >= box.x1:
            right = min(right, other.x0 - 1 if other in wrapped else (other.x0 + box.x1) / 2)
    return Box(left, page.box.y0, right, page.box.y1)


def in_columns(things: list[Thing], gutter: float | None) -> list[Thing]:
    """Left column before right, between one thing that spans both and the next. Otherwise the order is kept."""
    if gutter is None:
        return things
    spanning = [thing.box.y for thing in things if thing.box.x0 < gutter - 20 and thing.box.x1 > gutter + 20]

    def place(thing: Thing) -> tuple[int, int]:
        band = sum(y <= thing.box.y for y in spanning)
        return band, 0 if thing.box.y in spanning else 1 if thing.box.x < gutter else 2

    return sorted(things, key=place)


def top_down(lines: list[Line]) -> list[Line]:
    """Drawing order is nearly always reading order. A run of lines drawn after the text below it is moved up."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and -3 * line.size < line.baseline - runs[-1][-1].baseline < 3 * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    ordered: list[list[Line]] = []
    for run in runs:
        last = run[-1].box
        below = (
            i for i, other in enumerate(ordered) if other[0].box.y0 > last.y1 and other[0].box.shared_width(last) > 0
        )
        ordered.insert(next(below, len(ordered)), run)
    return [line for run in ordered for line in run]


def write_in_bullets(page: Page) -> None:
    """Browsers and slides draw a list's bullets as shapes."""
    dots = [box for box in page.artwork if 1.5 < box.height < 9 and abs(box.width - box.height) < 1]
    for line in page.lines if len(dots) <= len(page.lines) else ():
        if any(line.box.y0 < dot.y < line.baseline and 0 < line.box.x0 - dot.x1 < 1.5 * line.size for dot in dots):
            line.text = f"• {line.text}"
