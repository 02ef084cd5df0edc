"""The wording of the Bibliography and of captions, which all three forms share."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from assay.evidence.inline import plain, spans
from assay.evidence.model import Claim
from assay.evidence.report import Report
from assay.render.citations import Place, Reference, table_of
from assay.sources.source import TIER_NAMES, Source

TITLE = "Bibliography"
PLACES, CALCULATIONS = "Places cited", "Calculations"
KEY = "A marker such as 3b points to place b in source 3, and one such as c4 to a calculation."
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


def describe(place: Place, report: Report) -> tuple[str, str]:
    """Where a place is, and enough of what it says to find it by."""
    evidence = place.evidence
    if evidence.kind == "config":
        return ("its keys, named where they are cited", "") if place.whole else ("", _opening(evidence.text, 14))
    if place.whole or evidence.kind == "table":
        table = report.tables.get(table_of(evidence) or evidence.id)
        return evidence.place or "table", _opening(table.caption if table else "", 8)
    if evidence.kind == "cell":
        return evidence.place, _opening(evidence.text.replace(" | ", ", "), 40)
    if evidence.kind in ("equation", "code") or not evidence.text:
        return evidence.place or evidence.kind, ""
    return evidence.place, f"“{_opening(evidence.text, 6)}”"


def _opening(text: str, most: int) -> str:
    words = "".join("…" if span.kind == "math" and "\\" in span.text else span.text for span in spans(text)).split()
    opening = " ".join(words[:most])[: most * 14]
    return opening.rstrip(".,;: …") + "…" if len(opening) < len(plain(text)) else opening


class Numbering:
    """Counts tables, figures and listings in reading order."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def __call__(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"
