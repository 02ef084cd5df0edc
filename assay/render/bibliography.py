"""The wording of the Bibliography and of captions, which all three forms share."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from assay.evidence.model import Claim
from assay.render.citations import Reference
from assay.sources.source import TIER_NAMES, Source

TITLE = "Bibliography"
CALCULATIONS = "Calculations"
KEY = "A marker gives a source's number and the place in it: § is a section, L a line, and c4 is calculation 4."
ARXIV_THANKS = "Thank you to arXiv for use of its open access interoperability."
COMMIT = re.compile(r"[0-9a-f]{40,}")
GRADE_MARKS = {"inferred": "inferred", "guess": "guess"}


def grade_marks(claims: Sequence[Claim]) -> list[str]:
    return [GRADE_MARKS.get(claim.grade, "") for claim in claims]


def safe_link(address: str) -> str:
    """The address with nothing in it that could end a link, or nothing unless it is on the web."""
    return quote(address, safe=":/?#@&=+,;%~", errors="replace") if re.match(r"https?://[^\s/]", address) else ""


def source_title(source: Source) -> str:
    try:
        address = urlsplit(source.url)
    except ValueError:
        return source.title or source.url
    return source.title or f"{address.netloc}{address.path}" or source.url


def source_details(source: Source) -> str:
    """Authors, year, id, revision and tier."""
    authors = f"{source.authors[0]} et al." if len(source.authors) > 3 else ", ".join(source.authors)
    year = str(source.published.year) if source.published else ""
    revision = source.revision and (source.revision[:10] if COMMIT.fullmatch(source.revision) else source.revision)
    parts = [authors, year, source.arxiv_id and f"arXiv:{source.arxiv_id}", revision and f"revision {revision}"]
    if source.withdrawn_in:
        parts.append(f"withdrawn in {source.withdrawn_in}")
    if source.url.startswith("file:"):
        parts.append("local file")
    details = re.sub("^(revision|local)", lambda word: word[0].title(), ", ".join(filter(None, parts)).rstrip("."))
    return f"{details}. Tier {source.tier}, {TIER_NAMES[source.tier]}.".lstrip(". ")


def uses_arxiv(references: list[Reference]) -> bool:
    return any(reference.source.arxiv_id for reference in references)


class Numbering:
    """Counts tables, figures and listings in reading order."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def __call__(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"
