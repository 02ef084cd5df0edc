"""The reference list, as entries with authors, year, title and arXiv id."""

import re
from collections import Counter

from assay.documents.model import Reference
from assay.documents.pdf.page import Line
from assay.documents.pdf.spelling import Speller
from assay.documents.references import arxiv_id_in, split_names

LABEL = re.compile(r"\[([^\]\s]{1,12})\] ?|(\d{1,3})\. ")
YEAR = re.compile(r"(?<![\d./:–-])((?:19|20)\d\d)([a-z])?(?![\w–/-]|\.\d)")
BROKEN_ID = re.compile(r"(?<=\d{4}\.) (?=\d{4,5}\b)")
ADDRESS = re.compile(r"https?://\S+")
CLOSED = re.compile(r"[.\d)]$|/\S*$")
QUOTED_TITLE = re.compile(r"[“\"](.{8,}?)[,.]?[”\"]")
YEAR_FIRST = re.compile(r"(?P<authors>.{2,}?)[.,]? \(?(?:19|20)\d\d[a-z]?\)?[.:] (?P<rest>.+)")
STOP = re.compile(
    r"(?<!\bvs)(?<!\bJr)(?!(?<=\d)\. (?!arXiv|http)(?:\d{1,2}\b|[a-z]))\. "
    r"|(?<=[?!]) (?=In\b|arXiv|CoRR|URL|Advances|Proc|Trans)"
)
MORE_NAMES = re.compile(r"[^\W\d_a-z]\.|and |& |et al")
ENDS_IN_INITIAL = re.compile(r"(?:^|[ .-])[^\W\d_a-z]$|\b[A-Z]\.-[a-z]$| [a-z]$")
SURNAME_FIRST = re.compile(r"[^,.]+, [A-Z]\.")
TITLE_TAIL = re.compile(r"(?:, (?:[A-Z][a-z]+\.? )?(?:19|20)\d\d[a-z]?|[,.]? (?:URL )?https?:.*|, arXiv.*)?\.?$")


def read_references(lines: list[Line], speller: Speller) -> list[Reference]:
    references: list[Reference] = []
    used: Counter[str] = Counter()
    for entry in _entries(lines):
        reference = parse_reference(speller.join(line.text for line in entry))
        used[reference.key] += 1
        if used[reference.key] > 1:
            reference.key += f"-{used[reference.key]}"
        references.append(reference)
    return references


def parse_reference(text: str) -> Reference:
    """Its key is its printed label, or else the first author's surname and the year: `lovelace2024b`."""
    label = LABEL.match(text)
    text = text[label.end() :] if label else text
    names, title = _authors_and_title(text)
    authors = split_names(names)
    years = list(YEAR.finditer(ADDRESS.sub("", text)))
    year = next((y for y in years if y[2] or y.start() <= len(names) + 3), years[-1] if years else None)
    address = ADDRESS.search(text)
    name = surname(authors[0]) if authors else "reference"
    return Reference(
        key=label[1] or label[2] if label else re.sub(r"\W", "", name.lower()) + (year[0] if year else ""),
        text=text,
        title=title,
        authors=authors,
        year=int(year[1]) if year else None,
        arxiv_id=arxiv_id_in(BROKEN_ID.sub("", text)),
        url=address[0].rstrip(".,;") if address else None,
    )


def surname(author: str) -> str:
    return author.split()[-1]


def _entries(lines: list[Line]) -> list[list[Line]]:
    """Entries begin at a label, or else at the margin where the other lines hang, or else after a gap."""
    labelled = LABEL.match(lines[0].text) if lines else None
    counted = labelled and (labelled[1] or labelled[2]).isdecimal()
    hanging = [_hangs(line, lines[max(0, index - 40) : index + 40]) for index, line in enumerate(lines)]
    hangs = any(hanging)
    entries: list[list[Line]] = []
    for index, line in enumerate(lines):
        above = lines[index - 1]
        if labelled:
            label = LABEL.match(line.text)
            name = label[1] or label[2] if label else ""
            opens = (
                name.isdecimal() and 0 < int(name) - len(entries) <= 3
                if counted
                else bool(label and not hanging[index])
            )
        elif hangs:
            opens = not hanging[index] and bool(CLOSED.search(above.text) or line.text[0].isupper())
        else:
            opens = not line.follows(above, 1.4) and (above.text.endswith(".") or line.follows(above, 4))
        if opens or not entries:
            entries.append([])
        entries[-1].append(line)
    return entries


def _hangs(line: Line, near: list[Line]) -> bool:
    """Facing pages may have different margins, so a line is compared with its own side's."""
    beside = [other for other in near if other.box.shared_width(line.box) > 0]
    same_side = [other for other in beside if (other.page - line.page) % 2 == 0]
    if all(abs(other.box.x0 - line.box.x0) < 1 for other in same_side):
        same_side = beside
    return any(line.box.x0 - other.box.x0 > 0.5 * line.size for other in same_side)


def _authors_and_title(text: str) -> tuple[str, str]:
    end = _end_of_authors(text)
    quoted = QUOTED_TITLE.search(text)
    if quoted and quoted.start() <= end + 10 and text[: quoted.start()].rstrip().endswith((",", ".")):
        return YEAR.sub("", text[: quoted.start()]).rstrip(" ,.()"), quoted[1]
    dated = YEAR_FIRST.match(text)
    if dated and len(dated["authors"]) <= end + 1:
        names, rest = dated["authors"], dated["rest"]
    else:
        names, rest = text[:end], text[end + 1 :].lstrip()
    return names, TITLE_TAIL.sub("", STOP.split(rest, maxsplit=1)[0], count=1)


def _end_of_authors(text: str) -> int:
    """The first stop that is not an initial's, or is the last initial of a list that puts surnames first."""
    surname_first = SURNAME_FIRST.match(text) and len(text.partition(",")[0].split()) == 1
    for stop in re.finditer(r"[.:] ", text):
        before, after = text[: stop.start()][-6:], text[stop.end() :]
        if stop[0] == ": ":
            if before.endswith("."):
                return stop.start()
        elif not ENDS_IN_INITIAL.search(before) or (surname_first and not MORE_NAMES.match(after)):
            return stop.start()
    return len(text)
