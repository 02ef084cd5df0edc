"""The title and the authors."""

import re

from assay.documents.pdf.headings import NUMBERED, USUAL
from assay.documents.pdf.layout import Body
from assay.documents.pdf.page import Line, Page
from assay.documents.pdf.spelling import Speller

MARKS = re.compile(r"\^(?:[\d,*†‡§]|[^\W\d](?![^\W\d]))*|[*†‡§¶⋆♠♣♢♡✉]+[\d,]*")
SEPARATOR = re.compile(r"[,;·•&]|\band\b")
BYLINE = re.compile(r"^by ", re.I)
AFFILIATION = re.compile(
    r"universit|institut|college|school|department|laborator|corporation|\binc\b|academy|research\b|report\b|equal",
    re.I,
)
PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "del", "la", "le", "bin", "al"}
FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled|^microsoft |^about:", re.I)
MOST_AUTHOR_LINES = 25


def lift_title(page: Page, body: Body) -> list[Line]:
    """The largest type in the upper part of the first page."""
    upper = [
        line
        for line in page.lines
        if line.box.y < page.box.y0 + 0.6 * page.box.height and sum(map(str.isalpha, line.text)) >= 3
    ]
    first = max(upper, key=lambda line: (round(_height(line)), -round(line.baseline)), default=None)
    if first is None or _height(first) < 1.1 * body.style.size or USUAL.fullmatch(first.text):
        return []
    if first.words[0].text in ("1", "1."):  # the first section, where the title is a picture
        return []
    lines = [first]
    for line in page.lines[page.lines.index(first) + 1 :][:4]:
        if abs(_height(line) - _height(first)) > 0.6 or not line.follows(lines[-1], 2.2):
            break
        lines.append(line)
    page.lines = [line for line in page.lines if line not in lines]
    return lines


def title_text(lines: list[Line], stated: str, speller: Speller) -> str:
    """`stated` is from the file's properties, which are often a file name or a template's."""
    printed = MARKS.sub("", speller.join(line.text for line in lines)).strip()
    if printed and printed.casefold() != stated.casefold():
        return printed
    return "" if FILE_NAME.search(stated) and not printed else stated


def lift_authors(page: Page, title: list[Line], *, is_paper: bool) -> list[str]:
    """The names between the title and the first heading or sentence."""
    if not title:
        return []
    below = [line for line in page.lines if line.box.y > title[-1].box.y1][:MOST_AUTHOR_LINES]
    authors: list[str] = []
    used: list[Line] = []
    for line in below:
        names = _names(line)
        if (
            USUAL.match(line.text)
            or NUMBERED.fullmatch(line.text)
            or (line.prose and not names and len(line.words) > 8)
        ):
            break
        if names and (not used or line.style == used[0].style):
            authors += names
            used.append(line)
    if not is_paper and not (used and (BYLINE.match(used[0].text) or len(authors) > 1)):
        return []  # elsewhere, capitalised words under the title are a subtitle or the first heading
    page.lines = [line for line in page.lines if line not in used]
    return list(dict.fromkeys(authors))


def _height(line: Line) -> float:
    """Of its capitals, where the rest are small capitals."""
    return max(word.style.size for word in line.words)


def _names(line: Line) -> list[str]:
    if "@" in line.text or "://" in line.text or line.text.startswith("^"):
        return []
    text = ",".join(" ".join(word.text for word in piece) for piece in line.pieces(0.6))
    names = [
        name.strip() for name in SEPARATOR.split(MARKS.sub(",", BYLINE.sub("", text))) if name.strip(" 0123456789")
    ]
    return names if all(map(_is_name, names)) else []


def _is_name(text: str) -> bool:
    words = text.split()
    capitalised = all((word[0].isalpha() and not word[0].islower()) or word in PARTICLES for word in words)
    return len(words) <= 4 and capitalised and not AFFILIATION.search(text) and ":" not in text
