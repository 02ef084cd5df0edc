"""A bibliography entry's title, authors, year and arXiv id, and how a citation of it is shown."""

import re
from collections.abc import Sequence

from assay.documents.model import Reference

_ARXIV_ID = re.compile(
    r"(?:arxiv[\s:./]*(?:org/(?:abs|pdf|html)/|preprint\s*|e-prints?,?\s*)?|abs/)"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?!\d)",
    re.I,
)
_URL = re.compile(r"https?://\S*[^\s.,;)]")
_YEAR = re.compile(r"(?<![\d./:–-])((?:19|20)\d\d)[a-z]?(?![\d/–-]|\.\d)")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? "
_TRAILING_YEAR = re.compile(rf"(?:[.,] {_MONTH}|[.,] | (?=\())\(?(?:19|20)\d\d[a-z]?\)?[.,]?$")
_QUOTED = re.compile(r"“(.{8,}?)[,.]?”")
_FULL_STOP = re.compile(r"(?<=[^\sA-Z.]\.)\s+|(?<=[A-Z]{2}\.)\s+")
_ET_AL = re.compile(r",?\s*(?:\bet\.? al\b\.?|\band (?:\d+ )?others)")
_BETWEEN_NAMES = re.compile(r"\s*[,;]\s*(?:and\s+|&\s*)?|\s+(?:and|&)\s+")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[\s-]*)+|[A-Z]")
_NOT_A_NAME = re.compile(
    r"[@/:\d]|universit|institut|college|school|department|contribut|correspond|laborator|\b(?:research|labs?)\b", re.I
)
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "di", "del", "la", "le"})
_COLLECTIVE = frozenset({"team", "ai", "lab", "labs", "research", "inc", "group", "foundation"})


def arxiv_id_in(text: str) -> str | None:
    match = _ARXIV_ID.search(text)
    return match[1] if match else None


def reference_from(key: str, blocks: Sequence[str], urls: Sequence[str] = ()) -> Reference:
    """`blocks` are the entry's parts as BibTeX sets them: authors, title, and the rest. One block is split here."""
    blocks = [block for block in blocks if block]
    text = " ".join(blocks)
    if len(blocks) == 1:
        blocks = _split(text)
    authors, title = [*blocks, "", ""][:2]
    if _URL.match(title.removeprefix("URL ")) or not title:  # no authors, so the title came first
        authors, title = "", authors
    years = _YEAR.findall(authors) or _YEAR.findall(_URL.sub("", text))
    addresses = [*urls, *_URL.findall(text)]
    return Reference(
        key=key,
        text=text,
        title=_TRAILING_YEAR.sub("", _URL.sub("", title).strip()).strip(" .,“”"),
        authors=split_names(_TRAILING_YEAR.sub("", authors)),
        year=int(years[-1]) if years else None,
        arxiv_id=arxiv_id_in(" ".join([text, *urls])),
        url=addresses[0] if addresses else None,
    )


def split_names(text: str) -> list[str]:
    """`Lee, A. B., Kim, C., and Roe, D.` or `Ann Lee and Cy Kim`, each with the surname last."""
    names: list[str] = []
    for part in filter(None, _BETWEEN_NAMES.split(_ET_AL.sub("", text).strip())):
        if names and _INITIALS.fullmatch(part if part.endswith(".") else f"{part}."):
            names[-1] = f"{part.rstrip('.')}. {names[-1]}"
        else:
            names.append(part.rstrip("."))
    return [name for name in names if name]


def people_in(lines: Sequence[str]) -> list[str]:
    """The names in one author block. Under its first line come affiliations, unless a line lists more people."""
    listed = []
    for line in lines:
        parts = [" ".join(part.strip(" *†‡").split()) for part in _BETWEEN_NAMES.split(line)]
        if any(parts):
            listed.append([part for part in parts if 1 < len(part) < 50 and not _NOT_A_NAME.search(part)])
    more = [names for names in listed[1:] if len(names) > 1 and all(" " in name for name in names)]
    return [name for names in listed[:1] + more for name in names]


def citation(reference: Reference) -> str:
    """`Lee et al., 2024`"""
    return ", ".join(filter(None, [cited_authors(reference), cited_year(reference)]))


def cited_year(reference: Reference) -> str:
    """With the letter that tells one author's papers of a year apart."""
    lettered = re.search(rf"\b{reference.year}[a-z]\b", reference.text)
    return lettered[0] if lettered else str(reference.year or "")


def cited_authors(reference: Reference) -> str:
    """`Lee`, `Lee and Kim` or `Lee et al.`"""
    surnames = [_surname(name) for name in reference.authors[:3]]
    if not surnames:
        return reference.title[:40] or reference.key
    if len(surnames) > 2 or _ET_AL.search(reference.text):
        return f"{surnames[0]} et al."
    return " and ".join(surnames)


def _surname(name: str) -> str:
    words = name.split()
    if words[-1].lower() in _COLLECTIVE:
        return name
    return " ".join(words[-2:] if len(words) > 2 and words[-2] in _PARTICLES else words[-1:])


def _split(text: str) -> list[str]:
    if quoted := _QUOTED.search(text):
        return [text[: quoted.start()].strip(" ,"), quoted[1]]
    parts = _FULL_STOP.split(text)
    if len(parts) > 2 and _YEAR.fullmatch(parts[1].strip("().")):
        return [f"{parts[0]} {parts[1]}", *parts[2:]]
    return parts
