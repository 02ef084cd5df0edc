"""Divides a release's own reports among readers, so that every section is read or listed as skipped."""

import re
from dataclasses import dataclass, field

from pydantic import BaseModel

from assay.evidence.dossier import Dossier, Holding
from assay.llm.messages import estimate_tokens

SHARD_ABOVE_PAGES = 20
TOKENS_A_PAGE = 900  # for forms without pages
SMALL_SHARD = 3_000
QUICK_TOKENS = 16_000
_NO_CONTENT = re.compile(
    r"acknowledg|^(?:list of )?(?:authors?|contributors)|author (?:list|contributions)|^contributions?$"
    r"|^references$|^bibliography$|^(?:table of )?contents$",
    re.I,
)
_SIDE = re.compile(r"related work|background|preliminar", re.I)


class Shards(BaseModel):
    evidence: dict[str, list[str]] = {}
    """By cluster name, the ids to read."""
    read: list[str] = []
    """Top-level sections, as `alias.id`."""
    skipped: dict[str, str] = {}
    """The same, each with the reason."""


@dataclass
class _Major:
    key: str
    title: str
    appendix: bool
    evidence: list[str] = field(default_factory=list)
    tokens: int = 0


def shard_reports(dossier: Dossier, *, quick: bool) -> Shards:
    papers = dossier.about(dossier.model_id, "paper")
    shards = Shards()
    kept: list[_Major] = []
    for paper in papers:
        for major in _majors(dossier, paper):
            if reason := _why_skipped(major, quick=quick, taken=sum(other.tokens for other in kept)):
                shards.skipped[major.key] = reason
            else:
                kept.append(major)
    shards.read = [major.key for major in kept if major.key]
    pages = max(sum(p.document.pages or 0 for p in papers), sum(major.tokens for major in kept) // TOKENS_A_PAGE)
    groups = [kept] if quick or pages <= SHARD_ABOVE_PAGES else _merged(kept)
    for group in groups:
        name = "tech-report"
        if len(groups) > 1:
            name = _unused(f"{name}-{_slug(max(group, key=lambda major: major.tokens).title)}", shards.evidence)
        shards.evidence[name] = [item for major in group for item in major.evidence]
    return shards


def _majors(dossier: Dossier, paper: Holding) -> list[_Major]:
    """The top-level sections, after whatever stands before the first."""
    document = paper.document
    majors = {"": _Major("", "abstract", appendix=False)}
    for section in (section for section in document.sections if section.parent is None):
        majors[section.id] = _Major(f"{paper.alias}.{section.id}", section.title, section.appendix)
    tops = {section.id: document.trail(section.id)[0].id for section in document.sections}
    for part in document.parts():
        major, name = majors[tops.get(part.section or "", "")], f"{paper.alias}.{part.id}"
        major.evidence.append(name)
        major.tokens += estimate_tokens(dossier.evidence[name].text)
    return [major for major in majors.values() if major.key or major.evidence]


def _why_skipped(major: _Major, *, quick: bool, taken: int) -> str:
    if not major.key:
        return ""
    if _NO_CONTENT.search(major.title) and (major.appendix or taken > SMALL_SHARD):
        return "It lists people or references."
    if quick and (major.appendix or _SIDE.search(major.title) or (taken and taken + major.tokens > QUICK_TOKENS)):
        return "Quick mode reads the main sections only."
    return ""


def _merged(majors: list[_Major]) -> list[list[_Major]]:
    """Small sections join the next one; a small last group joins the one before."""
    groups: list[list[_Major]] = []
    for major in majors:
        if groups and sum(other.tokens for other in groups[-1]) < SMALL_SHARD:
            groups[-1].append(major)
        else:
            groups.append([major])
    if len(groups) > 1 and sum(major.tokens for major in groups[-1]) < SMALL_SHARD // 2:
        last = groups.pop()
        groups[-1] += last
    return groups


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower())[:3])[:40] or "section"


def _unused(name: str, taken: dict[str, list[str]]) -> str:
    return next(n for n in [name, *(f"{name}-{count}" for count in range(2, len(taken) + 3))] if n not in taken)
