"""Tells a release's own report from cited work and from a relative's, by title, authors and date."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from assay.release.lineage.kinship import days_between
from assay.release.papers.leads import Lead
from assay.sources.hub import Listed
from assay.sources.model_names import ModelName, parse_name

OWN = 5
"""The points at which a paper counts as the release's own."""
# A report may come out a little before its repo is made, and months after.
DAYS_BEFORE, DAYS_AFTER = 45, 180
_TITLE_HEAD = re.compile(r"\s*[:：]\s*|\s[-–—]+\s|\s(?:(?:tech\w* )?report|(?:model|system) card|white ?paper)", re.I)
_AND = re.compile(r"\s*[&,]\s*|\s+and\s+")
_ARTICLE = re.compile(r"^(?:the|introducing)\s+", re.I)

Naming = Literal["exact", "within", "family", "none", "sibling", "relative"]
_NAMING_POINTS: dict[Naming, int] = {"exact": 6, "within": 3, "family": 2, "none": 0, "sibling": -1, "relative": -99}


@dataclass(frozen=True)
class Paper:
    title: str
    authors: tuple[str, ...] = ()
    published: date | None = None
    abstract: str = ""


def same_title(first: str, second: str) -> bool:
    ours, theirs = (re.sub(r"[\W_]+", "", title.lower()) for title in (first, second))
    return bool(ours) and (ours == theirs or (min(len(ours), len(theirs)) > 24 and (ours in theirs or theirs in ours)))


def unrelated_titles(first: str, second: str) -> bool:
    """Titles get reworded between versions, but seldom without one word left."""
    ours, theirs = (set(re.findall(r"\w{4,}", title.lower())) for title in (first, second))
    return bool(ours and theirs) and not ours & theirs


def naming(title: str, model_id: str) -> Naming:
    """How a title names the model.

    `exact`: it is headed by its name. `within`: the name stands elsewhere in it. `family`: it is headed by a wider
    name that might cover the model. `sibling`: by another model of this version. `relative`: by another version.
    """
    ours = parse_name(model_id)
    head, *rest = _TITLE_HEAD.split(title.replace("/", " "), maxsplit=1)
    heads = [parse_name(_ARTICLE.sub("", name)) for name in _AND.split(head)]
    verdicts = [_compared(name, ours) for name in heads if _squeezed(name.family) in _family_spellings(ours, model_id)]
    if not verdicts:
        return "within" if _names(title, ours) else "none"
    if ours.version and not ours.specialities and _names(" ".join(rest), ours) and "sibling" not in verdicts:
        verdicts.append("within")
    return max(verdicts, key=_NAMING_POINTS.__getitem__)


def presented_points(repo: Listed, lead: Lead, paper: Paper) -> int:
    """For a paper that the repo itself points to."""
    named, age = naming(paper.title, repo.id), days_between(paper.published, repo.created)
    is_older = age is not None and age > DAYS_BEFORE
    is_timely = age is not None and -DAYS_AFTER <= age <= DAYS_BEFORE
    if named in ("family", "sibling") and paper.published and not is_timely:
        return 0
    if named != "exact" and age is not None and age > 365:
        return 0
    return sum(
        (
            _NAMING_POINTS[named],
            3 * lead.presented,
            0 if lead.citation_rank is None else 3 if lead.citation_rank == 0 else 1,
            2 * _by_makers(repo, paper),
            2 * _names(paper.abstract, parse_name(repo.id)),
            is_timely - is_older,
        )
    )


def is_own_hit(repo: Listed, paper: Paper, cited_titles: list[str]) -> bool:
    """For a search hit, which anyone may have written about the model."""
    if any(same_title(paper.title, title) for title in cited_titles[:1]):
        return presented_points(repo, Lead("", citation_rank=0), paper) >= OWN
    if naming(paper.title, repo.id) != "exact":
        return False
    age = days_between(paper.published, repo.created)
    timely = age is not None and -DAYS_AFTER <= age <= DAYS_BEFORE
    official = "technical report" in paper.title.lower() or len(paper.authors) >= 8
    return _by_makers(repo, paper) or (official and (timely or (age is None and bool(parse_name(repo.id).version))))


def _compared(theirs: ModelName, ours: ModelName) -> Naming:
    narrower = (
        theirs.specialities - ours.specialities
        or (theirs.size and ours.size and theirs.size != ours.size)
        or any(
            getattr(theirs, mark) not in ("", (), False, getattr(ours, mark)) for mark in ("tier", "update", "preview")
        )
        or (theirs.variant == "thinking" and ours.variant != "thinking")
    )
    version, wider = (_trimmed(name.version) for name in (ours, theirs))
    if theirs.series != ours.series or wider != version[: len(wider)]:
        return "relative"
    strange = set(theirs.extras) - set(ours.extras)  # one word names an offshoot; more are a sentence
    if narrower or len(strange) == 1:
        return "sibling" if wider == version else "relative"
    if strange:
        return "within" if wider == version else "family"
    own_words = {word for word in ours.extras if word.isalpha()} - set(theirs.extras)
    marks_match = (theirs.specialities, theirs.preview) == (ours.specialities, ours.preview)
    return "exact" if (wider or (1,)) == (version or (1,)) and marks_match and not own_words else "family"


def _trimmed(version: tuple[int, ...]) -> tuple[int, ...]:
    return version[:-1] if version[1:] and version[-1] == 0 else version


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _family_spellings(name: ModelName, model_id: str) -> set[str]:
    """With and without the makers' name in front."""
    first, _, rest = name.family.partition("-")
    return {_squeezed(name.family)} | (
        {_squeezed(rest)} if rest and first in model_id.lower().partition("/")[0] else set()
    )


def _names(text: str, name: ModelName) -> bool:
    """Whether the text holds the family followed by this version."""
    version = rf"[-_ ]?{name.series or 'v?'}0?{'[.]'.join(map(str, name.version))}" if name.version else ""
    if name.version and name.version < (1, 1) and not name.series:  # nobody calls a first version the first
        version = rf"(?:{version}|(?![-_ ]?v?\d+(?![\dx.]*[bm])))"
    family = "[-_ ]?".join(map(re.escape, name.family.split("-")))
    return bool(name.family and re.search(rf"(?<![a-z0-9]){family}{version}(?![a-z0-9]|\.\d)", text, re.I))


def _by_makers(repo: Listed, paper: Paper) -> bool:
    """Makers often sign as the organisation or as "<Family> Team"."""
    signatures = {
        _squeezed(re.sub(r"(?i)[-_ ]?(?:team|ai|labs?|research|org)\b", "", name)) for name in paper.authors[:3]
    }
    makers = {re.sub(r"(?:team|ai|labs?|research|org)$", "", _squeezed(repo.organisation))}
    makers |= {parse_name(repo.id).family.split("-")[0], *re.findall(r"[a-z]{3,}", repo.organisation.lower())}
    return bool(signatures & makers - {""})
