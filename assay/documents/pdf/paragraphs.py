"""Where one paragraph ends and the next begins."""

import re

from assay.documents.model import PassageKind
from assay.documents.pdf.layout import Body
from assay.documents.pdf.page import Line
from assay.documents.pdf.spelling import Speller

BULLET = re.compile(r"[•◦▪▫■●○‣⁃∙·➢➤►▶✓❖] ?|[-–*] (?=\w)")
ENUMERATOR = re.compile(r"(\(?(\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.|\[\d+\]) ")
SENTENCE_END = re.compile(r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?:。！？：][)\]”’\"]*(\^\w+)?$")
NAME = re.compile(r"(?:[A-Z][^\W\d_]*[.’'-]* ?){2,6}+[*†‡,]?")
RUN_IN_ABSTRACT = re.compile(r"abstract ?[.:—–-] ?", re.I)


def continues(paragraph: list[Line], line: Line, body: Body) -> bool:
    last = paragraph[-1]
    size = max(last.size, line.size)
    drop = line.baseline - last.baseline
    same_page = line.page == last.page
    if same_page and abs(drop) < 0.75 * size and line.box.x0 > last.box.x0:  # a formula broke the line
        return line.box.x0 - last.box.x1 < 3 * size
    if _is_code(last) and _is_code(line) and same_page:
        return 0 < drop < 3 * size
    if _is_name(last) and _is_name(line) and all(map(_is_name, paragraph[-3:])) and last.style == line.style:
        return not same_page or drop < body.leading * size
    if BULLET.match(line.text) and (
        not line.text.startswith(("-", "–", "*", "·")) or _ended(last) or _is_item(paragraph)
    ):
        return False
    if abs(_type_size(paragraph) - line.size) > 0.12 * size and not (line.style.math or len(line.text) < 4):
        return False
    if not same_page or drop < 0 or line.box.shared_width(last.box) < -8 * size:
        return _continues_elsewhere(paragraph, line)
    if drop > body.leading * size * (1.3 if not _ended(last) and not _stops_short(paragraph, line) else 1):
        # A float stood between, or a tall formula spread the lines.
        spread = drop < 2 * size and line.words[0].style.math
        return not _ended(last) and (spread or (line.text[0].islower() and (drop < 2.2 * size or line.prose)))
    if ENUMERATOR.match(line.text) and (_stops_short(paragraph, line) or (_ended(last) and _is_item(paragraph))):
        return False
    indent = line.box.x0 - last.box.x0
    if _ended(last):
        hangs = len(paragraph) == 1 and _is_item(paragraph)
        return not (_stops_short(paragraph, line) or (0.7 * size < indent < 4 * size and not hangs))
    wide = max(line.box.width, *(above.box.width for above in paragraph[-3:]))
    return line.text[0].islower() or last.box.width > 0.6 * wide or not _stops_short(paragraph, line) or last.style.math


def passage_of(paragraph: list[Line], speller: Speller) -> tuple[str, PassageKind]:
    if len(paragraph) > 2 and all(line.text.isdigit() for line in paragraph):  # a listing's line numbers
        return "", "text"
    if len(paragraph) > 2 and all(map(_is_name, paragraph)):
        return ", ".join(line.text.rstrip(",") for line in paragraph), "text"
    if len(paragraph) > 1 and all(map(_is_code, paragraph)) and "@" not in paragraph[-1].words[-1].text[1:]:
        margin = min(line.box.x0 for line in paragraph)
        return "\n".join(" " * round((x.box.x0 - margin) / (0.6 * x.size)) + x.text for x in paragraph), "code"
    text = speller.join(line.text for line in paragraph)
    if found := RUN_IN_ABSTRACT.match(text):
        return text[found.end() :], "abstract"
    if found := BULLET.match(text):
        return text[found.end() :], "item"
    return text, "item" if _is_item(paragraph) else "text"


def _continues_elsewhere(paragraph: list[Line], line: Line) -> bool:
    """At the top of the next column or page."""
    last = paragraph[-1]
    if _ended(last):
        return line.text[0].islower() and line.prose
    full = len(paragraph) == 1 or last.box.width > 0.8 * max(above.box.width for above in paragraph[-3:])
    return line.text[0].islower() or (full and last.prose and not (line.words[0].style.bold and line.text[0].isupper()))


def _stops_short(paragraph: list[Line], line: Line) -> bool:
    """Whether the next word would have fitted on the paragraph's last line."""
    last = paragraph[-1]
    margin = max(
        other.box.x1 for other in [*paragraph[-3:], line] if other.box.shared_width(last.box) >= 0 or other is line
    )
    word = (
        min(line.words[0].box.width, 12 * line.size)
        if line.text.isascii()
        else min(line.words[0].box.width, 4 * line.size)
    )
    return last.box.x1 + word + 0.5 * line.size < margin


def _type_size(paragraph: list[Line]) -> float:
    return max(paragraph[-3:], key=lambda line: len(line.text)).size


def _ended(line: Line) -> bool:
    return bool(SENTENCE_END.search(line.text[-12:]))


def _is_item(paragraph: list[Line]) -> bool:
    return bool(BULLET.match(paragraph[0].text) or ENUMERATOR.match(paragraph[0].text))


def _is_code(line: Line) -> bool:
    return line.style.mono and not line.prose and all(w.style.mono or not w.text.isalpha() for w in line.words)


def _is_name(line: Line) -> bool:
    """In a list of contributors, one to a line."""
    return 1 < len(line.words) <= 4 and not line.style.bold and bool(NAME.fullmatch(line.text))
