"""Lifting the footnotes off a page."""

import re

from assay.documents.pdf.layout import Body, plain_words
from assay.documents.pdf.page import Line, Page

MARK = re.compile(r"\^(\w{1,3}) ?|[*†‡§¶⋆]+")


def lift_footnotes(page: Page, body: Body) -> list[list[Line]]:
    """Small type with no main text under it, from a short rule or a raised mark downwards."""
    notes: list[list[Line]] = []
    in_notes = False
    for index, line in enumerate(page.lines):
        if line.size > 0.95 * body.style.size or line.box.y < page.box.y:
            in_notes = False
            continue
        marked = bool(MARK.match(line.text))
        if not in_notes:
            under_rule = any(_is_footnote_rule(rule.x0, rule.y, rule.width, line, page) for rule in page.rules)
            opens = marked or (under_rule and (plain_words(line) > 0 or "://" in line.text))
            below = (other for other in page.lines[index:] if other.box.shared_width(line.box) > 0)
            if not opens or any(other.prose and other.box.y > line.box.y for other in below):
                continue
        if marked or not in_notes:
            notes.append([])
        notes[-1].append(line)
        in_notes = True
    taken = {line for note in notes for line in note}
    page.lines = [line for line in page.lines if line not in taken]
    _drop_marks(page, {found[1] for note in notes if (found := MARK.match(note[0].text)) and found[1]})
    return notes


def _is_footnote_rule(x: float, y: float, width: float, line: Line, page: Page) -> bool:
    return 30 < width < 0.4 * page.box.width and 0 < line.box.y - y < 1.6 * line.size and -2 < line.box.x0 - x < 25


def _drop_marks(page: Page, marks: set[str]) -> None:
    """A footnote's number after a word would read as an exponent."""
    for mark in marks:
        after_word = re.compile(
            rf"(?:(?<=[^\W\d]{{3}})|(?<=[.,;:)\]”%]))\^{re.escape(mark)}(?![\w])| \^{re.escape(mark)}\b"
        )
        for line in page.lines:
            line.text = after_word.sub("", line.text)
