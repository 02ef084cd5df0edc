"""Section headings: from the outline where the file has one, and from the type."""

import re
from dataclasses import dataclass
from itertools import takewhile

from assay.documents.pdf.layout import Body
from assay.documents.pdf.page import Bookmark, Line, Page
from assay.documents.pdf.spelling import Speller

NUMBERED = re.compile(
    r"(?:(?:Appendix|APPENDIX|Chapter) )?(?P<number>(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*|[IVX]{2,4})[.:]? (?P<title>\S.*)"
)
BIBLIOGRAPHY = re.compile(r"references?|bibliography|works cited|literature cited|参考文献", re.I)
APPENDIX = re.compile(r"appendi(x|ces)\b|supplementa(ry|l) (material|information)|附录", re.I)
USUAL = re.compile(
    rf"{BIBLIOGRAPHY.pattern}|abstract|摘要|introduction|conclusions?|limitations|appendi(x|ces)|acknowledge?ments?"
    r"|(ethics|impact|reproducibility) statement|supplementary materials?",
    re.I,
)
NOT_LETTERS = re.compile(r"[\W_]+")
LARGER = 1.12
MOST_WORDS = 18
DEEPEST = 4


@dataclass(eq=False)
class Heading:
    lines: list[Line]
    title: str
    number: str = ""
    level: int = 0
    """0 until it is known."""
    appendix: bool = False


def find_headings(pages: list[Page], outline: list[Bookmark], body: Body, speller: Speller) -> dict[Line, Heading]:
    """Each heading, by its first line."""
    marked = _from_outline(pages, outline, speller)
    trusted = len(marked) >= max(2, len(outline) / 2)
    taken = {line for heading in marked.values() for line in heading.lines}
    headings: list[Heading] = []
    for page in pages:
        for index, line in enumerate(page.lines):
            if line in marked:
                headings.append(marked[line])
            elif line not in taken and (heading := _from_type(page.lines, index, body, speller)):
                headings.append(heading)
                taken.update(heading.lines)
    headings = _plausible(headings, body, trusted)
    _settle_levels(headings)
    return {heading.lines[0]: heading for heading in headings}


def _key(text: str) -> str:
    return NOT_LETTERS.sub("", text.lower())


def _from_outline(pages: list[Page], outline: list[Bookmark], speller: Speller) -> dict[Line, Heading]:
    found: dict[Line, Heading] = {}
    for bookmark in outline:
        if bookmark.page < 1 or not _key(bookmark.title):
            continue
        # A bookmark points at the foot of the page before when its heading is first on a page.
        for page in pages[bookmark.page - 1 : bookmark.page + 1]:
            if heading := _locate(page, bookmark, found, speller):
                found[heading.lines[0]] = heading
                break
    top = min((heading.level for heading in found.values()), default=1)
    for heading in found.values():
        heading.level -= top - 1
    return found


def _locate(page: Page, bookmark: Bookmark, found: dict[Line, Heading], speller: Speller) -> Heading | None:
    listed = NUMBERED.fullmatch(bookmark.title)
    wanted = {_key(bookmark.title), _key(listed["title"]) if listed else ""} - {""}
    matches = []
    for index, line in enumerate(page.lines):
        for count in (1, 2, 3) if line not in found and _opens(line, wanted) else ():
            lines = page.lines[index : index + count]
            text = speller.join(part.text for part in lines)
            numbered = NUMBERED.fullmatch(text)
            if numbered and _key(numbered["title"]) in wanted:
                matches.append(Heading(lines, numbered["title"], numbered["number"], bookmark.level))
            elif _key(text) in wanted:
                matches.append(Heading(lines, text, "", bookmark.level))
    if not matches:
        return None
    best = max(matches, key=lambda heading: (bool(heading.number), heading.lines[0].size, heading.lines[0].style.bold))
    if best.title.isupper() and not bookmark.title.isupper():
        best.title = listed["title"] if listed and _key(listed["title"]) == _key(best.title) else bookmark.title
    return best


def _opens(line: Line, wanted: set[str]) -> bool:
    numbered = NUMBERED.fullmatch(line.text)
    keys = [_key(line.text), _key(numbered["title"]) if numbered else ""]
    return any(key and title.startswith(key) for key in keys for title in wanted)


def _from_type(lines: list[Line], index: int, body: Body, speller: Speller) -> Heading | None:
    line = lines[index]
    numbered = NUMBERED.fullmatch(line.text)
    bold = all(word.style.bold or word.style.math or word.style.mono for word in line.words) and line.style.bold
    larger = line.size >= LARGER * body.style.size
    named = numbered or USUAL.fullmatch(line.text)
    if not (
        bold or larger or line.text in ("Abstract", "References") or (named and (line.in_capitals or line.style.italic))
    ):
        return None
    if max(word.style.size for word in line.words) < (0.85 if named else 0.95) * body.style.size:
        return None
    if index and not larger and lines[index - 1].prose and line.follows(lines[index - 1], body.leading):
        return None
    own = [line]
    for below in lines[index + 1 : index + 3]:
        alike = below.style == line.style and all(word.style.bold == line.style.bold for word in below.words)
        if not (alike and (bold or larger) and below.follows(own[-1], 1.5)) or NUMBERED.fullmatch(below.text):
            break
        own.append(below)
    text = speller.join(part.text for part in own)
    if len(text.split()) > MOST_WORDS or len(line.pieces(3)) > 1 or sum(map(str.isalpha, text)) < 2 or text[-1] in ",;":
        return None
    numbered = NUMBERED.fullmatch(text)
    if numbered and not (numbered["number"].isalpha() and _is_article(line)):
        return Heading(own, numbered["title"], numbered["number"])
    return Heading(own, text)


def _is_article(line: Line) -> bool:
    """ "A Simple Baseline" has no number: a number has a stop or a wide space after it."""
    return len(line.words[0].text) == 1 and len(line.pieces(0.45)[0]) > 1


def _plausible(headings: list[Heading], body: Body, trusted: bool) -> list[Heading]:
    """Bold type is common. A number must follow from the last, and a heading without one must look like the others."""
    numbered: list[Heading] = []
    for heading in headings:
        if heading.number and (heading.level or _follows(heading, numbered, body, trusted)):
            numbered.append(heading)
    structured = trusted or len(numbered) >= 3
    styles = {heading.lines[0].style for heading in headings if heading.level == 1}
    styles |= {heading.lines[0].style for heading in numbered if "." not in heading.number}
    kept = []
    for heading in headings:
        line = heading.lines[0]
        larger = line.size >= LARGER * body.style.size
        if heading.level or heading in numbered or USUAL.fullmatch(heading.title):
            kept.append(heading)
        elif structured:
            is_top = line.style in styles
            if kept and larger and not heading.number and (is_top or (line.style.bold and not trusted)):
                heading.level = 1 if is_top else 2
                kept.append(heading)
        elif larger or heading.title[-1] not in ".:":
            kept.append(heading)
    return kept


def _follows(heading: Heading, before: list[Heading], body: Body, trusted: bool) -> bool:
    parts = _parts(heading.number)
    last = _parts(before[-1].number) if before else [0]
    if len(parts) == 1:
        peers = [other.lines[0].size for other in before if "." not in other.number]
        line = heading.lines[0]
        if (peers and line.size < 0.95 * peers[0] and not line.in_capitals) or (trusted and not peers):
            return False
        if not peers and body.matches(line) and heading.title.endswith((".", ":")):
            return False
    if heading.number in ("A", "A.1", "I") or (heading.number.isalpha() and any(h.number == "I" for h in before)):
        return True
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(parts, last, strict=False))))
    if shared == len(parts):
        return False
    step = parts[shared] - (last[shared] if shared < len(last) else 0)
    return 0 < step <= 2 and all(part <= 1 for part in parts[shared + 1 :])


def _parts(number: str) -> list[int]:
    """Letters count on from 100, so that appendices come after every numbered section."""
    return [int(part) if part.isdigit() else 100 + ord(part[0]) - ord("A") for part in number.split(".")]


def _settle_levels(headings: list[Heading]) -> None:
    roman = {"I", "II"} <= {heading.number for heading in headings}
    sizes = sorted({round(h.lines[0].size) for h in headings if not USUAL.fullmatch(h.title)}, reverse=True)
    has_digits = any(heading.number[:1].isdigit() for heading in headings)
    in_appendix = after_references = False
    for heading in headings:
        lettered = heading.number[:1].isalpha() and not roman
        if heading.number and (has_digits or not heading.level):
            heading.level = heading.number.count(".") + 1 + (roman and not set(heading.number) <= set("IVX"))
        elif not heading.level:
            usual = USUAL.fullmatch(heading.title) and (has_digits or roman or not sizes)
            rank = sum(size > round(heading.lines[0].size) for size in sizes)
            heading.level = 1 if usual else min(DEEPEST, rank + 1)
        is_references = bool(BIBLIOGRAPHY.fullmatch(heading.title))
        if APPENDIX.match(heading.title) or (lettered and (has_digits or after_references)):
            in_appendix = True
        heading.appendix = (in_appendix or (after_references and bool(heading.number))) and not is_references
        after_references = after_references or is_references
